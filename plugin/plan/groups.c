/* What it takes to access neighbours together, such as the parts of a complex number or a pixel.

   Our vectors hold one member of each group, and are shuffled within their halves.  The compiler's
   are shuffled as wholes, or not at all if every member is treated alike. */
#include <math.h>
#include <stdlib.h>

#include "tally.h"

/* A shuffle that stays within halves; and bringing two halves together. */
#define NEAR_SHUFFLE_CYCLES 0.5
#define JOIN_CYCLES 0.3
/* Of packed work, where a group is too small for a vector and must be moved in and out of one. */
#define PART_VECTOR_SHARE 1.2

int lo_group_size(const lo_tally *t, const lo_node *node) {
  enum { REACH = 31 };
  uint64_t members = 0;
  int64_t gap = 0, size = node->type->size;
  for (int s = 0; s < t->body->count; s++)
    for (int n = 0; n < t->body->statements[s].node_count; n++) {
      const lo_node *other = &t->body->statements[s].nodes[n];
      if (other->op == node->op && other->type == node->type &&
          other->access->array == node->access->array &&
          lo_poly_gap(other->access->offset, node->access->offset, &gap) && gap % size == 0 &&
          llabs(gap / size) <= REACH)
        members |= UINT64_C(1) << (gap / size + REACH);
    }
  int count = 1;
  for (int step = -1; step <= 1; step += 2)
    for (int at = REACH + step; at >= 0 && (members >> at & 1); at += step)
      count++;
  for (int j = 0; j < t->kernel->jam_count; j++)
    if (lo_stride_in(t, node, t->kernel->jams[j].loop) == count * size)
      count *= t->kernel->jams[j].factor;
  return count;
}

bool lo_is_punned(const lo_tally *t, const lo_node *node) {
  for (int s = 0; s < t->body->count; s++)
    for (int n = 0; n < t->body->statements[s].node_count; n++) {
      const lo_node *other = &t->body->statements[s].nodes[n];
      if (other->op != LO_OP_NONE && other->access && other->type != node->type &&
          other->access->array == node->access->array)
        return true;
    }
  return false;
}

/* NODE's number in its group: how far the lowest access of its kind to the array lies below it,
   within STRIDE bytes. */
static int64_t member_of(const lo_tally *t, const lo_node *node, int64_t stride) {
  int64_t gap = 0, most = 0;
  for (int s = 0; s < t->body->count; s++)
    for (int n = 0; n < t->body->statements[s].node_count; n++) {
      const lo_node *other = &t->body->statements[s].nodes[n];
      if (other->op == node->op && other->access->array == node->access->array &&
          lo_poly_gap(node->access->offset, other->access->offset, &gap) && gap < stride &&
          gap > most)
        most = gap;
    }
  return most / node->type->size;
}

static bool moves_in_memory(const lo_tally *t, const lo_node *node) {
  return (node->op == LO_OP_LOAD || node->op == LO_OP_STORE) && node->access->reference &&
         (lo_access_loops(t->p->nest, node->access) & LO_LOOP_BIT(t->kernel->loop));
}

static int count_operations(const lo_statement *statement) {
  int count = 0;
  for (const lo_node *node = statement->nodes; node < lo_statement_store(statement); node++)
    count += node->op != LO_OP_NONE && node->args[0] >= 0 && !node->access;
  return count;
}

static bool loads(const lo_statement *statement, const lo_access *access) {
  for (const lo_node *node = statement->nodes; node < lo_statement_store(statement); node++)
    if (node->op == LO_OP_LOAD && lo_access_same(node->access, access))
      return true;
  return false;
}

/* Whether the compiler can make the store of FIRST together with those of the later statements to
   its array: they do as much, call nothing, and load nothing after it that it might have changed.
   If the compiler TESTS for overlaps, only a second load of the same place is in its way. */
static bool can_wait(const lo_tally *t, const lo_statement *first, bool tests) {
  const lo_node *store = lo_statement_store(first);
  for (const lo_statement *later = first + 1; later < t->body->statements + t->body->count;
       later++) {
    if (lo_statement_store(later)->access->array != store->access->array)
      continue;
    if (count_operations(later) != count_operations(first))
      return false;
    for (const lo_node *node = later->nodes; node < lo_statement_store(later); node++)
      if (node->op == LO_OP_CALL ||
          (node->op == LO_OP_LOAD && node->source && store->source &&
           node->source > store->source && (!tests || loads(first, node->access)) &&
           lo_nest_overlap(t->p->nest, store->access->array, node->access->array) ==
               LO_OVERLAP_TESTED))
        return false;
  }
  return true;
}

typedef enum mixing {
  APART,         /* each statement uses the same member of every group */
  WITHIN_GROUPS, /* groups are of one size, a power of two, and their members are computed alike */
  FREELY
} mixing;

static mixing mixing_of(const lo_tally *t) {
  bool mixes = false, alike = true;
  for (int s = 0; s < t->body->count; s++) {
    const lo_statement *statement = &t->body->statements[s];
    int64_t step = 0, member = 0;
    for (const lo_node *node = statement->nodes; node <= lo_statement_store(statement); node++) {
      if (!moves_in_memory(t, node) || !node->access->offset)
        continue;
      int64_t stride = llabs(lo_stride_in(t, node, t->kernel->loop));
      if (step && step != stride / node->type->size)
        return FREELY;
      mixes |= step && member != member_of(t, node, stride);
      step = stride / node->type->size;
      member = member_of(t, node, stride);
    }
    alike &= !(step & (step - 1)) && can_wait(t, statement, true);
  }
  return !mixes ? APART : alike ? WITHIN_GROUPS : FREELY;
}

double lo_regrouping_cycles(const lo_tally *t, const lo_node *node, int64_t step, int group) {
  double shuffles = (double)(llabs(step) - 1);
  bool load = node->op == LO_OP_LOAD, words = node->type->size >= (int)sizeof(int32_t);
  mixing kind = !t->as_is || group == 1 ? FREELY : t->kernel->reductions ? APART : mixing_of(t);
  if (kind != FREELY)
    return kind == WITHIN_GROUPS && load ? NEAR_SHUFFLE_CYCLES : 0;
  if (t->as_is && words && t->kernel->vector_bytes == LO_LEAST_VECTOR_BYTES)
    return shuffles * NEAR_SHUFFLE_CYCLES;
  if (t->as_is || step < 0 || t->kernel->vector_bytes != 2 * LO_LEAST_VECTOR_BYTES)
    return shuffles * t->cycles->any_shuffle;
  return shuffles * NEAR_SHUFFLE_CYCLES * (load && !words ? 2 : 1) + JOIN_CYCLES;
}

double lo_share_after_packing(const lo_tally *t, bool anyhow) {
  int vector_bytes = t->p->nest->region->target.vector_bytes, least = vector_bytes;
  bool full = true;
  for (int s = 0; s < t->body->count; s++) {
    const lo_node *store = lo_statement_store(&t->body->statements[s]);
    if (store->op != LO_OP_STORE || !store->access->reference)
      continue;
    int group = store->when < 0 && (anyhow || can_wait(t, &t->body->statements[s], false))
                    ? lo_group_size(t, store)
                    : 1,
        lanes = vector_bytes / store->type->size;
    group = group & (group - 1) ? 1 : group;
    full &= group * store->type->size >= LO_LEAST_VECTOR_BYTES;
    least = group < least ? group : least;
    least = lanes < least ? lanes : least;
  }
  return least > 1 && least < vector_bytes ? (full ? 1 : PART_VECTOR_SHARE) / least : 1;
}

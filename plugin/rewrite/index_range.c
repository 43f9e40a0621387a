/* Bound the arrays that a loop reads through an index array, so that the run-time test covers them.

       for (j) y[j] = f(p[w[j]]);        p is read from p + min(w) to p + max(w)

   The test makes a pass over each index array, just where the loop reads it in every iteration.  An
   index array must itself be apart from all that is written, which the test shows as for any other.
 */
#include "rewrites.h"

enum { LONGEST_ADDRESS = 8, LARGEST_SCALE = 1 << 16 };

static bool is_constant(const lo_node *node, int64_t *value) {
  bool constant = node->op == LO_OP_EXTERNAL && node->source->op == LO_OP_CONSTANT;
  *value = constant ? node->source->constant : 0;
  return constant && *value >= -LARGEST_SCALE && *value <= LARGEST_SCALE;
}

static bool is_index_load(const lo_nest *nest, const lo_statement *statement, const lo_node *node) {
  int64_t stride = 0;
  return node->op == LO_OP_LOAD && node->when < 0 && node->access->reference &&
         !node->access->row && node->type->kind == LO_TYPE_INTEGER &&
         node->type->size <= (int)sizeof(int32_t) && node->type->vectorizable &&
         nest->region->target.mixed_vector_bytes && !nest->arrays[node->access->array].written &&
         lo_has_constant_stride(nest, node->access, 0, &stride) && stride == node->type->size &&
         lo_domain_same(nest->facts, statement->domain, nest->loops[0].domain);
}

/* Whether LOAD's address is its array's base plus a multiple of an index, widened, and a constant.
 */
static bool find_indexing(const lo_nest *nest, const lo_statement *statement, const lo_node *load,
                          lo_indexing *found) {
  const lo_node *nodes = statement->nodes, *node = &nodes[load->args[0]];
  int base = nest->arrays[load->access->array].base, wide = nest->region->index_type->bits;
  *found = (lo_indexing){.scale = 1, .size = load->type->size};
  bool based = false;
  for (int length = 0; length < LONGEST_ADDRESS && base >= 0 && node->type->bits == wide;
       length++) {
    int64_t constant = 0;
    if (node->args[0] < 0 || node->access)
      return false;
    const lo_node *first = &nodes[node->args[0]];
    if (node->op == LO_OP_ADD && is_constant(&nodes[node->args[1]], &constant)) {
      found->offset += constant * found->scale;
    } else if (node->op == LO_OP_ADD && !based && found->scale == 1 &&
               first->op == LO_OP_EXTERNAL && first->source == &nest->region->values[base]) {
      based = true;
      first = &nodes[node->args[1]];
    } else if (node->op == LO_OP_MUL && found->scale == 1 &&
               is_constant(&nodes[node->args[1]], &constant) && constant > 0) {
      found->scale = constant;
    } else if (node->op != LO_OP_CONVERT) {
      return false;
    }
    node = first;
  }
  found->index = node->access;
  return based && is_index_load(nest, statement, node);
}

static bool add_bounds(const lo_nest *nest, lo_array *array, const lo_node *node) {
  int64_t stride = 0;
  if (!lo_has_constant_stride(nest, node->access, 0, &stride))
    return false;
  const lo_poly *ends[] = {nest->loops[0].lower, nest->loops[0].upper};
  const lo_poly *start =
      lo_poly_substitute(nest->arena, node->access->offset, LO_COUNTER(0), ends[stride < 0]);
  const lo_poly *last =
      lo_poly_substitute(nest->arena, node->access->offset, LO_COUNTER(0), ends[stride >= 0]);
  const lo_poly *end = lo_poly_scale(nest->arena, last, 1, node->type->size);
  *LO_APPEND(nest->arena, array->starts.items, array->starts.count) = start;
  *LO_APPEND(nest->arena, array->ends.items, array->ends.count) = end;
  return start && end;
}

static void add_indexing(const lo_nest *nest, lo_array *array, lo_indexing indexing) {
  for (const lo_indexing *old = array->indexings; old < array->indexings + array->indexing_count;
       old++)
    if (lo_access_same(old->index, indexing.index) && old->scale == indexing.scale &&
        old->offset == indexing.offset && old->size == indexing.size)
      return;
  *LO_APPEND(nest->arena, array->indexings, array->indexing_count) = indexing;
}

static bool bound(const lo_nest *nest, int number, lo_array *array) {
  if (array->bounded || array->kind != LO_ARRAY_MEMORY || array->base < 0)
    return array->bounded;
  array->starts = array->ends = (lo_poly_list){0};
  for (const lo_statement *s = nest->statements; s < nest->statements + nest->statement_count; s++)
    for (const lo_node *node = s->nodes; node < s->nodes + s->node_count; node++) {
      lo_indexing indexing = {0};
      if (node->op == LO_OP_NONE || !node->access || node->access->array != number)
        continue;
      if (node->access->offset ? !add_bounds(nest, array, node)
                               : array->written || !find_indexing(nest, s, node, &indexing))
        return false;
      if (!node->access->offset)
        add_indexing(nest, array, indexing);
    }
  return array->bounded = array->starts.count || array->indexing_count;
}

/* The pass over an index array comes before the test has shown that the loop's bounds stay put. */
static bool has_sure_bounds(const lo_nest *nest) {
  for (int a = 0; a < nest->array_count; a++)
    for (int b = 0; b < nest->array_count; b++)
      if (nest->arrays[a].table ||
          (nest->arrays[a].kind == LO_ARRAY_PINNED && lo_nest_overlap(nest, a, b)))
        return false;
  return true;
}

lo_nest *lo_bound_indexed_arrays(const lo_rewrite_input *in) {
  if (in->nest->loop_count > 1 || !has_sure_bounds(in->nest))
    return NULL;
  lo_nest *nest = lo_nest_copy(in->nest);
  int count = nest->overlap_count;
  lo_overlap *overlaps =
      lo_copy(nest->arena, nest->overlaps, (size_t)count * count, sizeof *overlaps);
  bool changed = false;
  for (int a = 0; a < count; a++)
    for (int b = 0; b < count; b++) {
      lo_overlap *overlap = &overlaps[a * count + b];
      if (*overlap < LO_OVERLAP_UNTESTED_TYPED)
        continue;
      if (nest->arrays[a].base == nest->arrays[b].base || !bound(nest, a, &nest->arrays[a]) ||
          !bound(nest, b, &nest->arrays[b]))
        return NULL;
      *overlap = *overlap == LO_OVERLAP_UNTESTED ? LO_OVERLAP_TESTED : LO_OVERLAP_TYPED;
      changed = true;
    }
  nest->overlaps = overlaps;
  return changed ? nest : NULL;
}

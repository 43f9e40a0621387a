/* Add small integers to a wide sum without widening each of them.  It does not matter in which lane
   a term ends up, so vectors are added while their lanes cannot overflow, and then each two
   neighbouring lanes are added into one of twice the size:

       bytes  = -(a[i..] == c) - (a[i+32..] == c) - ...
       shorts = (bits(bytes) & 0xff) + (bits(bytes) >> 8)       and so on, to the size of the sum

   A signed term is first raised by half its range, which is then taken off again. */
#include "writer.h"

/* Vectors of unsigned integers, none of which is above MOST. */
typedef struct terms {
  int *vectors, count;
  uint64_t most;
} terms;

static const lo_type *unsigned_vector(lo_emitter *e, int size) {
  return lo_vector_type(e, lo_integer_type(e, size, false));
}

static uint64_t largest(int size) {
  return UINT64_MAX >> (64 - 8 * size);
}

static int condition_of(lo_emitter *e, const lo_narrow_sum *sum, const int *registers) {
  const lo_type *truth = e->nest->region->boolean_type;
  int all = -1;
  for (int c = 0; c < sum->condition_count; c++) {
    int holds =
        lo_widened(e, lo_instruction_of(LO_OP_CONVERT, registers[sum->conditions[c]], -1), truth);
    holds = sum->negated[c] ? lo_widened(e, lo_instruction_of(LO_OP_NOT, holds, -1), truth) : holds;
    all = all < 0 ? holds : lo_widened(e, lo_instruction_of(LO_OP_AND, all, holds), truth);
  }
  return all;
}

static void add_up(lo_emitter *e, terms *t) {
  t->most *= (uint64_t)t->count;
  for (; t->count > 1; t->count /= 2)
    for (int v = 0; v < t->count / 2; v++)
      t->vectors[v] = lo_binary(e, LO_OP_ADD, t->vectors[v], t->vectors[v + t->count / 2]);
}

/* There are far fewer masks than a byte can count. */
static terms count_true(lo_emitter *e, int condition, int size) {
  const lo_type *vector = unsigned_vector(e, size);
  const int *masks = lo_masks(e, condition, size);
  terms t = {.count = lo_vector_count(e, vector), .most = 1};
  t.vectors = LO_NEW(e->arena, int, t.count);
  int ones = lo_constant(e, vector, -1), zero = lo_constant(e, vector, 0);
  for (int v = 0; v < t.count; v++)
    t.vectors[v] = lo_select(e, masks[v], ones, zero);
  add_up(e, &t);
  t.vectors[0] = lo_binary(e, LO_OP_SUB, zero, t.vectors[0]);
  return t;
}

static terms raised_terms(lo_emitter *e, int term, int condition, int64_t bias) {
  const lo_type *type = e->code.registers[term].type, *vector = unsigned_vector(e, type->size);
  if (condition >= 0)
    term = lo_wide_select(e, condition, term, lo_constant(e, type, 0));
  const int *vectors = lo_convert_vectors(e, LO_OP_CONVERT, lo_vectors(e, term), vector->element);
  terms t = {.count = lo_vector_count(e, vector), .most = largest(type->size)};
  t.vectors = LO_NEW(e->arena, int, t.count);
  for (int v = 0; v < t.count; v++)
    t.vectors[v] =
        bias ? lo_binary(e, LO_OP_XOR, vectors[v], lo_constant(e, vector, bias)) : vectors[v];
  return t;
}

static void fold_pairs(lo_emitter *e, terms *t, int size) {
  const lo_type *doubled = unsigned_vector(e, 2 * size);
  int low = lo_constant(e, doubled, (int64_t)largest(size));
  int amount = lo_constant(e, lo_integer_type(e, sizeof(int32_t), true), 8 * (int64_t)size);
  for (int v = 0; v < t->count; v++) {
    int pairs = lo_pure(e, lo_instruction_of(LO_OP_BITS, t->vectors[v], -1), doubled);
    int first = lo_binary(e, LO_OP_AND, pairs, low);
    t->vectors[v] = lo_binary(e, LO_OP_ADD, first, lo_binary(e, LO_OP_SHIFT_RIGHT, pairs, amount));
  }
  t->most *= 2;
}

void lo_start_narrow_sum(lo_writer *w, const lo_run *run) {
  lo_emitter *e = w->e;
  lo_place *place = lo_stored_place(w, run);
  const lo_narrow_sum *sum = lo_find_narrow_sum(e->nest, run->statement);
  if (!sum || sum->size * e->lanes < e->vector_bytes)
    return;
  place->narrow_sum = sum;
  place->carry =
      lo_variable(e, &e->outside, lo_constant(e, unsigned_vector(e, place->node->type->size), 0));
}

void lo_emit_narrow_sum(lo_writer *w, const lo_run *run) {
  lo_emitter *e = w->e;
  const lo_place *place = lo_stored_place(w, run);
  const lo_narrow_sum *sum = place->narrow_sum;
  const int *registers = lo_emit_nodes(w, run, sum->needed);
  if (e->failed)
    return;
  int condition = condition_of(e, sum, registers);
  bool is_signed = sum->term >= 0 && run->statement->nodes[sum->term].type->is_signed;
  int64_t bias = is_signed ? (int64_t)(largest(sum->size) / 2 + 1) : 0;
  terms t = sum->term < 0 ? count_true(e, condition, sum->size)
                          : raised_terms(e, registers[sum->term], condition, bias);
  for (int size = sum->size; size < place->node->type->size; size *= 2) {
    if (t.most <= largest(size) / (uint64_t)t.count)
      add_up(e, &t);
    fold_pairs(e, &t, size);
  }
  add_up(e, &t);
  const lo_type *vector = e->code.registers[place->carry].type;
  int step = t.vectors[0];
  if (bias)
    step = lo_binary(e, LO_OP_SUB, step, lo_constant(e, vector, bias * lo_vector_count(e, vector)));
  lo_assign(e, &e->inside, place->carry,
            lo_binary(e, LO_OP_ADD, lo_value_of(e, &e->inside, place->carry), step));
}

int lo_finish_narrow_sum(lo_emitter *e, const lo_place *place, int before) {
  const lo_type *vector = e->code.registers[place->carry].type, *type = vector->element;
  int lanes = e->lanes, *partials = LO_NEW(e->arena, int, 1);
  partials[0] = lo_value_of(e, &e->outside, place->carry);
  lo_use_lanes(e, vector->lanes, e->vector_bytes);
  int total = lo_combine_partials(e, LO_OP_ADD, lo_of_vectors(e, type, partials));
  lo_use_lanes(e, lanes, e->vector_bytes);
  total = lo_binary(e, LO_OP_MUL, total, lo_constant(e, type, place->narrow_sum->scale));
  return lo_convert(e, place->node->type,
                    lo_binary(e, LO_OP_ADD, lo_convert(e, type, before), total));
}

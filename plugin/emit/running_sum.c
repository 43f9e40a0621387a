/* A sum of integers whose value in each iteration other statements use.  The statement gives what
   each lane adds when it is run on zeros.  Then, for blocks of 2, 4, 8... lanes, the upper half of
   each block adds the last lane of its lower half (Sklansky's prefix network):

       a  b    c      d
       a  a+b  c      c+d
       a  a+b  a+b+c  a+b+c+d

   Only one addition, of the total so far, goes from one vector to the next. */
#include "writer.h"

static int prefix_sums(lo_emitter *e, int terms) {
  const lo_type *vector = e->code.registers[terms].type;
  for (int half = 1; half < vector->lanes; half *= 2) {
    int from[LO_MAX_VECTOR_LANES], *upper = LO_NEW(e->arena, int, vector->lanes);
    for (int i = 0; i < vector->lanes; i++) {
      from[i] = (i & ~(2 * half - 1)) + half - 1;
      upper[i] = lo_constant(e, vector->element, i & half ? -1 : 0);
    }
    lo_instruction build = lo_instruction_of(LO_OP_BUILD, -1, -1);
    build.lanes = upper;
    int lower = lo_shuffle(e, terms, terms, from);
    terms =
        lo_binary(e, LO_OP_ADD, terms, lo_binary(e, LO_OP_AND, lower, lo_pure(e, build, vector)));
  }
  return terms;
}

static int last_lane_everywhere(lo_emitter *e, int vector) {
  int width = e->code.registers[vector].type->lanes, from[LO_MAX_VECTOR_LANES];
  for (int i = 0; i < width; i++)
    from[i] = width - 1;
  return lo_shuffle(e, vector, vector, from);
}

void lo_start_running_sum(lo_emitter *e, lo_place *place, int before) {
  place->carry = lo_variable(e, &e->outside, lo_vectors(e, before)[0]);
}

static void add_terms(lo_emitter *e, lo_place *place, const int *terms) {
  int count = lo_vector_count(e, e->code.registers[terms[0]].type);
  int *before = LO_NEW(e->arena, int, count), *after = LO_NEW(e->arena, int, count);
  int total = lo_value_of(e, &e->inside, place->carry);
  for (int v = 0; v < count; v++) {
    int sums = prefix_sums(e, terms[v]);
    after[v] = lo_binary(e, LO_OP_ADD, total, sums);
    before[v] = lo_binary(e, LO_OP_SUB, after[v], terms[v]);
    total = lo_binary(e, LO_OP_ADD, total, last_lane_everywhere(e, sums));
  }
  lo_assign(e, &e->inside, place->carry, total);
  place->before = lo_of_vectors(e, place->node->type, before);
  place->value = lo_of_vectors(e, place->node->type, after);
}

static void add_in_scalars(lo_writer *w, const lo_run *adder, lo_place *place) {
  const int *registers = lo_emit_nodes(w, adder, NULL);
  place->before = -1;
  for (int n = 0; n < adder->statement->node_count - 1; n++)
    if (adder->places[n] == place - w->places.items)
      place->before = registers[n];
  w->e->failed |= place->before < 0;
}

static int converted(lo_emitter *e, const lo_type *type, int value) {
  return lo_of_vectors(e, type, lo_convert_vectors(e, LO_OP_CONVERT, lo_vectors(e, value), type));
}

void lo_emit_running_sum(lo_writer *w, const lo_run *adder, lo_place *place) {
  lo_emitter *e = w->e;
  if (!e->lanes) {
    add_in_scalars(w, adder, place);
    return;
  }
  const lo_type *type = place->node->type;
  const lo_node *store = lo_statement_store(adder->statement);
  int count = adder->statement->node_count;
  bool *wanted = LO_NEW(e->arena, bool, count);
  for (int n = 0; n < count - 1; n++)
    wanted[n] = true;
  place->value = converted(e, type, lo_constant(e, type, 0));
  int *registers = lo_emit_nodes(w, adder, wanted);
  if (e->failed)
    return;
  add_terms(e, place, lo_vectors(e, converted(e, type, registers[store->args[1]])));
  if (place->added_by == place->summed_by)
    return;
  registers[store->args[1]] = converted(e, store->type, place->value);
  for (int n = 0; n < count; n++)
    wanted[n] = !wanted[n];
  lo_emit_more(w, adder, registers, wanted, NULL);
}

int lo_finish_running_sum(lo_emitter *e, const lo_place *place) {
  int total = lo_value_of(e, &e->outside, place->carry);
  return lo_convert(e, place->node->type,
                    lo_pure(e, lo_instruction_of(LO_OP_EXTRACT, total, -1),
                            e->code.registers[total].type->element));
}

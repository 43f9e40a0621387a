/* The least and the greatest element of an index array, for the run-time test.  The last vector
   goes over some elements again, and a loop that fills none is not worth testing. */
#include "wide.h"

/* The lanes from COUNT on. */
static int load_indices(lo_emitter *e, const lo_access *index, int first, int count) {
  const lo_type *type = index->reference->type, *address = e->nest->region->index_type->wrapping;
  int bytes =
      lo_binary(e, LO_OP_MUL, lo_convert(e, address, count), lo_constant(e, address, type->size));
  lo_instruction load = lo_instruction_of(LO_OP_LOAD, lo_binary(e, LO_OP_ADD, first, bytes), -1);
  load.source = load.at = index->reference;
  return lo_append(e, e->facts[count].varies ? &e->inside : &e->outside, load,
                   lo_vector_type(e, type));
}

void lo_find_index_range(lo_emitter *e, const lo_access *index, int *extremes) {
  static const lo_op ops[] = {LO_OP_MIN, LO_OP_MAX};
  const lo_nest_loop *loop = &e->nest->loops[0];
  const lo_type *type = index->reference->type, *counts = e->nest->region->index_type;
  int bytes = e->nest->region->target.mixed_vector_bytes, lanes = bytes / type->size,
      zero = lo_constant(e, counts, 0);
  int first =
      lo_add_to_pointer(e, lo_value_ahead(e, e->nest->arrays[index->array].base),
                        lo_poly_substitute(e->arena, index->offset, LO_COUNTER(0), loop->lower));
  int last = lo_evaluate(
      e, counts,
      lo_poly_scale(e->arena, lo_poly_sub(e->arena, loop->upper, loop->lower), 1, 1 - lanes));
  lo_append(e, &e->outside,
            lo_instruction_of(LO_OP_REQUIRE, lo_binary(e, LO_OP_GE, last, zero), -1), NULL);
  lo_use_lanes(e, lanes, bytes);
  int ending = load_indices(e, index, first, last), variables[2];
  for (int i = 0; i < 2; i++)
    variables[i] = lo_variable(e, &e->outside, ending);
  lo_counted_loop pass = lo_open_loop(e, &e->inside, lo_control(LO_OP_LOOP, -1, LO_MANY_TRIPS),
                                      zero, last, lo_constant(e, counts, lanes));
  int loaded = load_indices(e, index, first, e->symbols[pass.symbol]);
  for (int i = 0; i < 2; i++)
    lo_assign(e, &e->inside, variables[i],
              lo_binary(e, ops[i], lo_value_of(e, &e->inside, variables[i]), loaded));
  lo_close_loop(e, &pass);
  lo_close_if(e, pass.scope);
  for (int i = 0; i < 2; i++) {
    int all = lo_value_of(e, &e->outside, variables[i]);
    extremes[i] = lo_combine_partials(
        e, ops[i], lo_of_vectors(e, type, lo_copy(e->arena, &all, 1, sizeof all)));
  }
  lo_use_lanes(e, 0, 0);
}

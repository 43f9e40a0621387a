/* The address of a place, as a pointer that is fixed in the loop, a multiple of the counter and a
   constant.  That is what processors add up for nothing, so no later pass has to find it. */
#include "writer.h"

int lo_home(lo_emitter *e, int array, bool in_register) {
  if (e->homes[array] >= 0)
    return e->homes[array];
  const lo_array *variable = &e->nest->arrays[array];
  lo_instruction start = lo_instruction_of(in_register ? LO_OP_CONSTANT : LO_OP_BUFFER, -1, -1);
  if (in_register)
    return e->homes[array] =
               lo_variable(e, &e->setup, lo_append(e, &e->setup, start, variable->type));
  start.element = variable->type;
  start.constant = lo_buffer_step(variable, &e->storage[array], -1);
  return e->homes[array] = lo_append(e, &e->setup, start, e->nest->region->pointer_type);
}

static const lo_poly *bytes_of(const lo_place *place) {
  return place->row ? place->column : place->offset;
}

static const lo_poly *stride_of(const lo_writer *w, const lo_poly *bytes) {
  return w->counter ? lo_poly_coefficient(w->e->arena, bytes, w->counter)
                    : lo_poly_constant(w->e->arena, 0);
}

bool lo_moves_by_elements(const lo_writer *w, const lo_place *place, int64_t *elements) {
  const lo_poly *stride = stride_of(w, place->offset);
  if (!lo_poly_is_constant(stride) ||
      (place->row && lo_poly_mentions(place->row, w->counter, w->counter)))
    return false;
  *elements = lo_poly_at(stride, 0) / place->node->type->size;
  return lo_poly_at(stride, 0) % place->node->type->size == 0;
}

/* Places a constant apart share a pointer, and this is PLACE's distance from it.  The compiler
   takes a pointer never to lie before its object, so that is the address of the highest of them. */
static int64_t displacement(const lo_writer *w, const lo_place *place) {
  if (lo_poly_is_constant(bytes_of(place)))
    return lo_poly_at(bytes_of(place), 0);
  int64_t least = 0, gap = 0;
  for (int at = 0; at < w->places.count; at++) {
    const lo_place *other = &w->places.items[at];
    if (other->node->access->array == place->node->access->array &&
        (!place->row || lo_poly_equal(place->row, other->row)) &&
        lo_poly_gap(place->offset, other->offset, &gap) && gap < least)
      least = gap;
  }
  return least;
}

int lo_fixed_pointer(lo_writer *w, const lo_place *place, int lane) {
  lo_emitter *e = w->e;
  const lo_access *access = place->node->access;
  const lo_array *array = &e->nest->arrays[access->array];
  const lo_poly *bytes = lo_poly_scale(e->arena, bytes_of(place), 1, -displacement(w, place));
  if (w->counter)
    bytes = lo_poly_substitute(e->arena, bytes, w->counter, lo_poly_constant(e->arena, 0));
  int base = 0;
  if (array->table)
    base = lo_row_pointer(e, array,
                          lo_poly_add(e->arena, place->row,
                                      lo_poly_scale(e->arena, stride_of(w, place->row), lane, 0)));
  else
    base = access->reference ? lo_value_ahead(e, array->base) : lo_home(e, access->array, false);
  return lo_add_to_pointer(e, base, bytes);
}

lo_instruction lo_access_in_lane(lo_writer *w, const lo_request *request, lo_op op, int lane) {
  lo_emitter *e = w->e;
  const lo_place *place = request->place;
  lo_instruction instruction =
      lo_instruction_of(op, lo_lane(e, request->address, request->consecutive ? 0 : lane), -1);
  instruction.source = request->node->access->reference;
  instruction.at = request->node->source;
  if (!place->offset) {
    instruction.constant = request->consecutive ? (int64_t)lane * request->node->type->size : 0;
    return instruction;
  }
  instruction.constant = displacement(w, place);
  instruction.args[0] = lo_fixed_pointer(w, place, lane);
  const lo_poly *stride = stride_of(w, bytes_of(place));
  e->failed |= !stride;
  if (!stride || !stride->count)
    return instruction;
  const lo_type *index = e->nest->region->index_type;
  int step = lo_convert(e, index->wrapping, lo_evaluate(e, index, stride));
  int moved = lo_binary(e, LO_OP_MUL, lo_convert(e, index->wrapping, e->symbols[w->counter]), step);
  instruction.args[0] = lo_binary(e, LO_OP_ADD, instruction.args[0], moved);
  if (lo_poly_is_constant(stride))
    instruction.constant += lane * lo_poly_at(stride, 0);
  else
    for (int i = 0; i < lane; i++)
      instruction.args[0] = lo_binary(e, LO_OP_ADD, instruction.args[0], step);
  return instruction;
}

/* Lanes that are chosen at run time: a mask as the bits of a word, and a wide value in memory. */
#include "wide.h"

static const lo_type *type_of(const lo_emitter *e, int reg) {
  return e->code.registers[reg].type;
}

int lo_all_lanes(lo_emitter *e, int value) {
  const int *masks = e->facts[value].vectors;
  int all = masks[0];
  for (int v = 1; v < lo_vector_count(e, type_of(e, masks[0])); v++)
    all = lo_binary(e, LO_OP_AND, all, masks[v]);
  return lo_pure(e, lo_instruction_of(LO_OP_ALL, all, -1), e->nest->region->boolean_type);
}

int lo_lane_set(lo_emitter *e, int value, int first) {
  const lo_type *word = lo_integer_type(e, sizeof(uint64_t), false);
  const int *masks = e->facts[value].vectors;
  int set = -1, width = type_of(e, masks[0])->lanes;
  for (int lane = first; lane < e->lanes && lane < first + LO_SET_LANES; lane += width) {
    int part = lo_pure(e, lo_instruction_of(LO_OP_LANE_SET, masks[lane / width], -1), word);
    set = set < 0
              ? part
              : lo_binary(e, LO_OP_OR, set,
                          lo_binary(e, LO_OP_SHIFT_LEFT, part, lo_constant(e, word, lane - first)));
  }
  return set;
}

static int spill_buffer(lo_emitter *e, int slot, int bytes) {
  for (int i = 0; i < e->spill_buffer_count; i++)
    if (e->spill_buffers[i].slot == slot && e->spill_buffers[i].bytes >= bytes)
      return e->spill_buffers[i].pointer;
  lo_instruction buffer = lo_instruction_of(LO_OP_BUFFER, -1, -1);
  buffer.element = lo_integer_type(e, sizeof(uint64_t), false);
  buffer.constant = (bytes + buffer.element->size - 1) / buffer.element->size;
  int pointer = lo_append(e, &e->setup, buffer, e->nest->region->pointer_type);
  *LO_APPEND(e->arena, e->spill_buffers, e->spill_buffer_count) =
      (lo_spill_buffer){slot, bytes, pointer};
  return pointer;
}

lo_spill lo_spill_lanes(lo_emitter *e, int value, int slot) {
  lo_spill spill = {.type = type_of(e, value)};
  if (spill.type->kind == LO_TYPE_BOOLEAN && e->facts[value].vectors)
    value = lo_widened(e, lo_instruction_of(LO_OP_CONVERT, value, -1),
                       type_of(e, e->facts[value].vectors[0])->element);
  const int *parts = e->facts[value].vectors ? e->facts[value].vectors : e->facts[value].lanes;
  const lo_type *part = type_of(e, parts[0]);
  int width = part->lanes ? part->lanes : 1;
  spill.element = part->lanes ? part->element : part;
  spill.pointer = spill_buffer(e, slot, e->lanes * part->size);
  for (int lane = 0; lane < e->lanes; lane += width) {
    lo_instruction store = lo_instruction_of(LO_OP_STORE, spill.pointer, parts[lane / width]);
    store.constant = (int64_t)lane * part->size;
    lo_append(e, &e->inside, store, NULL);
  }
  return spill;
}

int lo_add_elements(lo_emitter *e, int pointer, int count, int size) {
  const lo_type *offset = e->nest->region->index_type->wrapping;
  return lo_binary(
      e, LO_OP_ADD, pointer,
      lo_binary(e, LO_OP_MUL, lo_convert(e, offset, count), lo_constant(e, offset, size)));
}

int lo_spilled_lane(lo_emitter *e, lo_spill spill, int lane) {
  int address = lo_add_elements(e, spill.pointer, lane, spill.element->size);
  int value = lo_append(e, &e->inside, lo_instruction_of(LO_OP_LOAD, address, -1), spill.element);
  if (spill.type->kind == LO_TYPE_BOOLEAN && spill.element->kind != LO_TYPE_BOOLEAN)
    value = lo_binary(e, LO_OP_NE, value, lo_constant(e, spill.element, 0));
  return lo_convert(e, spill.type, value);
}

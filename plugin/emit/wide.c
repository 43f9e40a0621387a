/* The forms of a wide value, and the ways from one to another. */
#include <string.h>

#include "wide.h"

static const lo_type *type_of(const lo_emitter *e, int reg) {
  return e->code.registers[reg].type;
}

bool lo_fills_vectors(const lo_emitter *e, const lo_type *type) {
  return type->vectorizable && type->size * e->lanes >= e->vector_bytes;
}

const lo_type *lo_integer_type(const lo_emitter *e, int size, bool is_signed) {
  return e->nest->region->integer_types[__builtin_ctz((unsigned)size)][is_signed];
}

static const lo_type *intern(lo_emitter *e, const lo_type *element, lo_type_kind kind) {
  int lanes = e->vector_bytes / element->size;
  for (int i = 0; i < e->vector_type_count; i++) {
    const lo_type *known = e->vector_types[i];
    if (known->element == element && known->lanes == lanes && known->kind == kind)
      return known;
  }
  lo_type *vector = lo_copy(e->arena, element, 1, sizeof *element);
  vector->kind = kind;
  vector->lanes = lanes;
  vector->element = element;
  return *LO_APPEND(e->arena, e->vector_types, e->vector_type_count) = vector;
}

const lo_type *lo_vector_type(lo_emitter *e, const lo_type *type) {
  const lo_type *element =
      type->kind == LO_TYPE_REAL ? type : lo_integer_type(e, type->size, type->is_signed);
  return intern(e, element, element->kind);
}

const lo_type *lo_mask_type(lo_emitter *e, int size) {
  return intern(e, lo_integer_type(e, size, true), LO_TYPE_BOOLEAN);
}

int lo_vector_count(const lo_emitter *e, const lo_type *vector) {
  return e->lanes / vector->lanes;
}

/* Equal lists get one register, so that equal conditions are seen to be equal. */
static int make_wide(lo_emitter *e, const lo_type *type, const int *list, int count, bool vectors) {
  for (int r = e->code.register_count - 1; r >= e->first_wide; r--) {
    const int *known = vectors ? e->facts[r].vectors : e->facts[r].lanes;
    if (known && type_of(e, r) == type && known[0] == list[0] &&
        memcmp(known, list, (size_t)count * sizeof *list) == 0)
      return r;
  }
  int wide = lo_new_register(e, type, false);
  e->facts[wide].varies = true;
  *(vectors ? &e->facts[wide].vectors : &e->facts[wide].lanes) = list;
  return wide;
}

int lo_of_vectors(lo_emitter *e, const lo_type *type, const int *vectors) {
  return make_wide(e, type, vectors, lo_vector_count(e, type_of(e, vectors[0])), true);
}

int lo_of_lanes(lo_emitter *e, const lo_type *type, const int *lanes) {
  return make_wide(e, type, lanes, e->lanes, false);
}

/* One lane of VALUE as an element of VECTOR.  A truth value is all ones or zero. */
static int element_for(lo_emitter *e, const lo_type *vector, int value, int lane) {
  int scalar = e->facts[value].lanes ? e->facts[value].lanes[lane] : value;
  if (type_of(e, value)->kind != LO_TYPE_BOOLEAN)
    return lo_convert(e, vector->element, scalar);
  int ones = lo_constant(e, vector->element, -1);
  return lo_select(e, scalar, ones, lo_constant(e, vector->element, 0));
}

static int *from_scalars(lo_emitter *e, const lo_type *vector, int value) {
  int count = lo_vector_count(e, vector), *vectors = LO_NEW(e->arena, int, count);
  for (int v = 0; v < count; v++) {
    lo_instruction instruction = lo_instruction_of(LO_OP_BUILD, -1, -1);
    int *lanes = LO_NEW(e->arena, int, vector->lanes);
    for (int i = 0; e->facts[value].lanes && i < vector->lanes; i++)
      lanes[i] = element_for(e, vector, value, v * vector->lanes + i);
    instruction.lanes = lanes;
    if (!e->facts[value].lanes)
      instruction = lo_instruction_of(LO_OP_SPLAT, element_for(e, vector, value, 0), -1);
    vectors[v] = lo_pure(e, instruction, vector);
  }
  return vectors;
}

const int *lo_vectors(lo_emitter *e, int value) {
  return e->facts[value].vectors ? e->facts[value].vectors
                                 : from_scalars(e, lo_vector_type(e, type_of(e, value)), value);
}

const int *lo_convert_vectors(lo_emitter *e, lo_op op, const int *vectors, const lo_type *to) {
  const lo_type *from = type_of(e, vectors[0]), *vector = lo_vector_type(e, to);
  if (from == vector)
    return vectors;
  int count = lo_vector_count(e, vector), *result = LO_NEW(e->arena, int, count);
  for (int v = 0; v < count; v++) {
    lo_instruction instruction;
    if (to->size > from->size) {
      instruction = lo_instruction_of(LO_OP_WIDEN, vectors[v / 2], -1);
      instruction.constant = v % 2;
    } else if (to->size < from->size) {
      instruction = lo_instruction_of(LO_OP_NARROW, vectors[2 * v], vectors[2 * v + 1]);
    } else {
      instruction = lo_instruction_of(op, vectors[v], -1);
    }
    result[v] = lo_pure(e, instruction, vector);
  }
  return result;
}

const int *lo_resize_vectors(lo_emitter *e, const int *vectors, const lo_type *to) {
  for (const lo_type *now = type_of(e, vectors[0]); now->size != to->size;
       now = type_of(e, vectors[0]))
    vectors = lo_convert_vectors(
        e, LO_OP_CONVERT, vectors,
        lo_integer_type(e, now->size < to->size ? now->size * 2 : now->size / 2, now->is_signed));
  return lo_convert_vectors(e, LO_OP_CONVERT, vectors, to);
}

static int bits_of_mask(lo_emitter *e, int mask) {
  const lo_type *vector = lo_vector_type(e, type_of(e, mask)->element);
  int ones = lo_constant(e, vector, -1);
  return lo_select(e, mask, ones, lo_constant(e, vector, 0));
}

const int *lo_masks(lo_emitter *e, int value, int size) {
  const lo_type *mask = lo_mask_type(e, size);
  const int *own = e->facts[value].vectors, *bits = NULL;
  if (own && type_of(e, own[0]) == mask)
    return own;
  if (own) {
    int count = lo_vector_count(e, type_of(e, own[0])), *unsized = LO_NEW(e->arena, int, count);
    for (int v = 0; v < count; v++)
      unsized[v] = bits_of_mask(e, own[v]);
    bits = lo_resize_vectors(e, unsized, mask->element);
  } else {
    bits = from_scalars(e, lo_vector_type(e, mask->element), value);
  }
  int count = lo_vector_count(e, mask), *masks = LO_NEW(e->arena, int, count);
  for (int v = 0; v < count; v++)
    masks[v] = lo_pure(e, lo_instruction_of(LO_OP_TO_MASK, bits[v], -1), mask);
  return masks;
}

int lo_lane(lo_emitter *e, int value, int lane) {
  if (!lo_is_wide(e, value))
    return value;
  if (e->facts[value].lanes)
    return e->facts[value].lanes[lane];
  const int *vectors = e->facts[value].vectors;
  const lo_type *type = type_of(e, value), *vector = type_of(e, vectors[0]);
  int from = vectors[lane / vector->lanes];
  bool is_mask = type->kind == LO_TYPE_BOOLEAN;
  lo_instruction extract =
      lo_instruction_of(LO_OP_EXTRACT, is_mask ? bits_of_mask(e, from) : from, -1);
  extract.constant = lane % vector->lanes;
  int element = lo_pure(e, extract, vector->element);
  return lo_convert(e, type,
                    is_mask ? lo_binary(e, LO_OP_NE, element, lo_constant(e, vector->element, 0))
                            : element);
}

int lo_shuffle(lo_emitter *e, int a, int b, const int *lanes) {
  lo_instruction shuffle = lo_instruction_of(LO_OP_SHUFFLE, a, b);
  shuffle.lanes = lo_copy(e->arena, lanes, (size_t)type_of(e, a)->lanes, sizeof *lanes);
  return lo_pure(e, shuffle, type_of(e, a));
}

const int *lo_wide_variable(lo_emitter *e, lo_stream *stream, int first) {
  const int *vectors = lo_vectors(e, first);
  int count = lo_vector_count(e, type_of(e, vectors[0])), *variables = LO_NEW(e->arena, int, count);
  for (int v = 0; v < count; v++)
    variables[v] = lo_variable(e, stream, vectors[v]);
  return variables;
}

int lo_wide_value_of(lo_emitter *e, lo_stream *stream, const int *variables, const lo_type *type) {
  int count = lo_vector_count(e, type_of(e, variables[0])), *vectors = LO_NEW(e->arena, int, count);
  for (int v = 0; v < count; v++)
    vectors[v] = lo_value_of(e, stream, variables[v]);
  return lo_of_vectors(e, type, vectors);
}

void lo_wide_assign(lo_emitter *e, lo_stream *stream, const int *variables, int value) {
  const int *vectors = lo_vectors(e, value);
  for (int v = 0; v < lo_vector_count(e, type_of(e, variables[0])); v++)
    lo_assign(e, stream, variables[v], vectors[v]);
}

int lo_any_lane(lo_emitter *e, int value) {
  if (!lo_is_wide(e, value))
    return value;
  const int *masks = e->facts[value].vectors, *list = masks ? masks : e->facts[value].lanes;
  int any = list[0];
  for (int i = 1; i < (masks ? lo_vector_count(e, type_of(e, masks[0])) : e->lanes); i++)
    any = lo_binary(e, LO_OP_OR, any, list[i]);
  return masks ? lo_pure(e, lo_instruction_of(LO_OP_ANY, any, -1), e->nest->region->boolean_type)
               : any;
}

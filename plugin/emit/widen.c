/* An operation of the source, for all the lanes of a vector loop. */
#include "wide.h"

static const lo_type *type_of(const lo_emitter *e, int reg) {
  return reg < 0 ? NULL : e->code.registers[reg].type;
}

static bool is_truth(const lo_type *type) {
  return type->kind == LO_TYPE_BOOLEAN;
}

int lo_by_lanes(lo_emitter *e, lo_instruction instruction, const lo_type *type, int when) {
  int *lanes = LO_NEW(e->arena, int, e->lanes);
  for (int lane = 0; lane < e->lanes; lane++) {
    lo_instruction one = instruction;
    for (int i = 0; i < LO_MAX_OPERANDS; i++)
      one.args[i] = lo_lane(e, instruction.args[i], lane);
    lanes[lane] = when < 0 ? lo_pure(e, one, type)
                           : lo_append_if(e, &e->inside, lo_lane(e, when, lane), one, type);
  }
  return lo_of_lanes(e, type, lanes);
}

int lo_call_where(lo_emitter *e, lo_instruction call, const lo_type *type, int when) {
  if (is_truth(type) || !lo_fills_vectors(e, type))
    return lo_by_lanes(e, call, type, when);
  const int *results = lo_wide_variable(e, &e->inside, lo_constant(e, type, 0));
  lo_scope_mark any =
      lo_open_inner_if(e, lo_any_lane(e, when), call.source->rare ? LO_UNLIKELY : LO_EVEN);
  lo_wide_assign(e, &e->inside, results, lo_by_lanes(e, call, type, when));
  lo_close_inner_if(e, any);
  return lo_wide_value_of(e, &e->inside, results, type);
}

/* INSTRUCTION on each of the vectors of OPERANDS in turn.  Where there are none, its own stays. */
static int *for_each_vector(lo_emitter *e, lo_instruction instruction, const int *const *operands,
                            const lo_type *result) {
  int count = lo_vector_count(e, result), *vectors = LO_NEW(e->arena, int, count);
  for (int v = 0; v < count; v++) {
    for (int i = 0; i < LO_MAX_OPERANDS; i++)
      instruction.args[i] = operands[i] ? operands[i][v] : instruction.args[i];
    vectors[v] = lo_pure(e, instruction, result);
  }
  return vectors;
}

/* The size of the narrowest masks among the operands, which are the fewest. */
static int mask_size(const lo_emitter *e, const lo_instruction *instruction) {
  int size = 0;
  for (int i = 0; i < LO_MAX_OPERANDS; i++) {
    const int *masks = instruction->args[i] < 0 ? NULL : e->facts[instruction->args[i]].vectors;
    if (masks && (!size || type_of(e, masks[0])->size < size))
      size = type_of(e, masks[0])->size;
  }
  return size;
}

static int *logic(lo_emitter *e, lo_op op, const int *a, const int *b) {
  return for_each_vector(e, lo_instruction_of(op, -1, -1), (const int *[LO_MAX_OPERANDS]){a, b},
                         type_of(e, a[0]));
}

static int on_masks(lo_emitter *e, lo_instruction instruction, const lo_type *type) {
  int size = mask_size(e, &instruction);
  if (!size)
    return lo_by_lanes(e, instruction, type, -1);
  const int *masks[LO_MAX_OPERANDS] = {0}, *result = NULL;
  for (int i = 0; i < LO_MAX_OPERANDS && instruction.args[i] >= 0; i++)
    masks[i] = lo_masks(e, instruction.args[i], size);
  if (instruction.op == LO_OP_CONVERT) {
    result = masks[0];
  } else if (instruction.op == LO_OP_SELECT) {
    const int *yes = logic(e, LO_OP_AND, masks[0], masks[1]);
    result =
        logic(e, LO_OP_OR, yes, logic(e, LO_OP_AND, logic(e, LO_OP_NOT, masks[0], NULL), masks[2]));
  } else if (instruction.op == LO_OP_EQ || instruction.op == LO_OP_NE) {
    result = logic(e, LO_OP_XOR, masks[0], masks[1]);
    result = instruction.op == LO_OP_EQ ? logic(e, LO_OP_NOT, result, NULL) : result;
  } else {
    result = logic(e, instruction.op, masks[0], masks[1]);
  }
  return lo_of_vectors(e, type, result);
}

static int select_vectors(lo_emitter *e, int condition, int yes, int no) {
  const lo_type *type = type_of(e, yes);
  const int *masks = lo_masks(e, condition, type->size), *first = lo_vectors(e, yes);
  return lo_of_vectors(
      e, type,
      for_each_vector(e, lo_instruction_of(LO_OP_SELECT, -1, -1),
                      (const int *[LO_MAX_OPERANDS]){masks, first, lo_vectors(e, no)},
                      lo_vector_type(e, type)));
}

/* Integers meet reals at four bytes, where every target converts them. */
static int convert(lo_emitter *e, lo_op op, int value, const lo_type *to) {
  if (is_truth(type_of(e, value))) {
    int one = lo_constant(e, to, 1);
    return select_vectors(e, value, one, lo_constant(e, to, 0));
  }
  const lo_type *word = lo_integer_type(e, sizeof(int32_t), true);
  const int *vectors = lo_vectors(e, value);
  if (op == LO_OP_TO_REAL)
    vectors = lo_resize_vectors(e, vectors, word);
  if (op == LO_OP_TO_INTEGER)
    vectors = lo_convert_vectors(e, op, vectors, word);
  return lo_of_vectors(e, to,
                       to->kind == LO_TYPE_REAL ? lo_convert_vectors(e, op, vectors, to)
                                                : lo_resize_vectors(e, vectors, to));
}

static int arithmetic(lo_emitter *e, lo_instruction instruction, const lo_type *type) {
  const lo_type *first = type_of(e, instruction.args[0]);
  bool shifts = instruction.op == LO_OP_SHIFT_LEFT || instruction.op == LO_OP_SHIFT_RIGHT;
  const int *operands[LO_MAX_OPERANDS] = {0};
  for (int i = 0; i < LO_MAX_OPERANDS && instruction.args[i] >= 0; i++)
    if (!shifts || i == 0)
      operands[i] = lo_vectors(e, instruction.args[i]);
    else if (lo_is_wide(e, instruction.args[i]))
      operands[i] = lo_resize_vectors(e, lo_vectors(e, instruction.args[i]), first);
  return lo_of_vectors(
      e, type,
      for_each_vector(e, instruction, operands,
                      is_truth(type) ? lo_mask_type(e, first->size) : lo_vector_type(e, type)));
}

int lo_widened(lo_emitter *e, lo_instruction instruction, const lo_type *type) {
  lo_operation operation = {.op = instruction.op,
                            .source = instruction.source,
                            .type = type,
                            .second_varies = lo_is_wide(e, instruction.args[1])};
  bool wide = false, fits = is_truth(type) || lo_fills_vectors(e, type);
  for (int i = 0; i < LO_MAX_OPERANDS && instruction.args[i] >= 0; i++) {
    const lo_type *operand = operation.operands[i] = type_of(e, instruction.args[i]);
    bool is_amount = i == 1 && !operation.second_varies &&
                     (instruction.op == LO_OP_SHIFT_LEFT || instruction.op == LO_OP_SHIFT_RIGHT);
    wide |= lo_is_wide(e, instruction.args[i]);
    fits &= is_truth(operand) || is_amount || lo_fills_vectors(e, operand);
  }
  if (!wide)
    return lo_pure(e, instruction, type);
  if (!fits || !lo_has_vector_form(&operation))
    return lo_by_lanes(e, instruction, type, -1);
  if (is_truth(type) && is_truth(operation.operands[0]))
    return on_masks(e, instruction, type);
  if (instruction.op == LO_OP_SELECT)
    return select_vectors(e, instruction.args[0], instruction.args[1], instruction.args[2]);
  return lo_is_conversion(instruction.op) ? convert(e, instruction.op, instruction.args[0], type)
                                          : arithmetic(e, instruction, type);
}

int lo_wide_select(lo_emitter *e, int condition, int yes, int no) {
  lo_instruction select = lo_instruction_of(LO_OP_SELECT, condition, yes);
  select.args[2] = no;
  return yes == no ? yes : lo_widened(e, select, type_of(e, yes));
}

int lo_progression(lo_emitter *e, int first, int step, bool by_lanes) {
  const lo_type *type = type_of(e, first);
  int *lanes = LO_NEW(e->arena, int, e->lanes);
  for (int lane = 0; lane < e->lanes; lane++)
    lanes[lane] = lo_binary(e, LO_OP_MUL, step, lo_constant(e, type, lane));
  lo_instruction sum = lo_instruction_of(LO_OP_ADD, first, lo_of_lanes(e, type, lanes));
  return by_lanes ? lo_by_lanes(e, sum, type, -1) : lo_widened(e, sum, type);
}

int lo_split_partials(lo_emitter *e, lo_op op, int value) {
  const lo_type *type = type_of(e, value);
  if (op != LO_OP_ADD && op != LO_OP_XOR && op != LO_OP_MUL)
    return lo_of_vectors(e, type, lo_vectors(e, value));
  int *lanes = LO_NEW(e->arena, int, e->lanes);
  for (int lane = 0; lane < e->lanes; lane++)
    lanes[lane] = lane ? lo_constant(e, type, op == LO_OP_MUL) : value;
  return lo_of_vectors(e, type, lo_vectors(e, lo_of_lanes(e, type, lanes)));
}

/* A comparison stands for the choice of the operand that it favours. */
static int combine(lo_emitter *e, lo_op op, int a, int b) {
  if (op != LO_OP_LT && op != LO_OP_GT)
    return lo_binary(e, op, a, b);
  const lo_type *mask = lo_mask_type(e, type_of(e, a)->size);
  return lo_select(e, lo_pure(e, lo_instruction_of(op, a, b), mask), a, b);
}

int lo_combine_partials(lo_emitter *e, lo_op op, int partials) {
  const lo_type *type = type_of(e, partials), *vector = lo_vector_type(e, type);
  int count = lo_vector_count(e, vector);
  int *vectors = lo_copy(e->arena, lo_vectors(e, partials), (size_t)count, sizeof *vectors);
  for (; count > 1; count /= 2)
    for (int v = 0; v < count / 2; v++)
      vectors[v] = combine(e, op, vectors[v], vectors[v + count / 2]);
  /* Every target can at least move all the lanes down. */
  int all = vectors[0], lanes[LO_MAX_VECTOR_LANES];
  for (int distance = vector->lanes / 2; distance; distance /= 2) {
    for (int i = 0; i < vector->lanes; i++)
      lanes[i] = type->shuffles ? i ^ distance : i + distance;
    all = combine(e, op, all,
                  lo_shuffle(e, all, type->shuffles ? all : lo_constant(e, vector, 0), lanes));
  }
  return lo_convert(e, type,
                    lo_pure(e, lo_instruction_of(LO_OP_EXTRACT, all, -1), vector->element));
}

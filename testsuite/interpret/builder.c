/* Every join and every loop gets a PHI for each variable.  prune_region takes out those that turn
   out not to be needed. */
#include "builder.h"

#include <string.h>

builder start_region(lo_arena *arena) {
  builder b = {arena, LO_NEW(arena, lo_region, 1), LO_NEW(arena, type_set, 1), .loop = -1};
  type_set *types = b.types;
  for (int i = 0; i < LO_INTEGER_SIZES; i++)
    for (int is_signed = 0; is_signed < 2; is_signed++) {
      types->integers[i][is_signed] = (lo_type){.kind = LO_TYPE_INTEGER,
                                                .bits = 8 << i,
                                                .size = 1 << i,
                                                .is_signed = is_signed,
                                                .wraps = !is_signed,
                                                .wrapping = &types->integers[i][0]};
      b.region->integer_types[i][is_signed] = &types->integers[i][is_signed];
    }
  for (int i = 0; i < 2; i++)
    types->reals[i] =
        (lo_type){.kind = LO_TYPE_REAL, .bits = 32 << i, .size = 4 << i, .is_signed = true};
  b.region->index_type = &types->integers[LO_INTEGER_SIZES - 1][1];
  types->pointer = (lo_type){
      .kind = LO_TYPE_POINTER, .bits = 64, .size = 8, .wrapping = b.region->index_type->wrapping};
  types->boolean = (lo_type){.kind = LO_TYPE_BOOLEAN, .bits = 1, .size = 1, .wraps = true};
  b.region->pointer_type = &types->pointer;
  b.region->boolean_type = &types->boolean;
  for (int i = 0; i < MAX_VARIABLES; i++)
    b.variables[i] = -1;
  return b;
}

const lo_type *type_of_value(const builder *b, int value) {
  return b->region->values[value].type;
}

static int current_block(const builder *b) {
  return b->region->block_count - 1;
}

static int add_value(builder *b, lo_value value, const int *args) {
  lo_region *r = b->region;
  value.args = lo_copy(b->arena, args, value.arg_count, sizeof *args);
  value.vectorizable =
      value.op != LO_OP_CALL &&
      (value.op != LO_OP_DIVIDE || value.type->kind == LO_TYPE_REAL || !value.may_trap);
  *LO_APPEND(b->arena, r->values, r->value_count) = value;
  if (value.block >= 0) {
    r->blocks[value.block].end = r->value_count;
    *LO_APPEND(b->arena, b->available, b->available_count) = r->value_count - 1;
  }
  return r->value_count - 1;
}

static int add_outside(builder *b, lo_value value, const int *args, external facts) {
  for (int v = 0; v < b->region->value_count; v++) {
    const lo_value *old = &b->region->values[v];
    const external *known = old->handle;
    if (old->block < 0 && old->op == value.op && old->type == value.type &&
        old->constant == value.constant && known->input == facts.input &&
        known->bits == facts.bits &&
        (!value.arg_count || !memcmp(old->args, args, value.arg_count * sizeof *args)))
      return v;
  }
  value.block = -1;
  value.handle = lo_copy(b->arena, &facts, 1, sizeof facts);
  return add_value(b, value, args);
}

int add_input(builder *b, const lo_type *type, int input) {
  lo_value value = {
      .op = LO_OP_EXTERNAL, .type = type, .name = lo_format(b->arena, "input%d", input)};
  return add_outside(b, value, NULL, (external){input, 0});
}

int add_real(builder *b, const lo_type *type, double value) {
  lo_value real = {.op = LO_OP_EXTERNAL, .type = type, .ordinary = true, .nonzero = value != 0};
  return add_outside(b, real, NULL, (external){-1, real_bits(type, value)});
}

int add_constant(builder *b, const lo_type *type, int64_t value) {
  if (type->kind == LO_TYPE_REAL)
    return add_real(b, type, (double)value);
  int spare = 64 - type->bits;
  value = (int64_t)((uint64_t)value << spare) >> spare;
  lo_value constant = {.op = LO_OP_CONSTANT, .type = type, .constant = value, .nonzero = value};
  return add_outside(b, constant, NULL, (external){-1, 0});
}

static bool may_trap(const builder *b, const lo_value *value, const int *args) {
  const lo_value *values = b->region->values;
  lo_op op = value->op;
  if (op == LO_OP_CALL)
    return true;
  if (value->type->kind == LO_TYPE_REAL || values[args[0]].type->kind == LO_TYPE_REAL)
    return b->trapping_math && op != LO_OP_SELECT && op != LO_OP_NEGATE && op != LO_OP_OTHER;
  if (op == LO_OP_DIVIDE)
    return values[args[1]].op != LO_OP_CONSTANT || !values[args[1]].constant ||
           values[args[1]].constant == -1;
  return value->type->kind == LO_TYPE_INTEGER && !value->type->wraps &&
         (op == LO_OP_ADD || op == LO_OP_SUB || op == LO_OP_MUL || op == LO_OP_NEGATE ||
          op == LO_OP_OTHER);
}

static bool is_integer_invariant(const builder *b, const lo_value *value, const int *args) {
  bool invariant = value->op >= LO_OP_CONVERT && value->op <= LO_OP_SHIFT_LEFT &&
                   value->type->kind != LO_TYPE_REAL;
  for (int i = 0; i < value->arg_count; i++)
    invariant &= b->region->values[args[i]].block < 0;
  return invariant;
}

int add_operation(builder *b, lo_op op, int code, const lo_type *type, int x, int y, int z) {
  int args[] = {x, y, z};
  lo_value value = {.op = op,
                    .code = code,
                    .type = type,
                    .meaning = code == CODE_UNORDERED ? LO_MEANS_OR_UNORDERED : LO_MEANS_NO_MORE,
                    .block = current_block(b),
                    .arg_count = operand_count(op)};
  if (is_integer_invariant(b, &value, args))
    return add_outside(b, value, args, (external){-1, 0});
  for (int i = 0; i < b->available_count; i++) {
    const lo_value *old = &b->region->values[b->available[i]];
    if (old->op == op && old->code == code && old->type == type &&
        !memcmp(old->args, args, value.arg_count * sizeof *args))
      return b->available[i];
  }
  value.may_trap = may_trap(b, &value, args);
  return add_value(b, value, args);
}

int add_simple(builder *b, lo_op op, int x, int y) {
  return add_operation(b, op, (int)op, is_comparison(op) ? &b->types->boolean : type_of_value(b, x),
                       x, y, -1);
}

int add_conversion(builder *b, const lo_type *type, int x) {
  const lo_value *from = &b->region->values[x];
  if (from->type == type)
    return x;
  bool real = type->kind == LO_TYPE_REAL;
  if (from->op == LO_OP_CONSTANT && !real)
    return add_constant(b, type, (int64_t)extend(from->type, (uint64_t)from->constant));
  lo_op op = real == (from->type->kind == LO_TYPE_REAL) ? LO_OP_CONVERT
             : real                                     ? LO_OP_TO_REAL
                                                        : LO_OP_TO_INTEGER;
  return add_operation(b, op, (int)op, type, x, -1, -1);
}

int add_select(builder *b, int condition, int yes, int no) {
  return add_operation(b, LO_OP_SELECT, LO_OP_SELECT, type_of_value(b, yes), condition, yes, no);
}

int add_element(builder *b, int pointer, const lo_type *element, int subscript) {
  const lo_type *size_type = b->region->index_type->wrapping;
  int bytes = add_conversion(b, size_type, subscript);
  if (element->size > 1)
    bytes = add_simple(b, LO_OP_MUL, bytes, add_constant(b, size_type, element->size));
  return add_simple(b, LO_OP_ADD, pointer, bytes);
}

int add_access(builder *b, const lo_type *type, int address, int stored, reference_facts facts) {
  lo_value access = {.op = stored < 0 ? LO_OP_LOAD : LO_OP_STORE,
                     .type = type,
                     .block = current_block(b),
                     .arg_count = stored < 0 ? 1 : 2,
                     .name = lo_format(b->arena, "array%d", facts.array),
                     .handle = lo_copy(b->arena, &facts, 1, sizeof facts)};
  return add_value(b, access, (int[]){address, stored});
}

/* A block that follows the blocks FROM and ALSO, where they are not -1. */
static int add_block(builder *b, int from, int also) {
  lo_region *r = b->region;
  int block = r->block_count;
  int *predecessors = lo_copy(b->arena, (int[]){from, also}, 2, sizeof(int));
  *LO_APPEND(b->arena, r->blocks, r->block_count) = (lo_region_block){
      b->loop, r->value_count,        r->value_count, predecessors, also < 0 ? 1 : 2,
      -1,      .successors = {-1, -1}};
  for (int i = 0; i < 2; i++)
    if (predecessors[i] >= 0) {
      int *successors = r->blocks[predecessors[i]].successors;
      successors[successors[0] >= 0] = block;
    }
  return block;
}

/* Give each variable a PHI of its value in FIRST and, unless that is NULL, in SECOND. */
static void add_phis(builder *b, const int *first, const int *second) {
  for (int i = 0; i < MAX_VARIABLES; i++) {
    int args[] = {first[i], second ? second[i] : first[i]};
    b->variables[i] = args[0] < 0 || args[1] < 0
                          ? -1
                          : add_value(b,
                                      (lo_value){.op = LO_OP_PHI,
                                                 .type = type_of_value(b, args[0]),
                                                 .block = current_block(b),
                                                 .arg_count = second ? 2 : 1},
                                      args);
  }
}

static construct start_construct(const builder *b) {
  construct c = {current_block(b), -1, .available_count = b->available_count};
  memcpy(c.variables, b->variables, sizeof c.variables);
  return c;
}

construct open_if(builder *b, int condition) {
  construct branch = start_construct(b);
  b->region->blocks[branch.block].condition = condition;
  add_block(b, branch.block, -1);
  return branch;
}

void open_else(builder *b, construct *branch) {
  construct first_arm = start_construct(b);
  memcpy(b->variables, branch->variables, sizeof b->variables);
  memcpy(branch->variables, first_arm.variables, sizeof b->variables);
  branch->first_arm = first_arm.block;
  b->available_count = branch->available_count;
  add_block(b, branch->block, -1);
}

void close_if(builder *b, const construct *branch) {
  b->available_count = branch->available_count;
  add_block(b, branch->first_arm < 0 ? branch->block : branch->first_arm, current_block(b));
  add_phis(b, branch->variables, b->variables);
}

construct open_loop(builder *b) {
  lo_region *r = b->region;
  int outside = b->available_count;
  *LO_APPEND(b->arena, r->loops, r->loop_count) =
      (lo_region_loop){.parent = b->loop, .header = r->block_count};
  b->loop = r->loop_count - 1;
  add_block(b, current_block(b), -1);
  add_phis(b, b->variables, b->variables);
  construct loop = start_construct(b);
  loop.available_count = outside;
  return loop;
}

void close_loop(builder *b, const construct *loop, int again) {
  lo_region *r = b->region;
  lo_region_loop *l = &r->loops[b->loop];
  for (int i = 0; i < MAX_VARIABLES; i++)
    if (loop->variables[i] >= 0)
      r->values[loop->variables[i]].args[1] = b->variables[i];
  l->exit = current_block(b);
  r->blocks[l->exit].condition = again;
  l->latch = add_block(b, l->exit, -1);
  r->blocks[l->latch].successors[0] = l->header;
  r->blocks[l->header].predecessors[r->blocks[l->header].predecessor_count++] = l->latch;
  b->loop = l->parent;
  b->available_count = loop->available_count;
  add_block(b, l->exit, -1);
  add_phis(b, b->variables, NULL);
}

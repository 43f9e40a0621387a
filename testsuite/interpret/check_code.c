/* The rules of code.h that hold whatever the input: each instruction's types and lanes, the nesting
   of IFs and loops, and that a register which is no variable is set once, where that dominates its
   uses.  Vectors must also be ones that the target has. */
#include "machine.h"

enum { MAX_NESTING = 64 };

typedef struct checker {
  machine *m;
  const lo_code *code;
  int *set_in;  /* for each register: 0, or one more than the scope that sets it */
  bool *closed; /* for each scope: 0 for the whole, or one more than its IF */
  int open[MAX_NESTING], depth;
  int breaks[MAX_NESTING]; /* for each open loop: its first BREAK, or 0 */
  int scope;
  bool committed;
} checker;

static bool same(const lo_type *a, const lo_type *b) {
  return a && b &&
         (a == b ||
          (a->lanes && a->lanes == b->lanes && a->kind == b->kind && a->element == b->element));
}

static bool is_scalar(const lo_type *type, lo_type_kind kind) {
  return type && !type->lanes && type->kind == kind;
}

static bool is_mask(const lo_type *type) {
  return type && type->lanes && type->kind == LO_TYPE_BOOLEAN;
}

static bool is_data_vector(const lo_type *type) {
  return type && type->lanes && type->kind != LO_TYPE_BOOLEAN;
}

static bool same_shape(const lo_type *a, const lo_type *b) {
  return a->lanes == b->lanes && (!a->lanes || a->element->size == b->element->size);
}

static int bytes_of(const lo_type *type) {
  return type->size * (type->lanes ? type->lanes : 1);
}

/* Whether TRUTH can choose between values of type DATA. */
static bool selects(const lo_type *truth, const lo_type *data) {
  return truth->kind == LO_TYPE_BOOLEAN && same_shape(truth, data);
}

static bool exists(const lo_region *region, const lo_type *type) {
  const lo_type *element = type->element;
  if (!type->lanes)
    return true;
  if (!element || element->lanes || type->lanes & (type->lanes - 1) ||
      type->lanes * element->size > region->target.vector_bytes)
    return false;
  return is_mask(type) ? element->kind == LO_TYPE_INTEGER && element->is_signed
                       : type->kind == element->kind && type->bits == element->bits &&
                             type->size == element->size && type->is_signed == element->is_signed;
}

static bool is_arithmetic_valid(const checker *c, lo_op op, const lo_type *result,
                                const lo_type *const *args) {
  const lo_type *a = args[0], *b = args[1];
  for (int i = 0; i < LO_MAX_OPERANDS; i++)
    if (!args[i] != (i >= operand_count(op)))
      return false;
  if (!result || !a || !same_shape(result, a))
    return false;
  bool real = result->kind == LO_TYPE_REAL, integer = result->kind == LO_TYPE_INTEGER;
  if (is_comparison(op))
    return same(a, b) && selects(result, a);
  switch (op) {
  case LO_OP_CONVERT:
    return real == (a->kind == LO_TYPE_REAL) && is_mask(result) == is_mask(a);
  case LO_OP_TO_REAL:
    return real && a->kind == LO_TYPE_INTEGER;
  case LO_OP_TO_INTEGER:
    return integer && a->kind == LO_TYPE_REAL;
  case LO_OP_SELECT:
    return selects(a, result) && same(result, b) && same(result, args[2]);
  case LO_OP_SHIFT_LEFT:
  case LO_OP_SHIFT_RIGHT:
    return integer && same(result, a) && b && b->kind == LO_TYPE_INTEGER &&
           (!b->lanes || same_shape(a, b));
  case LO_OP_AND:
  case LO_OP_OR:
  case LO_OP_XOR:
  case LO_OP_NOT:
    return !real && same(result, a) && (!b || same(a, b));
  case LO_OP_SQRT:
  case LO_OP_CALL:
    return real && same(result, a) && (op == LO_OP_SQRT || !a->lanes);
  default:
    if (op == LO_OP_ADD && is_scalar(result, LO_TYPE_POINTER))
      return same(result, a) && b == c->m->region->index_type->wrapping;
    if (op == LO_OP_SUB && is_scalar(a, LO_TYPE_POINTER))
      return same(a, b) && result == c->m->region->index_type;
    return (real || integer) && same(result, a) && (!b || same(a, b));
  }
}

static bool is_access_valid(const lo_instruction *in, const lo_type *data,
                            const lo_type *const *args) {
  if (!data || is_mask(data) || !is_scalar(args[0], LO_TYPE_POINTER))
    return false;
  return !args[2] || (data->lanes && selects(args[2], data) &&
                      (in->source ? in->source->type : data->element)->maskable);
}

/* Whether WIDEN or NARROW converts between these. */
static bool are_halves(const lo_type *narrow, const lo_type *wide) {
  return is_data_vector(narrow) && is_data_vector(wide) && narrow->lanes == 2 * wide->lanes &&
         2 * narrow->size == wide->size &&
         (narrow->kind == wide->kind || (narrow->kind == LO_TYPE_INTEGER && narrow->size == 4));
}

static const lo_type *use(checker *c, int reg, bool by_copy) {
  if (reg < 0)
    return NULL;
  if (reg >= c->code->register_count) {
    complain(c->m, FAULT_MALFORMED, "there is no such register");
    return NULL;
  }
  if (c->code->registers[reg].variable && !by_copy)
    complain(c->m, FAULT_MALFORMED, "a variable is read other than by COPY");
  if (!c->code->registers[reg].variable && (!c->set_in[reg] || c->closed[c->set_in[reg] - 1]))
    complain(c->m, FAULT_UNSET, "a register is not set on every way to its use");
  return c->code->registers[reg].type;
}

static bool are_lanes_valid(checker *c, const lo_instruction *in, const lo_type *result,
                            int choices) {
  for (int i = 0; in->lanes && i < result->lanes; i++)
    if (in->op == LO_OP_BUILD ? use(c, in->lanes[i], false) != result->element
                              : in->lanes[i] < 0 || in->lanes[i] >= choices)
      return false;
  return in->lanes;
}

static bool is_output_valid(const checker *c, int64_t number, const lo_type *type) {
  const lo_region *region = c->m->region;
  const lo_region_block *after = &region->blocks[region->block_count - 1];
  for (int v = after->first; v < after->end; v++)
    if (region->values[v].op == LO_OP_PHI && !number--)
      return type == region->values[v].type;
  return false;
}

static bool is_valid(checker *c, const lo_instruction *in, const lo_type *result,
                     const lo_type *const *args) {
  const lo_type *a = args[0], *b = args[1], *word = c->m->region->integer_types[3][0];
  switch (in->op) {
  case LO_OP_CONSTANT:
    return result;
  case LO_OP_EXTERNAL:
    return in->source && in->source->block < 0 && result == in->source->type;
  case LO_OP_COPY:
    return same(result, a);
  case LO_OP_BUFFER:
    return is_scalar(result, LO_TYPE_POINTER) && in->element && in->constant > 0;
  case LO_OP_LOAD:
    return !b && is_access_valid(in, result, args);
  case LO_OP_STORE:
    return !result && is_access_valid(in, b, args);
  case LO_OP_IF:
  case LO_OP_END_LOOP:
  case LO_OP_BREAK:
  case LO_OP_REQUIRE:
    return !result && is_scalar(a, LO_TYPE_BOOLEAN);
  case LO_OP_ELSE:
  case LO_OP_END_IF:
  case LO_OP_LOOP:
  case LO_OP_COMMIT:
    return !result;
  case LO_OP_PREFETCH:
    return !result && is_scalar(a, LO_TYPE_POINTER);
  case LO_OP_OUTPUT:
    return !result && is_output_valid(c, in->constant, a);
  case LO_OP_SPLAT:
    return result && result->lanes && a == lane_type(c->m->region, result);
  case LO_OP_BUILD:
    return is_data_vector(result) && are_lanes_valid(c, in, result, 0);
  case LO_OP_EXTRACT:
    return is_data_vector(a) && result == a->element && in->constant >= 0 &&
           in->constant < a->lanes;
  case LO_OP_SHUFFLE:
    return is_data_vector(a) && same(result, a) && same(a, b) &&
           are_lanes_valid(c, in, result, 2 * a->lanes);
  case LO_OP_WIDEN:
    return are_halves(a, result) && (in->constant == 0 || in->constant == 1);
  case LO_OP_NARROW:
    return are_halves(result, a) && same(a, b);
  case LO_OP_TO_MASK:
    return is_mask(result) && is_data_vector(a) && a->kind == LO_TYPE_INTEGER &&
           same_shape(result, a);
  case LO_OP_BITS:
    return result && a && result->kind != LO_TYPE_BOOLEAN && a->kind != LO_TYPE_BOOLEAN &&
           bytes_of(result) == bytes_of(a);
  case LO_OP_LANE_SET:
    return result == word && is_mask(a);
  case LO_OP_LOWEST:
    return result == word && a == word;
  case LO_OP_ANY:
  case LO_OP_ALL:
    return is_scalar(result, LO_TYPE_BOOLEAN) && is_mask(a);
  default:
    if (in->source ? in->source->op != in->op : in->op == LO_OP_CALL || in->op == LO_OP_OTHER)
      return false;
    if (in->source && result && result->lanes && !in->source->vectorizable)
      return false;
    return in->op >= LO_OP_CONVERT && in->op <= LO_OP_OTHER &&
           is_arithmetic_valid(c, in->op, result, args);
  }
}

static bool note_break(checker *c, int at) {
  for (int i = c->depth - 1; i >= 0; i--)
    if (c->code->instructions[c->open[i]].op == LO_OP_LOOP) {
      c->breaks[i] = c->breaks[i] ? c->breaks[i] : at;
      return true;
    }
  return false;
}

/* A loop runs at least once, so only an IF or a BREAK ends the scope of a register. */
static bool is_nested_well(checker *c, int at) {
  const lo_instruction *all = c->code->instructions;
  switch (all[at].op) {
  case LO_OP_IF:
  case LO_OP_LOOP:
    if (c->depth == MAX_NESTING)
      return false;
    c->breaks[c->depth] = 0;
    c->open[c->depth++] = at;
    break;
  case LO_OP_ELSE:
    if (!c->depth || all[c->open[c->depth - 1]].op != LO_OP_IF)
      return false;
    c->closed[c->open[c->depth - 1] + 1] = true;
    c->open[c->depth - 1] = at;
    break;
  case LO_OP_END_IF:
  case LO_OP_END_LOOP:
    if (!c->depth || (all[c->open[--c->depth]].op != LO_OP_LOOP) != (all[at].op == LO_OP_END_IF))
      return false;
    c->closed[c->open[c->depth] + 1] = true;
    for (int i = c->breaks[c->depth]; i && i < at; i++)
      if (all[i].op != LO_OP_NONE && all[i].result >= 0)
        c->set_in[all[i].result] = c->open[c->depth] + 2; /* in the scope just closed */
    break;
  case LO_OP_BREAK:
    return note_break(c, at);
  case LO_OP_REQUIRE:
    return !c->committed;
  case LO_OP_COMMIT:
    c->committed = !c->committed;
    return c->committed && !c->depth;
  default:
    return true;
  }
  c->scope = 0;
  for (int i = 0; i < c->depth; i++)
    c->scope = all[c->open[i]].op != LO_OP_LOOP ? c->open[i] + 1 : c->scope;
  return true;
}

static void check_instruction(checker *c, int at) {
  const lo_instruction *in = &c->code->instructions[at];
  const lo_type *args[LO_MAX_OPERANDS];
  for (int i = 0; i < LO_MAX_OPERANDS; i++)
    args[i] = use(c, in->args[i], in->op == LO_OP_COPY);
  const lo_register *result = in->result < 0 ? NULL : &c->code->registers[in->result];
  if (result && !exists(c->m->region, result->type))
    complain(c->m, FAULT_MALFORMED, "the target has no such vector");
  else if (!is_valid(c, in, result ? result->type : NULL, args))
    complain(c->m, FAULT_MALFORMED, "the operands or the result do not suit the operation");
  if (!is_nested_well(c, at))
    complain(c->m, FAULT_MALFORMED, "the instruction is out of place");
  if (!result)
    return;
  if (result->variable ? in->op != LO_OP_COPY : c->set_in[in->result])
    complain(c->m, FAULT_MALFORMED, "a register is set twice, or a variable other than by COPY");
  c->set_in[in->result] = c->scope + 1;
}

bool check_code(machine *m, const lo_code *code) {
  checker c = {.m = m,
               .code = code,
               .set_in = LO_NEW(m->arena, int, code->register_count),
               .closed = LO_NEW(m->arena, bool, code->count + 1)};
  for (int at = 0; at < code->count; at++) {
    if (code->instructions[at].op != LO_OP_NONE)
      check_instruction(&c, at);
    if (m->faults) {
      m->at = at;
      return false;
    }
  }
  if (c.depth || !c.committed)
    complain(m, FAULT_MALFORMED, "an IF or a loop is left open, or there is no COMMIT");
  return !m->faults;
}

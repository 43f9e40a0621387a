/* Random expressions.  Most are defined for any data, or are guarded so as to be; the rest are
   defined for small data, which run_source falls back on.

   Where reals may be reassociated, every order must give the same bits.  So they stay integers, and
   nothing that could be carried round a loop is multiplied by more than one. */
#include "generator.h"

static bool is_real(const lo_type *type) {
  return type->kind == LO_TYPE_REAL;
}

static bool is_truth(const lo_type *type) {
  return type->kind == LO_TYPE_BOOLEAN;
}

static bool stays_exact(const generator *g, const lo_type *type) {
  return is_real(type) && g->b.region->target.may_reassociate;
}

static int random_constant(generator *g, const lo_type *type) {
  int value = PICK(0, 1, 1, 2, 3, 5, 7, 16, 100, -1, -3);
  return is_real(type) && !stays_exact(g, type) && one_in(2) ? add_real(&g->b, type, value / 8.0)
                                                             : add_constant(&g->b, type, value);
}

int random_invariant(generator *g, const lo_type *type) {
  sample *s = g->sample;
  if (one_in(2) || s->scalar_count == MAX_SCALAR_INPUTS)
    return random_constant(g, type);
  s->scalar_types[s->scalar_count] = type;
  return add_input(&g->b, type, INPUT_SCALAR + s->scalar_count++);
}

static int absolute(generator *g, int value) {
  return add_operation(&g->b, LO_OP_OTHER, CODE_ABSOLUTE, type_of_value(&g->b, value), value, -1,
                       -1);
}

int convert(generator *g, const lo_type *type, int value) {
  const lo_type *from = type_of_value(&g->b, value);
  if (is_truth(type) && !is_truth(from))
    return add_simple(&g->b, LO_OP_NE, value, add_constant(&g->b, from, 0));
  if (is_truth(from) && is_real(type))
    value = add_conversion(&g->b, &g->b.types->integers[2][1], value);
  if (is_real(from) && !is_real(type) && !type->is_signed)
    value = one_in(2)
                ? absolute(g, value)
                : add_conversion(&g->b, &g->b.types->integers[type->size == 8 ? 3 : 2][1], value);
  return add_conversion(&g->b, type, value);
}

int combine(generator *g, lo_op op, int x, int y) {
  builder *b = &g->b;
  const lo_type *type = type_of_value(b, x);
  if ((op == LO_OP_MIN || op == LO_OP_MAX) &&
      ((is_real(type) && !b->region->target.finite_math) || one_in(4))) {
    lo_op test = (op == LO_OP_MIN ? LO_OP_LT : LO_OP_GT) + below(2);
    return one_in(2) ? add_select(b, add_simple(b, test, x, y), x, y)
                     : add_select(b, add_simple(b, test, y, x), y, x);
  }
  if (is_real(type) || op > LO_OP_MUL || one_in(type->size < 4 ? 10 : 2))
    return add_simple(b, op, x, y);
  /* C's promotion of narrow types, or the unsigned arithmetic that GCC narrows that to. */
  const lo_type *wide =
      type->size < 4 && one_in(2) ? &b->types->integers[2][op != LO_OP_MUL] : type->wrapping;
  x = add_conversion(b, wide, x);
  return add_conversion(b, type, add_simple(b, op, x, add_conversion(b, wide, y)));
}

static int random_load(generator *g, bool written) {
  int array = random_array(g, written);
  return load_from(g, place_at(g, array, pattern_for(g, array)));
}

static int earlier_load(const generator *g) {
  const builder *b = &g->b;
  for (int i = b->available_count - 1; i >= 0; i--) {
    const lo_value *value = &b->region->values[b->available[i]];
    if (value->op == LO_OP_LOAD && value->type->kind != LO_TYPE_POINTER && one_in(2))
      return b->available[i];
  }
  return -1;
}

/* Something that changes in the nest, of any type. */
static int random_leaf(generator *g) {
  if (g->with[WITH_INDEX_VALUES] && one_in(4))
    return counter_at(g, one_in(2) ? g->depth - 1 : below(g->depth));
  if (g->with[WITH_CARRIED_SCALARS] && one_in(4))
    return g->b.variables[between(SCALARS / 2, SCALARS - 1)];
  if (g->with[WITH_NEAR_MISSES] && one_in(12))
    return g->b.variables[below(SCALARS / 2)];
  int earlier = one_in(4) && !g->with[WITH_UNROLLING] ? earlier_load(g) : -1;
  return earlier >= 0 ? earlier : random_load(g, one_in(g->with[WITH_RECURRENCES] ? 2 : 6));
}

static int random_operand(generator *g, const lo_type *type, int depth) {
  return one_in(4) ? random_invariant(g, type) : random_value(g, type, depth);
}

static int index_condition(generator *g) {
  builder *b = &g->b;
  int level = one_in(2) ? g->depth - 1 : below(g->depth), counter = counter_at(g, level);
  int small = add_constant(b, g->counter_type, PICK(0, 1, 1, 2, 3, 10));
  lo_op op = between(LO_OP_LT, LO_OP_NE);
  switch (below(5)) {
  case 0:
    return add_simple(b, op, add_simple(b, LO_OP_ADD, counter, small), bound_at(g, level));
  case 1:
    return add_simple(b, op, counter, add_input(b, g->counter_type, INPUT_OFFSET));
  case 2:
    return add_simple(b, op, counter, level ? counter_at(g, level - 1) : small);
  case 3:
    return add_simple(b, LO_OP_NE, add_simple(b, LO_OP_AND, counter, small),
                      add_constant(b, g->counter_type, 0));
  default:
    return add_simple(b, op, counter, small);
  }
}

int random_condition(generator *g, int depth) {
  builder *b = &g->b;
  if (depth > 0 && one_in(5)) {
    int first = random_condition(g, depth - 1);
    lo_op op = PICK(LO_OP_AND, LO_OP_AND, LO_OP_OR, LO_OP_OR, LO_OP_XOR, LO_OP_EQ, LO_OP_NOT);
    return add_simple(b, op, first, op == LO_OP_NOT ? -1 : random_condition(g, depth - 1));
  }
  if (one_in(5))
    return index_condition(g);
  if (g->with[WITH_FLAGS] && one_in(2))
    return convert(g, &b->types->boolean, random_leaf(g));
  const lo_type *type = random_type(g);
  int x = one_in(12) ? random_invariant(g, type) : random_value(g, type, depth - 1);
  int y = one_in(2) ? add_constant(b, type, !type->is_signed) : random_operand(g, type, 0);
  lo_op op = between(LO_OP_LT, LO_OP_NE);
  bool quiet = is_real(type) && op < LO_OP_EQ && !b->region->target.finite_math && one_in(12);
  return add_operation(b, op, quiet ? CODE_UNORDERED : (int)op, &b->types->boolean, x, y, -1);
}

/* An operation that is defined, or raises nothing, only because of the branch around it. */
static int guarded_value(generator *g, const lo_type *type, int depth) {
  builder *b = &g->b;
  int x = random_value(g, type, depth), y = random_operand(g, type, depth);
  lo_op op = is_real(type) ? PICK(LO_OP_DIVIDE, LO_OP_DIVIDE, LO_OP_SQRT, LO_OP_SQRT, LO_OP_CALL,
                                  LO_OP_TO_INTEGER)
                           : PICK(LO_OP_DIVIDE, LO_OP_ADD, LO_OP_SHIFT_LEFT);
  int zero = add_constant(b, type, 0), limit = add_constant(b, type, is_real(type) ? 100 : 7);
  int safe =
      op == LO_OP_ADD          ? add_simple(b, LO_OP_LT, x, limit)
      : op == LO_OP_TO_INTEGER ? add_simple(b, LO_OP_LT, absolute(g, x), limit)
      : op == LO_OP_SHIFT_LEFT
          ? add_simple(b, LO_OP_EQ, add_simple(b, LO_OP_AND, x, limit), x)
          : add_simple(b, op == LO_OP_DIVIDE && is_real(type) ? LO_OP_NE : LO_OP_GT, x, zero);
  b->variables[VARIABLE_TEMPORARY] = y;
  construct branch = open_if(b, safe);
  b->variables[VARIABLE_TEMPORARY] =
      op == LO_OP_TO_INTEGER
          ? add_conversion(b, type, add_conversion(b, &b->types->integers[2][1], x))
      : op == LO_OP_CALL ? add_operation(b, op, CODE_LOGARITHM, type, x, -1, -1)
      : op == LO_OP_ADD  ? add_simple(b, op, x, limit)
      : op == LO_OP_SQRT ? add_simple(b, op, x, -1)
                         : add_simple(b, op, y, x);
  close_if(b, &branch);
  int result = b->variables[VARIABLE_TEMPORARY];
  b->variables[VARIABLE_TEMPORARY] = -1;
  return result;
}

static int random_quotient(generator *g, const lo_type *type, int depth) {
  builder *b = &g->b;
  int x = random_value(g, type, depth);
  if (is_real(type))
    return one_in(3) ? add_simple(b, LO_OP_SQRT, absolute(g, x), -1)
                     : add_simple(b, LO_OP_DIVIDE, x, random_operand(g, type, depth));
  int divisor =
      one_in(2) ? add_constant(b, type, PICK(2, 3, 4, 7, 10, -5))
                : add_simple(b, LO_OP_OR, random_value(g, type, depth), add_constant(b, type, 1));
  return add_operation(b, LO_OP_DIVIDE, one_in(3) ? CODE_REMAINDER : LO_OP_DIVIDE, type, x, divisor,
                       -1);
}

/* The amount is an int, as in C, or has the type of what is shifted. */
static int random_shift(generator *g, const lo_type *type, int depth) {
  builder *b = &g->b;
  const lo_type *amount_type = one_in(3) ? type : &b->types->integers[2][1];
  int x = random_value(g, type, depth), amount = add_constant(b, amount_type, below(type->bits));
  if (one_in(3)) {
    amount = convert(g, amount_type, random_operand(g, type, 0));
    amount = add_simple(b, LO_OP_AND, amount, add_constant(b, amount_type, type->bits - 1));
  }
  return add_simple(b, one_in(2) ? LO_OP_SHIFT_LEFT : LO_OP_SHIFT_RIGHT, x, amount);
}

static int random_unary(generator *g, const lo_type *type, int depth) {
  int x = random_value(g, type, depth);
  if (type->is_signed && one_in(3))
    return absolute(g, x);
  return add_simple(&g->b, is_real(type) || one_in(2) ? LO_OP_NEGATE : LO_OP_NOT, x, -1);
}

static int random_binary(generator *g, const lo_type *type, int depth) {
  lo_op op = one_in(3) ? (int)random_reduction(type) : PICK(LO_OP_ADD, LO_OP_SUB, LO_OP_MUL);
  if (op == LO_OP_MUL && stays_exact(g, type)) {
    int x = convert(g, type, random_load(g, false));
    return add_simple(&g->b, op, x, convert(g, type, random_load(g, false)));
  }
  int x = random_value(g, type, depth), y = random_operand(g, type, depth);
  return op == LO_OP_SUB && one_in(4) ? combine(g, op, y, x) : combine(g, op, x, y);
}

static int random_choice(generator *g, const lo_type *type, int depth) {
  int condition = random_condition(g, depth);
  if (one_in(4))
    return convert(g, type, condition);
  int yes = random_operand(g, type, depth);
  return add_select(&g->b, condition, yes, random_operand(g, type, depth));
}

int random_value(generator *g, const lo_type *type, int depth) {
  if (depth-- <= 0 || one_in(6))
    return convert(g, type, random_leaf(g));
  if (is_truth(type))
    return one_in(4) ? random_choice(g, type, depth) : random_condition(g, depth);
  if (g->with[WITH_MIXED_TYPES] && one_in(5))
    return convert(g, type, random_value(g, random_type(g), depth + 1));
  if (g->with[WITH_TRAPS] && !stays_exact(g, type) && one_in(3))
    return one_in(2) ? guarded_value(g, type, depth) : random_quotient(g, type, depth);
  if (g->with[WITH_BRANCHES] && one_in(6))
    return random_choice(g, type, depth);
  if (!is_real(type) && one_in(6))
    return random_shift(g, type, depth);
  return one_in(10) ? random_unary(g, type, depth) : random_binary(g, type, depth);
}

lo_op random_reduction(const lo_type *type) {
  return is_real(type) || (!is_truth(type) && !one_in(3))
             ? PICK(LO_OP_ADD, LO_OP_ADD, LO_OP_ADD, LO_OP_SUB, LO_OP_MUL, LO_OP_MIN, LO_OP_MAX)
             : PICK(LO_OP_AND, LO_OP_OR, LO_OP_XOR);
}

/* Most terms must leave something of the earlier ones, or losing those would not show. */
int random_term(generator *g, lo_op op, const lo_type *type) {
  builder *b = &g->b;
  if (op == LO_OP_MUL &&
      (is_real(type) ? stays_exact(g, type) || one_in(2) : !type->wraps && one_in(2)))
    return add_select(b, random_condition(g, 0), add_constant(b, type, -1),
                      add_constant(b, type, 1));
  int term = random_value(g, type, below(3));
  if (op == LO_OP_MUL && !is_real(type))
    return add_simple(b, LO_OP_OR, term, add_constant(b, type, 1));
  if ((op != LO_OP_AND && op != LO_OP_OR) || is_truth(type) || one_in(3))
    return term;
  term = add_simple(b, LO_OP_AND, term, add_constant(b, type, type->bits - 1));
  term = add_simple(b, LO_OP_SHIFT_LEFT, add_constant(b, type, 1), term);
  return op == LO_OP_AND ? add_simple(b, LO_OP_NOT, term, -1) : term;
}

/* Random statements and the loops around them.  A counter stays between 0 and a little more than
   the bound of its level, or of a level outside. */
#include "generator.h"

enum { MAX_BRANCH_NESTING = 2 };

typedef struct counted_loop {
  construct guard, loop;
  bool guarded;
  int end;
  lo_op test;
} counted_loop;

static void add_statements(generator *g, int count, int nesting);

static void add_store(generator *g) {
  int array = random_array(g, true);
  int value = random_value(g, g->sample->arrays[array].element, between(1, 3) - one_in(2));
  store_to(g, place_at(g, array, pattern_for(g, array)), value);
}

/* The members of a structure, all of them or with gaps. */
static void add_group_of_stores(generator *g) {
  int array = random_array(g, true);
  pattern p = g->usual[array];
  bool gaps = one_in(3);
  for (p.offset = 0; p.offset < abs(p.stride); p.offset++)
    if (!gaps || one_in(2)) {
      int value = random_value(g, g->sample->arrays[array].element, p.stride <= 4 && one_in(2));
      store_to(g, place_at(g, array, p), value);
    }
}

static int accumulate(generator *g, lo_op op, int running) {
  const lo_type *type = type_of_value(&g->b, running), *through = one_in(4) ? random_type(g) : type;
  running = convert(g, through->kind == type->kind ? through : type, running);
  int term = random_term(g, op, type_of_value(&g->b, running));
  bool swap = op == LO_OP_SUB ? g->with[WITH_NEAR_MISSES] && one_in(2) : one_in(2);
  return convert(g, type, swap ? combine(g, op, term, running) : combine(g, op, running, term));
}

static void add_update(generator *g) {
  int array = random_array(g, true);
  pattern p = pattern_for(g, array);
  if (g->with[WITH_REDUCTIONS] && one_in(3))
    p.column = p.column == g->depth - 1 ? -1 : p.column;
  place at = place_at(g, array, p);
  lo_op op = random_reduction(g->sample->arrays[array].element);
  store_to(g, at, accumulate(g, op, load_from(g, at)));
}

/* if (x > best) best = x;  perhaps with where it was found. */
static void add_search_for_extreme(generator *g, int scalar) {
  builder *b = &g->b;
  int x = random_value(g, type_of_value(b, b->variables[scalar]), below(2));
  lo_op test = (g->reductions[scalar] == LO_OP_MIN ? LO_OP_LT : LO_OP_GT) + below(2);
  construct branch = open_if(b, add_simple(b, test, x, b->variables[scalar]));
  b->variables[scalar] =
      g->with[WITH_NEAR_MISSES] && one_in(3) ? random_value(g, type_of_value(b, x), 0) : x;
  if (one_in(3))
    b->variables[SCALARS - 1] =
        convert(g, type_of_value(b, b->variables[SCALARS - 1]), counter_at(g, g->depth - 1));
  close_if(b, &branch);
}

/* What looks like a reduction of RUNNING, whose next value would be NEXT, and is none. */
static int near_miss(generator *g, int running, int next) {
  builder *b = &g->b;
  const lo_type *type = type_of_value(b, running);
  switch (below(5)) {
  case 0:
    return accumulate(g, random_reduction(type), next);
  case 1:
    return combine(g, type->kind == LO_TYPE_REAL ? LO_OP_SUB : LO_OP_ADD, next, running);
  case 2: {
    int condition = random_condition(g, 0);
    return add_select(b, condition, next, random_invariant(g, type));
  }
  case 3:
    return add_select(b, add_simple(b, LO_OP_LT, running, add_constant(b, type, 20)), next,
                      running);
  default:
    if (type->kind == LO_TYPE_REAL)
      return add_simple(b, LO_OP_NEGATE, next, -1);
    return convert(g, type, convert(g, &b->types->integers[0][below(2)], next));
  }
}

static void add_reduction(generator *g) {
  builder *b = &g->b;
  int scalar = below(SCALARS / 2), running = b->variables[scalar];
  lo_op op = g->reductions[scalar];
  if ((op == LO_OP_MIN || op == LO_OP_MAX) && one_in(3)) {
    add_search_for_extreme(g, scalar);
    return;
  }
  int next = accumulate(g, op, running);
  if (g->with[WITH_NEAR_MISSES] && type_of_value(b, next) != &b->types->boolean && one_in(2))
    next = near_miss(g, running, next);
  else if (g->with[WITH_BRANCHES] && one_in(5))
    next = add_select(b, random_condition(g, 0), next, running);
  b->variables[scalar] = next;
}

/* A count, or a sum of small integers; and perhaps a use of its old or its new value. */
static void add_sum(generator *g) {
  builder *b = &g->b;
  int scalar = below(SCALARS / 2), old = b->variables[scalar];
  const lo_type *type = type_of_value(b, old), *small = &b->types->integers[below(2)][below(2)];
  if (type->kind != LO_TYPE_INTEGER) {
    add_reduction(g);
    return;
  }
  bool conditional = one_in(2);
  construct branch = conditional ? open_if(b, random_condition(g, 1)) : (construct){0};
  int term = conditional && one_in(2) ? add_constant(b, type, PICK(1, 1, 3, -2))
             : one_in(4)              ? random_condition(g, 1)
                                      : random_value(g, small, below(2));
  term = one_in(3) ? convert(g, &b->types->integers[between(1, 2)][below(2)], term) : term;
  b->variables[scalar] =
      combine(g, PICK(LO_OP_ADD, LO_OP_ADD, LO_OP_SUB), old, convert(g, type, term));
  if (conditional)
    close_if(b, &branch);
  if (one_in(2))
    return;
  int array = random_array(g, true), used = one_in(2) ? old : b->variables[scalar];
  store_to(g, place_at(g, array, g->usual[array]),
           convert(g, g->sample->arrays[array].element, used));
}

static void add_assignment(generator *g) {
  int scalar = between(SCALARS / 2, SCALARS - 1);
  int value = random_value(g, type_of_value(&g->b, g->b.variables[scalar]), below(3));
  g->b.variables[scalar] = value;
}

/* a[i + 1] = a[i] OP value */
static void add_recurrence(generator *g) {
  int array = random_array(g, true);
  pattern p = g->usual[array];
  int before = load_from(g, place_at(g, array, p));
  p.offset += abs(p.stride) * PICK(1, 1, 1, 2, 4, 9);
  store_to(g, place_at(g, array, p),
           accumulate(g, random_reduction(type_of_value(&g->b, before)), before));
}

/* a[i] = t OP value; t = b[i]; */
static void add_delayed_use(generator *g) {
  int scalar = between(SCALARS / 2, SCALARS - 1), array = random_array(g, true);
  int old = g->b.variables[scalar], from = random_array(g, false);
  const lo_type *type = type_of_value(&g->b, old);
  store_to(g, place_at(g, array, g->usual[array]), accumulate(g, random_reduction(type), old));
  g->b.variables[scalar] = convert(g, type, load_from(g, place_at(g, from, g->usual[from])));
}

/* *cursor++ = value, in the first array. */
static void add_push(generator *g) {
  builder *b = &g->b;
  const lo_type *element = g->sample->arrays[0].element;
  int value = random_value(g, element, 1), cursor = b->variables[VARIABLE_CURSOR];
  store_to(g, (place){.address = cursor}, value);
  b->variables[VARIABLE_CURSOR] = add_simple(
      b, LO_OP_ADD, cursor, add_constant(b, b->region->index_type->wrapping, element->size));
}

static void add_branch(generator *g, int nesting) {
  construct branch = open_if(&g->b, random_condition(g, 1));
  add_statements(g, PICK(1, 1, 2), nesting + 1);
  if (one_in(2)) {
    open_else(&g->b, &branch);
    add_statements(g, !one_in(4), nesting + 1);
  }
  close_if(&g->b, &branch);
}

/* Both arms store to one place. */
static void add_alternative_stores(generator *g) {
  int array = random_array(g, true);
  pattern p = pattern_for(g, array);
  construct branch = open_if(&g->b, random_condition(g, 1));
  for (int arm = 0; arm < 2; arm++) {
    if (arm)
      open_else(&g->b, &branch);
    int value = random_value(g, g->sample->arrays[array].element, 1);
    store_to(g, place_at(g, array, p), value);
  }
  close_if(&g->b, &branch);
}

static void add_statements(generator *g, int count, int nesting) {
  while (count-- > 0)
    if (g->with[WITH_BRANCHES] && nesting < MAX_BRANCH_NESTING && one_in(2 + 2 * nesting))
      one_in(6) ? add_alternative_stores(g) : add_branch(g, nesting);
    else if (g->with[WITH_SUMS] && !one_in(3))
      add_sum(g);
    else if (g->with[WITH_REDUCTIONS] && one_in(2))
      add_reduction(g);
    else if (g->with[WITH_CARRIED_SCALARS] && one_in(3))
      one_in(3) ? add_delayed_use(g) : add_assignment(g);
    else if (g->with[WITH_RECURRENCES] && one_in(4))
      add_recurrence(g);
    else if (g->b.variables[VARIABLE_CURSOR] >= 0 && one_in(2))
      add_push(g);
    else if (g->with[WITH_STRIDES] && one_in(3))
      add_group_of_stores(g);
    else
      one_in(4) ? add_update(g) : add_store(g);
}

/* for (i = start; i < end; i += STEP), or with a negative step from the end down to the start. */
static counted_loop open_counted_loop(generator *g, int step) {
  builder *b = &g->b;
  int level = g->depth, first = PICK(0, 0, 0, 1, 2);
  int start = add_constant(b, g->counter_type, first), end = bound_at(g, level);
  bool triangular = level && g->with[WITH_TRIANGLES] && !one_in(3);
  if (triangular) {
    int outer = counter_at(g, below(level));
    *(one_in(2) ? &start : &end) = first ? add_simple(b, LO_OP_ADD, outer, start) : outer;
  } else if (level && !g->sample->bounds[level] && one_in(4)) {
    end = bound_at(g, 0);
  }
  counted_loop l = {.guarded = level && (triangular || !g->sample->bounds[level]),
                    .end = step > 0 ? end : start,
                    .test = abs(step) == 1 && (level || !first) && one_in(3) ? LO_OP_NE
                            : step > 0                                       ? LO_OP_LT
                                                                             : LO_OP_GT};
  if (l.guarded)
    l.guard = open_if(b, add_simple(b, LO_OP_LT, start, end));
  b->variables[VARIABLE_COUNTER + level] = step > 0 ? start : end;
  l.loop = open_loop(b);
  g->counters[level] = b->variables[VARIABLE_COUNTER + level];
  g->steps[g->depth++] = step;
  return l;
}

static void close_counted_loop(generator *g, const counted_loop *l) {
  builder *b = &g->b;
  int level = --g->depth;
  int next = b->variables[VARIABLE_COUNTER + level] = add_simple(
      b, LO_OP_ADD, g->counters[level], add_constant(b, g->counter_type, g->steps[level]));
  close_loop(b, &l->loop, add_simple(b, l->test, next, l->end));
  if (level)
    b->variables[VARIABLE_COUNTER + level] = -1;
  if (l->guarded)
    close_if(b, &l->guard);
}

static int random_step(const generator *g) {
  return g->with[WITH_ODD_STEPS] ? PICK(1, -1, -1, 2, 3) : 1;
}

/* The copies of an unrolled body are made from the same random numbers. */
static void add_innermost_loop(generator *g) {
  int copies = g->with[WITH_UNROLLING] ? between(2, 4) : 1;
  counted_loop l = open_counted_loop(g, copies > 1 ? copies : random_step(g));
  uint64_t numbers = random_state;
  int scalar_count = g->sample->scalar_count;
  for (g->copy = 0; g->copy < copies; g->copy++) {
    random_state = numbers;
    g->sample->scalar_count = scalar_count;
    if (g->with[WITH_SELECTION])
      add_selection(g);
    else
      add_statements(
          g, copies > 1 || (g->with[WITH_SUMS] && one_in(2)) ? 1 : PICK(1, 1, 2, 2, 3, 4), 0);
  }
  g->copy = 0;
  close_counted_loop(g, &l);
}

static void add_loop(generator *g) {
  builder *b = &g->b;
  if (g->depth == g->sample->levels - 1) {
    add_innermost_loop(g);
    return;
  }
  counted_loop l = open_counted_loop(g, random_step(g));
  bool own_sum = g->with[WITH_REDUCTIONS] && one_in(2);
  add_statements(g, one_in(4), 0);
  if (own_sum)
    b->variables[0] = random_invariant(g, type_of_value(b, b->variables[0]));
  for (int loops = PICK(1, 1, 1, 1, 2); loops > 0; loops--) {
    bool conditional = g->with[WITH_BRANCHES] && one_in(12);
    construct branch = conditional ? open_if(b, random_condition(g, 0)) : (construct){0};
    add_loop(g);
    if (conditional)
      close_if(b, &branch);
  }
  if (own_sum)
    store_to(g, place_at(g, 0, (pattern){g->depth - 2, 0, g->depth - 1, .stride = 1}),
             b->variables[0]);
  add_statements(g, one_in(4), 0);
  close_counted_loop(g, &l);
}

void add_random_nest(generator *g) {
  if (g->with[WITH_CURSOR] && g->sample->arrays[0].kind != ARRAY_OF_ROWS)
    g->b.variables[VARIABLE_CURSOR] = add_input(&g->b, &g->b.types->pointer, INPUT_ARRAY);
  add_loop(g);
}

/* An element that the counters at two levels choose, in either order.  A level may be -1. */
static place matrix_element(generator *g, int array, int first, int second) {
  bool swap = second < 0 || (first >= 0 && one_in(3));
  return place_at(g, array,
                  (pattern){swap ? second : first, 0, swap ? first : second, .stride = 1});
}

static int product_term(generator *g, const lo_type *type, int i, int j, int k) {
  int x = convert(g, type, load_from(g, matrix_element(g, 1, i, k)));
  int y = convert(g, type, load_from(g, matrix_element(g, 2, k, j)));
  return combine(g, g->b.region->target.may_reassociate || !one_in(5) ? LO_OP_MUL : LO_OP_ADD, x,
                 y);
}

/* c[i][j] += a[i][k] * b[k][j] with its loops in any order, or without j.  Where k is innermost,
   the sum may be kept in a scalar. */
void add_product_nest(generator *g) {
  builder *b = &g->b;
  int levels = g->sample->levels, k = one_in(2) ? levels - 1 : below(levels);
  int i = k == 0, j = levels == 2 ? -1 : 3 - i - k;
  const lo_type *type = g->sample->arrays[0].element;
  bool in_scalar = k == levels - 1 && !one_in(3);
  lo_op op = PICK(LO_OP_ADD, LO_OP_ADD, LO_OP_ADD, LO_OP_SUB, LO_OP_MIN);
  counted_loop loops[MAX_LEVELS];
  for (int level = 0; level < levels - 1; level++)
    loops[level] = open_counted_loop(g, 1);
  place sum = in_scalar ? matrix_element(g, 0, i, j) : (place){0};
  if (in_scalar)
    b->variables[VARIABLE_SUM] = one_in(2) ? load_from(g, sum) : add_constant(b, type, 0);
  loops[levels - 1] = open_counted_loop(g, 1);
  bool conditional = g->with[WITH_BRANCHES] && one_in(2);
  construct branch = conditional ? open_if(b, random_condition(g, 0)) : (construct){0};
  int term = product_term(g, type, i, j, k);
  if (in_scalar) {
    b->variables[VARIABLE_SUM] = combine(g, op, b->variables[VARIABLE_SUM], term);
  } else {
    sum = matrix_element(g, 0, i, j);
    store_to(g, sum, combine(g, op, load_from(g, sum), term));
  }
  if (conditional)
    close_if(b, &branch);
  add_statements(g, one_in(8), 0);
  close_counted_loop(g, &loops[levels - 1]);
  if (in_scalar)
    store_to(g, sum, b->variables[VARIABLE_SUM]);
  b->variables[VARIABLE_SUM] = -1;
  for (int level = levels - 2; level >= 0; level--)
    close_counted_loop(g, &loops[level]);
}

/* The one run-time test before a new nest.

   First each parameter is checked against an interval.  That is a comparison each, so a nest that
   is too small to gain goes to the original at once.  The intervals are narrow enough that no
   polynomial of the model or the schedule can overflow (magnitude.c).  The other
   assumptions follow, then the loads that are made early, each once those before it have made it
   safe, and last the address ranges.  All but the test of the sizes goes with the new nest into its
   function, unless it is very little. */
#include "emitter.h"
#include "magnitude.h"

enum {
  PARAMETERS = LO_FIRST_SCRATCH - LO_FIRST_PARAMETER,
  LEAST_LIMIT_BITS = 8,
  LIGHT_OPERATIONS = 20
};

typedef struct tester {
  lo_emitter *e;
  const lo_nest *nest;
  const lo_size_tests *sizes;
  lo_poly_list assumptions, polys;
  bool limited[PARAMETERS], ready[PARAMETERS];
  int64_t least[PARAMETERS], most[PARAMETERS];
  bool *computed;
  int pending; /* the conjunction of what has not been required yet, or -1 */
  bool sizes_tested;
  int tested; /* assumptions */
} tester;

static void add_poly(tester *t, const lo_poly *poly) {
  if (poly)
    *LO_APPEND(t->e->arena, t->polys.items, t->polys.count) = poly;
}

static void add_polys(tester *t, const lo_poly *const *polys, int count) {
  for (int i = 0; i < count; i++)
    add_poly(t, polys[i]);
}

static void collect_polys(tester *t) {
  const lo_nest *nest = t->nest;
  add_polys(t, t->assumptions.items, t->assumptions.count);
  add_poly(t, t->sizes->long_rows);
  add_polys(t, t->sizes->extents.items, t->sizes->extents.count);
  add_polys(t, nest->in_range.items, nest->in_range.count);
  for (int loop = 0; loop < nest->loop_count; loop++)
    add_polys(t, nest->loops[loop].domain.bounds, nest->loops[loop].domain.count);
  for (int a = 0; a < nest->array_count; a++) {
    add_polys(t, nest->arrays[a].starts.items, nest->arrays[a].starts.count);
    add_polys(t, nest->arrays[a].ends.items, nest->arrays[a].ends.count);
    add_polys(t, nest->arrays[a].first_rows.items, nest->arrays[a].first_rows.count);
    add_polys(t, nest->arrays[a].last_rows.items, nest->arrays[a].last_rows.count);
  }
  for (int s = 0; s < nest->statement_count; s++) {
    const lo_statement *statement = &nest->statements[s];
    add_polys(t, statement->domain.bounds, statement->domain.count);
    for (int n = 0; n < statement->node_count; n++) {
      const lo_node *node = &statement->nodes[n];
      add_poly(t, node->op == LO_OP_TEST ? node->poly
                  : node->access         ? lo_access_column(nest, node->access)
                                         : NULL);
      add_poly(t, node->access ? node->access->row : NULL);
    }
  }
  /* A quotient is made from earlier parameters. */
  for (int p = nest->parameter_count - 1; p >= 0; p--) {
    int symbol = LO_FIRST_PARAMETER + p;
    for (int i = 0; i < t->polys.count; i++)
      t->limited[p] |= lo_poly_mentions(t->polys.items[i], symbol, symbol);
    if (t->limited[p])
      lo_symbol_register(t->e, symbol);
    if (t->e->symbols[symbol] >= 0) {
      add_poly(t, nest->parameters[p].dividend);
      add_poly(t, nest->parameters[p].divisor);
    }
  }
}

static void find_type_range(const tester *t, int p, int64_t *least, int64_t *most) {
  const lo_parameter *parameter = &t->nest->parameters[p];
  const lo_type *type = t->nest->region->index_type;
  if (parameter->kind == LO_PARAMETER_VALUE &&
      t->nest->region->values[parameter->value].type->bits < type->bits)
    type = t->nest->region->values[parameter->value].type;
  *most = (int64_t)((UINT64_C(1) << (type->bits - type->is_signed)) - 1);
  *least = type->is_signed ? -*most - 1 : 0;
}

static bool fits(tester *t, int bits) {
  double sizes[PARAMETERS];
  int64_t limit = INT64_C(1) << bits;
  for (int p = 0; p < t->nest->parameter_count; p++) {
    find_type_range(t, p, &t->least[p], &t->most[p]);
    t->least[p] = t->least[p] < -limit ? -limit : t->least[p];
    t->most[p] = t->most[p] > limit ? limit : t->most[p];
    sizes[p] = (double)t->most[p] + 1;
  }
  return lo_cannot_overflow(t->nest, t->e->schedule, t->polys, sizes);
}

static bool find_intervals(tester *t) {
  int bits = t->nest->region->index_type->bits * 3 / 4;
  while (!fits(t, bits))
    if (--bits < LEAST_LIMIT_BITS)
      return false;
  for (int i = 0; i < t->assumptions.count; i++) {
    const lo_poly *bound = t->assumptions.items[i];
    int64_t constant = lo_poly_at(bound, 0);
    lo_term term = bound->terms[bound->count - 1];
    if (bound->count != 1 + (constant != 0) || term.monomial >= LO_SYMBOL_COUNT)
      continue;
    int p = (int)term.monomial - LO_FIRST_PARAMETER;
    int64_t edge =
        lo_floor_divide(constant, term.coefficient > 0 ? term.coefficient : -term.coefficient);
    if (term.coefficient > 0 && -edge > t->least[p])
      t->least[p] = -edge;
    if (term.coefficient < 0 && edge < t->most[p])
      t->most[p] = edge;
    if (t->least[p] > t->most[p])
      return false;
  }
  return true;
}

/* The limits keep this arithmetic from overflowing as they do the generated code's. */
static bool follows_from_intervals(const tester *t, const lo_poly *bound) {
  int64_t sum = 0;
  for (int i = 0; i < bound->count; i++) {
    int64_t low = bound->terms[i].coefficient, high = low;
    for (lo_monomial m = bound->terms[i].monomial; m; m >>= 8) {
      int p = (int)(m & 0xff) - LO_FIRST_PARAMETER;
      int64_t corners[] = {low * t->least[p], low * t->most[p], high * t->least[p],
                           high * t->most[p]};
      low = high = corners[0];
      for (int c = 1; c < 4; c++) {
        low = corners[c] < low ? corners[c] : low;
        high = corners[c] > high ? corners[c] : high;
      }
    }
    sum += low;
  }
  return sum >= 0;
}

static void demand(tester *t, int condition) {
  t->pending = t->pending < 0 ? condition : lo_binary(t->e, LO_OP_AND, t->pending, condition);
}

static void require(tester *t) {
  if (t->pending >= 0)
    lo_append(t->e, &t->e->outside, lo_instruction_of(LO_OP_REQUIRE, t->pending, -1), NULL);
  t->pending = -1;
}

static const lo_early_load *early_load(const tester *t, int value) {
  for (int i = 0; i < t->nest->early_load_count; i++)
    if (t->nest->early_loads[i].value == value)
      return &t->nest->early_loads[i];
  return NULL;
}

static bool is_computed(const tester *t, int value) {
  return t->computed[t->nest->leaders[value]];
}

/* The source might not have reached V.  If it could overflow here, GCC would infer that its
   operands are small, and might cut short a loop around the nest. */
static bool compute_wrapping(lo_emitter *e, const lo_value *v, lo_instruction instruction) {
  if (!v->may_trap || v->type->kind != LO_TYPE_INTEGER ||
      (v->op != LO_OP_ADD && v->op != LO_OP_SUB && v->op != LO_OP_MUL && v->op != LO_OP_NEGATE))
    return false;
  const lo_type *type = v->type->wrapping;
  int a = lo_convert(e, type, instruction.args[0]);
  int wrapped = v->op == LO_OP_NEGATE
                    ? lo_binary(e, LO_OP_SUB, lo_constant(e, type, 0), a)
                    : lo_binary(e, v->op, a, lo_convert(e, type, instruction.args[1]));
  lo_assign(e, &e->outside, instruction.result, lo_convert(e, v->type, wrapped));
  return true;
}

/* V is a PHI that GUARD decides, or a load that is made only under it. */
static int compute_guarded(lo_emitter *e, const lo_value *v, lo_instruction instruction,
                           lo_guard guard) {
  int holds = lo_value_ahead(e, guard.condition);
  if (!guard.truth)
    holds = lo_pure(e, lo_instruction_of(LO_OP_NOT, holds, -1), e->nest->region->boolean_type);
  return v->op == LO_OP_PHI ? lo_select(e, holds, instruction.args[0], instruction.args[1])
                            : lo_append_if(e, &e->outside, holds, instruction, v->type);
}

static bool compute_value(tester *t, int value) {
  lo_emitter *e = t->e;
  const lo_value *v = &t->nest->region->values[value];
  lo_instruction instruction = lo_instruction_of(v->block < 0 ? LO_OP_EXTERNAL : v->op, -1, -1);
  for (int i = 0; v->block >= 0 && i < v->arg_count; i++) {
    if (!is_computed(t, v->args[i]))
      return false;
    instruction.args[i] = lo_value_ahead(e, v->args[i]);
  }
  lo_guard guard = t->nest->guards[value];
  if (guard.condition >= 0 && !is_computed(t, guard.condition))
    return false;
  if (instruction.op == LO_OP_LOAD) {
    const lo_early_load *load = early_load(t, value);
    if (!load || load->after > t->tested)
      return false;
    require(t);
  }
  instruction.source = instruction.at = v;
  instruction.result = e->ahead[value];
  if (guard.condition >= 0)
    lo_assign(e, &e->outside, instruction.result, compute_guarded(e, v, instruction, guard));
  else if (!compute_wrapping(e, v, instruction))
    lo_append(e, &e->outside, instruction, NULL);
  return t->computed[value] = true;
}

static bool is_ready(const tester *t, const lo_poly *poly) {
  for (int p = 0; p < t->nest->parameter_count; p++)
    if (!t->ready[p] && lo_poly_mentions(poly, LO_FIRST_PARAMETER + p, LO_FIRST_PARAMETER + p))
      return false;
  return true;
}

static int address_of(tester *t, int pointer) {
  return lo_convert(t->e, t->nest->region->index_type->wrapping, lo_value_ahead(t->e, pointer));
}

static bool compute_parameter(tester *t, int p) {
  lo_emitter *e = t->e;
  const lo_parameter *parameter = &t->nest->parameters[p];
  const lo_type *index = t->nest->region->index_type;
  int value = 0;
  if (parameter->kind == LO_PARAMETER_QUOTIENT) {
    if (!is_ready(t, parameter->dividend) || !is_ready(t, parameter->divisor))
      return false;
    require(t);
    int divisor = lo_evaluate(e, index, parameter->divisor);
    if (!lo_poly_is_constant(parameter->divisor))
      divisor = lo_binary(e, LO_OP_MAX, divisor, lo_constant(e, index, 1));
    value = lo_binary(e, LO_OP_DIVIDE, lo_evaluate(e, index, parameter->dividend), divisor);
  } else if (!is_computed(t, parameter->value)) {
    return false;
  } else if (parameter->kind == LO_PARAMETER_VALUE) {
    value = lo_value_ahead(e, parameter->value);
  } else if (is_computed(t, parameter->other)) {
    int to = address_of(t, parameter->value), from = address_of(t, parameter->other);
    value = lo_binary(e, LO_OP_SUB, to, from);
    /* A pointer of all ones that stands for "no limit" is not a short way back. */
    int ahead = lo_binary(e, LO_OP_GE, lo_convert(e, index, value), lo_constant(e, index, 0));
    demand(t, lo_binary(e, LO_OP_EQ, ahead, lo_binary(e, LO_OP_GE, to, from)));
  } else {
    return false;
  }
  lo_assign(e, &e->outside, e->symbols[LO_FIRST_PARAMETER + p], lo_convert(e, index, value));
  int64_t least = 0, most = 0;
  find_type_range(t, p, &least, &most);
  if (e->code.registers[value].type->kind == LO_TYPE_BOOLEAN)
    value = lo_convert(e, index, value);
  const lo_type *type = e->code.registers[value].type;
  if (t->limited[p] && t->most[p] < most) {
    int above = lo_binary(e, LO_OP_SUB, lo_convert(e, type->wrapping, value),
                          lo_constant(e, type->wrapping, t->least[p]));
    demand(t,
           lo_binary(e, LO_OP_LE, above, lo_constant(e, type->wrapping, t->most[p] - t->least[p])));
  } else if (t->limited[p] && t->least[p] > least) {
    demand(t, lo_binary(e, LO_OP_GE, value, lo_constant(e, type, t->least[p])));
  }
  if (t->limited[p] && t->least[p] > 1)
    require(t); /* the likeliest to fail */
  return t->ready[p] = true;
}

/* Compute all that can be by now.  False if something is left. */
static bool compute_ahead(tester *t) {
  bool progress = true, all = false;
  while (progress && !all) {
    progress = false;
    all = true;
    for (int v = 0; v < t->nest->region->value_count; v++)
      if (t->e->ahead[v] >= 0 && !t->computed[v]) {
        progress |= compute_value(t, v);
        all &= t->computed[v];
      }
    for (int p = 0; p < t->nest->parameter_count; p++)
      if (t->e->symbols[LO_FIRST_PARAMETER + p] >= 0 && !t->ready[p]) {
        progress |= compute_parameter(t, p);
        all &= t->ready[p];
      }
  }
  if (progress)
    require(t);
  return all;
}

static void reserve_values(tester *t) {
  lo_emitter *e = t->e;
  const lo_nest *nest = t->nest;
  for (int p = 0; p < nest->parameter_count; p++) {
    if (e->symbols[LO_FIRST_PARAMETER + p] < 0 || nest->parameters[p].kind == LO_PARAMETER_QUOTIENT)
      continue;
    lo_value_ahead(e, nest->parameters[p].value);
    if (nest->parameters[p].kind == LO_PARAMETER_DIFFERENCE)
      lo_value_ahead(e, nest->parameters[p].other);
  }
  for (int i = 0; i < nest->early_load_count; i++) {
    lo_value_ahead(e, nest->early_loads[i].value);
    if (nest->early_loads[i].twin >= 0)
      lo_value_ahead(e, nest->early_loads[i].twin);
  }
  for (int a = 0; a < nest->array_count; a++)
    if (nest->arrays[a].bounded)
      lo_value_ahead(e, nest->arrays[a].base);
  for (int v = nest->region->value_count - 1; v >= 0; v--) {
    const lo_value *value = &nest->region->values[v];
    for (int i = 0; e->ahead[v] >= 0 && value->block >= 0 && i < value->arg_count; i++)
      lo_value_ahead(e, value->args[i]);
    if (e->ahead[v] >= 0 && nest->guards[v].condition >= 0)
      lo_value_ahead(e, nest->guards[v].condition);
  }
}

static void demand_bound(tester *t, const lo_poly *bound) {
  const lo_type *index = t->nest->region->index_type;
  if (!follows_from_intervals(t, bound))
    demand(t,
           lo_binary(t->e, LO_OP_GE, lo_evaluate(t->e, index, bound), lo_constant(t->e, index, 0)));
}

/* The product may wrap round, as it decides only which version is faster. */
static int count_iterations(tester *t) {
  lo_emitter *e = t->e;
  const lo_type *type = t->nest->region->index_type->wrapping;
  int product = lo_constant(e, type, 1);
  for (int i = 0; i < t->sizes->extents.count; i++)
    product = lo_binary(e, LO_OP_MUL, product, lo_evaluate(e, type, t->sizes->extents.items[i]));
  return product;
}

/* Test the sizes as soon as they are known, and note where a short call has been turned away. */
static void test_sizes(tester *t) {
  lo_emitter *e = t->e;
  const lo_size_tests *sizes = t->sizes;
  bool known = !t->sizes_tested && (!sizes->long_rows || is_ready(t, sizes->long_rows));
  for (int i = 0; i < sizes->extents.count; i++)
    known &= is_ready(t, sizes->extents.items[i]);
  for (int i = 0; i < sizes->trips.count; i++)
    known &= is_ready(t, sizes->trips.items[i]);
  if (!known)
    return;
  const lo_type *index = t->nest->region->index_type;
  for (int i = 0; i < sizes->trips.count; i++)
    demand_bound(t, sizes->trips.items[i]);
  require(t);
  if (sizes->least_iterations)
    demand(t, lo_binary(e, LO_OP_GE, count_iterations(t),
                        lo_constant(e, index->wrapping, sizes->least_iterations)));
  require(t);
  e->code.in_caller = e->outside.count;
  if (sizes->most_iterations && sizes->long_rows) {
    int fits = lo_binary(e, LO_OP_LE, count_iterations(t),
                         lo_constant(e, index->wrapping, sizes->most_iterations));
    int room = lo_evaluate(e, index, sizes->long_rows);
    demand(t, lo_binary(e, LO_OP_OR, fits, lo_binary(e, LO_OP_GE, room, lo_constant(e, index, 0))));
  }
  t->sizes_tested = true;
}

static bool test_overlaps(tester *t) {
  lo_emitter *e = t->e;
  int64_t each = t->sizes->iterations_per_row;
  bool has_table = false;
  for (int a = 0; a < t->nest->array_count; a++)
    has_table |= t->nest->arrays[a].table != NULL;
  if (!each || !has_table)
    return lo_require_apart(e, -1);
  const lo_type *index = t->nest->region->index_type;
  int budget =
      lo_binary(e, LO_OP_DIVIDE, count_iterations(t), lo_constant(e, index->wrapping, each));
  return lo_require_apart(e, lo_convert(e, index, budget));
}

static bool emit_test(tester *t) {
  lo_emitter *e = t->e;
  bool all = compute_ahead(t);
  test_sizes(t);
  while (t->tested < t->nest->assumptions.count) {
    const lo_poly *bound = t->nest->assumptions.items[t->tested++];
    if (!is_ready(t, bound))
      return false;
    demand_bound(t, bound);
    all = all || compute_ahead(t);
    test_sizes(t);
  }
  for (int i = 0; all && i < t->nest->early_load_count; i++) {
    const lo_early_load *load = &t->nest->early_loads[i];
    if (load->twin >= 0)
      demand(t,
             lo_binary(e, LO_OP_EQ, lo_value_ahead(e, load->value), lo_value_ahead(e, load->twin)));
  }

  require(t);
  return all && t->sizes_tested && test_overlaps(t);
}

/* Whether the rest of the test, from FIRST on, will fit the registers that the caller has free. */
static bool is_light(lo_stream test, int first) {
  int operations = 0;
  for (int i = first; i < test.count; i++) {
    lo_op op = test.items[i].op;
    operations += op == LO_OP_LOOP ? LIGHT_OPERATIONS + 1
                                   : op != LO_OP_CONSTANT && op != LO_OP_CONVERT &&
                                         op != LO_OP_COPY && op != LO_OP_EXTERNAL;
  }
  return operations <= LIGHT_OPERATIONS;
}

bool lo_finish_code(lo_emitter *e, const lo_size_tests *sizes) {
  const lo_nest *nest = e->nest;
  lo_poly_list trip_tests = sizes->trips;
  tester t = {.e = e,
              .nest = nest,
              .sizes = sizes,
              .computed = LO_NEW(e->arena, bool, nest->region->value_count),
              .pending = -1};
  for (int i = 0; i < nest->assumptions.count + trip_tests.count; i++)
    *LO_APPEND(e->arena, t.assumptions.items, t.assumptions.count) =
        i < nest->assumptions.count ? nest->assumptions.items[i]
                                    : trip_tests.items[i - nest->assumptions.count];
  lo_stream loops = e->outside;
  e->outside = e->known = (lo_stream){0};
  collect_polys(&t);
  reserve_values(&t);
  if (!find_intervals(&t) || !emit_test(&t))
    return false;
  if (is_light(e->outside, e->code.in_caller))
    e->code.in_caller = e->outside.count;
  lo_append(e, &e->outside, lo_instruction_of(LO_OP_COMMIT, -1, -1), NULL);
  for (int i = 0; i < e->setup.count + loops.count; i++)
    lo_append(e, &e->outside,
              i < e->setup.count ? e->setup.items[i] : loops.items[i - e->setup.count], NULL);
  e->code.instructions = e->outside.items;
  e->code.count = e->outside.count;
  return !e->failed;
}

/* Lift random nests, then run them and compare every two accesses.  Wherever the lifter's
   assumptions hold, each conflict must be in the graph with its directions and distance; and what
   the graph calls proved must happen. */
#include "loopopt/depend.h"
#include "random_nest.h"

typedef struct event {
  const statement *statement;
  const reference *reference;
  int word;
  int64_t counters[DEPTH];
} event;

/* What was seen of one dependence. */
typedef struct evidence {
  lo_loop_set less, equal, greater;
  int64_t least_distance;
  bool seen;
} evidence;

typedef struct trial {
  const program *program;
  const lo_nest *nest;
  lo_graph graph;
  evidence *evidence;
  int unknowns[UNKNOWNS];
  int64_t symbols[LO_SYMBOL_COUNT];
  event *events;
  int event_count;
} trial;

static struct {
  int nests, runs, parametric_runs, conflicts, proved, assumed, loose_directions;
} totals;

static int sum_value(const trial *t, sum s) {
  for (int u = 0; u < UNKNOWNS; u++)
    s.constant += s.at[u] * t->unknowns[u];
  return s.constant;
}

static int64_t poly_value(const trial *t, const lo_poly *poly) {
  int64_t total = 0;
  for (int i = 0; i < poly->count; i++) {
    int64_t product = poly->terms[i].coefficient;
    for (lo_monomial m = poly->terms[i].monomial; m; m >>= 8)
      product *= t->symbols[m & 0xff];
    total += product;
  }
  return total;
}

static bool assumptions_hold(trial *t) {
  for (int i = 0; i < t->nest->parameter_count; i++) {
    const lo_parameter *p = &t->nest->parameters[i];
    t->symbols[LO_FIRST_PARAMETER + i] =
        p->kind == LO_PARAMETER_QUOTIENT
            ? lo_floor_divide(poly_value(t, p->dividend), poly_value(t, p->divisor))
            : t->unknowns[p->value == t->program->unknowns[BOUND] ? BOUND : STRIDE];
  }
  for (int i = 0; i < t->nest->assumptions.count; i++)
    if (poly_value(t, t->nest->assumptions.items[i]) < 0)
      return false;
  return true;
}

static void run_statements(trial *t, int loop, bool after_inner_loop) {
  for (int i = 0; i < t->program->statement_count; i++) {
    const statement *s = &t->program->statements[i];
    int tested = sum_value(t, s->tested);
    bool runs = s->guard == LO_OP_LT   ? tested < 0
                : s->guard == LO_OP_GE ? tested >= 0
                                       : !s->guard || !tested;
    if (!runs || s->loop != loop || s->after_inner_loop != after_inner_loop)
      continue;
    for (const reference *r = s->references; r < s->references + 2; r++) {
      event e = {s, r, sum_value(t, r->row) * t->unknowns[STRIDE] + sum_value(t, r->column), {0}};
      e.word += r->curved * t->unknowns[0] * t->unknowns[0];
      for (int outer = 0; outer <= loop; outer++)
        e.counters[outer] = t->symbols[LO_COUNTER(outer)];
      *LO_APPEND(t->nest->arena, t->events, t->event_count) = e;
    }
  }
}

static void run_loop(trial *t, int loop) { /* NOLINT(misc-no-recursion) */
  int step = t->program->steps[loop];
  int64_t *counter = &t->symbols[LO_COUNTER(loop)];
  t->unknowns[loop] = sum_value(t, t->program->starts[loop]);
  *counter = poly_value(t, t->nest->loops[loop].lower) - 1;
  do {
    ++*counter;
    run_statements(t, loop, false);
    if (loop + 1 < t->program->depth)
      run_loop(t, loop + 1);
    run_statements(t, loop, true);
    t->unknowns[loop] += step;
  } while ((sum_value(t, t->program->ends[loop]) - t->unknowns[loop]) * step > 0);
  CHECK(*counter == poly_value(t, t->nest->loops[loop].upper));
}

static bool is_node_of(const trial *t, int in, int node, const event *e) {
  return t->nest->statements[in].nodes[node].source ==
         &t->nest->region->values[e->reference->value];
}

static bool writes(const event *e) {
  return e->reference == &e->statement->references[1];
}

static int array_of(const trial *t, const event *e) {
  int array = -1;
  for (int s = 0; s < t->nest->statement_count; s++)
    for (int n = 0; n < t->nest->statements[s].node_count; n++)
      if (is_node_of(t, s, n, e))
        array = t->nest->statements[s].nodes[n].access->array;
  CHECK(array >= 0);
  return array;
}

/* Whether the range that the run-time test gives E's array holds the access. */
static bool is_in_range(const trial *t, const event *e) {
  const lo_array *array = &t->nest->arrays[array_of(t, e)];
  bool after_start = false, before_end = false;
  for (int i = 0; i < array->starts.count; i++)
    after_start |= poly_value(t, array->starts.items[i]) <= INT64_C(4) * e->word;
  for (int i = 0; i < array->ends.count; i++)
    before_end |=
        poly_value(t, array->ends.items[i]) >= INT64_C(4) * (e->word + e->reference->words);
  return after_start && before_end;
}

static void check_conflict(trial *t, const event *first, const event *second) {
  if (lo_nest_overlap(t->nest, array_of(t, first), array_of(t, second)) == LO_OVERLAP_TESTED) {
    CHECK(is_in_range(t, first) && is_in_range(t, second)); /* so the test fails */
    return;
  }
  evidence now = {.seen = true};
  int carrier = -1;
  for (int loop = 0; loop <= first->statement->loop && loop <= second->statement->loop; loop++) {
    int64_t gap = second->counters[loop] - first->counters[loop];
    *(gap > 0 ? &now.less : gap < 0 ? &now.greater : &now.equal) |= LO_LOOP_BIT(loop);
    if (carrier < 0 && gap) {
      carrier = loop;
      now.least_distance = gap;
    }
  }
  if (carrier < 0 && first->statement == second->statement)
    return;
  const lo_dependence *d = t->graph.items, *end = d + t->graph.count;
  while (d < end && !(d->carrier == carrier && is_node_of(t, d->from, d->source, first) &&
                      is_node_of(t, d->to, d->sink, second)))
    d++;
  CHECK(d < end);
  totals.conflicts++;
  CHECK(d->kind == (!writes(first)   ? LO_DEPENDENCE_ANTI
                    : writes(second) ? LO_DEPENDENCE_OUTPUT
                                     : LO_DEPENDENCE_TRUE));
  CHECK(!(now.less & ~d->less) && !(now.equal & ~d->equal) && !(now.greater & ~d->greater));
  CHECK(d->constant ? now.least_distance == d->distance : now.least_distance >= d->distance);
  evidence *all = &t->evidence[d - t->graph.items];
  if (all->seen && all->least_distance < now.least_distance)
    now.least_distance = all->least_distance;
  *all = (evidence){all->less | now.less, all->equal | now.equal, all->greater | now.greater,
                    now.least_distance, true};
}

static void run_and_compare(trial *t, int bound, int stride) {
  t->unknowns[BOUND] = bound;
  t->unknowns[STRIDE] = stride;
  if (!assumptions_hold(t))
    return;
  totals.runs++;
  totals.parametric_runs += t->program->has_stride;
  t->event_count = 0;
  run_loop(t, 0);
  for (const event *b = t->events; b < t->events + t->event_count; b++)
    for (const event *a = t->events; a < b; a++)
      if (a->word < b->word + b->reference->words && b->word < a->word + a->reference->words &&
          a->reference->array == b->reference->array && (writes(a) || writes(b)))
        check_conflict(t, a, b);
}

static void check_proofs(const trial *t) {
  for (int i = 0; i < t->graph.count; i++) {
    const lo_dependence *d = &t->graph.items[i];
    const evidence *e = &t->evidence[i];
    ++*(d->doubt ? &totals.assumed : &totals.proved);
    CHECK(d->doubt || e->seen);
    totals.loose_directions +=
        !d->doubt && (d->less != e->less || d->equal != e->equal || d->greater != e->greater ||
                      d->distance != e->least_distance);
  }
}

static void check_program(lo_arena *arena, program *p) {
  lo_refusal refusal;
  const lo_nest *nest = lo_lift(arena, region_of(arena, p), &refusal);
  if (!nest)
    return;
  CHECK(!lo_check_nest(nest));
  totals.nests++;
  trial t = {.program = p, .nest = nest};
  t.graph = lo_find_dependences(nest, (lo_graph_scope){.statements = lo_statements_in(nest, -1)});
  t.evidence = LO_NEW(arena, evidence, t.graph.count);
  /* Only a single loop can be run with every bound that might matter. */
  bool exhaustive = !p->has_stride && (!p->has_bound || p->depth == 1);
  for (int bound = 0; bound <= (!p->has_bound ? 0 : exhaustive ? 80 : 4); bound++)
    for (int stride = -p->has_stride; stride <= 20 * p->has_stride; stride += 1 + below(3))
      run_and_compare(&t, bound, stride);
  if (exhaustive)
    check_proofs(&t);
}

int main(int argc, char **argv) {
  int seeds = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1500;
  for (int seed = 1; seed <= seeds; seed++) {
    start_seed((unsigned)seed);
    lo_arena arena = {0};
    program p = random_program();
    check_program(&arena, &p);
    lo_arena_release(&arena);
  }
  printf("%d nests, %d runs, %d of them with a stride; %d conflicts found in the graph\n",
         totals.nests, totals.runs, totals.parametric_runs, totals.conflicts);
  printf("%d dependences proved, %d of them loosely, %d assumed\n", totals.proved,
         totals.loose_directions, totals.assumed);
  CHECK(totals.nests > seeds / 2 && totals.parametric_runs > seeds / 4 && totals.proved > seeds);
  CHECK(totals.assumed < totals.proved / 4 && totals.loose_directions < totals.proved / 20);
  return 0;
}

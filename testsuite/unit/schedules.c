/* Give random nests random plans, legal or not, and often spoil the loops that are made of them.
   Then run those loops and compare every two accesses.  The validator must accept nothing that is
   wrong, and nearly all that is right; and loops that were not spoilt must run each instance once.
 */
#include <limits.h>

#include "loopopt/schedule.h"
#include "random_nest.h"

#ifdef LOOPOPT_HAVE_ISL

/* NOLINTBEGIN(misc-no-recursion): plans and schedules are a few steps deep */

enum { SEEDS = 4000, LEAST_COUNT = -4, COUNTS = 32 };

/* One run of a statement. */
typedef struct instance {
  int statement;
  int64_t counters[DEPTH];
  const lo_plan *kernel;
  int run, copy; /* which run of a kernel, and where in its list */
} instance;

typedef struct trial {
  lo_arena *arena;
  const lo_nest *nest;
  lo_schedule schedule;
  lo_step **steps;
  int step_count;
  instance *instances; /* in the order in which they ran */
  int instance_count, run_count;
  int64_t symbols[LO_SYMBOL_COUNT];
} trial;

static int random_member(uint64_t set) {
  for (int skipped = below(__builtin_popcountll(set)); skipped; skipped--)
    set &= set - 1;
  return __builtin_ctzll(set);
}

static lo_plan *new_plan(trial *t, lo_plan plan, const lo_plan *first, const lo_plan *second) {
  plan.children = lo_copy(t->arena, (const lo_plan *[]){first, second}, 2, sizeof(lo_plan *));
  plan.child_count = (first != NULL) + (second != NULL);
  return lo_copy(t->arena, &plan, 1, sizeof plan);
}

static const lo_plan *random_kernel(trial *t, lo_statement_set statements, lo_loop_set done,
                                    lo_loop_set left, lo_domain within) {
  lo_plan kernel = {.statements = statements, .loop = left ? random_member(left) : -1};
  kernel.within = within;
  LO_EACH (loop, left ? left & ~LO_LOOP_BIT(kernel.loop) : 0) {
    kernel.jams[kernel.jam_count++] = (lo_jam){loop, between(2, 3)};
    kernel.ragged |= LO_LOOP_BIT(loop);
  }
  int *order = LO_NEW(t->arena, int, STATEMENTS);
  for (lo_statement_set rest = statements; rest; kernel.statement_count++) {
    order[kernel.statement_count] = below(6) ? __builtin_ctzll(rest) : random_member(rest);
    rest &= ~LO_STATEMENT_BIT(order[kernel.statement_count]);
  }
  kernel.order = order;
  kernel.vector = left && below(2);
  kernel.safe_lanes = below(4) ? between(1, 4) : INT_MAX;
  kernel.graph = lo_find_dependences(
      t->nest, (lo_graph_scope){.statements = statements, .fixed = done, .within = within});
  if (kernel.graph.count && below(4) == 0) {
    lo_dependence *dropped = &kernel.graph.items[below(kernel.graph.count)];
    *dropped = kernel.graph.items[--kernel.graph.count];
  }
  return new_plan(t, kernel, NULL, NULL);
}

static const lo_plan *two_pieces(trial *t, lo_statement_set statements, lo_loop_set done,
                                 lo_loop_set left) {
  const lo_poly *cut = lo_poly_scale(
      t->arena, lo_poly_symbol(t->arena, LO_COUNTER(random_member(left))), -2, between(0, 6));
  if (done)
    cut = lo_poly_add(t->arena, cut, lo_poly_symbol(t->arena, LO_COUNTER(random_member(done))));
  const lo_plan *pieces[2];
  for (int i = 0; i < 2; i++, cut = lo_poly_scale(t->arena, cut, -1, -1))
    pieces[i] =
        random_kernel(t, statements, done, left, lo_domain_with(t->arena, (lo_domain){0}, cut));
  return new_plan(t, (lo_plan){.kind = LO_PLAN_SEQUENCE, .statements = statements}, pieces[0],
                  pieces[1]);
}

static const lo_plan *random_plan(trial *t, lo_statement_set statements, lo_loop_set done,
                                  lo_loop_set tiled) {
  lo_loop_set shared = ~done, any = 0;
  bool alike = true;
  const lo_statement *first = &t->nest->statements[__builtin_ctzll(statements)];
  LO_EACH (s, statements) {
    shared &= lo_nest_around(t->nest, t->nest->statements[s].loop);
    any |= lo_nest_around(t->nest, t->nest->statements[s].loop) & ~done;
    alike &= t->nest->statements[s].domain.bounds == first->domain.bounds;
  }
  lo_plan plan = {.statements = statements};
  if ((statements & (statements - 1)) && ((any && !shared) || below(6) == 0)) {
    lo_statement_set head =
        LO_STATEMENT_BIT(below(4) ? __builtin_ctzll(statements) : random_member(statements));
    plan.kind = LO_PLAN_SEQUENCE;
    const lo_plan *before = random_plan(t, head, done, tiled);
    return new_plan(t, plan, before, random_plan(t, statements & ~head, done, tiled));
  }
  if ((shared & ~tiled) && below(6) == 0) {
    plan.kind = LO_PLAN_BLOCKS;
    plan.loop = random_member(shared & ~tiled);
    plan.size = between(2, 4);
    return new_plan(t, plan, random_plan(t, statements, done, tiled | LO_LOOP_BIT(plan.loop)),
                    NULL);
  }
  if (shared == any && (!(any & (any - 1)) || (alike && below(2))))
    return any && below(5) == 0 ? two_pieces(t, statements, done, any)
                                : random_kernel(t, statements, done, any, (lo_domain){0});
  plan.kind = LO_PLAN_LOOP;
  plan.loop = below(2) ? __builtin_ctz(shared) : random_member(shared);
  return new_plan(t, plan, random_plan(t, statements, done | LO_LOOP_BIT(plan.loop), tiled), NULL);
}

static void spoil(trial *t) {
  *LO_APPEND(t->arena, t->steps, t->step_count) = t->schedule.root;
  for (int i = 0; i < t->step_count; i++)
    for (int c = 0; c < t->steps[i]->child_count; c++) {
      lo_step *child = t->steps[i]->children[c];
      *LO_APPEND(t->arena, t->steps, t->step_count) = child;
    }
  lo_step *step = t->steps[below(t->step_count)];
  int copy_count = step->part.copy_count;
  if (copy_count > 1 && below(3)) {
    lo_jam_copy *copies = lo_copy(t->arena, step->part.copies, copy_count, sizeof *copies);
    int p = below(copy_count), q = below(copy_count);
    copies[p] = step->part.copies[q];
    copies[q] = step->part.copies[below(4) ? p : q];
    step->part.copies = copies;
  } else if (step->bounds.count) {
    step->bounds.bounds =
        lo_copy(t->arena, step->bounds.bounds, step->bounds.count, sizeof(lo_poly *));
    const lo_poly **bound = &step->bounds.bounds[below(step->bounds.count)];
    *bound = lo_poly_scale(t->arena, *bound, 1, below(2) ? 1 : -1);
  } else if (step->child_count) {
    lo_step *first = step->children[0];
    step->children[0] = step->children[step->child_count - 1];
    step->children[step->child_count - 1] = first;
  }
}

static int64_t value_of(const lo_poly *poly, const int64_t *symbols) {
  int64_t sum = 0;
  for (int i = 0; i < poly->count; i++)
    sum += poly->terms[i].coefficient *
           (poly->terms[i].monomial ? symbols[poly->terms[i].monomial] : 1);
  return sum;
}

static bool holds(lo_domain domain, const int64_t *symbols) {
  for (int i = 0; i < domain.count; i++)
    if (value_of(domain.bounds[i], symbols) < 0)
      return false;
  return true;
}

static void run_copies(trial *t, const lo_kernel_part *part) {
  for (int c = 0; c < part->copy_count; c++) {
    instance one = {part->copies[c].statement, .kernel = part->kernel, t->run_count, c};
    LO_EACH (loop, lo_nest_around(t->nest, t->nest->statements[one.statement].loop))
      one.counters[loop] = t->symbols[LO_COUNTER(loop)];
    for (int j = 0; j < part->kernel->jam_count; j++) {
      lo_jam jam = part->kernel->jams[j];
      int block = LO_BLOCK_SYMBOL(lo_find_blocking(&t->schedule, jam.loop, jam.factor));
      if (part->unrolled & LO_LOOP_BIT(jam.loop))
        one.counters[jam.loop] = t->symbols[block] * jam.factor + part->copies[c].offsets[j];
    }
    *LO_APPEND(t->arena, t->instances, t->instance_count) = one;
  }
}

static void run(trial *t, const lo_step *step) {
  if (step->kind == LO_STEP_IF) {
    int taken = !holds(step->bounds, t->symbols);
    if (taken < step->child_count)
      run(t, step->children[taken]);
    return;
  }
  t->run_count++;
  for (int i = 0; i < (step->symbol ? COUNTS : 1); i++) {
    t->symbols[step->symbol] = LEAST_COUNT + i;
    if (!holds(step->bounds, t->symbols))
      continue;
    if (step->kind == LO_STEP_KERNEL)
      run_copies(t, &step->part);
    for (int c = 0; c < step->child_count; c++)
      run(t, step->children[c]);
  }
}

/* The instances of statement S whose counters up to LOOP are set. */
static int count_instances(trial *t, const lo_statement *s, int loop) {
  if (loop > s->loop)
    return holds(s->domain, t->symbols);
  int count = 0;
  for (int i = 0; i < COUNTS; i++) {
    t->symbols[LO_COUNTER(loop)] = LEAST_COUNT + i;
    count += holds(t->nest->loops[loop].domain, t->symbols) ? count_instances(t, s, loop + 1) : 0;
  }
  return count;
}

/* NOLINTEND(misc-no-recursion) */

/* Counters as a table of symbols. */
typedef struct point {
  int64_t symbols[DEPTH + 1];
} point;

static point point_of(const instance *a) {
  return (point){{0, a->counters[0], a->counters[1], a->counters[2]}};
}

/* Negative if A comes first in the source. */
static int64_t source_order(const trial *t, const instance *a, const instance *b) {
  const lo_statement *statements = t->nest->statements;
  for (int loop = 0; loop <= statements[a->statement].loop && loop <= statements[b->statement].loop;
       loop++)
    if (a->counters[loop] != b->counters[loop])
      return a->counters[loop] - b->counters[loop];
  return a->statement - b->statement;
}

static bool runs_each_once(trial *t) {
  int expected = 0;
  for (int s = 0; s < t->nest->statement_count; s++)
    expected += count_instances(t, &t->nest->statements[s], 0);
  for (int i = 0; i < t->instance_count; i++) {
    const instance *a = &t->instances[i];
    point at = point_of(a);
    if (!holds(t->nest->statements[a->statement].domain, at.symbols) ||
        !holds(a->kernel->within, at.symbols))
      return false;
    for (int j = 0; j < i; j++)
      if (!source_order(t, a, &t->instances[j]))
        return false;
  }
  return t->instance_count == expected;
}

typedef struct event {
  const instance *instance;
  const lo_node *node;
  int number;
  int64_t start;
} event;

static bool is_linked(const event *a, const event *b) {
  lo_graph graph = a->instance->kernel->graph;
  for (int i = 0; i < graph.count; i++)
    if (graph.items[i].from == a->instance->statement && graph.items[i].source == a->number &&
        graph.items[i].to == b->instance->statement && graph.items[i].sink == b->number)
      return true;
  return false;
}

/* A ran before B, and they conflict. */
static bool is_safe(const trial *t, const event *a, const event *b) {
  const instance *first = a->instance, *second = b->instance;
  const lo_plan *kernel = first->kernel;
  if (source_order(t, first, second) > 0)
    return false;
  if (first->run != second->run)
    return true;
  if (!is_linked(a, b) && !is_linked(b, a))
    return false;
  if (!kernel->vector)
    return true;
  int64_t lane = second->counters[kernel->loop] - first->counters[kernel->loop];
  bool last_is_kept = a->node == b->node && a->start == b->start &&
                      !lo_poly_at(a->node->access->offset, LO_COUNTER(kernel->loop));
  return lane == 0 || lane >= kernel->safe_lanes || first->copy < second->copy || last_is_kept ||
         (first->copy == second->copy && a->node->op == LO_OP_LOAD);
}

static bool keeps_conflicts(const trial *t) {
  event *events = NULL;
  int count = 0;
  for (int i = 0; i < t->instance_count; i++) {
    const lo_statement *s = &t->nest->statements[t->instances[i].statement];
    point at = point_of(&t->instances[i]);
    for (int n = 0; n < s->node_count; n++)
      if ((s->nodes[n].op == LO_OP_LOAD || s->nodes[n].op == LO_OP_STORE) &&
          holds(s->nodes[n].domain, at.symbols))
        *LO_APPEND(t->arena, events, count) = (event){
            &t->instances[i], &s->nodes[n], n, value_of(s->nodes[n].access->offset, at.symbols)};
  }
  for (int i = 0; i < count; i++)
    for (int j = i + 1; j < count; j++) {
      const event *a = &events[i], *b = &events[j];
      if (a->start < b->start + b->node->type->size && b->start < a->start + a->node->type->size &&
          a->node->access->array == b->node->access->array && a->instance != b->instance &&
          (a->node->op == LO_OP_STORE || b->node->op == LO_OP_STORE) && !is_safe(t, a, b))
        return false;
    }
  return true;
}

/* Whether brute force can judge the nest: no variable, and every address known. */
static bool is_concrete(const lo_nest *nest) {
  for (int s = 0; s < nest->statement_count; s++)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_access *access = nest->statements[s].nodes[n].access;
      if (access && (!access->reference || !access->subscripted))
        return false;
    }
  return nest->statement_count && nest->statement_count <= STATEMENTS;
}

static int verdicts[LO_FLAW_STORAGE + 1], right_count;

static void try_nest(trial *t) {
  lo_choice choice = {.nest = t->nest,
                      .plan = random_plan(t, lo_statements_in(t->nest, -1), 0, 0),
                      .storage = LO_NEW(t->arena, lo_storage, t->nest->array_count)};
  t->schedule = lo_schedule_plan(&choice, t->nest->facts);
  CHECK(t->schedule.root);
  bool spoilt = below(3) == 0;
  if (spoilt)
    spoil(t);
  run(t, t->schedule.root);
  bool once = runs_each_once(t), right = once && keeps_conflicts(t);
  lo_flaw flaw = lo_validate(&choice, &t->schedule, t->nest->facts);
  CHECK(once || spoilt);
  CHECK(right || flaw);
  CHECK(once != (flaw == LO_FLAW_STRAY || flaw == LO_FLAW_MISSED || flaw == LO_FLAW_REPEATED));
  verdicts[flaw]++;
  right_count += right;
}

int main(void) {
  for (unsigned seed = 1; seed <= SEEDS; seed++) {
    start_seed(seed);
    lo_arena arena = {0};
    program p = random_program();
    lo_refusal refusal;
    const lo_nest *nest =
        p.has_bound || p.has_stride ? NULL : lo_lift(&arena, region_of(&arena, &p), &refusal);
    if (nest && is_concrete(nest))
      try_nest(&(trial){.arena = &arena, .nest = nest});
    lo_arena_release(&arena);
  }
  printf("%d right; by flaw:", right_count);
  for (int flaw = 0; flaw <= LO_FLAW_STORAGE; flaw++)
    printf(" %d", verdicts[flaw]);
  printf("\n");
  CHECK(verdicts[LO_FLAW_NONE] >= right_count * 9 / 10 && right_count >= SEEDS / 10);
  CHECK(!verdicts[LO_FLAW_UNDECIDED] && !verdicts[LO_FLAW_MALFORMED]);
  for (int flaw = LO_FLAW_STRAY; flaw <= LO_FLAW_LANES; flaw++)
    CHECK(verdicts[flaw] >= 10);
  CHECK(verdicts[LO_FLAW_MISSING_EDGE] >= 10);
  return 0;
}

#else

int main(void) {
  puts("built without isl");
  return 77;
}

#endif

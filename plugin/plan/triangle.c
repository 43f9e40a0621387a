/* Run the rows of a triangular solver together, as far as they do not need each other.

       for (i) {                          for (ii += 6) {
         x[i] = b[i];                       for (i in ii) x[i] = b[i];
         for (j < i)                        for (j < ii) six sums x[i] -= l[i][j]*x[j];
           x[i] -= l[i][j]*x[j];            for (i in ii) {
         x[i] /= l[i][i];                     for (j from ii, < i) x[i] -= l[i][j]*x[j];
       }                                      x[i] /= l[i][i]; } }

   Each sum waits for its last term, and the rows of a block overlap those waits.  The core is the
   counts of the inner loop that the block's first row has too.  It may hold loops of sums itself,
   as in a factorization.  The core, and what stands before it, move ahead of the earlier rows of
   the block, so they may depend on nothing that those do later. */
#include "cycles.h"
#include "loopopt/pair.h"

typedef struct triangle {
  lo_planner *p;
  lo_planning *search;
  lo_scope scope;
  int row_loop, loop;
  const lo_poly *cut; /* the upper bound of LOOP */
  lo_statement_set head, body;
} triangle;

/* Whether the sink of D can be in the core of the block that its source is in. */
static bool reaches_core(const triangle *t, const lo_dependence *d) {
  const lo_nest *nest = t->p->nest;
  lo_pair pair;
  lo_start_pair(&pair, nest, lo_end_of(t->p, d, false), lo_end_of(t->p, d, true));
  lo_pair_add_domains(&pair, nest->statements[d->from].domain, nest->statements[d->to].domain);
  LO_EACH (outer, t->scope.done)
    lo_pair_add_gap(&pair, outer, 1, 1, 0, true);
  lo_pair_add_gap(&pair, t->row_loop, 1, 1, 1, false);
  /* The cut holds for the sink's count in the first row, and so in the source's. */
  lo_system_row(&pair.system, 0, false);
  lo_system_add(&pair.system, t->cut, 1, 1);
  lo_system_add_counter(&pair.system, t->row_loop, 1, -1);
  lo_system_add_counter(&pair.system, t->row_loop, 0, 1);
  return lo_system_solve(&pair.system) != LO_NO;
}

static bool may_go_ahead(const triangle *t) {
  lo_graph graph = lo_active(t->p, t->p->graph, t->scope);
  for (const lo_dependence *d = graph.items; d < graph.items + graph.count; d++)
    if (d->carrier == t->row_loop && !(t->head >> d->from & 1) &&
        ((t->head >> d->to & 1) || ((t->body >> d->to & 1) && reaches_core(t, d))))
      return false;
  return true;
}

/* STATEMENTS for each row in turn, inside the loops DONE as well. */
static const lo_plan *row_by_row(const triangle *t, lo_statement_set statements, lo_loop_set done) {
  lo_scope scope = lo_narrowed(t->scope, statements);
  scope.done |= done | LO_LOOP_BIT(t->row_loop);
  return lo_wrap(t->p, LO_PLAN_LOOP, t->row_loop, t->search(t->p, scope));
}

/* The statements of the innermost loop SUM for all the rows at once, inside the loops DONE. */
static const lo_plan *rows_together(const triangle *t, int sum, lo_loop_set done) {
  const lo_planner *p = t->p;
  lo_scope scope = lo_narrowed(t->scope, t->body & lo_statements_in(p->nest, sum));
  scope.done |= done;
  lo_domain domain = p->nest->statements[__builtin_ctzll(scope.statements)].domain;
  for (int i = 0; i < domain.count; i++)
    if (lo_poly_at(domain.bounds[i], LO_COUNTER(sum)) &&
        lo_poly_at(domain.bounds[i], LO_COUNTER(t->row_loop)) &&
        !lo_poly_equal(domain.bounds[i], t->cut))
      return NULL;
  if (!lo_is_innermost(p->nest, sum) || !lo_are_plain_sums(p, scope, LO_LOOP_BIT(sum)))
    return NULL;
  lo_scope row = scope;
  row.done |= LO_LOOP_BIT(t->row_loop);
  lo_graph graph = lo_active(p, p->graph, row);
  for (const lo_dependence *d = graph.items; d < graph.items + graph.count; d++)
    if (!lo_access_same(lo_end_of(p, d, false)->access, lo_end_of(p, d, true)->access))
      return NULL;
  lo_register_block shape = {.row_loop = t->row_loop, .column_loop = -1, .sums = LO_LOOP_BIT(sum)};
  return lo_block_of(p, scope, shape);
}

/* Sets ROWS to the number that its register blocks take. */
static const lo_plan *plan_core(const triangle *t, int64_t *rows) {
  const lo_nest *nest = t->p->nest;
  const lo_plan *parts[LO_MAX_STATEMENTS];
  int count = 0;
  bool is_sum = lo_is_innermost(nest, t->loop);
  lo_loop_set done = is_sum ? 0 : LO_LOOP_BIT(t->loop);
  for (lo_statement_set left = t->body; left; count++) {
    int loop = nest->statements[__builtin_ctzll(left)].loop;
    lo_statement_set part = 0;
    for (; left && nest->statements[__builtin_ctzll(left)].loop == loop; left &= left - 1)
      part |= left & -left;
    if (!is_sum && loop != t->loop && nest->loops[loop].parent != t->loop)
      return NULL;
    parts[count] =
        !is_sum && loop == t->loop ? row_by_row(t, part, done) : rows_together(t, loop, done);
    if (!parts[count])
      return NULL;
    *rows = parts[count]->block && parts[count]->block->rows > *rows ? parts[count]->block->rows
                                                                     : *rows;
  }
  const lo_plan *core = lo_sequence(t->p, parts, count, 0);
  return is_sum ? core : lo_wrap(t->p, LO_PLAN_LOOP, t->loop, core);
}

static const lo_plan *plan_blocks(const triangle *t) {
  lo_planner *p = t->p;
  lo_plan side = {.loop = t->row_loop, .cut = t->cut, .cut_loop = t->loop};
  const lo_plan *core = plan_core(t, &side.size), *parts[3];
  if (!core || !side.size || !may_go_ahead(t))
    return NULL;
  int count = 0;
  if (t->head)
    parts[count++] = row_by_row(t, t->head, 0);
  parts[count++] = lo_on_side(p, LO_PLAN_CORE, &side, core);
  parts[count++] =
      lo_on_side(p, LO_PLAN_FRINGE, &side, row_by_row(t, t->scope.statements & ~t->head, 0));
  lo_plan *plan = lo_wrap(p, LO_PLAN_BLOCKS, t->row_loop, lo_sequence(p, parts, count, 0));
  if (plan) {
    lo_sizes sizes = lo_usual_sizes(p);
    plan->size = side.size;
    plan->cost = lo_plan_cycles(p->nest, plan, &sizes);
  }
  return plan;
}

const lo_plan *lo_plan_triangle(lo_planner *p, lo_scope scope, lo_planning *search) {
  const lo_nest *nest = p->nest;
  int row_loop = __builtin_ctz(lo_remaining(p, scope, __builtin_ctzll(scope.statements)));
  if (scope.stripped || scope.done != (nest->loops[row_loop].around & ~LO_LOOP_BIT(row_loop)) ||
      (scope.statements & ~lo_statements_in(nest, row_loop)))
    return NULL;
  const lo_plan *best = NULL;
  for (int loop = row_loop + 1; loop < nest->loop_count; loop++) {
    const lo_nest_loop *inner = &nest->loops[loop];
    triangle t = {p,        search, scope,
                  row_loop, loop,   .body = scope.statements & lo_statements_in(nest, loop)};
    if (inner->parent != row_loop || inner->clipped || !t.body ||
        lo_poly_at(inner->upper, LO_COUNTER(row_loop)) != 1 ||
        lo_poly_at(inner->lower, LO_COUNTER(row_loop)))
      continue;
    t.cut = lo_poly_sub(p->arena, inner->upper, lo_poly_symbol(p->arena, LO_COUNTER(loop)));
    t.head = scope.statements & ((t.body & -t.body) - 1);
    best = lo_better(p, best, plan_blocks(&t));
  }
  return best;
}

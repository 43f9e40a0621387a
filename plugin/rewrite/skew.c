/* Count an innermost loop from a little further on in each row.

       for (i) for (j = 1...)                     for (i) for (k = 2*i + 1...)
         a[i][j] = a[i][j-1] + a[i-1][j+1];         a[i][k-2*i] = a[i][k-2*i-1] + a[i-1][k-2*i+1];

   Nothing changes its order.  But every dependence between two rows now leads to a greater count,
   so the planner may jam the rows, and their recurrences overlap.  */
#include "loopopt/pair.h"
#include "rewrites.h"

/* With more, the ends of the rows, which run one row at a time, would take most of the time. */
enum { MAX_SKEW = 4 };

static const lo_node *end_of(const lo_nest *nest, const lo_dependence *d, bool sink) {
  return &nest->statements[sink ? d->to : d->from].nodes[sink ? d->sink : d->source];
}

static bool lies_in(const lo_nest *nest, const lo_dependence *d, int loop) {
  return nest->statements[d->from].loop == loop && nest->statements[d->to].loop == loop;
}

/* Whether each iteration of LOOP waits for a result of one just before it. */
static bool has_recurrence(const lo_rewrite_input *in, int loop) {
  for (const lo_dependence *d = in->graph.items; d < in->graph.items + in->graph.count; d++)
    if (d->carrier == loop && d->kind == LO_DEPENDENCE_TRUE && d->from >= d->to && !d->doubt &&
        (d->constant || !end_of(in->nest, d, true)->access->reference))
      return true;
  return false;
}

/* The least skew of LOOP with which D, which its parent carries, leads to a greater count; more
   than MAX_SKEW if there is none. */
static int skew_for(const lo_nest *nest, const lo_dependence *d, int loop) {
  const lo_node *source = end_of(nest, d, false), *sink = end_of(nest, d, true);
  lo_pair p;
  lo_start_pair(&p, nest, source, sink);
  lo_pair_add_domains(&p, nest->statements[d->from].domain, nest->statements[d->to].domain);
  lo_system_add_domain(&p.system, nest->facts, 0);
  LO_EACH (outer, nest->loops[d->carrier].around)
    lo_pair_add_gap(&p, outer, 1, 1, outer == d->carrier, outer != d->carrier);
  int skew = 1;
  for (; skew <= MAX_SKEW; skew++) {
    lo_pair_add_gap(&p, loop, 1, -1, 0, false);
    lo_system_add_counter(&p.system, d->carrier, 0, skew);
    lo_system_add_counter(&p.system, d->carrier, 1, -skew);
    if (lo_system_solve(&p.system) == LO_NO)
      break;
    p.system.row_count--;
  }
  return skew;
}

/* 0 if LOOP needs none, or none will do. */
static int find_skew(const lo_rewrite_input *in, int loop) {
  int parent = in->nest->loops[loop].parent, skew = 0;
  for (const lo_dependence *d = in->graph.items; d < in->graph.items + in->graph.count; d++) {
    if (d->carrier != parent || !lies_in(in->nest, d, loop) ||
        !((d->equal | d->greater) & LO_LOOP_BIT(loop)))
      continue;
    int needed = skew_for(in->nest, d, loop);
    if (needed > MAX_SKEW)
      return 0;
    skew = needed > skew ? needed : skew;
  }
  return skew;
}

/* A choice on the opposite of a condition would put one more operation in the recurrence. */
static void choose_directly(lo_nest *nest, lo_statement *statement) {
  for (lo_node *node = statement->nodes; node < statement->nodes + statement->node_count; node++) {
    if (node->op != LO_OP_SELECT || statement->nodes[node->args[0]].op != LO_OP_NOT)
      continue;
    int yes = node->args[1];
    node->args[0] = statement->nodes[node->args[0]].args[0];
    node->args[1] = node->args[2];
    node->args[2] = yes;
    node->origin = -1;
  }
  lo_drop_unused_nodes(nest->arena, statement->nodes, statement->node_count);
}

static bool skew_loop(lo_nest *nest, int loop, int skew) {
  lo_arena *arena = nest->arena;
  lo_nest_loop *inner = &nest->loops[loop];
  const lo_poly *lead = lo_poly_term(arena, LO_COUNTER(inner->parent), skew);
  lo_recounting change = {.arena = arena};
  change.counts[loop] = lo_poly_sub(arena, lo_poly_symbol(arena, LO_COUNTER(loop)), lead);
  inner->lower = lo_poly_add(arena, inner->lower, lead);
  inner->upper = lo_poly_add(arena, inner->upper, lead);
  inner->domain = lo_recounted_domain(&change, inner->domain);
  inner->skew = skew;
  lo_join_arms(nest, loop);
  LO_EACH (s, lo_statements_in(nest, loop)) {
    lo_recount_statement(&change, nest, s);
    choose_directly(nest, &nest->statements[s]);
  }
  return inner->lower && inner->upper && !change.failed;
}

static bool is_tested_by_indices(const lo_nest *nest) {
  for (int a = 0; a < nest->array_count; a++)
    if (nest->arrays[a].indexing_count)
      return true;
  return false;
}

lo_nest *lo_skew_loops(const lo_rewrite_input *in, int slack) {
  lo_nest *skewed = NULL;
  for (int loop = 1; loop < in->nest->loop_count && !is_tested_by_indices(in->nest); loop++) {
    if (!lo_is_innermost(in->nest, loop) || !has_recurrence(in, loop))
      continue;
    int skew = find_skew(in, loop);
    if (!skew)
      continue;
    skewed = skewed ? skewed : lo_nest_copy(in->nest);
    if (!skew_loop(skewed, loop, skew + slack))
      return NULL;
  }
  return skewed;
}

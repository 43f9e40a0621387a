/* Check a plan exactly, with nothing from the dependence analysis or the planner.

   Every read gets the same value, and memory ends the same, if four things hold:
   - the schedule runs each iteration of each statement once;
   - any two accesses to one place, of which one writes, stay in their order.  In the model a
   variable has a place of its own for each of its lives, so this covers variables too;
   - two such places that the plan gives the same storage are never alive together;
   - the iterations that a vector loop is allowed to run in step can.

   The schedule tree is walked from the top with the pairs that it has not yet put in order. */
#include "loopopt/schedule.h"

typedef struct sharing {
  isl_union_map *lives;   /* pairs of accesses to one place of a variable */
  isl_union_map *clashes; /* pairs to different places in the same storage */
} sharing;

typedef struct walk {
  const lo_isl *m;
  isl_bool valid;
} walk;

static void expect_empty(walk *w, isl_union_map *pairs) {
  isl_bool empty = isl_union_map_is_empty(pairs);
  isl_union_map_free(pairs);
  if (w->valid == isl_bool_true)
    w->valid = empty;
}

static isl_map *all_pairs(const lo_isl *m, int a, int b) {
  return isl_map_universe(isl_space_map_from_domain_and_range(isl_set_get_space(m->domains[a]),
                                                              isl_set_get_space(m->domains[b])));
}

/* The pairs of runs in which that of A comes first in the source. */
static isl_map *source_order(const lo_isl *m, int a, int b) {
  const lo_nest *nest = m->nest;
  int common = __builtin_popcount(lo_nest_around(nest, nest->statements[a].loop) &
                                  lo_nest_around(nest, nest->statements[b].loop));
  isl_map *same = all_pairs(m, a, b);
  isl_map *order = isl_map_empty(isl_map_get_space(same));
  for (int depth = 0; depth < common; depth++) {
    order = isl_map_union(
        order, isl_map_order_lt(isl_map_copy(same), isl_dim_in, depth, isl_dim_out, depth));
    same = isl_map_equate(same, isl_dim_in, depth, isl_dim_out, depth);
  }
  if (a < b)
    return isl_map_union(order, same);
  isl_map_free(same);
  return order;
}

static isl_map *without_same_iteration(const lo_isl *m, isl_map *pairs, int a, int b, int loop) {
  isl_map *same = all_pairs(m, a, b);
  for (int depth = 0; depth <= m->nest->loops[loop].depth; depth++)
    same = isl_map_equate(same, isl_dim_in, depth, isl_dim_out, depth);
  return isl_map_subtract(pairs, same);
}

/* The pairs in which X of A, less Y of B, lies from LEAST to MOST. */
static isl_map *differing_by(const lo_isl *m, int a, const lo_poly *x, int b, const lo_poly *y,
                             int64_t least, int64_t most) {
  isl_map *from = isl_map_from_aff(lo_isl_aff(m, a, x)),
          *to = isl_map_from_aff(lo_isl_aff(m, b, y));
  if (least != 0 || most != 0) {
    isl_set *window = isl_set_universe(isl_space_range(isl_map_get_space(to)));
    window = isl_set_upper_bound_si(isl_set_lower_bound_si(window, isl_dim_set, 0, (int)least),
                                    isl_dim_set, 0, (int)most);
    to = isl_map_sum(to, isl_map_from_domain_and_range(
                             isl_set_universe(isl_set_get_space(m->domains[b])), window));
  }
  return isl_map_apply_range(from, isl_map_reverse(to));
}

static isl_map *same_place(const lo_isl *m, int a, const lo_node *x, int b, const lo_node *y) {
  const lo_access *p = x->access, *q = y->access;
  isl_map *pairs = all_pairs(m, a, b);
  int rank =
      p->array == q->array && p->subscripted && q->subscripted ? m->nest->arrays[p->array].rank : 0;
  for (int d = 0; d < rank; d++) {
    bool last = d == rank - 1;
    pairs =
        isl_map_intersect(pairs, differing_by(m, a, p->subscripts[d], b, q->subscripts[d],
                                              last ? 1 - p->width : 0, last ? q->width - 1 : 0));
  }
  if (isl_map_plain_is_empty(pairs) == isl_bool_true)
    return pairs;
  pairs = isl_map_intersect_range(isl_map_intersect_domain(pairs, lo_isl_set(m, a, x->domain)),
                                  lo_isl_set(m, b, y->domain));
  return lo_nodes_exclusive(x, y) ? without_same_iteration(m, pairs, a, b, x->loop) : pairs;
}

static bool conflict(const lo_nest *nest, const lo_node *x, const lo_node *y) {
  if ((x->op != LO_OP_STORE || (y->op != LO_OP_LOAD && y->op != LO_OP_STORE)) &&
      (x->op != LO_OP_LOAD || y->op != LO_OP_STORE))
    return false;
  return x->access->array == y->access->array ||
         lo_nest_overlap(nest, x->access->array, y->access->array) >= LO_OVERLAP_UNTESTED_TYPED;
}

static isl_map *restricted(const lo_isl *m, isl_map *pairs, int a, int b, isl_set *context) {
  pairs = isl_map_intersect_range(isl_map_intersect_domain(pairs, isl_set_copy(m->domains[a])),
                                  isl_set_copy(m->domains[b]));
  return isl_map_intersect_params(pairs, isl_set_copy(context));
}

static isl_union_map *conflicts(const lo_isl *m, isl_set *context) {
  const lo_nest *nest = m->nest;
  isl_union_map *all = isl_union_map_empty(isl_space_copy(m->parameters));
  for (int a = 0; a < nest->statement_count; a++)
    for (int b = 0; b < nest->statement_count; b++) {
      const lo_statement *first = &nest->statements[a], *second = &nest->statements[b];
      isl_map *pairs = NULL;
      bool any = false;
      for (int i = 0; i < first->node_count; i++)
        for (int j = 0; j < second->node_count; j++)
          if (conflict(nest, &first->nodes[i], &second->nodes[j])) {
            isl_map *more = same_place(m, a, &first->nodes[i], b, &second->nodes[j]);
            pairs = any ? isl_map_union(pairs, more) : more;
            any = true;
          }
      if (any)
        all = isl_union_map_add_map(
            all, isl_map_coalesce(restricted(m, isl_map_intersect(pairs, source_order(m, a, b)), a,
                                             b, context)));
    }
  return all;
}

static bool uses(const lo_statement *statement, int array) {
  for (int n = 0; n < statement->node_count; n++)
    if (statement->nodes[n].op != LO_OP_NONE && statement->nodes[n].access &&
        statement->nodes[n].access->array == array)
      return true;
  return false;
}

static sharing sharing_of(const lo_isl *m, int array, const lo_storage *storage, isl_set *context) {
  const lo_nest *nest = m->nest;
  sharing s = {isl_union_map_empty(isl_space_copy(m->parameters)),
               isl_union_map_empty(isl_space_copy(m->parameters))};
  for (int a = 0; a < nest->statement_count; a++)
    for (int b = a; uses(&nest->statements[a], array) && b < nest->statement_count; b++) {
      if (!uses(&nest->statements[b], array))
        continue;
      isl_map *life = all_pairs(m, a, b), *cell = all_pairs(m, a, b);
      LO_EACH (loop, nest->arrays[array].private_in) {
        int depth = nest->loops[loop].depth;
        life = isl_map_equate(life, isl_dim_in, depth, isl_dim_out, depth);
        if (!storage->sizes[loop])
          continue;
        isl_map *slots[2];
        for (int side = 0; side < 2; side++)
          slots[side] = isl_map_from_aff(isl_aff_mod_val(
              lo_isl_aff(m, side ? b : a, lo_poly_symbol(nest->arena, LO_COUNTER(loop))),
              isl_val_int_from_si(m->ctx, storage->sizes[loop])));
        cell = isl_map_intersect(cell, isl_map_apply_range(slots[0], isl_map_reverse(slots[1])));
      }
      s.clashes = isl_union_map_add_map(
          s.clashes, restricted(m, isl_map_subtract(cell, isl_map_copy(life)), a, b, context));
      s.lives = isl_union_map_add_map(s.lives, restricted(m, life, a, b, context));
    }
  return s;
}

static isl_union_map *between(isl_union_map *pairs, isl_schedule_node *sequence, int from, int to) {
  isl_schedule_node *a = isl_schedule_node_get_child(sequence, from),
                    *b = isl_schedule_node_get_child(sequence, to);
  pairs = isl_union_map_intersect_domain(isl_union_map_copy(pairs),
                                         isl_schedule_node_filter_get_filter(a));
  pairs = isl_union_map_intersect_range(pairs, isl_schedule_node_filter_get_filter(b));
  isl_schedule_node_free(a);
  isl_schedule_node_free(b);
  return pairs;
}

/* The PAIRS that NODE runs backwards (or, with EITHER_WAY, at different times at all). */
static isl_union_map *separated(isl_union_map *pairs, isl_schedule_node *node, bool either_way) {
  isl_union_map *result = isl_union_map_empty(isl_union_map_get_space(pairs));
  enum isl_schedule_node_type type = isl_schedule_node_get_type(node);
  if (type == isl_schedule_node_band) {
    isl_multi_union_pw_aff *time = isl_schedule_node_band_get_partial_schedule(node);
    if (either_way)
      result = isl_union_map_union(
          result, isl_union_map_lex_lt_at_multi_union_pw_aff(isl_union_map_copy(pairs),
                                                             isl_multi_union_pw_aff_copy(time)));
    return isl_union_map_union(
        result, isl_union_map_lex_gt_at_multi_union_pw_aff(isl_union_map_copy(pairs), time));
  }
  int count = type == isl_schedule_node_sequence ? isl_schedule_node_n_children(node) : 0;
  for (int from = 0; from < count; from++)
    for (int to = 0; to < (either_way ? count : from); to++)
      result = from == to ? result : isl_union_map_union(result, between(pairs, node, from, to));
  return result;
}

/* The PAIRS that are both in one run of NODE's child I. */
static isl_union_map *within_child(isl_union_map *pairs, isl_schedule_node *node, int i) {
  enum isl_schedule_node_type type = isl_schedule_node_get_type(node);
  if (type == isl_schedule_node_band)
    return isl_union_map_eq_at_multi_union_pw_aff(
        isl_union_map_copy(pairs), isl_schedule_node_band_get_partial_schedule(node));
  return type == isl_schedule_node_sequence ? between(pairs, node, i, i)
                                            : isl_union_map_copy(pairs);
}

static bool goes_on(walk *w, isl_union_map *pairs) {
  isl_bool empty = w->valid == isl_bool_true ? isl_union_map_is_empty(pairs) : isl_bool_true;
  w->valid = empty == isl_bool_error ? empty : w->valid;
  return empty == isl_bool_false;
}

/* Both walks take their arguments, and recurse as deep as the schedule tree. */
static void check_order(walk *w, isl_schedule_node *node,
                        isl_union_map *pairs) { /* NOLINT(misc-no-recursion) */
  if (goes_on(w, pairs)) {
    int count = isl_schedule_node_n_children(node);
    expect_empty(w, count > 0 ? separated(pairs, node, false) : isl_union_map_copy(pairs));
    for (int i = 0; i < count; i++)
      check_order(w, isl_schedule_node_get_child(node, i), within_child(pairs, node, i));
  }
  isl_union_map_free(pairs);
  isl_schedule_node_free(node);
}

/* Below the first node that a life spans, no other life may use its storage. */
static void check_storage(walk *w, isl_schedule_node *node,
                          sharing s) { /* NOLINT(misc-no-recursion) */
  if (goes_on(w, s.lives)) {
    isl_union_map *spanning = separated(s.lives, node, true);
    if (goes_on(w, spanning))
      expect_empty(w, isl_union_map_copy(s.clashes));
    else
      for (int i = 0; i < isl_schedule_node_n_children(node); i++)
        check_storage(w, isl_schedule_node_get_child(node, i),
                      (sharing){within_child(s.lives, node, i), within_child(s.clashes, node, i)});
    isl_union_map_free(spanning);
  }
  isl_union_map_free(s.lives);
  isl_union_map_free(s.clashes);
  isl_schedule_node_free(node);
}

/* isl refuses to put overlapping parts in sequence, so what is covered is covered once. */
static isl_bool covers_everything(const lo_isl *m, isl_schedule *schedule, isl_set *context) {
  isl_union_set *all = isl_union_set_empty(isl_space_copy(m->parameters));
  for (int s = 0; s < m->nest->statement_count; s++)
    all = isl_union_set_add_set(
        all, isl_set_intersect_params(isl_set_copy(m->domains[s]), isl_set_copy(context)));
  isl_union_set *run = isl_schedule_get_domain(schedule);
  isl_bool covered = isl_union_set_is_subset(all, run);
  isl_union_set_free(all);
  isl_union_set_free(run);
  return covered;
}

/* The runs of B that come fewer than LANES iterations of LOOP after a run of A, and nowhere else.
 */
static isl_map *in_one_vector(const lo_isl *m, int a, int b, int loop, int lanes) {
  const lo_poly *counter = lo_poly_symbol(m->nest->arena, LO_COUNTER(loop));
  isl_map *pairs = differing_by(m, a, counter, b, counter, 1 - lanes, -1);
  LO_EACH (other, lo_nest_around(m->nest, m->nest->statements[a].loop) & ~LO_LOOP_BIT(loop))
    pairs = isl_map_equate(pairs, isl_dim_in, m->nest->loops[other].depth, isl_dim_out,
                           m->nest->loops[other].depth);
  return pairs;
}

/* A vector loop runs each statement for several iterations before the next statement, and a
   statement's loads before its store.  Places that stay put become registers, which the compiler
   follows by itself. */
static void check_lanes(walk *w, const lo_plan *kernel, isl_set *context) {
  const lo_isl *m = w->m;
  for (int later = 0; later < kernel->statement_count; later++)
    for (int earlier = 0; earlier <= later; earlier++) {
      int a = kernel->order[later], b = kernel->order[earlier];
      const lo_statement *first = &m->nest->statements[a], *second = &m->nest->statements[b];
      for (int i = a == b ? first->node_count - 1 : 0; i < first->node_count; i++)
        for (int j = 0; j < second->node_count; j++) {
          const lo_node *x = &first->nodes[i], *y = &second->nodes[j];
          if (!conflict(m->nest, x, y) ||
              (lo_access_same(x->access, y->access) &&
               !(lo_access_loops(m->nest, x->access) & LO_LOOP_BIT(kernel->loop))))
            continue;
          isl_map *pairs = isl_map_intersect(
              same_place(m, a, x, b, y), in_one_vector(m, a, b, kernel->loop, kernel->safe_lanes));
          pairs = isl_map_intersect_range(
              isl_map_intersect_domain(pairs, lo_isl_set(m, a, kernel->within)),
              lo_isl_set(m, b, kernel->within));
          expect_empty(w, isl_union_map_from_map(restricted(m, pairs, a, b, context)));
        }
    }
}

isl_bool lo_isl_validate(const lo_isl *m, const lo_choice *choice, lo_domain facts) {
  isl_set *context = lo_isl_context(m, facts);
  isl_schedule *schedule = lo_isl_schedule(m, choice->plan, false);
  walk w = {m, covers_everything(m, schedule, context)};
  check_order(&w, isl_schedule_get_root(schedule), conflicts(m, context));
  for (int a = 0; a < m->nest->array_count; a++)
    if (m->nest->arrays[a].private_in)
      check_storage(&w, isl_schedule_get_root(schedule),
                    sharing_of(m, a, &choice->storage[a], context));
  lo_plan_list plans = lo_plan_nodes(m->nest->arena, choice->plan);
  for (int i = 0; i < plans.count; i++)
    if (plans.items[i]->vector)
      check_lanes(&w, plans.items[i], context);
  isl_schedule_free(schedule);
  isl_set_free(context);
  return w.valid;
}

/* Split the range of an innermost loop where a dependence or a condition changes.

       for (i) a[i] = i < m ? x : y;      for (i < m) a[i] = x;
                                          for (i >= m) a[i] = y;

   A piece is cut at a test that is still live in it, once those that it decides have been folded.
   A cut without the loop's counter leaves one side empty in each run, which is unswitching.  Thin
   pieces are borders: they keep their tests, so that the pieces go to what runs most. */
#include "cycles.h"
#include "graph.h"

enum { MAX_PIECES = 10, MAX_CUTS = 32, THIN_COUNTS = 3 };
/* For the size of its code. */
#define PIECE_SURCHARGE 0.01

typedef struct piece {
  lo_domain within;
  bool sliver;      /* it has a few iterations in each run */
  int alternatives; /* it runs in about one of so many runs */
  bool rare;        /* it runs for a few counts of an outer loop */
} piece;

static bool moves(const lo_range *r, const lo_poly *bound) {
  return lo_poly_at(bound, LO_COUNTER(r->loop)) != 0;
}

static const lo_poly *opposite(const lo_range *r, const lo_poly *bound) {
  return lo_poly_scale(r->p->arena, bound, -1, -1);
}

static lo_domain in_loop(const lo_range *r, lo_domain within) {
  const lo_nest *nest = r->p->nest;
  int loop = nest->statements[__builtin_ctzll(r->scope.statements)].loop;
  return lo_domain_meet(r->p->arena, nest->loops[loop].domain, within);
}

/* Add the point at which BOUND changes sign, as a bound that holds from there on. */
static void add_cut(const lo_range *r, lo_poly_list *cuts, const lo_poly *bound) {
  if (!lo_poly_is_affine(bound) || cuts->count == MAX_CUTS ||
      !(r->p->policy.transforms &
        (moves(r, bound) ? LO_TRANSFORM_BIT(SPLIT_RANGE) : LO_TRANSFORM_BIT(UNSWITCH))))
    return;
  const lo_poly *cut = lo_poly_at(bound, LO_COUNTER(r->loop)) < 0 ? opposite(r, bound) : bound;
  for (int i = 0; i < cuts->count; i++)
    if (lo_poly_equal(cuts->items[i], cut))
      return;
  *LO_APPEND(r->p->arena, cuts->items, cuts->count) = cut;
}

static void add_meeting(const lo_range *r, lo_poly_list *cuts, const lo_poly *gap) {
  if (gap && moves(r, gap))
    add_cut(r, cuts, gap);
}

static lo_poly_list find_cuts(const lo_range *r, lo_domain within) {
  const lo_planner *p = r->p;
  lo_poly_list cuts = {0};
  LO_EACH (s, r->scope.statements) {
    const lo_statement *whole = &p->nest->statements[s];
    lo_statement statement =
        within.count
            ? lo_statement_within(p->nest, whole, lo_domain_meet(p->arena, whole->domain, within))
            : *whole;
    for (int n = 0; n < statement.node_count; n++)
      if (statement.nodes[n].op == LO_OP_TEST)
        add_cut(r, &cuts, statement.nodes[n].poly);
  }
  /* Two subscripts that move at different speeds meet once. */
  for (int i = 0; i < r->graph.count; i++) {
    const lo_dependence *d = &r->graph.items[i];
    const lo_access *a = lo_end_of(p, d, false)->access, *b = lo_end_of(p, d, true)->access;
    if (d->carrier != r->loop || d->kind != LO_DEPENDENCE_TRUE || a->array != b->array ||
        !a->subscripted || !b->subscripted)
      continue;
    for (int k = 0; k < p->nest->arrays[a->array].rank; k++) {
      const lo_poly *gap = lo_poly_sub(p->arena, a->subscripts[k], b->subscripts[k]);
      add_meeting(r, &cuts, gap);
      add_meeting(r, &cuts, lo_poly_scale(p->arena, gap, 1, -1));
    }
  }
  return cuts;
}

/* Whether DOMAIN has at most a few counts of LOOP, for given counts of the others. */
static bool is_thin(const lo_range *r, lo_domain domain, int loop) {
  lo_system system;
  lo_system_start(&system);
  for (int instance = 0; instance < 2; instance++)
    lo_system_add_domain(&system, domain, instance);
  LO_EACH (other, r->scope.done | LO_LOOP_BIT(r->loop)) {
    lo_system_row(&system, other == loop ? -THIN_COUNTS : 0, other != loop);
    lo_system_add_counter(&system, other, 1, 1);
    lo_system_add_counter(&system, other, 0, -1);
  }
  return lo_system_solve(&system) == LO_NO;
}

static piece part_of(const lo_range *r, const piece *whole, const lo_poly *bound) {
  piece part = {.within = lo_domain_with(r->p->arena, whole->within, bound)};
  lo_domain domain = in_loop(r, part.within);
  part.sliver = is_thin(r, domain, r->loop);
  LO_EACH (loop, moves(r, bound) ? 0 : lo_poly_loops(bound))
    part.rare |= is_thin(r, domain, loop) && !is_thin(r, in_loop(r, whole->within), loop);
  return part;
}

static bool is_border(piece part) {
  return part.sliver || part.rare;
}

/* Of the cuts that lie beside CUT, the one that takes the widest border off WHOLE. */
static const lo_poly *widest_border(const lo_range *r, const piece *whole, lo_poly_list cuts,
                                    const lo_poly *cut) {
  const lo_poly *border = is_border(part_of(r, whole, cut)) ? cut : opposite(r, cut);
  int64_t gap = 0;
  for (int i = 0; i < 2 * cuts.count; i++) {
    const lo_poly *other = i % 2 ? opposite(r, cuts.items[i / 2]) : cuts.items[i / 2];
    if (lo_poly_gap(other, border, &gap) && gap > 0 && is_border(part_of(r, whole, other))) {
      border = other;
      cut = cuts.items[i / 2];
    }
  }
  return cut;
}

/* NULL if there is none.  A cut with the counter goes first, so that its slivers are not copied. */
static const lo_poly *choose_cut(const lo_range *r, const piece *whole) {
  lo_poly_list cuts = find_cuts(r, whole->within), open = {0};
  lo_domain domain = in_loop(r, whole->within);
  const lo_poly *first = NULL;
  for (int c = 0; c < cuts.count; c++) {
    const lo_poly *cut = cuts.items[c];
    if (lo_domain_decide(r->p->nest->facts, domain, cut) != LO_MAYBE)
      continue;
    *LO_APPEND(r->p->arena, open.items, open.count) = cut;
    first = !first || (moves(r, cut) && !moves(r, first)) ? cut : first;
  }
  return first ? widest_border(r, whole, open, first) : NULL;
}

/* Fill PIECES in the order of the counter and return their number. */
static int cut_range(const lo_range *r, piece *pieces, unsigned *applied) {
  int count = 1;
  pieces[0] = (piece){0};
  for (int i = 0; i < count && count < MAX_PIECES;) {
    piece whole = pieces[i];
    const lo_poly *cut = is_border(whole) ? NULL : choose_cut(r, &whole);
    if (!cut) {
      i++;
      continue;
    }
    for (int later = count++; later > i; later--)
      pieces[later] = pieces[later - 1];
    pieces[i] = part_of(r, &whole, opposite(r, cut));
    pieces[i + 1] = part_of(r, &whole, cut);
    *applied |= moves(r, cut) ? LO_TRANSFORM_BIT(SPLIT_RANGE) : LO_TRANSFORM_BIT(UNSWITCH);
  }
  return count;
}

static bool may_share_a_run(const lo_range *r, const piece *a, const piece *b) {
  for (int i = 0; i < a->within.count; i++)
    if (!moves(r, a->within.bounds[i]) &&
        lo_domain_decide((lo_domain){0}, b->within, a->within.bounds[i]) == LO_NO)
      return false;
  return true;
}

/* The iterations are taken to be spread evenly over the SHARES pieces that are no borders. */
static const lo_plan *plan_piece(const lo_range *r, piece part, int shares) {
  lo_planner *p = r->p;
  lo_graph_scope scope = {r->scope.statements, r->scope.done, part.within, false};
  lo_range range = {p, r->scope, r->loop, part.within, lo_dependences_for_planning(p->nest, scope)};
  lo_plan *inner = (lo_plan *)(part.sliver ? lo_one_loop(&range, r->scope.statements)
                                           : lo_plan_range(&range)); /* just made */
  if (part.sliver) {
    inner->peeled = true;
    inner->vector = false;
    inner->reductions = 0;
    inner->applied &= ~(LO_TRANSFORM_BIT(WIDEN) | LO_TRANSFORM_BIT(PREDICATE) |
                        LO_TRANSFORM_BIT(EXTREMUM) | LO_TRANSFORM_BIT(NARROW));
  }
  lo_plan *plan = lo_wrap(p, LO_PLAN_PIECE, r->loop, inner);
  plan->within = part.within;
  plan->shares = is_border(part) ? 0 : shares;
  plan->size = part.alternatives;
  plan->cost = plan->cost / (is_border(part) ? p->trips[r->loop] : shares) +
               LO_PIECE_CYCLES / part.alternatives;
  return plan;
}

static const lo_plan *plan_pieces(const lo_range *r) {
  piece pieces[MAX_PIECES];
  unsigned applied = 0;
  int count = cut_range(r, pieces, &applied), shares = 0;
  for (int i = 0; i < count; i++)
    shares += !is_border(pieces[i]);
  if (count == 1 || !shares)
    return NULL;
  const lo_plan *children[MAX_PIECES];
  for (int i = 0; i < count; i++) {
    int together = 0;
    for (int j = 0; j < count; j++)
      together += !is_border(pieces[j]) && may_share_a_run(r, &pieces[i], &pieces[j]);
    pieces[i].alternatives = together ? shares / together : MAX_PIECES;
    children[i] = plan_piece(r, pieces[i], shares);
  }
  lo_plan *plan = (lo_plan *)lo_sequence(r->p, children, count, applied); /* just made */
  plan->cost *= 1 + PIECE_SURCHARGE * count;
  return plan;
}

const lo_plan *lo_plan_innermost(lo_planner *p, lo_scope scope, int loop) {
  lo_range r = {p, scope, loop, {0}, lo_active(p, p->graph, scope)};
  const lo_plan *best = lo_plan_range(&r);
  if (loop < 0 || lo_trips(p, scope, loop) <= 1)
    return best;
  return lo_better(p, best, plan_pieces(&r));
}

/* Test pairs of accesses, and give each dependence its directions and distance.

   Two runs of the accesses are two instances of the counters in one linear system: both within
   their bounds, and at the same subscripts.  Each loop that could carry the dependence is tried in
   turn, and the loops inside it are then tried in each direction. */
#include "loopopt/depend.h"

enum { LONGEST_PROBE = 64 };

typedef struct pair {
  const lo_nest *nest;
  const lo_node *nodes[2];
  lo_loop_set common;
  lo_system system;
  lo_reason doubt;
} pair;

static lo_loop_set common_loops(const lo_nest *nest, int a, int b) {
  return lo_nest_around(nest, a) & lo_nest_around(nest, b);
}

/* Whether the accesses differ by a parameter that the bounds say nothing about. */
static bool differ_by_unknown(const lo_nest *nest, const lo_access *a, const lo_access *b) {
  const lo_poly *shift =
      lo_poly_invariant_part(nest->arena, lo_poly_sub(nest->arena, a->offset, b->offset));
  for (int i = 0; shift && i < shift->count; i++) {
    lo_monomial monomial = shift->terms[i].monomial;
    bool bounded = monomial == 0 || !lo_poly_is_affine(a->offset) || !lo_poly_is_affine(b->offset);
    for (int loop = 0; loop < nest->loop_count; loop++)
      bounded |= nest->loops[loop].upper && lo_poly_at(nest->loops[loop].upper, monomial);
    if (monomial >= LO_FIRST_PARAMETER && monomial < LO_FIRST_SCRATCH)
      bounded |= nest->parameters[monomial - LO_FIRST_PARAMETER].kind == LO_PARAMETER_QUOTIENT;
    if (!bounded)
      return true;
  }
  return false;
}

static void add_same_place(pair *p, const lo_access *a, const lo_access *b) {
  int rank = p->nest->arrays[a->array].rank;
  for (int d = 0; d < rank; d++) {
    bool point = d < rank - 1 || (a->width == 1 && b->width == 1);
    for (int side = 0; side < (point ? 1 : 2); side++) {
      lo_system_row(&p->system, point ? 0 : (side ? b : a)->width - 1, point);
      lo_system_add(&p->system, a->subscripts[d], 0, side ? -1 : 1);
      lo_system_add(&p->system, b->subscripts[d], 1, side ? 1 : -1);
    }
  }
}

static bool arrays_may_meet(const lo_nest *nest, const lo_access *a, const lo_access *b,
                            bool as_written) {
  if (a->array == b->array)
    return true;
  lo_overlap overlap = lo_nest_overlap(nest, a->array, b->array);
  return overlap == LO_OVERLAP_UNTESTED ||
         overlap == (as_written ? LO_OVERLAP_TESTED : LO_OVERLAP_UNTESTED_TYPED);
}

static void start_pair(pair *p, const lo_nest *nest, const lo_node *a, const lo_node *b) {
  p->nest = nest;
  p->nodes[0] = a;
  p->nodes[1] = b;
  p->common = common_loops(nest, a->loop, b->loop);
  p->doubt = LO_REASON_NONE;
  lo_system_start(&p->system);
  const lo_access *x = a->access, *y = b->access;
  int base = nest->arrays[x->array].base;
  if (x->array != y->array && (base < 0 || base != nest->arrays[y->array].base || x->row || y->row))
    p->doubt = LO_REASON_MAY_ALIAS;
  else if (!x->offset || !y->offset)
    p->doubt = LO_REASON_INDIRECT_SUBSCRIPT;
  else if (x->array != y->array || !x->subscripted || !y->subscripted)
    p->doubt = LO_REASON_UNKNOWN_DISTANCE;
  else
    add_same_place(p, x, y);
}

static void add_domains(pair *p, lo_domain a, lo_domain b) {
  lo_system_add_domain(&p->system, a, 0);
  lo_system_add_domain(&p->system, b, 1);
}

/* SINK_INSTANCE's count of LOOP, less the other's, times SIGN, is at least (or exactly) BOUND. */
static void add_gap(pair *p, int loop, int sink_instance, int sign, int64_t bound, bool exactly) {
  lo_system_row(&p->system, -bound, exactly);
  lo_system_add_counter(&p->system, loop, sink_instance, sign);
  lo_system_add_counter(&p->system, loop, 1 - sink_instance, -sign);
}

static lo_answer try_gap(pair *p, int loop, int sink_instance, int sign, int64_t bound,
                         bool exactly) {
  add_gap(p, loop, sink_instance, sign, bound, exactly);
  lo_answer answer = lo_system_solve(&p->system);
  p->system.row_count--;
  return answer;
}

static bool start_body_pair(pair *p, const lo_nest *nest, const lo_node *a, const lo_node *b) {
  if (!arrays_may_meet(nest, a->access, b->access, false))
    return false;
  start_pair(p, nest, a, b);
  add_domains(p, a->domain, b->domain);
  lo_system_add_domain(&p->system, nest->facts, 0);
  return true;
}

bool lo_may_meet(const lo_nest *nest, const lo_node *a, const lo_node *b, lo_loop_set fixed) {
  pair p;
  if (!start_body_pair(&p, nest, a, b) || (!(p.common & ~fixed) && lo_nodes_exclusive(a, b)))
    return false;
  LO_EACH (loop, fixed)
    add_gap(&p, loop, 1, 1, 0, true);
  return lo_system_solve(&p.system) != LO_NO;
}

bool lo_may_feed(const lo_nest *nest, const lo_node *store, const lo_node *load) {
  pair p;
  if (!start_body_pair(&p, nest, store, load))
    return false;
  LO_EACH (loop, p.common) {
    if (try_gap(&p, loop, 1, 1, 1, false) != LO_NO)
      return true;
    add_gap(&p, loop, 1, 1, 0, true);
  }
  return store->origin < load->origin && lo_system_solve(&p.system) != LO_NO;
}

/* The least distance: by doubling and halving up to a few vectors, and beyond that from a subscript
   that only the carrier moves. */
static void find_distance(pair *p, lo_dependence *d, int sink_instance) {
  int64_t least = 1, most = 1;
  while (most <= LONGEST_PROBE &&
         try_gap(p, d->carrier, sink_instance, -1, -most, false) == LO_NO) {
    least = most + 1;
    most *= 2;
  }
  while (most <= LONGEST_PROBE && least < most) {
    int64_t middle = (least + most) / 2;
    if (try_gap(p, d->carrier, sink_instance, -1, -middle, false) == LO_NO)
      least = middle + 1;
    else
      most = middle;
  }
  const lo_access *from = p->nodes[1 - sink_instance]->access,
                  *to = p->nodes[sink_instance]->access;
  for (int i = 0; most > LONGEST_PROBE && !p->doubt && i < p->nest->arrays[to->array].rank; i++) {
    int64_t gap = 0, step = lo_poly_at(to->subscripts[i], LO_COUNTER(d->carrier));
    if (step && lo_poly_gap(from->subscripts[i], to->subscripts[i], &gap) && gap / step > least &&
        try_gap(p, d->carrier, sink_instance, -1, 1 - gap / step, false) == LO_NO)
      least = gap / step;
  }
  d->distance = least;
  d->constant = !p->doubt && try_gap(p, d->carrier, sink_instance, 1, least + 1, false) == LO_NO;
}

static void find_inner_directions(pair *p, lo_dependence *d, int sink_instance) {
  LO_EACH (loop, p->common & ~d->equal & ~d->less) {
    lo_loop_set bit = LO_LOOP_BIT(loop);
    d->less |= try_gap(p, loop, sink_instance, 1, 1, false) != LO_NO ? bit : 0;
    d->equal |= try_gap(p, loop, sink_instance, 1, 0, true) != LO_NO ? bit : 0;
    d->greater |= try_gap(p, loop, sink_instance, -1, 1, false) != LO_NO ? bit : 0;
  }
}

typedef struct end {
  int statement, node;
} end;

static void record(pair *p, lo_graph *graph, const end *ends, int sink_instance, lo_dependence d,
                   lo_answer answer) {
  const lo_node *source = p->nodes[1 - sink_instance], *sink = p->nodes[sink_instance];
  d.from = ends[1 - sink_instance].statement;
  d.source = ends[1 - sink_instance].node;
  d.to = ends[sink_instance].statement;
  d.sink = ends[sink_instance].node;
  d.kind = source->op == LO_OP_LOAD ? LO_DEPENDENCE_ANTI
           : sink->op == LO_OP_LOAD ? LO_DEPENDENCE_TRUE
                                    : LO_DEPENDENCE_OUTPUT;
  d.doubt = p->doubt;
  if (!d.doubt && (answer == LO_MAYBE || differ_by_unknown(p->nest, source->access, sink->access)))
    d.doubt = LO_REASON_UNKNOWN_DISTANCE;
  *LO_APPEND(p->nest->arena, graph->items, graph->count) = d;
}

/* ENDS[0] is not after ENDS[1] in the source. */
static void test_pair(const lo_nest *nest, const lo_graph_scope *scope, const end *ends,
                      lo_graph *graph) {
  const lo_statement *a = &nest->statements[ends[0].statement],
                     *b = &nest->statements[ends[1].statement];
  const lo_node *x = &a->nodes[ends[0].node], *y = &b->nodes[ends[1].node];
  if ((x->op == LO_OP_LOAD && y->op == LO_OP_LOAD) ||
      !arrays_may_meet(nest, x->access, y->access, scope->as_written))
    return;
  pair p;
  start_pair(&p, nest, x, y);
  if (lo_system_solve(&p.system) == LO_NO)
    return;
  p.common = common_loops(nest, a->loop, b->loop);
  add_domains(&p, lo_domain_meet(nest->arena, a->domain, x->domain),
              lo_domain_meet(nest->arena, b->domain, y->domain));
  add_domains(&p, scope->within, scope->within);
  lo_system_add_domain(&p.system, nest->facts, 0);
  lo_loop_set same = scope->fixed & p.common;
  LO_EACH (loop, same)
    add_gap(&p, loop, 1, 1, 0, true);
  LO_EACH (loop, p.common & ~scope->fixed) {
    for (int sink_instance = 1; sink_instance >= (x == y); sink_instance--) {
      add_gap(&p, loop, sink_instance, 1, 1, false);
      lo_answer answer = lo_system_solve(&p.system);
      if (answer != LO_NO) {
        lo_dependence d = {.carrier = loop, .less = LO_LOOP_BIT(loop), .equal = same};
        find_inner_directions(&p, &d, sink_instance);
        find_distance(&p, &d, sink_instance);
        record(&p, graph, ends, sink_instance, d, answer);
      }
      p.system.row_count--;
    }
    add_gap(&p, loop, 1, 1, 0, true);
    same |= LO_LOOP_BIT(loop);
  }
  lo_answer answer = a == b || lo_nodes_exclusive(x, y) ? LO_NO : lo_system_solve(&p.system);
  if (answer != LO_NO)
    record(&p, graph, ends, 1, (lo_dependence){.carrier = -1, .equal = same, .constant = true},
           answer);
}

lo_graph lo_find_dependences(const lo_nest *nest, lo_graph_scope scope) {
  end *accesses = NULL;
  int count = 0;
  LO_EACH (s, scope.statements)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      lo_op op = nest->statements[s].nodes[n].op;
      if (op == LO_OP_LOAD || op == LO_OP_STORE)
        *LO_APPEND(nest->arena, accesses, count) = (end){s, n};
    }
  lo_graph graph = {0};
  for (int i = 0; i < count; i++)
    for (int j = i; j < count; j++)
      test_pair(nest, &scope, (end[]){accesses[i], accesses[j]}, &graph);
  return graph;
}

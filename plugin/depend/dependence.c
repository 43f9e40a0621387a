/* Test pairs of accesses, and give each dependence its directions and distance.

   In the linear system of the pair (pair.h), each loop that could carry the dependence is tried in
   turn, and the loops inside it are then tried in each direction. */
#include "loopopt/depend.h"
#include "loopopt/pair.h"

enum { LONGEST_PROBE = 64 };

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

/* The least distance: by doubling and halving up to a few vectors, and beyond that from a subscript
   that only the carrier moves. */
static void find_distance(lo_pair *p, lo_dependence *d, int sink_instance) {
  int64_t least = 1, most = 1;
  while (most <= LONGEST_PROBE &&
         lo_pair_try_gap(p, d->carrier, sink_instance, -1, -most, false) == LO_NO) {
    least = most + 1;
    most *= 2;
  }
  while (most <= LONGEST_PROBE && least < most) {
    int64_t middle = (least + most) / 2;
    if (lo_pair_try_gap(p, d->carrier, sink_instance, -1, -middle, false) == LO_NO)
      least = middle + 1;
    else
      most = middle;
  }
  const lo_access *from = p->nodes[1 - sink_instance]->access,
                  *to = p->nodes[sink_instance]->access;
  for (int i = 0; most > LONGEST_PROBE && !p->doubt && i < p->nest->arrays[to->array].rank; i++) {
    int64_t gap = 0, step = lo_poly_at(to->subscripts[i], LO_COUNTER(d->carrier));
    if (step && lo_poly_gap(from->subscripts[i], to->subscripts[i], &gap) && gap / step > least &&
        lo_pair_try_gap(p, d->carrier, sink_instance, -1, 1 - gap / step, false) == LO_NO)
      least = gap / step;
  }
  d->distance = least;
  d->constant =
      !p->doubt && lo_pair_try_gap(p, d->carrier, sink_instance, 1, least + 1, false) == LO_NO;
}

static void find_inner_directions(lo_pair *p, lo_dependence *d, int sink_instance) {
  LO_EACH (loop, p->common & ~d->equal & ~d->less) {
    lo_loop_set bit = LO_LOOP_BIT(loop);
    d->less |= lo_pair_try_gap(p, loop, sink_instance, 1, 1, false) != LO_NO ? bit : 0;
    d->equal |= lo_pair_try_gap(p, loop, sink_instance, 1, 0, true) != LO_NO ? bit : 0;
    d->greater |= lo_pair_try_gap(p, loop, sink_instance, -1, 1, false) != LO_NO ? bit : 0;
  }
}

typedef struct end {
  int statement, node;
} end;

static void record(lo_pair *p, lo_graph *graph, const end *ends, int sink_instance, lo_dependence d,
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
      !lo_arrays_may_meet(nest, x->access, y->access, scope->as_written))
    return;
  lo_pair p;
  lo_start_pair(&p, nest, x, y);
  if (lo_system_solve(&p.system) == LO_NO)
    return;
  p.common = lo_nest_around(nest, a->loop) & lo_nest_around(nest, b->loop);
  lo_pair_add_domains(&p, lo_domain_meet(nest->arena, a->domain, x->domain),
                      lo_domain_meet(nest->arena, b->domain, y->domain));
  lo_pair_add_domains(&p, scope->within, scope->within);
  lo_system_add_domain(&p.system, nest->facts, 0);
  lo_loop_set same = scope->fixed & p.common;
  LO_EACH (loop, same)
    lo_pair_add_gap(&p, loop, 1, 1, 0, true);
  LO_EACH (loop, p.common & ~scope->fixed) {
    for (int sink_instance = 1; sink_instance >= (x == y); sink_instance--) {
      lo_pair_add_gap(&p, loop, sink_instance, 1, 1, false);
      lo_answer answer = lo_system_solve(&p.system);
      if (answer != LO_NO) {
        lo_dependence d = {.carrier = loop, .less = LO_LOOP_BIT(loop), .equal = same};
        find_inner_directions(&p, &d, sink_instance);
        find_distance(&p, &d, sink_instance);
        record(&p, graph, ends, sink_instance, d, answer);
      }
      p.system.row_count--;
    }
    lo_pair_add_gap(&p, loop, 1, 1, 0, true);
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

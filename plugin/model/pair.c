/* Whether two accesses can be at the same place.

   Two runs of the accesses are two instances of the counters in one linear system: both within
   their bounds, and at the same subscripts.  Where the subscripts cannot be compared, the system
   says nothing of the place, so every answer errs towards meeting. */
#include "loopopt/pair.h"

static void add_same_place(lo_pair *p, const lo_access *a, const lo_access *b) {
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

bool lo_arrays_may_meet(const lo_nest *nest, const lo_access *a, const lo_access *b,
                        bool as_written) {
  if (a->array == b->array)
    return true;
  lo_overlap overlap = lo_nest_overlap(nest, a->array, b->array);
  return overlap == LO_OVERLAP_UNTESTED ||
         overlap == (as_written ? LO_OVERLAP_TESTED : LO_OVERLAP_UNTESTED_TYPED);
}

void lo_start_pair(lo_pair *p, const lo_nest *nest, const lo_node *a, const lo_node *b) {
  p->nest = nest;
  p->nodes[0] = a;
  p->nodes[1] = b;
  p->common = lo_nest_around(nest, a->loop) & lo_nest_around(nest, b->loop);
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

void lo_pair_add_domains(lo_pair *p, lo_domain a, lo_domain b) {
  lo_system_add_domain(&p->system, a, 0);
  lo_system_add_domain(&p->system, b, 1);
}

void lo_pair_add_gap(lo_pair *p, int loop, int sink_instance, int sign, int64_t bound,
                     bool exactly) {
  lo_system_row(&p->system, -bound, exactly);
  lo_system_add_counter(&p->system, loop, sink_instance, sign);
  lo_system_add_counter(&p->system, loop, 1 - sink_instance, -sign);
}

lo_answer lo_pair_try_gap(lo_pair *p, int loop, int sink_instance, int sign, int64_t bound,
                          bool exactly) {
  lo_pair_add_gap(p, loop, sink_instance, sign, bound, exactly);
  lo_answer answer = lo_system_solve(&p->system);
  p->system.row_count--;
  return answer;
}

static bool start_in_domains(lo_pair *p, const lo_nest *nest, const lo_node *a, const lo_node *b) {
  if (!lo_arrays_may_meet(nest, a->access, b->access, false))
    return false;
  lo_start_pair(p, nest, a, b);
  lo_pair_add_domains(p, a->domain, b->domain);
  lo_system_add_domain(&p->system, nest->facts, 0);
  return true;
}

bool lo_may_meet(const lo_nest *nest, const lo_node *a, const lo_node *b, lo_loop_set fixed) {
  lo_pair p;
  if (!start_in_domains(&p, nest, a, b) || (!(p.common & ~fixed) && lo_nodes_exclusive(a, b)))
    return false;
  LO_EACH (loop, fixed)
    lo_pair_add_gap(&p, loop, 1, 1, 0, true);
  return lo_system_solve(&p.system) != LO_NO;
}

bool lo_may_feed(const lo_nest *nest, const lo_node *store, const lo_node *load, bool store_first) {
  lo_pair p;
  if (!start_in_domains(&p, nest, store, load))
    return false;
  LO_EACH (loop, p.common) {
    if (lo_pair_try_gap(&p, loop, 1, 1, 1, false) != LO_NO)
      return true;
    lo_pair_add_gap(&p, loop, 1, 1, 0, true);
  }
  return store_first && lo_system_solve(&p.system) != LO_NO;
}

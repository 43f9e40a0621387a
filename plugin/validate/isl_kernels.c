/* Check a pair of conflicting accesses within one run of a kernel.

   - The kernel's graph has an edge between them, since the emitter takes all others to be apart.
   - The loop, and in one of its iterations the list of copies, keep them in order.
   - So does a vector loop.  That runs each copy for up to SAFE_LANES consecutive counts before the
     next copy, and a statement's loads for all of them before its store.

   A vector loop keeps one kind of place in a register instead: one that does not move, and that a
   single statement either reduces into or only overwrites.  Nothing else may then touch it.

   A running sum is such a place too, but others may read it, if they come after its statement in
   the list.  They get the value that it had in the source, before or after their iteration's term.

   A selection runs whole iterations in order, but leaves most of them out.  That those make no
   difference is trusted, like the algebra of a reduction.  What is checked is the premise: each
   store is to a fixed place or to a variable, and meets no access that is spelt otherwise. */
#include "validator.h"

/* The direction from one copy to another has a digit in base three for each jam: 0 for a lower
   offset, 1 for the same and 2 for a higher one. */
typedef uint32_t direction_set;
_Static_assert(LO_MAX_JAMS <= 3, "a set of directions is one word");

static const lo_node *node_of(const lo_validator *v, const lo_pair *pair, int side) {
  return &v->nest->statements[pair->statements[side]].nodes[pair->nodes[side]];
}

static bool has_edge(lo_graph graph, const lo_pair *pair) {
  for (int i = 0; i < graph.count; i++)
    for (int from = 0; from < 2; from++) {
      const lo_dependence *d = &graph.items[i];
      if (d->from == pair->statements[from] && d->source == pair->nodes[from] &&
          d->to == pair->statements[!from] && d->sink == pair->nodes[!from])
        return true;
    }
  return false;
}

/* The directions in which a copy of the first statement has one of the second before it in the
   list, or with OR_ITSELF is that copy. */
static direction_set backward_directions(const lo_kernel_part *part, const lo_pair *pair,
                                         bool or_itself) {
  direction_set directions = 0;
  for (int p = 0; p < part->copy_count; p++)
    for (int q = 0; part->copies[p].statement == pair->statements[0] && q < p + or_itself; q++) {
      if (part->copies[q].statement != pair->statements[1])
        continue;
      int direction = 0;
      for (int j = part->kernel->jam_count - 1; j >= 0; j--) {
        int gap = part->copies[q].offsets[j] - part->copies[p].offsets[j];
        direction = 3 * direction + 1 + (gap > 0) - (gap < 0);
      }
      directions |= (direction_set)1 << direction;
    }
  return directions;
}

/* Rule out DIRECTIONS for instances that are from LEAST to MOST counts of the loop apart. */
static void rule_out_directions(lo_validator *v, const lo_step *kernel, direction_set directions,
                                int64_t least, int64_t most, lo_flaw flaw) {
  const lo_plan *plan = kernel->part.kernel;
  LO_EACH (direction, directions) {
    lo_extent saved = lo_save(v);
    if (kernel->symbol)
      lo_suppose_advance(v->supposed, kernel->symbol, least, most);
    for (int j = 0, rest = direction; j < plan->jam_count; j++, rest /= 3) {
      int sign = rest % 3 - 1;
      lo_suppose_advance(v->supposed, LO_COUNTER(plan->jams[j].loop),
                         sign < 0 ? -LO_UNLIMITED : sign, sign > 0 ? LO_UNLIMITED : sign);
    }
    lo_rule_out(v, saved, flaw);
  }
}

/* Whether ACCESS stays put in the loop, at places that for any two copies are the same or apart. */
static bool is_fixed(const lo_validator *v, const lo_kernel_part *part, const lo_access *access) {
  lo_loop_set moving = lo_access_loops(v->nest, access);
  if (moving & LO_LOOP_BIT(part->kernel->loop))
    return false;
  int last = v->nest->arrays[access->array].rank - 1;
  LO_EACH (loop, moving & part->unrolled)
    if (!access->subscripted ||
        (last >= 0 && lo_poly_at(access->subscripts[last], LO_COUNTER(loop)) % access->width))
      return false;
  return true;
}

static bool is_vector_loop(const lo_step *kernel) {
  return kernel->symbol && kernel->part.kernel->vector && !kernel->part.kernel->block;
}

static bool reads_own_place(const lo_statement *statement) {
  for (int n = 0; n < statement->node_count; n++)
    if (statement->nodes[n].op == LO_OP_LOAD &&
        lo_access_same(statement->nodes[n].access, lo_statement_store(statement)->access))
      return true;
  return false;
}

/* Whether the access on SIDE of PAIR is to the place that its statement keeps in a register. */
static bool is_in_register(const lo_validator *v, const lo_step *kernel, const lo_pair *pair,
                           int side) {
  int s = pair->statements[side];
  const lo_statement *statement = &v->nest->statements[s];
  const lo_node *store = lo_statement_store(statement);
  if (store->op != LO_OP_STORE || !lo_access_same(node_of(v, pair, side)->access, store->access) ||
      !is_fixed(v, &kernel->part, store->access))
    return false;
  return (kernel->part.kernel->reductions >> s & 1) ||
         (store->when < 0 && !reads_own_place(statement));
}

static void check_lanes(lo_validator *v, const lo_step *kernel, const lo_pair *pair) {
  const lo_plan *plan = kernel->part.kernel;
  if (plan->selection) {
    if (!lo_access_same(node_of(v, pair, 0)->access, node_of(v, pair, 1)->access))
      lo_rule_out(v, lo_save(v), LO_FLAW_REDUCTION);
    return;
  }
  bool first = is_in_register(v, kernel, pair, 0), second = is_in_register(v, kernel, pair, 1);
  if (first && second && pair->statements[0] == pair->statements[1])
    return;
  if (first || second) {
    bool reduces = plan->reductions >> pair->statements[first ? 0 : 1] & 1;
    lo_rule_out(v, lo_save(v), reduces ? LO_FLAW_REDUCTION : LO_FLAW_LANES);
  } else if (plan->safe_lanes > 1) {
    bool stores_first = node_of(v, pair, 0)->op == LO_OP_STORE;
    rule_out_directions(v, kernel, backward_directions(&kernel->part, pair, stores_first), 1,
                        plan->safe_lanes - 1, LO_FLAW_LANES);
  }
}

static int position_of(const lo_kernel_part *part, int statement) {
  int at = 0;
  while (at < part->copy_count && part->copies[at].statement != statement)
    at++;
  return at;
}

/* False if neither access of PAIR is the store of a running sum. */
static bool check_running_sum(lo_validator *v, const lo_step *kernel, const lo_pair *pair) {
  for (int side = 0; side < 2; side++) {
    const lo_node *store = node_of(v, pair, side), *other = node_of(v, pair, !side);
    int sum = pair->statements[side], reader = pair->statements[!side];
    if (store->op != LO_OP_STORE || !(kernel->part.kernel->scans >> sum & 1))
      continue;
    bool reads = other->op == LO_OP_LOAD && other->type == store->type &&
                 lo_access_same(other->access, store->access) &&
                 (reader == lo_find_adder(v->nest, sum) ||
                  position_of(&kernel->part, sum) < position_of(&kernel->part, reader));
    if (other != store && !reads)
      lo_rule_out(v, lo_save(v), LO_FLAW_REDUCTION);
    return true;
  }
  return false;
}

void lo_check_in_kernel(lo_validator *v, const lo_step *kernel, const lo_pair *pair) {
  const lo_plan *plan = kernel->part.kernel;
  lo_extent start = lo_save(v);
  lo_suppose_all(v->supposed, LO_FIRST, plan->within);
  lo_suppose_all(v->supposed, LO_SECOND, plan->within);
  if (!has_edge(plan->graph, pair)) {
    lo_require(v,
               lo_impossible(v) ||
                   lo_never_between(v, pair->statements[0], kernel, pair->statements[1], kernel),
               LO_FLAW_MISSING_EDGE);
    lo_restore(v, start);
    return;
  }
  if (kernel->symbol) {
    lo_extent saved = lo_save(v);
    lo_suppose_advance(v->supposed, kernel->symbol, -LO_UNLIMITED, -1);
    lo_rule_out(v, saved, LO_FLAW_ORDER);
  }
  /* The rows of a wavefront run in step, so neither a lower nor a higher one may be met. */
  if (plan->wavefront && kernel->part.unrolled)
    rule_out_directions(v, kernel, 1U << 0 | 1U << 2, 0, 0, LO_FLAW_LANES);
  if (!check_running_sum(v, kernel, pair)) {
    rule_out_directions(v, kernel, backward_directions(&kernel->part, pair, false), 0, 0,
                        LO_FLAW_ORDER);
    if (is_vector_loop(kernel))
      check_lanes(v, kernel, pair);
  }
  lo_restore(v, start);
}

bool lo_is_temporary(const lo_validator *v, const lo_step *kernel, const lo_access *access) {
  LO_EACH (s, lo_statements_in(v->nest, -1) & ~kernel->part.kernel->statements)
    for (int n = 0; n < v->nest->statements[s].node_count; n++) {
      const lo_node *node = &v->nest->statements[s].nodes[n];
      if (lo_is_access(node) && node->access->array == access->array)
        return false;
    }
  return v->nest->arrays[access->array].kind == LO_ARRAY_VARIABLE;
}

static void check_selection(lo_validator *v, const lo_step *kernel) {
  lo_require(v, !kernel->part.kernel->jam_count, LO_FLAW_MALFORMED);
  LO_EACH (s, kernel->statements) {
    const lo_access *access = lo_statement_store(&v->nest->statements[s])->access;
    lo_require(v, is_fixed(v, &kernel->part, access) || lo_is_temporary(v, kernel, access),
               LO_FLAW_REDUCTION);
  }
}

void lo_check_reductions(lo_validator *v, const lo_step *kernel) {
  if (is_vector_loop(kernel) && kernel->part.kernel->selection)
    check_selection(v, kernel);
  const lo_plan *plan = kernel->part.kernel;
  lo_require(v, !plan->scans || !plan->jam_count, LO_FLAW_MALFORMED);
  LO_EACH (s, plan->scans & kernel->statements) {
    int adder = lo_find_adder(v->nest, s);
    lo_require(v,
               adder >= 0 && position_of(&kernel->part, adder) <= position_of(&kernel->part, s) &&
                   is_fixed(v, &kernel->part, lo_statement_store(&v->nest->statements[s])->access),
               LO_FLAW_REDUCTION);
  }
  LO_EACH (s, is_vector_loop(kernel) ? plan->reductions & kernel->statements : 0) {
    const lo_statement *statement = &v->nest->statements[s];
    const lo_node *store = lo_statement_store(statement);
    lo_require(v,
               store->op == LO_OP_STORE && is_fixed(v, &kernel->part, store->access) &&
                   reads_own_place(statement),
               LO_FLAW_REDUCTION);
  }
}

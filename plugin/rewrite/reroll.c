/* Roll up an innermost loop that was unrolled by hand.

       for (i += 3) {                     for (i) a[i] *= a[i+1];
         a[i] *= a[i+1];
         a[i+1] *= a[i+2];                The statements on the left form a cycle, and step by
         a[i+2] *= a[i+3];                three; the one on the right is a plain vector statement.
       }

   Copy J of K, at count C, becomes count K*C + J of the new loop, so nothing changes its order.
   Each copy is written in terms of the new counter, and then all must read the same. */
#include "rewrites.h"

typedef struct roller {
  lo_arena *arena;
  int loop, factor;
  lo_domain old, rolled;
  lo_node *distinct; /* one node for each different value, with such numbers as operands */
  int distinct_count;
  bool failed;
} roller;

static const lo_poly *rolled_poly(roller *r, const lo_poly *poly, int copy) {
  if (!poly)
    return NULL;
  int counter = LO_COUNTER(r->loop);
  const lo_poly *symbol = lo_poly_symbol(r->arena, counter);
  const lo_poly *step =
      lo_poly_divide(r->arena, lo_poly_coefficient(r->arena, poly, counter), r->factor);
  const lo_poly *result = lo_poly_add(
      r->arena, lo_poly_substitute(r->arena, poly, counter, lo_poly_constant(r->arena, 0)),
      lo_poly_mul(r->arena, step, lo_poly_scale(r->arena, symbol, 1, -copy)));
  r->failed |= !result;
  return result;
}

static void roll_domain(roller *r) {
  int counter = LO_COUNTER(r->loop);
  for (int i = 0; i < r->old.count && !r->failed; i++) {
    const lo_poly *bound = r->old.bounds[i];
    int64_t sign = lo_poly_at(bound, counter);
    if (sign)
      bound = lo_poly_add(r->arena, lo_poly_scale(r->arena, bound, r->factor, 0),
                          lo_poly_scale(r->arena, lo_poly_symbol(r->arena, counter),
                                        sign > 0 ? 1 - r->factor : r->factor - 1,
                                        sign > 0 ? 0 : r->factor - 1));
    r->failed |= !bound || sign > 1 || sign < -1;
    r->rolled = lo_domain_with(r->arena, r->rolled, bound);
  }
}

static lo_node rolled_node(roller *r, lo_node node, int copy) {
  r->failed |= node.when >= 0 || node.op == LO_OP_TEST ||
               (node.source && node.source->block >= 0 && node.source->handle && !node.access);
  node.poly = rolled_poly(r, node.poly, copy);
  node.domain = node.loop == r->loop ? r->rolled : node.domain;
  if (node.access) {
    lo_access *access = lo_copy(r->arena, node.access, 1, sizeof *access);
    access->offset = rolled_poly(r, access->offset, copy);
    access->row = rolled_poly(r, access->row, copy);
    for (int d = 0; d < LO_MAX_DEPTH; d++)
      access->subscripts[d] = rolled_poly(r, access->subscripts[d], copy);
    node.access = access;
  }
  return node;
}

static bool same_poly(const lo_poly *a, const lo_poly *b) {
  return a == b || lo_poly_equal(a, b);
}

static bool same_access(const lo_access *a, const lo_access *b) {
  bool same = a->array == b->array && a->width == b->width && a->subscripted == b->subscripted &&
              same_poly(a->offset, b->offset) && same_poly(a->row, b->row) && lo_same_typing(a, b);
  for (int d = 0; d < LO_MAX_DEPTH; d++)
    same &= same_poly(a->subscripts[d], b->subscripts[d]);
  return same;
}

static bool same_node(const lo_node *a, const lo_node *b) {
  bool same = a->op == b->op && a->type == b->type && a->constant == b->constant &&
              a->base == b->base && same_poly(a->poly, b->poly);
  for (int i = 0; i < LO_MAX_OPERANDS; i++)
    same &= a->args[i] == b->args[i];
  if (!same || a->access)
    return same && same_access(a->access, b->access);
  return a->source == b->source ||
         (a->op != LO_OP_EXTERNAL && a->source && b->source && a->source->code == b->source->code);
}

static int number_of(roller *r, lo_node node) {
  bool commutes = node.op == LO_OP_ADD || node.op == LO_OP_MUL || node.op == LO_OP_AND ||
                  node.op == LO_OP_OR || node.op == LO_OP_XOR;
  if (commutes && node.args[0] > node.args[1]) {
    int first = node.args[0];
    node.args[0] = node.args[1];
    node.args[1] = first;
  }
  for (int i = 0; i < r->distinct_count; i++)
    if (same_node(&node, &r->distinct[i]))
      return i;
  *LO_APPEND(r->arena, r->distinct, r->distinct_count) = node;
  return r->distinct_count - 1;
}

/* Rewrite STATEMENT, which is in copy COPY.  Statements that then do the same get one number. */
static int roll_statement(roller *r, lo_statement *statement, int copy) {
  r->failed |= statement->domain.bounds != r->old.bounds || statement->domain.count != r->old.count;
  statement->domain = r->rolled;
  statement->nodes =
      lo_copy(r->arena, statement->nodes, (size_t)statement->node_count, sizeof(lo_node));
  int *numbers = LO_NEW(r->arena, int, statement->node_count);
  for (int n = 0; n < statement->node_count && !r->failed; n++) {
    if (statement->nodes[n].op == LO_OP_NONE)
      continue;
    lo_node node = statement->nodes[n] = rolled_node(r, statement->nodes[n], copy);
    for (int i = 0; i < LO_MAX_OPERANDS; i++)
      node.args[i] = node.args[i] < 0 ? -1 : numbers[node.args[i]];
    numbers[n] = number_of(r, node);
  }
  return numbers[statement->node_count - 1];
}

/* That two statements of the first copy share a load does not show that those of the others do: a
   store between them may reach its place only there.  So it, and all made of it, lose their origin.
 */
static void forget_shared_loads(const lo_nest *nest, lo_statement *statement) {
  bool *unsure = LO_NEW(nest->arena, bool, statement->node_count);
  for (int n = 0; n < statement->node_count; n++) {
    lo_node *node = &statement->nodes[n];
    unsure[n] = node->op == LO_OP_LOAD && !lo_is_read_only(nest, node->access->array);
    for (int i = 0; i < LO_MAX_OPERANDS; i++)
      unsure[n] |= node->args[i] >= 0 && unsure[node->args[i]];
    if (unsure[n])
      node->origin = -1;
  }
}

/* NEST with the COUNT statements from FIRST, all of one loop, taken as FACTOR copies; or NULL. */
static lo_nest *roll(const lo_nest *nest, int first, int count, int factor) {
  int loop = nest->statements[first].loop, size = count / factor, numbers[LO_MAX_STATEMENTS];
  roller r = {
      .arena = nest->arena, .loop = loop, .factor = factor, .old = nest->loops[loop].domain};
  roll_domain(&r);
  lo_nest *rolled = lo_nest_copy(nest);
  for (int i = 0; i < count; i++) {
    numbers[i] = roll_statement(&r, &rolled->statements[first + i], i / size);
    if (r.failed || numbers[i] != numbers[i % size])
      return NULL;
  }
  lo_statement_set later_copies = 0;
  for (int i = size; i < count; i++)
    later_copies |= LO_STATEMENT_BIT(first + i);
  lo_remove_statements(rolled, later_copies);
  for (int i = 0; i < size; i++)
    forget_shared_loads(rolled, &rolled->statements[first + i]);
  lo_nest_loop *bounds = &rolled->loops[loop];
  bounds->lower = lo_poly_scale(r.arena, bounds->lower, factor, 0);
  bounds->upper = lo_poly_scale(r.arena, bounds->upper, factor, factor - 1);
  bounds->domain = r.rolled;
  bounds->rolled = factor;
  return bounds->lower && bounds->upper ? rolled : NULL;
}

lo_nest *lo_reroll_loops(const lo_rewrite_input *in) {
  const lo_nest *nest = in->nest;
  lo_nest *result = NULL;
  for (int loop = 0; loop < nest->loop_count; loop++) {
    const lo_nest *now = result ? result : nest;
    lo_statement_set statements = lo_statements_in(now, loop);
    if (!lo_is_innermost(nest, loop))
      continue;
    int count = __builtin_popcountll(statements);
    lo_nest *rolled = NULL;
    for (int factor = count; factor > 1 && !rolled; factor--)
      if (count % factor == 0)
        rolled = roll(now, __builtin_ctzll(statements), count, factor);
    result = rolled ? rolled : result;
  }
  return result;
}

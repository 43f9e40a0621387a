/* Join an innermost loop with its parent, where together they walk straight through every array.

       for (x < w) for (c < n)            for (c < w*n)
         out[x*n + c] = 2 * in[x*n + c];    out[c] = 2 * in[c];

   Count C of the inner loop, in count X of its parent, becomes count X*N + C, and the parent keeps
   only its count 0.  Nothing changes its order.  A polynomial that moves N times as far with X as
   with C has the same value afterwards, and every offset, index and test must be such a one. */
#include "rewrites.h"

typedef struct joiner {
  const lo_nest *nest;
  int inner, outer;
  const lo_poly *length; /* of the inner loop */
  lo_domain old, joined; /* the inner loop's, before and after */
  bool failed;
} joiner;

static lo_loop_set both_loops(const joiner *j) {
  return LO_LOOP_BIT(j->inner) | LO_LOOP_BIT(j->outer);
}

static const lo_poly *at_outer_zero(const joiner *j, const lo_poly *poly) {
  lo_arena *arena = j->nest->arena;
  return lo_poly_substitute(arena, poly, LO_COUNTER(j->outer), lo_poly_constant(arena, 0));
}

static bool walks_straight(const joiner *j, const lo_poly *poly) {
  lo_arena *arena = j->nest->arena;
  const lo_poly *step = lo_poly_coefficient(arena, poly, LO_COUNTER(j->inner));
  return lo_poly_equal(lo_poly_coefficient(arena, poly, LO_COUNTER(j->outer)),
                       lo_poly_mul(arena, step, j->length));
}

static const lo_poly *joined_poly(joiner *j, const lo_poly *poly) {
  j->failed |= poly && !walks_straight(j, poly);
  return at_outer_zero(j, poly);
}

/* Whether every access to A's array has A's subscripts wherever one of the two loops moves those,
   and no other loop moves them.  Two that meet are then in the same count of the joined loop. */
static bool keeps_to_its_element(const joiner *j, const lo_access *a) {
  const lo_nest *nest = j->nest;
  for (int s = 0; s < nest->statement_count; s++)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_node *node = &nest->statements[s].nodes[n];
      const lo_access *b = node->op == LO_OP_NONE ? NULL : node->access;
      if (!b || b->array != a->array)
        continue;
      if (!b->subscripted || b->width != 1)
        return false;
      for (int d = 0; d < nest->arrays[a->array].rank; d++) {
        lo_loop_set loops = lo_poly_loops(a->subscripts[d]) | lo_poly_loops(b->subscripts[d]);
        if ((loops & both_loops(j)) &&
            ((loops & ~both_loops(j)) || !lo_poly_equal(a->subscripts[d], b->subscripts[d])))
          return false;
      }
    }
  return true;
}

static bool has_joinable_subscripts(const joiner *j, const lo_access *access) {
  const lo_array *array = &j->nest->arrays[access->array];
  lo_loop_set fresh_in = array->private_in & both_loops(j);
  if (fresh_in)
    return fresh_in == both_loops(j);
  bool straight = true;
  for (int d = 0; access->subscripted && d < array->rank; d++)
    straight &= walks_straight(j, access->subscripts[d]);
  return straight || keeps_to_its_element(j, access);
}

static const lo_access *joined_access(joiner *j, const lo_access *access) {
  j->failed |= !has_joinable_subscripts(j, access) ||
               (access->offset && !walks_straight(j, access->offset)) ||
               (access->row && (lo_poly_loops(access->row) & both_loops(j)));
  return lo_access_at(j->nest, access, j->outer, lo_poly_constant(j->nest->arena, 0));
}

/* DOMAIN may bound the two counters only as their loops do. */
static lo_domain joined_domain(joiner *j, lo_domain domain) {
  lo_domain joined = j->joined;
  for (int i = 0; i < domain.count; i++)
    if (lo_poly_loops(domain.bounds[i]) & both_loops(j))
      j->failed |= lo_domain_decide(j->nest->facts, j->old, domain.bounds[i]) != LO_YES;
    else
      joined = lo_domain_with(j->nest->arena, joined, domain.bounds[i]);
  return joined;
}

static lo_statement joined_statement(joiner *j, lo_statement statement) {
  j->failed |=
      statement.loop != j->inner || !lo_domain_within(j->nest->facts, statement.domain, j->old);
  statement.domain = joined_domain(j, statement.domain);
  statement.nodes =
      lo_copy(j->nest->arena, statement.nodes, (size_t)statement.node_count, sizeof(lo_node));
  for (int n = 0; n < statement.node_count && !j->failed; n++) {
    lo_node *node = &statement.nodes[n];
    if (node->op == LO_OP_NONE)
      continue;
    node->poly = joined_poly(j, node->poly);
    node->access = node->access ? joined_access(j, node->access) : NULL;
    if (node->loop == j->outer) {
      node->loop = j->inner;
      node->paths = NULL;
    }
    if (node->loop == j->inner)
      node->domain = joined_domain(j, node->domain);
  }
  return statement;
}

static bool is_rectangular(const lo_nest_loop *loop) {
  return !loop->clipped && !loop->rolled && !loop->lower->count && !lo_poly_loops(loop->upper);
}

/* The domain of LOOP with the two counters running to OUTER_LAST and to INNER_LAST. */
static lo_domain box(const joiner *j, int loop, const lo_poly *outer_last,
                     const lo_poly *inner_last) {
  lo_arena *arena = j->nest->arena;
  lo_domain all = j->nest->loops[loop].domain, domain = {0};
  for (int i = 0; i < all.count; i++)
    if (!(lo_poly_loops(all.bounds[i]) & both_loops(j)))
      domain = lo_domain_with(arena, domain, all.bounds[i]);
  LO_EACH (counted, both_loops(j) & j->nest->loops[loop].around) {
    const lo_poly *counter = lo_poly_symbol(arena, LO_COUNTER(counted));
    const lo_poly *last = counted == j->outer ? outer_last : inner_last;
    domain = lo_domain_with(arena, lo_domain_with(arena, domain, counter),
                            lo_poly_sub(arena, last, counter));
  }
  return domain;
}

/* A copy of NEST with the innermost loop INNER joined with its parent, or NULL. */
static lo_nest *join(const lo_nest *nest, int inner) {
  lo_arena *arena = nest->arena;
  int outer = nest->loops[inner].parent;
  const lo_nest_loop *in = &nest->loops[inner], *out = &nest->loops[outer];
  if (!is_rectangular(in) || !is_rectangular(out) || !lo_statements_in(nest, inner))
    return NULL;
  joiner j = {nest, inner, outer, .length = lo_poly_scale(arena, in->upper, 1, 1)};
  const lo_poly *zero = lo_poly_constant(arena, 0);
  const lo_poly *last = lo_poly_add(arena, lo_poly_mul(arena, out->upper, j.length), in->upper);
  /* Two negative lengths would have a positive product. */
  if (!last || lo_domain_decide(nest->facts, (lo_domain){0}, in->upper) != LO_YES)
    return NULL;
  j.old = box(&j, inner, out->upper, in->upper);
  j.joined = box(&j, inner, zero, last);
  lo_nest *joined = lo_nest_copy(nest);
  LO_EACH (s, lo_statements_in(nest, outer))
    joined->statements[s] = joined_statement(&j, nest->statements[s]);
  joined->loops[outer].upper = zero;
  joined->loops[outer].domain = box(&j, outer, zero, last);
  joined->loops[inner].upper = last;
  joined->loops[inner].domain = j.joined;
  joined->loops[inner].joined = true;
  joined->loops[inner].rolled = 1;
  joined->applied |= LO_TRANSFORM_BIT(FLATTEN);
  return j.failed ? NULL : joined;
}

lo_nest *lo_flatten_loops(const lo_nest *nest) {
  lo_nest *result = NULL;
  for (int loop = 1; loop < nest->loop_count; loop++) {
    lo_nest *joined = lo_is_innermost(nest, loop) ? join(result ? result : nest, loop) : NULL;
    result = joined ? joined : result;
  }
  return result;
}

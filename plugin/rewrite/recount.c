/* Put statements in terms of new counters.  All the old ones are replaced at once, so that the new
   ones may have the same symbols. */
#include "rewrites.h"

static const lo_poly *recounted_term(const lo_recounting *change, lo_term term) {
  const lo_poly *product = lo_poly_constant(change->arena, term.coefficient);
  for (lo_monomial m = term.monomial; m; m >>= 8) {
    int symbol = (int)(m & 0xff);
    const lo_poly *count =
        symbol < LO_FIRST_PARAMETER ? change->counts[symbol - LO_COUNTER(0)] : NULL;
    product =
        lo_poly_mul(change->arena, product, count ? count : lo_poly_symbol(change->arena, symbol));
  }
  return product;
}

static const lo_poly *recounted(lo_recounting *change, const lo_poly *poly) {
  if (!poly || !lo_poly_loops(poly))
    return poly;
  const lo_poly *sum = lo_poly_constant(change->arena, 0);
  for (int i = 0; i < poly->count; i++)
    sum = lo_poly_add(change->arena, sum, recounted_term(change, poly->terms[i]));
  change->failed |= !sum;
  return sum ? sum : poly;
}

/* Statements and nodes that shared a list of bounds still do, which later steps save work by. */
lo_domain lo_recounted_domain(lo_recounting *change, lo_domain domain) {
  if (change->last[1].bounds && domain.bounds == change->last[0].bounds &&
      domain.count == change->last[0].count)
    return change->last[1];
  lo_domain result = change->added;
  for (int i = 0; i < domain.count; i++)
    result = lo_domain_with(change->arena, result, recounted(change, domain.bounds[i]));
  change->last[0] = domain;
  return change->last[1] = result;
}

static const lo_access *recounted_access(lo_recounting *change, const lo_access *access) {
  lo_access *result = lo_copy(change->arena, access, 1, sizeof *access);
  result->offset = recounted(change, access->offset);
  result->row = recounted(change, access->row);
  for (int d = 0; d < LO_MAX_DEPTH; d++)
    result->subscripts[d] = recounted(change, access->subscripts[d]);
  return result;
}

void lo_recount_statement(lo_recounting *change, lo_nest *nest, int s) {
  lo_statement *statement = &nest->statements[s];
  statement->domain = lo_recounted_domain(change, statement->domain);
  lo_node *nodes = lo_own_nodes(nest, s);
  for (lo_node *node = nodes; node < nodes + statement->node_count; node++) {
    node->domain = lo_recounted_domain(change, node->domain);
    node->poly = recounted(change, node->poly);
    if (node->access && node->access->reference)
      node->access = recounted_access(change, node->access);
  }
}

/* The table of terms, in which an operation that has been entered before keeps its number. */
#include "terms.h"

#include <string.h>

static bool same_source(const lo_node *a, const lo_node *b) {
  if (a->source == b->source || a->poly)
    return true;
  return a->source && b->source && a->op != LO_OP_EXTERNAL && a->source->code == b->source->code &&
         a->source->handle == b->source->handle;
}

/* Whether OLD has been computed wherever NEW is, with the same value. */
static bool stands_for(const lo_node *old, const lo_node *new) {
  if (old->op != new->op || old->type != new->type || (old->when >= 0 && old->when != new->when) ||
      memcmp(old->args, new->args, sizeof old->args) != 0)
    return false;
  if (old->access && new->access)
    return old->access->offset ? lo_access_same(old->access, new->access) : !new->access->offset;
  if (old->poly && (old->base != new->base || !lo_poly_equal(old->poly, new->poly)))
    return false;
  return old->constant == new->constant &&same_source(old, new);
}

int lo_add_term(lo_terms *terms, lo_node node) {
  for (int t = 0; t < terms->count; t++)
    if (stands_for(&terms->nodes[t], &node))
      return t;
  terms->failed |= terms->count == LO_MAX_TERMS;
  if (terms->failed)
    return 0;
  lo_reliance reliance = node.op == LO_OP_PHI                           ? LO_DEPENDENT
                         : node.when >= 0 && terms->reliance[node.when] ? LO_CONDITIONAL
                                                                        : LO_INDEPENDENT;
  for (int i = 0; i < LO_MAX_OPERANDS; i++)
    if (node.args[i] >= 0 && terms->reliance[node.args[i]] > reliance)
      reliance = terms->reliance[node.args[i]];
  terms->reliance[terms->count] = reliance;
  terms->nodes[terms->count] = node;
  return terms->count++;
}

int lo_make_term(lo_terms *terms, lo_op op, const lo_type *type, int a, int b, int c) {
  lo_node node = lo_node_make(op, type, -1, (lo_domain){0});
  node.args[0] = a;
  node.args[1] = b;
  node.args[2] = c;
  return lo_add_term(terms, node);
}

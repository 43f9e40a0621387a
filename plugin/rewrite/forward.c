/* Keep in a variable what one iteration stores and the next loads.

       for (j = 1...) a[j] = 1 - a[j-1];      t = a[0];  for (j = 1...) a[j] = t = 1 - t;

   That takes the store and the load off the recurrence.  It also frees the loops outside, which no
   longer overwrite something that is still to be read. */
#include "../plan/planner.h"

static bool runs_always(const lo_nest *nest, const lo_node *node) {
  return node->when < 0 && node->access->reference && node->access->subscripted &&
         lo_domain_same(nest->facts, node->domain, nest->loops[node->loop].domain);
}

/* The store whose value of the iteration before LOAD is sure to read, or -1. */
static int feeding_store(const lo_nest *nest, const lo_node *load) {
  int loop = load->loop, found = -1;
  if (load->op != LO_OP_LOAD || loop < 0 || !runs_always(nest, load) ||
      (loop + 1 < nest->loop_count && nest->loops[loop + 1].parent == loop))
    return -1;
  const lo_poly *before =
      lo_poly_scale(nest->arena, lo_poly_symbol(nest->arena, LO_COUNTER(loop)), 1, -1);
  for (int n = 0; n < nest->body_count; n++) {
    const lo_node *store = &nest->body[n];
    if (store->op != LO_OP_STORE || store->loop != loop ||
        !lo_may_meet(nest, store, load, lo_nest_around(nest, nest->loops[loop].parent)))
      continue;
    if (found >= 0 || store->access->array != load->access->array || store->type != load->type ||
        !runs_always(nest, store) ||
        !lo_poly_equal(load->access->offset, lo_poly_substitute(nest->arena, store->access->offset,
                                                                LO_COUNTER(loop), before)) ||
        lo_may_meet(nest, store, load, nest->loops[loop].around))
      return -1;
    found = n;
  }
  return found;
}

typedef struct rewriter {
  lo_nest *nest;
  const lo_node *old;
  int *numbers;
  const lo_access **variables; /* for each old load */
} rewriter;

static int add(rewriter *r, lo_node node) {
  node.origin = r->nest->body_count;
  *LO_APPEND(r->nest->arena, r->nest->body, r->nest->body_count) = node;
  return node.origin;
}

static void set_variable(rewriter *r, int load, lo_node like, int value) {
  lo_node store = lo_node_make(LO_OP_STORE, like.type, like.loop, like.domain);
  store.access = r->variables[load];
  store.args[1] = value;
  store.source = like.source;
  add(r, store);
}

/* Make LOAD's first iteration before its loop, wherever that loop runs. */
static void load_first_value(rewriter *r, int load) {
  lo_nest *nest = r->nest;
  lo_node first = r->old[load];
  int counter = LO_COUNTER(first.loop);
  const lo_nest_loop *loop = &nest->loops[first.loop];
  lo_access *access = lo_copy(nest->arena, first.access, 1, sizeof *access);
  access->offset = lo_poly_substitute(nest->arena, access->offset, counter, loop->lower);
  access->row = lo_poly_substitute(nest->arena, access->row, counter, loop->lower);
  for (int d = 0; d < LO_MAX_DEPTH; d++)
    access->subscripts[d] =
        lo_poly_substitute(nest->arena, access->subscripts[d], counter, loop->lower);
  first.access = access;
  first.loop = loop->parent;
  first.paths = NULL;
  first.domain = (lo_domain){0};
  for (int i = 0; i < loop->domain.count; i++) {
    const lo_poly *bound =
        lo_poly_substitute(nest->arena, loop->domain.bounds[i], counter, loop->lower);
    if (!lo_poly_is_constant(bound))
      first.domain = lo_domain_with(nest->arena, first.domain, bound);
  }
  r->variables[load] =
      lo_nest_add_variable(nest, first.loop, first.type, nest->arrays[access->array].name);
  set_variable(r, load, first, add(r, first));
}

lo_nest *lo_with_recurrences_forwarded(const lo_planner *p) {
  const lo_nest *nest = p->nest;
  int count = nest->body_count, *stores = LO_NEW(p->arena, int, count);
  bool any = false;
  for (int n = 0; n < count; n++) {
    stores[n] = feeding_store(nest, &nest->body[n]);
    any |= stores[n] >= 0;
  }
  if (!any)
    return NULL;
  rewriter r = {lo_nest_copy(nest), nest->body, LO_NEW(p->arena, int, count),
                LO_NEW(p->arena, const lo_access *, count)};
  r.nest->body = NULL;
  r.nest->body_count = 0;
  for (int n = 0; n < count; n++) {
    lo_node node = nest->body[n];
    for (int load = n; load < count && nest->body[load].loop == node.loop; load++)
      if (stores[load] >= 0 && !r.variables[load])
        load_first_value(&r, load);
    for (int i = 0; i < LO_MAX_OPERANDS; i++)
      node.args[i] = node.args[i] < 0 ? -1 : r.numbers[node.args[i]];
    node.when = node.when < 0 ? -1 : r.numbers[node.when];
    node.access = r.variables[n] ? r.variables[n] : node.access;
    r.numbers[n] = add(&r, node);
    bool ends_loop = n + 1 == count || nest->body[n + 1].loop != node.loop;
    for (int load = n; ends_loop && load >= 0 && nest->body[load].loop == node.loop; load--)
      if (stores[load] >= 0)
        set_variable(&r, load, nest->body[stores[load]],
                     r.numbers[nest->body[stores[load]].args[1]]);
  }
  return lo_nest_divide(r.nest, NULL);
}

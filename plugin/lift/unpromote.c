/* Put an accumulator back where it ends up.

       s = 0;                            c[i][j] = 0;
       for (k...) s += a[i][k]*b[k][j];  for (k...) c[i][j] += a[i][k]*b[k][j];
       c[i][j] = s;

   In that form the loops can be distributed and interchanged with no buffer.  It stores only to a
   place that the source stores to later, and only if nothing else looks at that place meanwhile.
   The same undoes GCC's own promotion of an element to a register, and joins the variables of
   nested loops that sum into one scalar.  Where the element does not move in the new innermost
   loop, the emitter keeps it in a register again. */
#include "lifter.h"
#include "loopopt/pair.h"

/* Where a variable is used, as numbers of nodes of the body. */
typedef struct life {
  int array;
  int first, update, last;
  int write_count;
} life;

static bool uses(const lo_node *node, int array) {
  return (node->op == LO_OP_LOAD || node->op == LO_OP_STORE) && node->access->array == array;
}

static life life_of(const lo_lifter *l, int array) {
  life v = {array, -1, -1, -1, 0};
  for (int n = 0; n < l->body_count; n++)
    if (uses(&l->body[n], array)) {
      v.first = v.first < 0 ? n : v.first;
      v.last = n;
      if (l->body[n].op == LO_OP_STORE) {
        v.update = n;
        v.write_count++;
      }
    }
  return v;
}

/* Whether an access between the nodes AFTER and BEFORE, other than TARGET, can be at its place. */
static bool disturbed(const lo_lifter *l, const life *v, int target, int after, int before,
                      bool reads_too) {
  lo_node place = l->body[target];
  place.paths = NULL;
  place.domain = l->body[v->first].domain;
  for (int n = after + 1; n < before; n++) {
    const lo_node *node = &l->body[n];
    if (n != target && (node->op == LO_OP_STORE || (reads_too && node->op == LO_OP_LOAD)) &&
        lo_may_meet(l->nest, &place, node, l->nest->arrays[v->array].private_in))
      return true;
  }
  return false;
}

/* Whether TARGET's place holds the variable's first value when the variable gets it. */
static bool holds_first_value(const lo_lifter *l, const life *v, int target) {
  const lo_node *set = &l->body[v->first];
  for (int n = v->first - 1; n >= 0; n--) {
    const lo_node *node = &l->body[n];
    bool same = node->op == LO_OP_LOAD ? n == set->args[1]
                                       : node->op == LO_OP_STORE && node->args[1] == set->args[1];
    if (same && node->loop == set->loop && lo_access_same(node->access, l->body[target].access) &&
        (node->when < 0 || node->op == LO_OP_LOAD) &&
        lo_domain_within(l->nest->facts, set->domain, node->domain))
      return !disturbed(l, v, target, n, v->first, false);
  }
  return false;
}

/* Whether the node UPDATE runs at least once after each run of the node SET. */
static bool surely_follows(const lo_lifter *l, const lo_node *set, const lo_node *update) {
  lo_loop_set between = lo_nest_around(l->nest, update->loop) & ~lo_nest_around(l->nest, set->loop);
  for (int i = 0; i < update->domain.count; i++) {
    const lo_poly *bound = update->domain.bounds[i];
    for (int loop = update->loop; loop >= 0 && (between & LO_LOOP_BIT(loop));
         loop = l->nest->loops[loop].parent)
      bound = lo_poly_substitute(l->arena, bound, LO_COUNTER(loop), l->nest->loops[loop].lower);
    if (lo_domain_decide(l->nest->facts, set->domain, bound) != LO_YES)
      return false;
  }
  return true;
}

static bool is_unconditional(const lo_lifter *l, const lo_node *node) {
  if (node->when < 0)
    return true;
  const lo_node *test = &l->body[node->when];
  return test->op == LO_OP_TEST &&
         lo_domain_decide(l->nest->facts, node->domain, test->poly) == LO_YES;
}

static bool can_hold(const lo_lifter *l, const life *v, const lo_node *store) {
  const lo_array *variable = &l->nest->arrays[v->array];
  return store->op == LO_OP_STORE && store->access->array != v->array &&
         store->access->subscripted &&
         l->nest->arrays[store->access->array].kind != LO_ARRAY_OUTPUT &&
         store->type == variable->type && is_unconditional(l, store) &&
         !(lo_access_loops(l->nest, store->access) & ~variable->private_in);
}

static bool is_copy(const lo_lifter *l, const life *v, const lo_node *store) {
  return uses(&l->body[store->args[1]], v->array);
}

static bool computed_from(const lo_lifter *l, const life *v, int store) {
  bool *reached = LO_NEW(l->arena, bool, store + 1);
  reached[l->body[store].args[1]] = true;
  for (int n = store - 1; n > v->first; n--) {
    if (reached[n] && uses(&l->body[n], v->array))
      return true;
    for (int a = 0; reached[n] && a < LO_MAX_OPERANDS; a++)
      if (l->body[n].args[a] >= 0)
        reached[l->body[n].args[a]] = true;
  }
  return false;
}

/* TARGET stores the final value, or something made from it, after the last use. */
static bool fits_after(const lo_lifter *l, const life *v, int target) {
  const lo_node *store = &l->body[target], *set = &l->body[v->first];
  if (!can_hold(l, v, store) || store->loop != set->loop ||
      !(store->access->reference ? computed_from(l, v, target) : is_copy(l, v, store)))
    return false;
  for (int n = v->first; n <= v->last; n++)
    if (uses(&l->body[n], v->array) &&
        !lo_domain_within(l->nest->facts, l->body[n].domain, store->domain))
      return false;
  return !disturbed(l, v, target, v->first, target, true);
}

/* The loops around the update end after it, and what is left of them comes before their next read
   of the variable. */
static int end_of_life(const lo_lifter *l, const life *v) {
  int end = v->last + 1;
  lo_loop_set inside =
      lo_nest_around(l->nest, l->body[v->update].loop) & ~l->nest->arrays[v->array].private_in;
  for (int n = end; n < l->body_count; n++)
    end = lo_nest_around(l->nest, l->body[n].loop) & inside ? n + 1 : end;
  return end;
}

/* TARGET stores each new value as the loop goes. */
static bool fits_inside(const lo_lifter *l, const life *v, int target) {
  const lo_node *store = &l->body[target], *update = &l->body[v->update];
  if (v->write_count != 2 || !can_hold(l, v, store) || !store->access->reference ||
      store->args[1] != update->args[1] || store->loop != update->loop ||
      !lo_domain_same(l->nest->facts, store->domain, update->domain))
    return false;
  for (int n = target; n < v->update; n++)
    if (uses(&l->body[n], v->array))
      return false;
  return (holds_first_value(l, v, target) || surely_follows(l, &l->body[v->first], update)) &&
         !disturbed(l, v, target, v->first, end_of_life(l, v), true);
}

static void move_into(lo_lifter *l, const life *v, int target) {
  lo_node *store = &l->body[target];
  if (holds_first_value(l, v, target))
    l->body[v->first].op = LO_OP_NONE;
  if (target < v->update)
    l->body[v->update].op = LO_OP_NONE;
  else if (is_copy(l, v, store) && store->args[1] > v->update)
    store->op = LO_OP_NONE;
  for (int n = v->first; n <= v->last; n++)
    if (uses(&l->body[n], v->array))
      l->body[n].access = store->access;
}

static void unpromote_variable(lo_lifter *l, int array) {
  life v = life_of(l, array);
  if (v.write_count < 2 || l->body[v.first].op != LO_OP_STORE ||
      lo_nest_around(l->nest, l->body[v.first].loop) != l->nest->arrays[array].private_in)
    return;
  int target = v.last + 1;
  while (target < l->body_count && !fits_after(l, &v, target))
    target++;
  /* Memory is a better home than a variable that only starts from this one's last value. */
  bool settled =
      target < l->body_count && (l->body[target].access->reference ||
                                 life_of(l, l->body[target].access->array).first != target);
  for (int n = v.first; !settled && n < v.update; n++)
    if (fits_inside(l, &v, n)) {
      target = n;
      settled = true;
    }
  if (target < l->body_count) {
    move_into(l, &v, target);
    lo_drop_unused_nodes(l->arena, l->body, l->body_count);
  }
}

/* Where GCC knows an element's value before a loop that might overwrite it, it carries the element
   in a variable and loads it again at the end of each iteration.  Read the element instead. */
static void drop_reloaded_variable(lo_lifter *l, int array) {
  life v = life_of(l, array);
  if (v.write_count != 2 || l->body[v.first].op != LO_OP_STORE ||
      lo_nest_around(l->nest, l->body[v.first].loop) != l->nest->arrays[array].private_in)
    return;
  int reload = l->body[v.update].args[1];
  const lo_node *load = &l->body[reload];
  if (load->op != LO_OP_LOAD || reload < v.first || !load->access->reference ||
      !load->access->offset ||
      (lo_access_loops(l->nest, load->access) & ~l->nest->arrays[array].private_in) ||
      !lo_domain_within(l->nest->facts, l->body[v.update].domain, load->domain) ||
      !is_unconditional(l, load) || !holds_first_value(l, &v, reload) ||
      disturbed(l, &v, reload, v.first, end_of_life(l, &v), false))
    return;
  for (int n = v.first; n <= v.last; n++) {
    lo_node *node = &l->body[n];
    if (uses(node, array) && node->op == LO_OP_LOAD &&
        !lo_domain_within(l->nest->facts, node->domain, l->body[v.first].domain))
      return;
  }
  for (int n = v.first; n <= v.last; n++)
    if (uses(&l->body[n], array)) {
      l->body[n].op = l->body[n].op == LO_OP_LOAD ? LO_OP_LOAD : LO_OP_NONE;
      l->body[n].access = load->access;
      l->body[n].source = load->source;
    }
  lo_drop_unused_nodes(l->arena, l->body, l->body_count);
}

void lo_unpromote(lo_lifter *l) {
  lo_drop_unused_nodes(l->arena, l->body, l->body_count);
  for (int rank = LO_MAX_DEPTH; rank > 0; rank--)
    for (int array = 0; array < l->nest->array_count; array++)
      if (l->nest->arrays[array].kind == LO_ARRAY_VARIABLE && l->nest->arrays[array].rank == rank)
        unpromote_variable(l, array);
  for (int array = 0; array < l->nest->array_count; array++)
    if (l->nest->arrays[array].kind == LO_ARRAY_VARIABLE)
      drop_reloaded_variable(l, array);
}

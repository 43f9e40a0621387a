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
#include "loopopt/depend.h"

/* Where a variable is used, as numbers of nodes of the body. */
typedef struct life {
  int array;
  int first, update, last;
  int write_count;
} life;

static bool uses(const lo_node *node, int array) {
  return (node->op == LO_OP_LOAD || node->op == LO_OP_STORE) && node->access->array == array;
}

static life life_of(const lo_nest *nest, int array) {
  life v = {array, -1, -1, -1, 0};
  for (int n = 0; n < nest->body_count; n++)
    if (uses(&nest->body[n], array)) {
      v.first = v.first < 0 ? n : v.first;
      v.last = n;
      if (nest->body[n].op == LO_OP_STORE) {
        v.update = n;
        v.write_count++;
      }
    }
  return v;
}

/* Whether an access between the nodes AFTER and BEFORE, other than TARGET, can be at its place. */
static bool disturbed(const lo_nest *nest, const life *v, int target, int after, int before,
                      bool reads_too) {
  lo_node place = nest->body[target];
  place.paths = NULL;
  place.domain = nest->body[v->first].domain;
  for (int n = after + 1; n < before; n++) {
    const lo_node *node = &nest->body[n];
    if (n != target && (node->op == LO_OP_STORE || (reads_too && node->op == LO_OP_LOAD)) &&
        lo_may_meet(nest, &place, node, nest->arrays[v->array].private_in))
      return true;
  }
  return false;
}

/* Whether TARGET's place holds the variable's first value when the variable gets it. */
static bool holds_first_value(const lo_nest *nest, const life *v, int target) {
  const lo_node *set = &nest->body[v->first];
  for (int n = v->first - 1; n >= 0; n--) {
    const lo_node *node = &nest->body[n];
    bool same = node->op == LO_OP_LOAD ? n == set->args[1]
                                       : node->op == LO_OP_STORE && node->args[1] == set->args[1];
    if (same && node->loop == set->loop &&
        lo_access_same(node->access, nest->body[target].access) &&
        (node->when < 0 || node->op == LO_OP_LOAD) &&
        lo_domain_within(nest->facts, set->domain, node->domain))
      return !disturbed(nest, v, target, n, v->first, false);
  }
  return false;
}

/* Whether the node UPDATE runs at least once after each run of the node SET. */
static bool surely_follows(const lo_nest *nest, const lo_node *set, const lo_node *update) {
  lo_loop_set between = lo_nest_around(nest, update->loop) & ~lo_nest_around(nest, set->loop);
  for (int i = 0; i < update->domain.count; i++) {
    const lo_poly *bound = update->domain.bounds[i];
    for (int loop = update->loop; loop >= 0 && (between & LO_LOOP_BIT(loop));
         loop = nest->loops[loop].parent)
      bound = lo_poly_substitute(nest->arena, bound, LO_COUNTER(loop), nest->loops[loop].lower);
    if (lo_domain_decide(nest->facts, set->domain, bound) != LO_YES)
      return false;
  }
  return true;
}

static bool is_unconditional(const lo_nest *nest, const lo_node *node) {
  if (node->when < 0)
    return true;
  const lo_node *test = &nest->body[node->when];
  return test->op == LO_OP_TEST &&
         lo_domain_decide(nest->facts, node->domain, test->poly) == LO_YES;
}

static bool can_hold(const lo_nest *nest, const life *v, const lo_node *store) {
  const lo_array *variable = &nest->arrays[v->array];
  return store->op == LO_OP_STORE && store->access->array != v->array &&
         store->access->subscripted && nest->arrays[store->access->array].kind != LO_ARRAY_OUTPUT &&
         store->type == variable->type && is_unconditional(nest, store) &&
         !(lo_access_loops(nest, store->access) & ~variable->private_in);
}

static bool is_copy(const lo_nest *nest, const life *v, const lo_node *store) {
  return uses(&nest->body[store->args[1]], v->array);
}

static bool computed_from(const lo_nest *nest, const life *v, int store) {
  bool *reached = LO_NEW(nest->arena, bool, store + 1);
  reached[nest->body[store].args[1]] = true;
  for (int n = store - 1; n > v->first; n--) {
    if (reached[n] && uses(&nest->body[n], v->array))
      return true;
    for (int a = 0; reached[n] && a < LO_MAX_OPERANDS; a++)
      if (nest->body[n].args[a] >= 0)
        reached[nest->body[n].args[a]] = true;
  }
  return false;
}

/* TARGET stores the final value, or something made from it, after the last use. */
static bool fits_after(const lo_nest *nest, const life *v, int target) {
  const lo_node *store = &nest->body[target], *set = &nest->body[v->first];
  if (!can_hold(nest, v, store) || store->loop != set->loop ||
      !(store->access->reference ? computed_from(nest, v, target) : is_copy(nest, v, store)))
    return false;
  for (int n = v->first; n <= v->last; n++)
    if (uses(&nest->body[n], v->array) &&
        !lo_domain_within(nest->facts, nest->body[n].domain, store->domain))
      return false;
  return !disturbed(nest, v, target, v->first, target, true);
}

/* The loops around the update end after it, and what is left of them comes before their next read
   of the variable. */
static int end_of_life(const lo_nest *nest, const life *v) {
  int end = v->last + 1;
  lo_loop_set inside =
      lo_nest_around(nest, nest->body[v->update].loop) & ~nest->arrays[v->array].private_in;
  for (int n = end; n < nest->body_count; n++)
    end = lo_nest_around(nest, nest->body[n].loop) & inside ? n + 1 : end;
  return end;
}

/* TARGET stores each new value as the loop goes. */
static bool fits_inside(const lo_nest *nest, const life *v, int target) {
  const lo_node *store = &nest->body[target], *update = &nest->body[v->update];
  if (v->write_count != 2 || !can_hold(nest, v, store) || !store->access->reference ||
      store->args[1] != update->args[1] || store->loop != update->loop ||
      !lo_domain_same(nest->facts, store->domain, update->domain))
    return false;
  for (int n = target; n < v->update; n++)
    if (uses(&nest->body[n], v->array))
      return false;
  return (holds_first_value(nest, v, target) ||
          surely_follows(nest, &nest->body[v->first], update)) &&
         !disturbed(nest, v, target, v->first, end_of_life(nest, v), true);
}

static void move_into(lo_nest *nest, const life *v, int target) {
  lo_node *store = &nest->body[target];
  if (holds_first_value(nest, v, target))
    nest->body[v->first].op = LO_OP_NONE;
  if (target < v->update)
    nest->body[v->update].op = LO_OP_NONE;
  else if (is_copy(nest, v, store) && store->args[1] > v->update)
    store->op = LO_OP_NONE;
  for (int n = v->first; n <= v->last; n++)
    if (uses(&nest->body[n], v->array))
      nest->body[n].access = store->access;
}

static void drop_unused_loads(lo_nest *nest) {
  bool *used = LO_NEW(nest->arena, bool, nest->body_count);
  for (int n = nest->body_count - 1; n >= 0; n--) {
    lo_node *node = &nest->body[n];
    if (node->op != LO_OP_STORE && !used[n])
      node->op = LO_OP_NONE;
    for (int a = 0; node->op != LO_OP_NONE && a <= LO_MAX_OPERANDS; a++) {
      int operand = a < LO_MAX_OPERANDS ? node->args[a] : node->when;
      if (operand >= 0)
        used[operand] = true;
    }
  }
}

static void unpromote_variable(lo_nest *nest, int array) {
  life v = life_of(nest, array);
  if (v.write_count < 2 || nest->body[v.first].op != LO_OP_STORE ||
      lo_nest_around(nest, nest->body[v.first].loop) != nest->arrays[array].private_in)
    return;
  int target = v.last + 1;
  while (target < nest->body_count && !fits_after(nest, &v, target))
    target++;
  /* Memory is a better home than a variable that only starts from this one's last value. */
  bool settled = target < nest->body_count &&
                 (nest->body[target].access->reference ||
                  life_of(nest, nest->body[target].access->array).first != target);
  for (int n = v.first; !settled && n < v.update; n++)
    if (fits_inside(nest, &v, n)) {
      target = n;
      settled = true;
    }
  if (target < nest->body_count) {
    move_into(nest, &v, target);
    drop_unused_loads(nest);
  }
}

/* Where GCC knows an element's value before a loop that might overwrite it, it carries the element
   in a variable and loads it again at the end of each iteration.  Read the element instead. */
static void drop_reloaded_variable(lo_nest *nest, int array) {
  life v = life_of(nest, array);
  if (v.write_count != 2 || nest->body[v.first].op != LO_OP_STORE ||
      lo_nest_around(nest, nest->body[v.first].loop) != nest->arrays[array].private_in)
    return;
  int reload = nest->body[v.update].args[1];
  const lo_node *load = &nest->body[reload];
  if (load->op != LO_OP_LOAD || reload < v.first || !load->access->reference ||
      !load->access->offset ||
      (lo_access_loops(nest, load->access) & ~nest->arrays[array].private_in) ||
      !lo_domain_within(nest->facts, nest->body[v.update].domain, load->domain) ||
      !is_unconditional(nest, load) || !holds_first_value(nest, &v, reload) ||
      disturbed(nest, &v, reload, v.first, end_of_life(nest, &v), false))
    return;
  for (int n = v.first; n <= v.last; n++) {
    lo_node *node = &nest->body[n];
    if (uses(node, array) && node->op == LO_OP_LOAD &&
        !lo_domain_within(nest->facts, node->domain, nest->body[v.first].domain))
      return;
  }
  for (int n = v.first; n <= v.last; n++)
    if (uses(&nest->body[n], array)) {
      nest->body[n].op = nest->body[n].op == LO_OP_LOAD ? LO_OP_LOAD : LO_OP_NONE;
      nest->body[n].access = load->access;
      nest->body[n].source = load->source;
    }
  drop_unused_loads(nest);
}

void lo_unpromote(lo_nest *nest) {
  drop_unused_loads(nest);
  for (int rank = LO_MAX_DEPTH; rank > 0; rank--)
    for (int array = 0; array < nest->array_count; array++)
      if (nest->arrays[array].kind == LO_ARRAY_VARIABLE && nest->arrays[array].rank == rank)
        unpromote_variable(nest, array);
  for (int array = 0; array < nest->array_count; array++)
    if (nest->arrays[array].kind == LO_ARRAY_VARIABLE)
      drop_reloaded_variable(nest, array);
}

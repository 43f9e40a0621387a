/* Divide the body into statements.

   Each store takes a copy of all that feeds it, so its loads are made at the time of the store.
   That is wrong for a load whose place is overwritten meanwhile, and it would hide a dependence for
   a shared value that reads what the nest has written.  Such a value is passed on instead: through
   the element that it is stored in anyway, or else through a variable that a statement of its own
   sets. */
#include "lifter.h"
#include "loopopt/pair.h"

typedef struct cut {
  lo_statement_set users; /* the statements that compute it, numbered from the last */
  const lo_access *via;   /* where all statements but its writer read it */
  int writer;
  bool fed; /* it reads, directly or not, something that the nest wrote */
} cut;

typedef struct divider {
  lo_nest *nest;
  const lo_node *body;
  int body_count;
  cut *cuts;
  int roots[LO_MAX_STATEMENTS], owners[LO_MAX_STATEMENTS];
  int count;
} divider;

static void find_fed(divider *d) {
  const lo_nest *nest = d->nest;
  for (int n = 0; n < d->body_count; n++) {
    const lo_node *node = &d->body[n];
    bool *fed = &d->cuts[n].fed;
    for (int i = 0; i < LO_MAX_INPUTS; i++)
      *fed |= lo_node_input(node, i) >= 0 && d->cuts[lo_node_input(node, i)].fed;
    for (int s = 0; node->op == LO_OP_LOAD && !*fed && s < d->body_count; s++)
      *fed = d->body[s].op == LO_OP_STORE && lo_may_feed(nest, &d->body[s], node, s < n);
  }
}

/* Whether a store after the node AT can overwrite its place before the last of USERS has run. */
static bool overwritten(const divider *d, int at, lo_statement_set users) {
  const lo_nest *nest = d->nest;
  const lo_node *place = &d->body[at];
  lo_loop_set around = lo_nest_around(nest, place->loop), deeper = 0;
  int last = at;
  LO_EACH (user, users) {
    last = d->roots[user] > last ? d->roots[user] : last;
    deeper |= lo_nest_around(nest, d->body[d->roots[user]].loop) & ~around;
  }
  for (int n = at + 1; n < d->body_count; n++) {
    const lo_node *store = &d->body[n];
    if (store->op == LO_OP_STORE && (n < last || (lo_nest_around(nest, store->loop) & deeper)) &&
        lo_may_meet(nest, place, store, around))
      return true;
  }
  return false;
}

static bool stores_it(const divider *d, int user, int value, bool in_memory) {
  const lo_node *store = &d->body[d->roots[user]];
  return store->op == LO_OP_STORE && store->args[1] == value &&
         (store->access->reference != NULL) == in_memory;
}

static bool pass_through_memory(divider *d, int value, int first) {
  const lo_node *node = &d->body[value], *store = &d->body[d->roots[first]];
  cut *c = &d->cuts[value];
  if (!stores_it(d, first, value, true) || store->when >= 0 || !store->access->subscripted ||
      store->loop != node->loop || store->domain.bounds != node->domain.bounds ||
      overwritten(d, d->roots[first], c->users & ~LO_STATEMENT_BIT(first)))
    return false;
  /* A load would be made by that store, so its place must last until then. */
  if (node->op == LO_OP_LOAD && overwritten(d, value, LO_STATEMENT_BIT(first)))
    return false;
  c->via = store->access;
  c->writer = first;
  return true;
}

static bool pass_on(divider *d, int value) {
  const lo_node *node = &d->body[value];
  cut *c = &d->cuts[value];
  int first = 63 - __builtin_clzll(c->users), keeper = -1;
  LO_EACH (user, c->users)
    keeper = stores_it(d, user, value, false) ? user : keeper;
  if (keeper < 0 && c->users != LO_STATEMENT_BIT(first) && pass_through_memory(d, value, first))
    return true;
  if (d->count == LO_MAX_STATEMENTS)
    return false;
  c->via = lo_nest_add_variable(d->nest, node->loop, node->type,
                                node->source ? node->source->name : NULL);
  c->writer = d->count++;
  d->roots[c->writer] = value;
  d->owners[c->writer] = d->owners[keeper >= 0 ? keeper : first];
  return true;
}

static bool must_pass_on(const divider *d, int value) {
  const lo_node *node = &d->body[value];
  const cut *c = &d->cuts[value];
  if (node->op == LO_OP_LOAD)
    return overwritten(d, value, c->users);
  return c->fed && (c->users & (c->users - 1));
}

static bool find_cuts(divider *d) {
  for (int n = d->body_count - 1; n >= 0; n--) {
    const lo_node *node = &d->body[n];
    cut *c = &d->cuts[n];
    if (node->op == LO_OP_STORE) {
      if (d->count == LO_MAX_STATEMENTS)
        return false;
      d->owners[d->count] = d->count;
      d->roots[d->count] = n;
      c->users = LO_STATEMENT_BIT(d->count++);
    } else if (c->users && must_pass_on(d, n)) {
      if (!pass_on(d, n))
        return false;
      c->users = LO_STATEMENT_BIT(c->writer);
    }
    for (int i = 0; i < LO_MAX_INPUTS; i++)
      if (lo_node_input(node, i) >= 0)
        d->cuts[lo_node_input(node, i)].users |= c->users;
  }
  return true;
}

static lo_node access_like(const lo_node *value, lo_op op, const lo_access *access) {
  lo_node node = lo_node_make(op, value->type, value->loop, value->domain);
  node.access = access;
  node.source = value->source;
  node.origin = op == LO_OP_LOAD ? value->origin : -1;
  return node;
}

/* A load that stands for a variable has no condition, but its place exists only in its domain.
   Where STATEMENT also runs outside that, the load gets the missing bounds as its condition. */
static lo_node confined(const lo_nest *nest, lo_statement *statement, lo_node node) {
  if (node.op != LO_OP_LOAD || node.when >= 0 || !node.access->reference)
    return node;
  const lo_type *boolean = nest->region->boolean_type;
  for (int i = 0; i < node.domain.count; i++) {
    if (lo_domain_decide(nest->facts, statement->domain, node.domain.bounds[i]) == LO_YES)
      continue;
    lo_node test = lo_node_make(LO_OP_TEST, boolean, node.loop, statement->domain);
    lo_node both = lo_node_make(LO_OP_AND, boolean, node.loop, statement->domain);
    test.poly = node.domain.bounds[i];
    both.args[0] = lo_append_node(nest, statement, test);
    both.args[1] = node.when;
    node.when = node.when < 0 ? both.args[0] : lo_append_node(nest, statement, both);
  }
  return node;
}

/* The number in STATEMENT of the body's node N, which is added if it is read from elsewhere. */
static int number_of(divider *d, lo_statement *statement, int *numbers, int n) {
  if (n >= 0 && numbers[n] < 0) {
    lo_node load = access_like(&d->body[n], LO_OP_LOAD, d->cuts[n].via);
    numbers[n] = lo_append_node(d->nest, statement, confined(d->nest, statement, load));
  }
  return n < 0 ? -1 : numbers[n];
}

static lo_statement gather(divider *d, int which, int *numbers) {
  const lo_nest *nest = d->nest;
  int root = d->roots[which];
  lo_statement statement = {.loop = d->body[root].loop,
                            .domain = d->body[root].domain,
                            .owner = d->count - 1 - d->owners[which]};
  for (int n = 0; n <= root; n++) {
    numbers[n] = -1;
    if (!(d->cuts[n].users & LO_STATEMENT_BIT(which)))
      continue;
    lo_node node = d->body[n];
    for (int i = 0; i < LO_MAX_OPERANDS; i++)
      node.args[i] = number_of(d, &statement, numbers, node.args[i]);
    node.when = number_of(d, &statement, numbers, node.when);
    numbers[n] = lo_append_node(nest, &statement, confined(nest, &statement, node));
  }
  if (d->body[root].op != LO_OP_STORE) {
    lo_node store = access_like(&d->body[root], LO_OP_STORE, d->cuts[root].via);
    store.args[1] = numbers[root];
    lo_append_node(nest, &statement, store);
  }
  return lo_statement_within(nest, &statement, statement.domain);
}

bool lo_divide_body(lo_lifter *l) {
  divider d = {.nest = l->nest,
               .body = l->body,
               .body_count = l->body_count,
               .cuts = LO_NEW(l->arena, cut, l->body_count)};
  int stores = 0;
  for (int n = 0; n < l->body_count; n++)
    stores += l->body[n].op == LO_OP_STORE;
  if (stores > LO_MAX_STATEMENTS)
    return false;
  if (stores > 1)
    find_fed(&d);
  if (!find_cuts(&d))
    return false;
  int *numbers = LO_NEW(l->arena, int, l->body_count);
  l->nest->statements = LO_NEW(l->arena, lo_statement, d.count);
  l->nest->statement_count = d.count;
  for (int s = 0; s < d.count; s++)
    l->nest->statements[s] = gather(&d, d.count - 1 - s, numbers);
  return true;
}

/* Whether STATEMENT, where BOUND holds, stores only what its place holds already. */
static bool is_idle(const lo_nest *nest, const lo_statement *statement, const lo_poly *bound) {
  lo_statement part =
      lo_statement_within(nest, statement, lo_domain_with(nest->arena, statement->domain, bound));
  const lo_node *store = lo_statement_store(&part);
  if (store->op != LO_OP_STORE)
    return true;
  const lo_node *value = &part.nodes[store->args[1]];
  return value->op == LO_OP_LOAD && value->when < 0 && store->access->offset &&
         lo_access_same(value->access, store->access);
}

/* A bound outside which STATEMENT is idle, or NULL. */
static const lo_poly *needed_bound(const lo_nest *nest, const lo_statement *statement) {
  for (int n = 0; n < statement->node_count; n++) {
    if (statement->nodes[n].op != LO_OP_TEST)
      continue;
    const lo_poly *holds = statement->nodes[n].poly;
    const lo_poly *fails = lo_poly_scale(nest->arena, holds, -1, -1);
    if (fails && is_idle(nest, statement, fails))
      return holds;
    if (fails && is_idle(nest, statement, holds))
      return fails;
  }
  return NULL;
}

/* A sum under a condition has become  s = c ? s + x : s.  Each bound folds at least one test. */
void lo_trim_statements(lo_lifter *l) {
  const lo_nest *nest = l->nest;
  for (int s = 0; s < nest->statement_count; s++) {
    lo_statement *statement = &nest->statements[s];
    for (int round = 0; round < LO_MAX_CONDITIONS; round++) {
      const lo_poly *bound = needed_bound(nest, statement);
      if (!bound)
        break;
      statement->domain = lo_domain_with(l->arena, statement->domain, bound);
      *statement = lo_statement_within(nest, statement, statement->domain);
      l->used |= LO_WAY_CONJUNCTIONS;
    }
  }
}

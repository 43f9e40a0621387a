/* Recognise a selection from the outcomes of an iteration.

       if (!seen[i] && d[i] < best) {       the key `best`, its candidate d[i], the guard !seen[i],
         best = d[i];                       and the payload `at`
         at = i;
       }

   An iteration wins a key if it passes the guard and its candidate is better, or as good where the
   last of equals wins.  Each place that is carried round the loop must belong to one key: it keeps
   its value unless that key is won, and then gets one that owes nothing to earlier iterations.  Any
   iterations that include the final winners then leave the same values. */
#include "outcomes.h"

typedef struct judge {
  const lo_nest *nest;
  lo_outcomes o;
  lo_selection *s;
  unsigned guards[LO_MAX_KEYS]; /* a bit for each set of atoms that lets the key be won */
} judge;

static int result_in(const lo_case *c, const lo_cell *cell) {
  return c->values[cell->after];
}

static bool changes(const lo_case *c, const lo_cell *cell) {
  return cell->before >= 0 && result_in(c, cell) != cell->before;
}

static bool passes(const judge *j, const lo_case *c, int k) {
  return j->guards[k] >> c->atoms & 1;
}

static bool wins(const judge *j, const lo_case *c, int k) {
  const lo_key *key = &j->s->keys[k];
  return passes(j, c, k) && (c->relations[k] == (key->greatest ? LO_GREATER : LO_LESS) ||
                             (c->relations[k] == LO_EQUAL && key->last_wins));
}

/* Whether the run-time tests leave case C to the scalar loop. */
static bool is_ruled_out(const judge *j, const lo_case *c) {
  for (int k = 0; k < j->o.key_count; k++)
    if (j->s->keys[k].doubts_nans && c->relations[k] == LO_UNORDERED && passes(j, c, k))
      return true;
  int high = j->s->keys[1].greatest;
  return j->s->needs_order && c->relations[high] > c->relations[!high];
}

/* The guard and direction of key K, by when it changes; and what a NaN does to the loop. */
static void observe_key(judge *j, int k) {
  const lo_terms *terms = j->o.terms;
  const lo_cell *cell = &terms->cells[j->o.keys[k].cell];
  lo_key *key = &j->s->keys[k];
  *key = (lo_key){.load = cell->load, .candidate = j->o.keys[k].candidate};
  for (const lo_case *c = j->o.cases; c < j->o.cases + j->o.case_count; c++)
    if ((c->relations[k] == LO_LESS || c->relations[k] == LO_GREATER) && changes(c, cell)) {
      j->guards[k] |= 1U << c->atoms;
      key->greatest = c->relations[k] == LO_GREATER;
    }
  for (const lo_case *c = j->o.cases; c < j->o.cases + j->o.case_count; c++)
    if (c->relations[k] == LO_UNORDERED && passes(j, c, k))
      key->doubts_nans |= changes(c, cell) || !(c->signalling >> k & 1);
}

static void observe_without_key(judge *j) {
  const lo_terms *terms = j->o.terms;
  j->s->keys[0] = (lo_key){.candidate = -1, .last_wins = true};
  for (const lo_case *c = j->o.cases; c < j->o.cases + j->o.case_count; c++)
    for (int at = 0; at < terms->cell_count; at++)
      j->guards[0] |= (unsigned)changes(c, &terms->cells[at]) << c->atoms;
}

/* Whether CELL belongs to key K.  With TIES_ASIDE it is the key, and may be either of equals. */
static bool follows(const judge *j, const lo_cell *cell, int k, bool ties_aside) {
  int won[1 << LO_MAX_ATOMS];
  unsigned seen = 0;
  bool is_key = k < j->o.key_count && cell == &j->o.terms->cells[j->o.keys[k].cell];
  for (const lo_case *c = j->o.cases; c < j->o.cases + j->o.case_count; c++) {
    int result = result_in(c, cell);
    if (is_ruled_out(j, c) || (ties_aside && c->relations[k] == LO_EQUAL && passes(j, c, k) &&
                               (result == cell->before || result == j->o.keys[k].candidate)))
      continue;
    if (!wins(j, c, k)) {
      if (result != cell->before)
        return false;
      continue;
    }
    if (!(seen >> c->atoms & 1))
      won[c->atoms] = is_key ? j->o.keys[k].candidate : result;
    seen |= 1U << c->atoms;
    if (result != won[c->atoms] || result == LO_UNKNOWN ||
        (result >= 0 && j->o.terms->reliance[result] == LO_DEPENDENT))
      return false;
  }
  return true;
}

static unsigned followers(const judge *j, int k) {
  unsigned cells = 0;
  for (int at = 0; at < j->o.terms->cell_count; at++) {
    const lo_cell *cell = &j->o.terms->cells[at];
    cells |= (unsigned)(cell->before >= 0 && follows(j, cell, k, false)) << at;
  }
  return cells;
}

/* Choose key K's rule for ties, by its payloads if it has any.  Returns the cells that it explains.
 */
static unsigned settle_ties(judge *j, int k) {
  lo_key *key = &j->s->keys[k];
  const lo_cell *cell = &j->o.terms->cells[j->o.keys[k].cell];
  unsigned own = 1U << j->o.keys[k].cell;
  key->last_wins = false;
  unsigned first = followers(j, k);
  key->last_wins = true;
  unsigned last = followers(j, k);
  key->last_wins = (last & ~own) || (last && !(first & ~own));
  unsigned cells = key->last_wins ? last : first;
  key->doubts_zeros = cell->store->type->kind == LO_TYPE_REAL &&
                      !j->nest->region->target.finite_math &&
                      (j->o.keys[k].by_function || !(cells & own));
  return follows(j, cell, k, true) ? cells | own : 0;
}

static bool explains_all(judge *j) {
  unsigned cells = j->o.key_count ? 0 : followers(j, 0);
  for (int k = 0; k < j->o.key_count; k++) {
    unsigned own = settle_ties(j, k);
    if (!own || !j->guards[k])
      return false;
    cells |= own;
  }
  for (int at = 0; at < j->o.terms->cell_count; at++)
    if (j->o.terms->cells[at].before >= 0 && !(cells >> at & 1))
      return false;
  return true;
}

/* A winner that runs without the iterations before it meets other keys than it did in the source.
   Whether term T, whose condition depends on them, is still computed only where it was. */
static bool is_computed_alike(const judge *j, int t) {
  const lo_outcomes *o = &j->o;
  if (o->terms->reliance[t] == LO_DEPENDENT)
    return o->key_count < 2 || o->keys[0].candidate == o->keys[1].candidate;
  if (o->key_count > 1)
    return false;
  int when = o->terms->nodes[t].when;
  for (const lo_case *c = o->cases; c < o->cases + o->case_count; c++)
    for (const lo_case *other = o->cases; wins(j, c, 0) && other <= c; other++)
      if (other->atoms == c->atoms && wins(j, other, 0) &&
          (other->values[when] != c->values[when] || c->values[when] == LO_UNKNOWN))
        return false;
  return true;
}

static bool may_replay(const judge *j) {
  const lo_terms *terms = j->o.terms;
  for (int t = 0; t < terms->count; t++)
    if (terms->nodes[t].when >= 0 && terms->reliance[terms->nodes[t].when] &&
        !is_computed_alike(j, t))
      return false;
  return true;
}

/* ATOM ? YES : NO, for terms, LO_HOLDS and LO_FAILS. */
static int choose(const judge *j, int atom, int yes, int no) {
  lo_terms *terms = j->o.terms;
  const lo_type *truth = j->nest->region->boolean_type;
  if (yes == no)
    return yes;
  if (yes >= 0 && no >= 0)
    return lo_make_term(terms, LO_OP_SELECT, truth, atom, yes, no);
  int other = yes >= 0 ? yes : no;
  if (yes == LO_FAILS || no == LO_HOLDS)
    atom = lo_make_term(terms, LO_OP_NOT, truth, atom, -1, -1);
  lo_op op = yes == LO_FAILS || no == LO_FAILS ? LO_OP_AND : LO_OP_OR;
  return other < 0 ? atom : lo_make_term(terms, op, truth, atom, other, -1);
}

/* Shannon's expansion of a truth table.  An atom may have no value where an earlier one fails. */
static int guard_term(const judge *j, unsigned table) {
  int values[1 << LO_MAX_ATOMS];
  for (int i = 0; i < 1 << LO_MAX_ATOMS; i++)
    values[i] = table >> i & 1 ? LO_HOLDS : LO_FAILS;
  for (int atom = j->o.atom_count - 1; atom >= 0; atom--)
    for (int i = 0; i < 1 << atom; i++)
      values[i] = choose(j, j->o.atoms[atom], values[i | 1 << atom], values[i]);
  return values[0] < 0 ? -1 : values[0];
}

static int add_work(lo_statement *scan, lo_op op, const lo_type *type, int a, int b, int c) {
  lo_node *node = &scan->nodes[scan->node_count];
  *node = lo_node_make(op, type, scan->loop, scan->domain);
  node->args[0] = a;
  node->args[1] = b;
  node->args[2] = c;
  return scan->node_count++;
}

/* For each lane: the guard's choice, the comparison, and the choices of a key and a count. */
static void add_work_for(const judge *j, const lo_key *key) {
  lo_statement *scan = &j->s->scan;
  const lo_region *region = j->nest->region;
  int x = key->candidate, taken = key->guard;
  if (key->load) {
    const lo_type *type = key->load->type;
    x = key->guard < 0 ? x : add_work(scan, LO_OP_SELECT, type, key->guard, x, x);
    if (key->doubts_nans)
      add_work(scan, LO_OP_NE, region->boolean_type, x, x, -1);
    taken = add_work(scan, LO_OP_GT, region->boolean_type, x, x, -1);
    add_work(scan, LO_OP_MAX, type, x, x, -1);
  }
  const lo_type *count = lo_count_type(region, key);
  int zero = add_work(scan, LO_OP_CONSTANT, count, -1, -1, -1);
  add_work(scan, LO_OP_SELECT, count, taken, zero, zero);
}

static void build_scan(judge *j, const lo_statement *like) {
  enum { MOST_WORK = 6 * LO_MAX_KEYS + 1 };
  const lo_terms *terms = j->o.terms;
  lo_selection *s = j->s;
  bool needed[LO_MAX_TERMS] = {0};
  for (lo_key *key = s->keys; key < s->keys + s->key_count; key++) {
    if (key->guard >= 0)
      needed[key->guard] = true;
    if (key->candidate >= 0)
      needed[key->candidate] = true;
  }
  s->scan = *like;
  s->scan.nodes = LO_NEW(j->nest->arena, lo_node, terms->count + MOST_WORK);
  s->own_nodes = s->scan.node_count = terms->count;
  for (int t = terms->count - 1; t >= 0; t--) {
    s->scan.nodes[t] = needed[t] ? terms->nodes[t]
                                 : lo_node_make(LO_OP_NONE, terms->nodes[t].type, -1, like->domain);
    for (int i = 0; needed[t] && i < LO_MAX_INPUTS; i++)
      if (lo_node_input(&terms->nodes[t], i) >= 0)
        needed[lo_node_input(&terms->nodes[t], i)] = true;
  }
  for (int k = 0; k < s->key_count; k++)
    add_work_for(j, &s->keys[k]);
  int last = add_work(&s->scan, LO_OP_NONE, terms->cells[0].store->type, -1, -1, -1);
  s->scan.nodes[last].access = terms->cells[0].store->access;
}

/* False unless its own statement can compute KEY ahead of the loop, from fixed places. */
static bool find_reload(const lo_nest *nest, const lo_statement *statements, int loop,
                        lo_key *key) {
  for (key->node = 0; &statements[key->statement].nodes[key->node] != key->load;)
    if (++key->node == statements[key->statement].node_count) {
      key->statement++;
      key->node = 0;
    }
  bool *needed = LO_NEW(nest->arena, bool, statements[key->statement].node_count);
  key->reload = needed;
  needed[key->node] = true;
  for (int n = key->node; n >= 0; n--) {
    const lo_node *node = &statements[key->statement].nodes[n];
    if (needed[n] && n != key->node &&
        (node->when >= 0 || node->poly ||
         (node->access && (lo_access_loops(nest, node->access) & LO_LOOP_BIT(loop)))))
      return false;
    for (int i = 0; needed[n] && i < LO_MAX_OPERANDS && node->args[i] >= 0; i++)
      needed[node->args[i]] = true;
  }
  return true;
}

const lo_selection *lo_find_selection(const lo_nest *nest, const lo_statement *statements,
                                      int count, int loop) {
  lo_terms *terms = lo_find_terms(nest, statements, count, loop);
  judge j = {.nest = nest};
  if (!terms || !lo_find_outcomes(nest, terms, &j.o))
    return NULL;
  lo_selection *s = j.s = LO_NEW(nest->arena, lo_selection, 1);
  s->key_count = j.o.key_count ? j.o.key_count : 1;
  for (int k = 0; k < j.o.key_count; k++)
    observe_key(&j, k);
  if (!j.o.key_count)
    observe_without_key(&j);
  if (!explains_all(&j)) {
    s->needs_order = s->key_count == 2 && s->keys[0].candidate == s->keys[1].candidate &&
                     s->keys[0].greatest != s->keys[1].greatest;
    if (!s->needs_order || !explains_all(&j))
      return NULL;
  }
  if (!may_replay(&j))
    return NULL;
  for (lo_key *key = s->keys; key < s->keys + j.o.key_count; key++)
    if (!key->load->access->offset && !find_reload(nest, statements, loop, key))
      return NULL;
  for (int k = 0; k < s->key_count; k++)
    s->keys[k].guard = guard_term(&j, j.guards[k]);
  if (terms->failed || (!j.o.key_count && s->keys[0].guard < 0))
    return NULL;
  for (const lo_cell *cell = terms->cells; cell < terms->cells + terms->cell_count; cell++)
    s->needs_last |=
        cell->before < 0 && !(lo_access_loops(nest, cell->store->access) & LO_LOOP_BIT(loop));
  build_scan(&j, &statements[0]);
  return s;
}

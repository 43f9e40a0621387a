/* Evaluate an iteration abstractly, with each candidate less than, equal to, greater than and
   unordered with its key, and with each independent test true and false.  All the ways to spell a
   search for a maximum then look alike. */
#include "outcomes.h"

static bool is_comparison(lo_op op) {
  return op >= LO_OP_LT && op <= LO_OP_NE;
}

static lo_meaning meaning_of(const lo_node *node) {
  return node->source ? node->source->meaning : LO_MEANS_NO_MORE;
}

/* The relation in which a minimum or maximum gives its first operand; LO_EQUAL for other nodes. */
static lo_relation preference_of(const lo_node *node) {
  if (node->op == LO_OP_MIN || meaning_of(node) == LO_MEANS_LEAST)
    return LO_LESS;
  return node->op == LO_OP_MAX || meaning_of(node) == LO_MEANS_GREATEST ? LO_GREATER : LO_EQUAL;
}

static bool is_logic(const lo_node *node) {
  return node->type->kind == LO_TYPE_BOOLEAN &&
         (node->op == LO_OP_AND || node->op == LO_OP_OR || node->op == LO_OP_NOT);
}

static bool compares(const lo_node *node) {
  return !node->access && node->args[1] >= 0 &&
         (is_comparison(node->op) || preference_of(node) != LO_EQUAL);
}

static bool add_key(lo_outcomes *o, const lo_node *node, int cell, int candidate) {
  const lo_type *type = o->terms->nodes[candidate].type;
  if (!type->vectorizable || !o->terms->cells[cell].load ||
      type != o->terms->cells[cell].store->type ||
      (type->kind != LO_TYPE_REAL &&
       (type->kind != LO_TYPE_INTEGER || (node->source && !node->source->vectorizable))))
    return false;
  int k = 0;
  while (k < o->key_count && o->keys[k].cell != cell)
    k++;
  if (k == LO_MAX_KEYS)
    return false;
  if (k == o->key_count)
    o->keys[o->key_count++] = (lo_comparand){.cell = cell, .candidate = candidate};
  o->keys[k].by_function |= !is_comparison(node->op);
  return o->keys[k].candidate == candidate;
}

static bool find_keys(lo_outcomes *o) {
  const lo_terms *terms = o->terms;
  for (int t = 0; t < terms->count; t++) {
    const lo_node *node = &terms->nodes[t];
    if (node->op == LO_OP_CALL && node->source->sets_errno)
      return false;
    if (terms->reliance[t] != LO_DEPENDENT || node->op == LO_OP_PHI || node->op == LO_OP_SELECT ||
        is_logic(node) || terms->is_address[t])
      continue;
    if (!compares(node))
      return false;
    for (int side = 0; side < 2; side++) {
      const lo_node *key = &terms->nodes[node->args[side]];
      if (key->op == LO_OP_PHI && !terms->reliance[node->args[!side]] &&
          !add_key(o, node, (int)key->constant, node->args[!side]))
        return false;
    }
  }
  return true;
}

/* Marks as DECISIVE the truth values that dependent terms rest on. */
static bool find_atoms(lo_outcomes *o, bool *decisive) {
  const lo_terms *terms = o->terms;
  for (int t = terms->count - 1; t >= 0; t--) {
    const lo_node *node = &terms->nodes[t];
    if (terms->reliance[t] == LO_DEPENDENT || (decisive[t] && is_logic(node)))
      for (int i = 0; i < LO_MAX_INPUTS; i++) {
        int input = lo_node_input(node, i);
        if (input >= 0 && terms->nodes[input].type->kind == LO_TYPE_BOOLEAN)
          decisive[input] = true;
      }
  }
  for (int t = 0; t < terms->count; t++) {
    if (!decisive[t] || terms->reliance[t] || is_logic(&terms->nodes[t]) ||
        lo_is_integer_constant(&terms->nodes[t], &(int64_t){0}))
      continue;
    if (o->atom_count == LO_MAX_ATOMS)
      return false;
    o->atoms[o->atom_count++] = t;
  }
  return true;
}

static int truth(bool holds) {
  return holds ? LO_HOLDS : LO_FAILS;
}

static int evaluate_logic(lo_op op, int a, int b) {
  if (op == LO_OP_NOT)
    return a == LO_HOLDS || a == LO_FAILS ? truth(a == LO_FAILS) : LO_UNKNOWN;
  int decides = truth(op == LO_OP_OR), neutral = truth(op == LO_OP_AND);
  if (a == decides || b == decides)
    return decides;
  return a == neutral ? b : b == neutral ? a : LO_UNKNOWN;
}

static bool satisfies(const lo_node *node, lo_relation r) {
  if (r == LO_UNORDERED)
    return node->op == LO_OP_NE || meaning_of(node) == LO_MEANS_OR_UNORDERED;
  if (r == LO_EQUAL)
    return node->op == LO_OP_LE || node->op == LO_OP_GE || node->op == LO_OP_EQ;
  return node->op == LO_OP_NE || (r == LO_LESS ? node->op == LO_OP_LT || node->op == LO_OP_LE
                                               : node->op == LO_OP_GT || node->op == LO_OP_GE);
}

/* NODE compares A with B, each of which is key K or its candidate. */
static int evaluate_comparison(const lo_outcomes *o, lo_case *c, const lo_node *node, int k, int a,
                               int b) {
  int candidate = o->keys[k].candidate;
  lo_relation r = c->relations[k];
  if (a == b)
    r = a == candidate && r == LO_UNORDERED ? r : LO_EQUAL;
  else if (b == candidate && r != LO_UNORDERED)
    r = LO_GREATER - r;
  if (!is_comparison(node->op))
    return r == LO_UNORDERED ? LO_UNKNOWN : r == preference_of(node) || r == LO_EQUAL ? a : b;
  if (r == LO_UNORDERED && node->op < LO_OP_EQ && !satisfies(node, r) &&
      (node->when < 0 || c->values[node->when] == LO_HOLDS))
    for (int other = 0; other < o->key_count; other++)
      c->signalling |= (unsigned)(o->keys[other].candidate == candidate) << other;
  return truth(satisfies(node, r));
}

/* False if the term compares anything but a key and its candidate. */
static bool evaluate_dependent(const lo_outcomes *o, lo_case *c, int t) {
  const lo_node *node = &o->terms->nodes[t];
  int *values = c->values, a = values[node->args[0]], b = values[node->args[1]];
  if (node->op == LO_OP_SELECT) {
    int otherwise = values[node->args[2]];
    values[t] = a == LO_HOLDS || b == otherwise ? b : a == LO_FAILS ? otherwise : LO_UNKNOWN;
    return true;
  }
  for (int k = 0; k < o->key_count; k++) {
    int candidate = o->keys[k].candidate, key = o->terms->cells[o->keys[k].cell].before;
    if ((a == candidate || a == key) && (b == candidate || b == key)) {
      values[t] = evaluate_comparison(o, c, node, k, a, b);
      return true;
    }
  }
  values[t] = LO_UNKNOWN;
  return c->relations[0] == LO_UNORDERED || c->relations[1] == LO_UNORDERED;
}

static bool evaluate(const lo_outcomes *o, const bool *decisive, lo_case *c) {
  int *values = c->values;
  for (int t = 0, atom = 0; t < o->terms->count; t++) {
    const lo_node *node = &o->terms->nodes[t];
    bool dependent = o->terms->reliance[t] == LO_DEPENDENT;
    int64_t constant = 0;
    values[t] = t;
    if (atom < o->atom_count && o->atoms[atom] == t)
      values[t] = truth(c->atoms >> atom++ & 1);
    else if (decisive[t] && lo_is_integer_constant(node, &constant))
      values[t] = truth(constant);
    else if (is_logic(node) && (decisive[t] || dependent))
      values[t] = evaluate_logic(node->op, values[node->args[0]],
                                 node->args[1] < 0 ? LO_UNKNOWN : values[node->args[1]]);
    else if (dependent && node->op != LO_OP_PHI && !o->terms->is_address[t] &&
             !evaluate_dependent(o, c, t))
      return false;
  }
  return true;
}

static bool is_possible(const lo_nest *nest, const lo_outcomes *o, const lo_case *c) {
  for (int k = 0; k < LO_MAX_KEYS; k++) {
    if (k >= o->key_count && c->relations[k] != LO_EQUAL)
      return false;
    if (c->relations[k] == LO_UNORDERED &&
        (o->terms->nodes[o->keys[k].candidate].type->kind != LO_TYPE_REAL ||
         nest->region->target.finite_math))
      return false;
  }
  return o->key_count < 2 || o->keys[0].candidate != o->keys[1].candidate ||
         (c->relations[0] == LO_UNORDERED) == (c->relations[1] == LO_UNORDERED);
}

bool lo_find_outcomes(const lo_nest *nest, lo_terms *terms, lo_outcomes *o) {
  *o = (lo_outcomes){.terms = terms};
  bool decisive[LO_MAX_TERMS] = {0};
  if (!find_keys(o) || !find_atoms(o, decisive))
    return false;
  for (unsigned atoms = 0; atoms < 1U << o->atom_count; atoms++)
    for (lo_relation first = LO_LESS; first <= LO_UNORDERED; first++)
      for (lo_relation second = LO_LESS; second <= LO_UNORDERED; second++) {
        lo_case c = {.atoms = atoms, .relations = {first, second}};
        if (!is_possible(nest, o, &c))
          continue;
        c.values = LO_NEW(nest->arena, int, terms->count);
        if (!evaluate(o, decisive, &c))
          return false;
        *LO_APPEND(nest->arena, o->cases, o->case_count) = c;
      }
  return true;
}

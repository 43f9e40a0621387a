/* Compute again a value that a variable carries from the iteration before.

       for (i) { a[i] = b[i]*c[i] + t;        for (i) a[i] = b[i]*c[i] +
                 t = b[i]*c[i]; }                            (i == 0 ? t : b[i-1]*c[i-1]);

   The value must read nothing that the nest writes.  It is then the same operations on the same
   operands as one iteration earlier, and splitting the range peels the first iteration off. */
#include "rewrites.h"

enum { MAX_ROUNDS = 4, MAX_RECOMPUTED_NODES = 40 };

static bool is_pure(const lo_nest *nest, const lo_statement *statement) {
  for (int n = 0; n < statement->node_count - 1; n++) {
    const lo_node *node = &statement->nodes[n];
    if (node->op == LO_OP_LOAD && !lo_is_read_only(nest, node->access->array))
      return false;
  }
  return lo_statement_store(statement)->op == LO_OP_STORE &&
         lo_statement_store(statement)->when < 0 && statement->node_count <= MAX_RECOMPUTED_NODES;
}

/* A row's pointer is loaded whatever the condition of the access, and the first row has none before
   it. */
static bool walks_rows(const lo_statement *statement) {
  for (int n = 0; n < statement->node_count; n++) {
    const lo_node *node = &statement->nodes[n];
    if (node->op == LO_OP_LOAD && node->access->row &&
        (lo_poly_loops(node->access->row) & LO_LOOP_BIT(statement->loop)))
      return true;
  }
  return false;
}

/* Add to INTO the value that FROM stores, as of the iteration of LOOP before, under the condition
   node WHEN.  With WHEN -1, add it as it is. */
static int add_value(const lo_nest *nest, lo_statement *into, const lo_statement *from, int loop,
                     int when) {
  lo_arena *arena = nest->arena;
  const lo_poly *before = lo_poly_scale(arena, lo_poly_symbol(arena, LO_COUNTER(loop)), 1, -1);
  int *numbers = LO_NEW(arena, int, from->node_count);
  for (int n = 0; n < from->node_count - 1; n++) {
    lo_node node = from->nodes[n];
    if (node.op == LO_OP_NONE)
      continue;
    lo_renumber_inputs(&node, numbers);
    node.origin = -1;
    node.paths = NULL;
    if (when >= 0) {
      node.poly = lo_poly_substitute(arena, node.poly, LO_COUNTER(loop), before);
      node.domain = (lo_domain){0};
      if (node.access) {
        lo_access *access = lo_access_at(nest, node.access, loop, before);
        access->readable = false;
        node.access = access;
      }
      if (node.when >= 0) {
        lo_node both = lo_node_make(LO_OP_AND, nest->region->boolean_type, loop, node.domain);
        both.args[0] = when;
        both.args[1] = node.when;
        node.when = lo_append_node(nest, into, both);
      } else if (node.access || node.op == LO_OP_CALL ||
                 (node.source && node.source->may_trap && node.op != LO_OP_EXTERNAL)) {
        node.when = when;
      }
    }
    numbers[n] = lo_append_node(nest, into, node);
  }
  return numbers[lo_statement_store(from)->args[1]];
}

static lo_statement substitute(const lo_nest *nest, const lo_statement *reader,
                               const lo_statement *first, const lo_statement *next) {
  lo_arena *arena = nest->arena;
  int loop = next->loop, array = lo_statement_store(next)->access->array, value = -1;
  lo_statement result = {.loop = reader->loop, .domain = reader->domain, .owner = reader->owner};
  int *numbers = LO_NEW(arena, int, reader->node_count);
  for (int n = 0; n < reader->node_count; n++) {
    lo_node node = reader->nodes[n];
    if (node.op != LO_OP_LOAD || node.access->array != array) {
      lo_renumber_inputs(&node, numbers);
      numbers[n] = lo_append_node(nest, &result, node);
      continue;
    }
    if (value < 0) {
      lo_node past_first = lo_node_make(LO_OP_TEST, nest->region->boolean_type, loop, node.domain);
      past_first.poly = lo_poly_scale(
          arena,
          lo_poly_sub(arena, lo_poly_symbol(arena, LO_COUNTER(loop)), nest->loops[loop].lower), 1,
          -1);
      lo_node choice = lo_node_make(LO_OP_SELECT, node.type, loop, node.domain);
      choice.args[0] = lo_append_node(nest, &result, past_first);
      choice.args[1] = add_value(nest, &result, next, loop, choice.args[0]);
      choice.args[2] = add_value(nest, &result, first, loop, -1);
      value = lo_append_node(nest, &result, choice);
    }
    numbers[n] = value;
  }
  return result;
}

static bool reads(const lo_statement *statement, int array) {
  for (int n = 0; n < statement->node_count; n++)
    if (statement->nodes[n].op == LO_OP_LOAD && statement->nodes[n].access->array == array)
      return true;
  return false;
}

static bool recompute_variable(lo_nest *nest, int array) {
  lo_statement *statements = nest->statements;
  int writers[2], count = 0;
  for (int s = 0; s < nest->statement_count; s++)
    if (lo_statement_store(&statements[s])->access->array == array && count++ < 2)
      writers[count - 1] = s;
  if (count != 2)
    return false;
  const lo_statement first = statements[writers[0]], next = statements[writers[1]];
  if (next.loop < 0 || nest->loops[next.loop].parent != first.loop ||
      nest->loops[next.loop].clipped || !is_pure(nest, &first) || !is_pure(nest, &next) ||
      walks_rows(&next) || !lo_domain_same(nest->facts, next.domain, nest->loops[next.loop].domain))
    return false;
  bool changed = false, still_read = false;
  for (int s = 0; s < nest->statement_count; s++) {
    if (!reads(&statements[s], array))
      continue;
    bool inside = s > writers[0] && s < writers[1] && statements[s].loop == next.loop;
    if (inside)
      statements[s] = substitute(nest, &statements[s], &first, &next);
    changed |= inside;
    still_read |= !inside;
  }
  if (changed && !still_read) {
    lo_remove_statements(nest, LO_STATEMENT_BIT(writers[0]) | LO_STATEMENT_BIT(writers[1]));
  }
  return changed;
}

lo_nest *lo_recompute_values(const lo_rewrite_input *in) {
  const lo_nest *nest = in->nest;
  lo_nest *result = lo_nest_copy(nest);
  bool changed = true, any = false;
  for (int round = 0; changed && round < MAX_ROUNDS; round++) {
    changed = false;
    for (int a = 0; a < nest->array_count; a++)
      changed |= nest->arrays[a].kind == LO_ARRAY_VARIABLE && recompute_variable(result, a);
    any |= changed;
  }
  return any ? result : NULL;
}

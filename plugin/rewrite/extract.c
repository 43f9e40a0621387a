/* Give a value a statement and a variable of its own.

       b[i] = a[i+1] * x;        t = a[i+1];
       c[i] = a[i+1] + y;        b[i] = t * x;  c[i] = t + y;

   The new statement stands just before the first that computes the value, and has its domain.  So
   it makes the same operations at the same time.  Later statements of that loop read the variable
   where they have a node of the same origin, if they run only where the variable is set.

   A value that an earlier statement stores anyway can be read from there instead, with no variable
   that might need a buffer. */
#include "loopopt/pair.h"
#include "rewrites.h"

bool lo_reads_temporary(const lo_nest *nest, int s, int n) {
  const lo_node *node = &nest->statements[s].nodes[n];
  if (node->op != LO_OP_LOAD || node->access->reference ||
      nest->arrays[node->access->array].private_in !=
          lo_nest_around(nest, nest->statements[s].loop))
    return false;
  int writers = 0;
  for (int t = 0; t < nest->statement_count; t++)
    writers += lo_statement_store(&nest->statements[t])->access->array == node->access->array;
  return writers == 1;
}

/* The node of STATEMENT that has VALUE's origin, or -1. */
static int equal_node(const lo_statement *statement, const lo_node *value) {
  for (int n = 0; value->origin >= 0 && n < statement->node_count; n++)
    if (statement->nodes[n].op != LO_OP_NONE && statement->nodes[n].origin == value->origin)
      return n;
  return -1;
}

/* Whether WRITER runs in each iteration in which READER does. */
static bool covers(const lo_nest *nest, const lo_statement *writer, const lo_statement *reader) {
  return writer->loop == reader->loop &&
         lo_domain_within(nest->facts, reader->domain, writer->domain);
}

/* The statement that sets VARIABLE to node N of HOST. */
static lo_statement slice(const lo_nest *nest, lo_statement host, int n,
                          const lo_access *variable) {
  lo_statement statement = {.loop = host.loop, .domain = host.domain};
  for (int i = 0; i <= n; i++)
    lo_append_node(nest, &statement, host.nodes[i]);
  lo_node store = lo_node_make(LO_OP_STORE, host.nodes[n].type, host.loop, host.domain);
  store.access = variable;
  store.source = host.nodes[n].source;
  store.args[1] = n;
  lo_append_node(nest, &statement, store);
  lo_drop_unused_nodes(nest->arena, statement.nodes, statement.node_count);
  return statement;
}

bool lo_extract_value(lo_nest *nest, int s, int n) {
  const lo_node value = nest->statements[s].nodes[n];
  int first = 0;
  while (first < s && !(equal_node(&nest->statements[first], &value) >= 0 &&
                        covers(nest, &nest->statements[first], &nest->statements[s])))
    first++;
  const lo_statement host = nest->statements[first];
  const lo_access *variable =
      lo_nest_add_variable(nest, host.loop, value.type, value.source ? value.source->name : NULL);
  lo_statement writer = slice(nest, host, first == s ? n : equal_node(&host, &value), variable);
  for (int t = first; t < nest->statement_count; t++) {
    int equal = t == s ? n : equal_node(&nest->statements[t], &value);
    if (equal >= 0 && (t == s || covers(nest, &host, &nest->statements[t])))
      lo_read_instead(nest, t, equal, variable);
  }
  return lo_insert_statement(nest, first, writer);
}

/* Whether what statement WRITER stores is still there when READER runs. */
static bool lasts_until(const lo_nest *nest, int writer, int reader) {
  const lo_node *store = lo_statement_store(&nest->statements[writer]);
  for (int s = writer + 1; s < reader; s++) {
    const lo_node *other = lo_statement_store(&nest->statements[s]);
    if (other->op == LO_OP_STORE &&
        lo_may_meet(nest, store, other, lo_nest_around(nest, store->loop)))
      return false;
  }
  return true;
}

/* An element that is sure to hold node N of statement S when that runs, or NULL. */
static const lo_access *element_holding(const lo_nest *nest, int s, int n) {
  int origin = nest->statements[s].nodes[n].origin;
  for (int t = 0; origin >= 0 && t < s; t++) {
    const lo_statement *writer = &nest->statements[t];
    const lo_node *store = lo_statement_store(writer);
    if (store->op == LO_OP_STORE && store->access->reference && store->access->subscripted &&
        store->when < 0 && writer->nodes[store->args[1]].origin == origin &&
        covers(nest, writer, &nest->statements[s]) && lasts_until(nest, t, s))
      return store->access;
  }
  return NULL;
}

void lo_mark_node(const lo_nest *nest, lo_node_marks *marks, int s, int n) {
  if (!marks->of[s])
    marks->of[s] = LO_NEW(nest->arena, bool, nest->statements[s].node_count);
  marks->of[s][n] = true;
}

lo_nest *lo_extract_values(const lo_nest *nest, const lo_node_marks *marks) {
  lo_nest *result = NULL;
  int added = 0;
  for (int s = 0; s < nest->statement_count; s++)
    for (int n = 0; marks->of[s] && n < nest->statements[s].node_count; n++) {
      const lo_nest *now = result ? result : nest;
      if (!marks->of[s][n] || now->statements[s + added].nodes[n].op == LO_OP_NONE ||
          lo_reads_temporary(now, s + added, n))
        continue;
      result = result ? result : lo_nest_copy(nest);
      const lo_access *element = element_holding(result, s + added, n);
      if (element)
        lo_read_instead(result, s + added, n, element);
      else if (!lo_extract_value(result, s + added++, n))
        return NULL;
    }
  return result;
}

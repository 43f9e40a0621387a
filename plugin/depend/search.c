/* Whether the stops of a leap (leap.h) can be looked for ahead of the rest of its work.

   A search computes them for iterations that the source may never run.  So they must not depend on
   anything that the loop stores, and must be free of effects: no division, no real arithmetic that
   could raise an exception, and only loads that stand still or walk along an array, whose aligned
   vectors are then safe to read.  Reals may be compared.  A NaN is told by its bits, is replaced by
   zero, and counts as a stop, so that the original meets it. */
#include <stdlib.h>

#include "loopopt/depend.h"
#include "loopopt/leap.h"

static int written_array(const lo_statement *statement) {
  return lo_statement_store(statement)->access->array;
}

static lo_statement_set writers_of(const lo_nest *nest, int array) {
  lo_statement_set writers = 0;
  for (int s = 0; s < nest->statement_count; s++)
    writers |= written_array(&nest->statements[s]) == array ? LO_STATEMENT_BIT(s) : 0;
  return writers;
}

/* The statements that set the variables that STATEMENTS read. */
static lo_statement_set feeders_of(const lo_nest *nest, lo_statement_set statements) {
  lo_statement_set feeders = 0;
  LO_EACH (s, statements)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_node *node = &nest->statements[s].nodes[n];
      if (node->op == LO_OP_LOAD && !node->access->reference)
        feeders |= writers_of(nest, node->access->array);
    }
  return feeders;
}

static lo_statement_set with_feeders(const lo_nest *nest, lo_statement_set statements) {
  for (lo_statement_set before = 0; before != statements;) {
    before = statements;
    statements |= feeders_of(nest, statements);
  }
  return statements;
}

static bool stands_alone(const lo_nest *nest, lo_statement_set statements) {
  LO_EACH (s, statements) {
    const lo_node *store = lo_statement_store(&nest->statements[s]);
    if (nest->statements[s].loop != 0 || store->op != LO_OP_STORE || store->when >= 0 ||
        !lo_domain_same(nest->facts, nest->statements[s].domain, nest->loops[0].domain))
      return false;
  }
  lo_graph graph =
      lo_find_dependences(nest, (lo_graph_scope){.statements = lo_statements_in(nest, 0)});
  for (int i = 0; i < graph.count; i++) {
    const lo_dependence *d = &graph.items[i];
    if (d->kind == LO_DEPENDENCE_TRUE && (statements >> d->to & 1) &&
        (d->carrier >= 0 || !(statements >> d->from & 1)))
      return false;
  }
  return true;
}

static bool add_stream(lo_search *search, const lo_node *load) {
  int64_t stride = 0;
  if (load->access->row || !lo_has_constant_stride(search->nest, load->access, 0, &stride))
    return false;
  for (int i = 0; i < search->stream_count; i++)
    if (lo_access_same(search->streams[i]->access, load->access))
      return true;
  if (!stride)
    return true;
  if (search->stream_count == LO_MAX_STREAMS ||
      (stride != load->type->size && (stride != -load->type->size || !load->type->shuffles)) ||
      (search->stream_count && search->streams[0]->type->size != load->type->size))
    return false;
  search->streams[search->stream_count++] = load;
  return true;
}

/* Whether NODE works on reals in a way that raises an exception for some operand. */
static bool may_raise(const lo_statement *statement, const lo_node *node) {
  return node->op != LO_OP_EXTERNAL && !node->access && node->source && node->source->may_trap &&
         (node->type->kind == LO_TYPE_REAL ||
          (node->args[0] >= 0 && statement->nodes[node->args[0]].type->kind == LO_TYPE_REAL));
}

static bool raises_only_for_nan(const lo_statement *statement, const lo_node *node) {
  return node->type->kind == LO_TYPE_BOOLEAN ||
         (node->op == LO_OP_CONVERT &&
          node->type->size > statement->nodes[node->args[0]].type->size);
}

/* Note the streams of STATEMENT, and whether it needs guarding against NaNs. */
static bool is_harmless(lo_search *search, const lo_statement *statement, bool *fears_nan) {
  const lo_spread *spreads = lo_find_spreads(search->nest, statement, 0);
  for (int n = 0; n < statement->node_count - 1; n++) {
    const lo_node *node = &statement->nodes[n];
    if (node->op == LO_OP_NONE)
      continue;
    bool in_memory = node->op == LO_OP_LOAD && node->access->reference;
    bool divides = node->op == LO_OP_DIVIDE && node->source->may_trap;
    bool raises = may_raise(statement, node);
    if (spreads[n] == LO_SPREAD_LANES || node->op == LO_OP_CALL || divides ||
        (node->when >= 0 && (raises || in_memory)) ||
        (raises && !raises_only_for_nan(statement, node)) ||
        (in_memory && !add_stream(search, node)) ||
        (node->type->kind == LO_TYPE_REAL && node->args[0] >= 0 &&
         statement->nodes[node->args[0]].type->kind == LO_TYPE_INTEGER))
      return false;
    *fears_nan |= raises;
  }
  return true;
}

static int append(const lo_nest *nest, lo_statement *statement, lo_op op, const lo_type *type,
                  int a, int b) {
  lo_node node = lo_node_make(op, type, statement->loop, statement->domain);
  node.args[0] = a;
  node.args[1] = b;
  return lo_append_node(nest, statement, node);
}

static int append_constant(const lo_nest *nest, lo_statement *statement, const lo_type *type,
                           int64_t value) {
  int n = append(nest, statement, LO_OP_CONSTANT, type, -1, -1);
  statement->nodes[n].constant = value;
  return n;
}

static int append_nan_test(const lo_nest *nest, lo_statement *statement, int real) {
  int size = statement->nodes[real].type->size;
  const lo_type *word = nest->region->integer_types[__builtin_ctz((unsigned)size)][true];
  int64_t infinity = size == sizeof(float) ? 0x7f800000 : 0x7ff0000000000000;
  int bits = append(nest, statement, LO_OP_BITS, word, real, -1);
  int magnitude =
      append(nest, statement, LO_OP_AND, word, bits,
             append_constant(nest, statement, word, size == sizeof(float) ? INT32_MAX : INT64_MAX));
  return append(nest, statement, LO_OP_GT, nest->region->boolean_type, magnitude,
                append_constant(nest, statement, word, infinity));
}

/* OLD, which decides, with zero and a stop for each NaN that it reads from a stream or a variable.
 */
static lo_statement without_nans(const lo_nest *nest, const lo_statement *old) {
  lo_statement statement = {.loop = old->loop, .domain = old->domain, .owner = old->owner};
  int *numbers = LO_NEW(nest->arena, int, old->node_count), met = -1;
  for (int n = 0; n < old->node_count; n++) {
    lo_node node = old->nodes[n];
    if (node.op == LO_OP_NONE)
      continue;
    lo_renumber_inputs(&node, numbers);
    if (node.op == LO_OP_STORE && met >= 0)
      node.args[1] = append(nest, &statement, LO_OP_OR, node.type, node.args[1], met);
    numbers[n] = lo_append_node(nest, &statement, node);
    if (node.op != LO_OP_LOAD || node.type->kind != LO_TYPE_REAL ||
        !lo_access_loops(nest, node.access))
      continue;
    int nan = append_nan_test(nest, &statement, numbers[n]);
    met = met < 0 ? nan : append(nest, &statement, LO_OP_OR, nest->region->boolean_type, met, nan);
    int safe = append(nest, &statement, LO_OP_SELECT, node.type, nan,
                      append_constant(nest, &statement, node.type, 0));
    statement.nodes[safe].args[2] = numbers[n];
    numbers[n] = safe;
  }
  return statement;
}

static const lo_nest *keep_only(const lo_nest *nest, lo_statement_set statements) {
  lo_nest *copy = lo_nest_copy(nest);
  copy->statement_count = 0;
  LO_EACH (s, statements) {
    copy->statements[copy->statement_count] = nest->statements[s];
    copy->statements[copy->statement_count].owner = copy->statement_count;
    copy->statement_count++;
  }
  return copy;
}

/* An early load is made before the search, which has yet to show that the source gets that far. */
static bool loads_early_past_a_stop(const lo_leap *leap, const lo_nest *nest) {
  for (int i = 0; i < nest->early_load_count; i++)
    if (nest->region->values[nest->early_loads[i].value].block > leap->stops[0].block)
      return true;
  return false;
}

const lo_search *lo_find_search(const lo_leap *leap, const lo_nest *nest) {
  lo_statement_set outputs = 0, effects = 0;
  for (int s = 0; s < nest->statement_count; s++) {
    const lo_node *store = lo_statement_store(&nest->statements[s]);
    const lo_array *array = &nest->arrays[store->access->array];
    if (array->kind == LO_ARRAY_OUTPUT && array->base >= leap->phi_count)
      outputs |= LO_STATEMENT_BIT(s);
    else if (array->kind != LO_ARRAY_VARIABLE)
      effects |= LO_STATEMENT_BIT(s);
  }
  lo_nest *guarded = lo_nest_copy(nest);
  lo_search search = {.nest = guarded,
                      .deciding = feeders_of(nest, outputs),
                      .rest = keep_only(nest, with_feeders(nest, effects))};
  LO_EACH (decider, search.deciding) {
    lo_statement_set needed = with_feeders(nest, LO_STATEMENT_BIT(decider));
    LO_EACH (s, needed & ~search.statements)
      search.order[search.count++] = s;
    search.statements |= needed;
  }
  if (__builtin_popcountll(search.deciding) != leap->stop_count ||
      loads_early_past_a_stop(leap, nest) || !stands_alone(nest, search.statements))
    return NULL;
  LO_EACH (s, search.statements) {
    bool fears_nan = false;
    if (!is_harmless(&search, &nest->statements[s], &fears_nan) ||
        (fears_nan && !(search.deciding >> s & 1)))
      return NULL;
    if (fears_nan)
      guarded->statements[s] = without_nans(nest, &nest->statements[s]);
  }
  if (!search.stream_count)
    return NULL;
  search.vector_bytes = nest->region->target.mixed_vector_bytes;
  search.lanes = search.vector_bytes / search.streams[0]->type->size;
  return search.lanes > 1 ? lo_copy(nest->arena, &search, 1, sizeof search) : NULL;
}

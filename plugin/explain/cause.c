/* The likeliest cause, should GCC leave an innermost loop scalar.  The causes are tried from the
   certain to the merely likely, so that a remedy is offered only when nothing else is in the way.
 */
#include <stdlib.h>

#include "loopopt/plan.h"

/* A vectorizer picks loads out of whole vectors up to this many elements apart. */
enum { WIDEST_LOAD_STRIDE = 4 };

typedef struct search {
  const lo_nest *nest;
  lo_arena *arena;
  lo_loop_report *report;
  lo_statement_set inside;
  int loop; /* the innermost one */
  int home; /* where the statements stand in the source */
  const lo_value *call;
} search;

static bool blame(search *s, lo_reason reason, const lo_value *value, const char *name) {
  s->report->if_scalar = (lo_cause){reason, name ? lo_format(s->arena, "'%s'", name) : NULL,
                                    value ? value->position : (lo_position){0}};
  return reason != LO_REASON_NONE;
}

static bool is_in_memory(const lo_node *node) {
  return (node->op == LO_OP_LOAD || node->op == LO_OP_STORE) && node->access->reference;
}

static lo_reason operation_obstacle(const search *s, const lo_node *node) {
  lo_reason reason = lo_vector_obstacle(s->nest, node, s->loop);
  if (reason == LO_REASON_INDIRECT_SUBSCRIPT || reason == LO_REASON_SCATTERED_ACCESS)
    return LO_REASON_NONE;
  if (reason == LO_REASON_CONDITIONAL_ACCESS &&
      lo_place_is_always_used(s->nest->statements, s->nest->statement_count, node))
    return LO_REASON_NONE;
  return reason && node->op == LO_OP_CALL ? LO_REASON_NO_VECTOR_FUNCTION : reason;
}

/* The bytes of NODE's array that one iteration accesses in the way that NODE does. */
static int64_t bytes_covered(const search *s, const lo_node *node) {
  const lo_access **places = NULL;
  int count = 0;
  int64_t bytes = 0;
  for (int i = 0; i < s->nest->statement_count; i++)
    for (int n = 0; n < s->nest->statements[i].node_count; n++) {
      const lo_node *other = &s->nest->statements[i].nodes[n];
      if (other->op != node->op || other->loop != s->home ||
          other->access->array != node->access->array)
        continue;
      int at = 0;
      while (at < count && !lo_access_same(places[at], other->access))
        at++;
      if (at == count) {
        *LO_APPEND(s->nest->arena, places, count) = other->access;
        bytes += other->type->size;
      }
    }
  return bytes;
}

static lo_reason layout_obstacle(const search *s, const lo_node *node) {
  if (!is_in_memory(node))
    return LO_REASON_NONE;
  if (!node->access->offset)
    return LO_REASON_INDIRECT_ACCESS;
  int64_t stride = 0;
  if (!lo_has_constant_stride(s->nest, node->access, s->loop, &stride))
    return LO_REASON_UNKNOWN_STRIDE;
  int64_t bytes = llabs(stride);
  bool near = node->op == LO_OP_LOAD && bytes <= WIDEST_LOAD_STRIDE * (int64_t)node->type->size;
  bool gaps = !near && bytes > bytes_covered(s, node);
  return gaps || lo_vector_obstacle(s->nest, node, s->loop) == LO_REASON_SCATTERED_ACCESS
             ? LO_REASON_SCATTERED_ACCESS
             : LO_REASON_NONE;
}

/* The elements by which NODE moves in one iteration; 0 where that is not a constant. */
static int64_t step_of(const search *s, const lo_node *node) {
  int64_t stride = 0;
  if (!is_in_memory(node) || !lo_has_constant_stride(s->nest, node->access, s->loop, &stride))
    return 0;
  return stride / node->type->size;
}

static lo_reason interleaving(const search *s, const lo_node *node) {
  return llabs(step_of(s, node)) > 1 ? LO_REASON_INTERLEAVED : LO_REASON_NONE;
}

/* Every target can reverse a vector of wider elements. */
static lo_reason reversal(const search *s, const lo_node *node) {
  return step_of(s, node) < 0 && node->type->size <= 2 ? LO_REASON_BACKWARD_ACCESS : LO_REASON_NONE;
}

static bool blame_node(search *s, lo_reason (*test)(const search *, const lo_node *)) {
  LO_EACH (i, s->inside)
    for (int n = 0; n < s->nest->statements[i].node_count; n++) {
      const lo_node *node = &s->nest->statements[i].nodes[n];
      lo_reason reason = node->loop == s->home ? test(s, node) : LO_REASON_NONE;
      if (!reason)
        continue;
      s->call = reason == LO_REASON_NO_VECTOR_FUNCTION ? node->source : NULL;
      return blame(s, reason, node->source,
                   is_in_memory(node) ? s->nest->arrays[node->access->array].name : NULL);
    }
  return false;
}

static bool blame_component(search *s, lo_reason reason) {
  for (int i = 0; i < s->report->component_count; i++)
    if (s->report->components[i].reason == reason)
      return blame(s, reason, NULL, NULL);
  return false;
}

/* A value that comes from the iteration before without closing a cycle, or through memory from a
   later statement. */
static bool blame_order(search *s) {
  for (int i = 0; i < s->report->dependence_count; i++) {
    const lo_dependence_report *d = &s->report->dependences[i];
    if (d->carrier != s->report->depth || !d->proved || d->from.statement == d->to.statement)
      continue;
    bool near = d->has_distance && d->distance < lo_shortest_vector(s->nest, s->inside);
    if (!d->scalar && !(near && d->from.statement > d->to.statement))
      continue;
    blame(s, d->scalar ? LO_REASON_CARRIED_VALUE : LO_REASON_STATEMENT_ORDER, NULL, d->to.name);
    s->report->if_scalar.position = d->to.position;
    return true;
  }
  return false;
}

/* The model takes such a value to be read once, which GCC cannot. */
static bool blame_reload(search *s) {
  const lo_nest *nest = s->nest;
  for (int a = 0; a < nest->array_count; a++) {
    if (nest->arrays[a].kind != LO_ARRAY_PINNED)
      continue;
    const lo_value *load = &nest->region->values[nest->arrays[a].load];
    LO_EACH (i, nest->region->blocks[load->block].loop == s->loop ? s->inside : 0) {
      const lo_node *store = lo_statement_store(&nest->statements[i]);
      if (is_in_memory(store) && lo_nest_overlap(nest, a, store->access->array) != LO_OVERLAP_NEVER)
        return blame(s, LO_REASON_RELOADED_VALUE, load, load->name);
    }
  }
  return false;
}

static bool blame_trips(search *s, bool too_short) {
  const lo_nest_loop *loop = &s->nest->loops[s->loop];
  const lo_poly *span = lo_poly_sub(s->nest->arena, loop->upper, loop->lower);
  int64_t trips = lo_poly_is_constant(span) ? lo_poly_at(span, 0) + 1 : 0;
  int64_t most = trips ? trips : s->nest->region->loops[s->loop].max_trips;
  int lanes = lo_vector_lanes(s->nest, s->inside);
  if (too_short)
    return most && most < lanes && blame(s, LO_REASON_FEW_ITERATIONS, NULL, NULL);
  bool needs_test = blame_component(s, LO_REASON_MAY_ALIAS);
  return s->nest->region->target.cheap_cost_model && (needs_test || !trips || trips % lanes) &&
         blame(s, LO_REASON_COST_MODEL, NULL, NULL);
}

/* Whether more arrays may overlap than GCC will test. */
static bool has_many_overlaps(const search *s) {
  const lo_array *arrays = s->nest->arrays;
  int pairs = 0;
  for (int a = 0; a < s->nest->array_count; a++)
    for (int b = 0; b < a; b++) {
      lo_overlap overlap = lo_nest_overlap(s->nest, a, b);
      pairs += (arrays[a].written || arrays[b].written) &&
               (overlap == LO_OVERLAP_TESTED || overlap == LO_OVERLAP_UNTESTED);
    }
  return pairs > s->nest->region->target.alias_checks;
}

const lo_value *lo_find_cause(const lo_nest *nest, int loop, lo_arena *report_arena,
                              lo_loop_report *report) {
  search s = {nest, report_arena, report, lo_statements_in(nest, loop), loop, loop, NULL};
  const lo_component_report *sequential = lo_sequential_part(report);
  bool found = (sequential && blame(&s, sequential->reason, NULL, NULL)) ||
               blame_node(&s, operation_obstacle) ||
               blame_component(&s, LO_REASON_INDIRECT_SUBSCRIPT) || blame_order(&s) ||
               blame_reload(&s) ||
               (nest->loops[loop].wrap_assumed && blame(&s, LO_REASON_MAY_WRAP, NULL, NULL)) ||
               blame_trips(&s, true) || blame_node(&s, layout_obstacle) ||
               blame_component(&s, LO_REASON_UNKNOWN_DISTANCE) || blame_trips(&s, false) ||
               (has_many_overlaps(&s) && blame_component(&s, LO_REASON_MAY_ALIAS)) ||
               blame_node(&s, interleaving) || blame_node(&s, reversal) ||
               blame_component(&s, LO_REASON_MAY_ALIAS);
  if (!found)
    blame(&s, LO_REASON_GCC_DECLINED, NULL, NULL);
  return s.call;
}

static bool carries_value(const lo_plan *kernel) {
  for (int i = 0; i < kernel->graph.count; i++)
    if (kernel->graph.items[i].carrier == kernel->loop &&
        kernel->graph.items[i].kind == LO_DEPENDENCE_TRUE)
      return true;
  return false;
}

/* Why KERNEL, a new loop with statements of LOOP, is scalar. */
static void blame_kernel(const lo_nest *nest, const lo_plan *kernel, int loop,
                         lo_arena *report_arena, lo_loop_report *report) {
  search s = {nest, report_arena, report, kernel->statements, kernel->loop, loop, NULL};
  if (kernel->loop == loop && lo_sequential_part(report))
    blame(&s, lo_sequential_part(report)->reason, NULL, NULL);
  else if (kernel->loop == loop && report->if_scalar.reason == LO_REASON_NO_VECTOR_FUNCTION)
    return;
  else if (kernel->loop == loop && blame_component(&s, LO_REASON_INDIRECT_SUBSCRIPT))
    return;
  else if (carries_value(kernel))
    blame(&s, LO_REASON_RECURRENCE, NULL, NULL);
  else if (!blame_node(&s, operation_obstacle) && !blame_node(&s, layout_obstacle) &&
           !blame_node(&s, interleaving) && !blame_node(&s, reversal))
    blame(&s, LO_REASON_UNPROFITABLE, NULL, NULL);
}

void lo_record_new_loops(const lo_choice *choice, int loop, lo_arena *report_arena,
                         lo_loop_report *report) {
  const lo_nest *nest = choice->nest;
  lo_plan_list plans = lo_plan_nodes(nest->arena, choice->plan);
  const lo_plan *scalar = NULL;
  bool vector = false;
  for (int i = 0; i < plans.count; i++) {
    const lo_plan *plan = plans.items[i];
    if (plan->kind != LO_PLAN_KERNEL || plan->loop < 0 || plan->peeled || plan->once ||
        !(plan->statements & lo_statements_in(nest, loop)) ||
        nest->arrays[lo_statement_store(&nest->statements[plan->order[plan->statement_count - 1]])
                         ->access->array]
            .is_panel)
      continue;
    vector |= plan->vector;
    scalar = plan->vector || scalar ? scalar : plan;
  }
  report->vectorized = !vector  ? LO_VECTORIZED_NO
                       : scalar ? LO_VECTORIZED_PARTLY
                                : LO_VECTORIZED_YES;
  if (scalar && report->innermost)
    blame_kernel(nest, scalar, loop, report_arena, report);
}

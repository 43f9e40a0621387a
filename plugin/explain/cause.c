/* The likeliest cause, should GCC leave an innermost loop scalar.  The causes are tried from the
   certain to the merely likely.  The first is named; the others only tell whether its remedy would
   be enough. */
#include <stdlib.h>

#include "constructs.h"
#include "loopopt/plan.h"

/* A vectorizer picks loads out of whole vectors up to this many elements apart. */
enum { WIDEST_LOAD_STRIDE = 4 };
/* A shorter loop is not worth a change to how it accesses its data. */
enum { FEWEST_TRIPS_FOR_LAYOUT = 64 };

typedef struct search {
  const lo_nest *nest;
  lo_arena *arena;
  lo_loop_report *report;
  lo_statement_set inside;
  int loop; /* the innermost one */
  int home; /* where the statements stand in the source */
  const lo_node *blamed;
  lo_cause cause;
  bool found[LO_REASON_COUNT];
} search;

static bool blame_cause(search *s, lo_cause cause) {
  s->found[cause.reason] = true;
  if (!s->cause.reason)
    s->cause = cause;
  return true;
}

static bool blame_at(search *s, lo_reason reason, lo_position position, const char *name) {
  return blame_cause(s, (lo_cause){.reason = reason,
                                   .detail = name ? lo_format(s->arena, "'%s'", name) : NULL,
                                   .position = position,
                                   .remedy = lo_reason_remedy(reason)});
}

static bool blame(search *s, lo_reason reason) {
  return blame_at(s, reason, (lo_position){0}, NULL);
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

/* Vector code makes such a product of three narrower ones.  One that is added to a pointer only
   scales a subscript. */
static lo_reason wide_product(const search *s, const lo_node *node) {
  enum { WIDEST_FACTOR_BITS = 32 };
  const lo_region *region = s->nest->region;
  if (node->op != LO_OP_MUL || node->type->kind != LO_TYPE_INTEGER ||
      node->type->bits <= WIDEST_FACTOR_BITS || region->target.isa == LO_ISA_AVX512)
    return LO_REASON_NONE;
  for (const lo_value *user = region->values; user < region->values + region->value_count; user++)
    if (user->op == LO_OP_ADD && user->type->kind == LO_TYPE_POINTER &&
        &region->values[user->args[1]] == node->source)
      return LO_REASON_NONE;
  return LO_REASON_NO_VECTOR_OPERATION;
}

static bool blame_node(search *s, lo_reason (*test)(const search *, const lo_node *)) {
  bool any = false;
  LO_EACH (i, s->inside)
    for (int n = 0; n < s->nest->statements[i].node_count; n++) {
      const lo_node *node = &s->nest->statements[i].nodes[n];
      lo_reason reason = node->loop == s->home ? test(s, node) : LO_REASON_NONE;
      if (reason && !s->cause.reason) {
        lo_site site = {s->nest, &s->nest->statements[i], node, s->loop};
        s->cause = lo_explain_site(s->arena, site, reason);
        reason = s->cause.reason;
        s->blamed = node;
      }
      /* A remedy for one array under a condition leaves the others. */
      if (reason == LO_REASON_CONDITIONAL_ACCESS && s->cause.reason == reason &&
          node->access->array != s->blamed->access->array)
        s->cause.remedy = NULL;
      s->found[reason] = true;
      any |= reason != LO_REASON_NONE;
    }
  return any;
}

static bool has_component(const search *s, lo_reason reason) {
  for (int i = 0; i < s->report->component_count; i++)
    if (s->report->components[i].reason == reason)
      return true;
  return false;
}

static bool blame_component(search *s, lo_reason reason) {
  return has_component(s, reason) && blame(s, reason);
}

static lo_reason computed_place(const search *s, const lo_node *node) {
  return is_in_memory(node) && !node->access->offset && s->nest->arrays[node->access->array].written
             ? LO_REASON_INDIRECT_SUBSCRIPT
             : LO_REASON_NONE;
}

static bool blame_subscript(search *s) {
  return has_component(s, LO_REASON_INDIRECT_SUBSCRIPT) &&
         (blame_node(s, computed_place) ||
          blame_cause(s, (lo_cause){.reason = LO_REASON_INDIRECT_SUBSCRIPT}));
}

static bool holds(const lo_component_report *component, int statement) {
  for (int i = 0; i < component->statement_count; i++)
    if (component->statements[i] == statement)
      return true;
  return false;
}

/* The variable or array whose value goes round COMPONENT, or NULL. */
static const char *carried_name(const lo_loop_report *loop, const lo_component_report *component) {
  for (int i = 0; i < loop->dependence_count; i++) {
    const lo_dependence_report *d = &loop->dependences[i];
    if (d->carrier == loop->depth && d->proved && d->kind == LO_DEPENDENCE_TRUE && d->to.name &&
        holds(component, d->from.statement) && holds(component, d->to.statement))
      return d->to.name;
  }
  return NULL;
}

static bool has_rounded_sum(const search *s) {
  LO_EACH (i, s->inside) {
    const lo_statement *statement = &s->nest->statements[i];
    for (int n = 0; n < statement->node_count; n++)
      if (statement->nodes[n].op == LO_OP_LOAD &&
          lo_access_same(statement->nodes[n].access, lo_statement_store(statement)->access) &&
          lo_is_rounded_sum(statement, n))
        return true;
  }
  return false;
}

/* To be tried first.  No change to the source is sure to open a cycle of values. */
static bool blame_cycle(search *s) {
  const lo_component_report *cycle = lo_sequential_part(s->report);
  if (!cycle)
    return false;
  blame_at(s, cycle->reason, s->report->statements[cycle->statements[0]].positions[0],
           carried_name(s->report, cycle));
  if (cycle->reason != LO_REASON_OVERWRITE_CYCLE && cycle->reason != LO_REASON_OUTPUT_DEPENDENCE)
    s->cause.remedy = NULL;
  if (cycle->reason == LO_REASON_ORDERED_REDUCTION && has_rounded_sum(s)) {
    const char *name = s->cause.detail ? s->cause.detail : "the sum";
    s->cause.wording =
        lo_format(s->arena, "%s is rounded to a narrower type after each term is added", name);
    s->cause.remedy = lo_format(s->arena, "give %s the type of its terms", name);
  }
  for (int i = 0; i < s->report->component_count; i++)
    if (s->report->components[i].verdict == LO_VERDICT_SEQUENTIAL)
      s->found[s->report->components[i].reason] = true;
  return true;
}

/* A value that comes from the iteration before without closing a cycle, or through memory from a
   later statement.  One that is not NAMED is of GCC's making. */
static bool blame_order(search *s, bool named) {
  for (int i = 0; i < s->report->dependence_count; i++) {
    const lo_dependence_report *d = &s->report->dependences[i];
    if (d->carrier != s->report->depth || !d->proved || d->from.statement == d->to.statement)
      continue;
    bool near = d->has_distance && d->distance < lo_shortest_vector(s->nest, s->inside);
    if (!d->scalar && !(near && d->from.statement > d->to.statement))
      continue;
    if (named != (!d->scalar || d->to.name))
      continue;
    if (!named)
      return blame_cause(s,
                         (lo_cause){.reason = LO_REASON_CARRIED_VALUE,
                                    .wording = "GCC keeps a value from one iteration for the "
                                               "next, instead of reading or computing it again"});
    return blame_at(s, d->scalar ? LO_REASON_CARRIED_VALUE : LO_REASON_STATEMENT_ORDER,
                    d->to.position, d->to.name);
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
        return blame_at(s, LO_REASON_RELOADED_VALUE, load->position, load->name);
    }
  }
  return false;
}

/* 0 unless they are a constant. */
static int64_t trips_of(const search *s) {
  const lo_nest_loop *loop = &s->nest->loops[s->loop];
  const lo_poly *span = lo_poly_sub(s->nest->arena, loop->upper, loop->lower);
  return lo_poly_is_constant(span) ? lo_poly_at(span, 0) + 1 : 0;
}

static void blame_shortness(search *s) {
  int64_t most = s->report->most_trips;
  int lanes = lo_vector_lanes(s->nest, s->inside);
  if (most && most < lanes)
    blame_cause(
        s, (lo_cause){.reason = LO_REASON_FEW_ITERATIONS,
                      .wording = lo_format(
                          s->arena, "the loop has %s%d iteration%s, and a vector holds %d",
                          trips_of(s) ? "" : "at most ", (int)most, most == 1 ? "" : "s", lanes)});
}

static void blame_cost_model(search *s) {
  int64_t trips = trips_of(s);
  if (s->nest->region->target.cheap_cost_model &&
      (has_component(s, LO_REASON_MAY_ALIAS) || !trips ||
       trips % lo_vector_lanes(s->nest, s->inside)))
    blame(s, LO_REASON_COST_MODEL);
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

/* loopopt gets round the cost model, a wrap, and overlaps that can be tested. */
static bool is_alone(const search *s) {
  for (lo_reason other = LO_REASON_NONE + 1; other < LO_REASON_COUNT; other++)
    if (s->found[other] && other != s->cause.reason && other != LO_REASON_COST_MODEL &&
        other != LO_REASON_MAY_ALIAS && other != LO_REASON_MAY_WRAP &&
        !(other == LO_REASON_INTERLEAVED && s->cause.reason == LO_REASON_SCATTERED_ACCESS))
      return false;
  return true;
}

static bool does_arithmetic(const search *s) {
  LO_EACH (i, s->inside)
    for (int n = 0; n < s->nest->statements[i].node_count; n++) {
      const lo_node *node = &s->nest->statements[i].nodes[n];
      if (node->op >= LO_OP_ADD && node->op <= LO_OP_SQRT && node->loop == s->loop &&
          node->type->kind != LO_TYPE_POINTER)
        return true;
    }
  return false;
}

/* A loop that only moves or sets values is there for the sake of their layout. */
static bool is_worth_rewriting(const search *s) {
  bool layout =
      s->cause.reason == LO_REASON_SCATTERED_ACCESS || s->cause.reason == LO_REASON_INTERLEAVED;
  bool is_short = s->report->most_trips && s->report->most_trips < FEWEST_TRIPS_FOR_LAYOUT;
  if (layout || s->cause.reason == LO_REASON_CONDITIONAL_ACCESS)
    return !is_short && (!layout || does_arithmetic(s));
  return true;
}

const lo_value *lo_find_cause(const lo_nest *nest, int loop, lo_arena *report_arena,
                              lo_loop_report *report) {
  search s = {.nest = nest,
              .arena = report_arena,
              .report = report,
              .inside = lo_statements_in(nest, loop),
              .loop = loop,
              .home = loop};
  report->most_trips = trips_of(&s) > 0 ? trips_of(&s) : nest->region->loops[loop].max_trips;
  blame_cycle(&s);
  blame_node(&s, operation_obstacle);
  blame_subscript(&s);
  blame_order(&s, true);
  blame_reload(&s);
  if (nest->loops[loop].wrap_assumed)
    blame(&s, LO_REASON_MAY_WRAP);
  blame_shortness(&s);
  blame_node(&s, layout_obstacle);
  blame_component(&s, LO_REASON_UNKNOWN_DISTANCE);
  blame_cost_model(&s);
  if (has_many_overlaps(&s))
    blame_component(&s, LO_REASON_MAY_ALIAS);
  blame_node(&s, interleaving);
  blame_node(&s, reversal);
  blame_component(&s, LO_REASON_MAY_ALIAS);
  blame_order(&s, false);
  if (!s.cause.reason && !blame_node(&s, wide_product))
    s.cause.reason = LO_REASON_GCC_DECLINED;
  if (!is_worth_rewriting(&s))
    s.cause.remedy = NULL;
  s.cause.alone = is_alone(&s);
  report->if_scalar = s.cause;
  return s.blamed ? s.blamed->source : NULL;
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
  search s = {.nest = nest,
              .arena = report_arena,
              .report = report,
              .inside = kernel->statements,
              .loop = kernel->loop,
              .home = loop};
  lo_reason before = report->if_scalar.reason;
  if (kernel->loop == loop &&
      (lo_sequential_part(report) || before == LO_REASON_NO_VECTOR_FUNCTION ||
       before == LO_REASON_INDIRECT_SUBSCRIPT))
    return;
  bool found = (kernel->loop == loop && blame_subscript(&s)) ||
               (carries_value(kernel) && blame(&s, LO_REASON_RECURRENCE)) ||
               blame_node(&s, operation_obstacle) || blame_node(&s, layout_obstacle) ||
               blame_node(&s, interleaving) || blame_node(&s, reversal);
  if (!found)
    blame(&s, LO_REASON_UNPROFITABLE);
  /* The remedies were tried against the original, not against the new code. */
  s.cause.remedy = NULL;
  report->if_scalar = s.cause;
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
        !(plan->statements & lo_statements_in(nest->renumbered ? choice->source : nest, loop)) ||
        nest->arrays[lo_statement_store(&nest->statements[plan->order[plan->statement_count - 1]])
                         ->access->array]
            .is_panel)
      continue;
    vector |= plan->vector || plan->wavefront;
    scalar = plan->vector || plan->wavefront || scalar ? scalar : plan;
  }
  report->vectorized = !vector  ? LO_VECTORIZED_NO
                       : scalar ? LO_VECTORIZED_PARTLY
                                : LO_VECTORIZED_YES;
  if (scalar && report->innermost)
    blame_kernel(nest, scalar, loop, report_arena, report);
}

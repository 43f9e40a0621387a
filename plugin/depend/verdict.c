/* The statement graph of one loop as the user sees it, and a verdict on each of its components.

   The model's statements are finer than the user's: one that only computes a part of another counts
   as that other one here.  A variable's old value is never lost to its next, so only true
   dependences through variables are shown. */
#include <stdlib.h>

#include "loopopt/depend.h"

typedef struct judge {
  const lo_nest *nest;
  lo_arena *arena;
  lo_loop_report *report;
  int loop, lanes;
  int numbers[LO_MAX_STATEMENTS]; /* the user's statement for each of the model's */
  const lo_dependence **edges;    /* beside report->dependences */
} judge;

typedef enum evidence { CERTAIN, WITH_DISTANT, WITH_ASSUMED } evidence;

static lo_position position_of(const judge *j, const lo_node *node) {
  return node->source && node->source->position.file ? node->source->position : j->report->position;
}

static int compare_positions(lo_position a, lo_position b) {
  return a.line != b.line ? a.line - b.line : a.column - b.column;
}

/* A store that GCC made has no position; the value that it stores may. */
static lo_position statement_position(const judge *j, int s) {
  const lo_statement *statement = &j->nest->statements[s];
  for (int n = statement->node_count - 1; n >= 0; n--) {
    const lo_node *node = &statement->nodes[n];
    if (node->op != LO_OP_NONE && node->op != LO_OP_EXTERNAL && node->source &&
        node->source->position.file)
      return node->source->position;
  }
  return j->report->position;
}

/* GCC keeps `*p += x` in a variable and stores it too: that is one statement. */
static int same_assignment(const judge *j, lo_statement_set inside, int s) {
  const lo_statement *statements = j->nest->statements;
  const lo_node *store = lo_statement_store(&statements[s]);
  if (store->op != LO_OP_STORE || store->access->reference)
    return s;
  LO_EACH (t, inside) {
    const lo_node *other = lo_statement_store(&statements[t]);
    if (other->op == LO_OP_STORE && other->access->reference &&
        !j->nest->arrays[store->access->array].name &&
        statements[t].nodes[other->args[1]].origin == statements[s].nodes[store->args[1]].origin)
      return t;
  }
  return s;
}

static void add_position(judge *j, lo_statement_report *statement, lo_position position) {
  for (int i = 0; i < statement->position_count; i++)
    if (statement->positions[i].line == position.line)
      return;
  *LO_APPEND(j->arena, statement->positions, statement->position_count) = position;
}

static void number_statements(judge *j, lo_statement_set inside) {
  int owners[LO_MAX_STATEMENTS], order[LO_MAX_STATEMENTS], count = 0;
  LO_EACH (s, inside) {
    owners[s] = same_assignment(j, inside, j->nest->statements[s].owner);
    if (owners[s] != s)
      continue;
    int at = count++;
    for (; at > 0 &&
           compare_positions(statement_position(j, order[at - 1]), statement_position(j, s)) > 0;
         at--)
      order[at] = order[at - 1];
    order[at] = s;
  }
  j->report->statements = LO_NEW(j->arena, lo_statement_report, count);
  j->report->statement_count = count;
  for (int i = 0; i < count; i++) {
    const lo_statement *statement = &j->nest->statements[order[i]];
    lo_statement_report *report = &j->report->statements[i];
    add_position(j, report, statement_position(j, order[i]));
    /* Assignments on the sides of a branch that GCC merged into one store. */
    for (int n = 0; n < statement->node_count; n++) {
      const lo_node *choice = &statement->nodes[n];
      for (int side = 1; choice->op == LO_OP_SELECT && !choice->source && side <= 2; side++) {
        const lo_node *value = &statement->nodes[choice->args[side]];
        if (value->loop == statement->loop && value->source && value->source->position.file &&
            !value->access)
          add_position(j, report, value->source->position);
      }
    }
    LO_EACH (s, inside)
      j->numbers[s] = owners[s] == order[i] ? i : j->numbers[s];
  }
}

static lo_reference_report reference(const judge *j, int s, int n) {
  const lo_node *node = &j->nest->statements[s].nodes[n];
  const char *name = j->nest->arrays[node->access->array].name;
  if (node->source && node->source->op == LO_OP_PHI && node->source->name)
    name = node->source->name;
  bool is_source =
      node->source && (node->source->op == LO_OP_LOAD || node->source->op == LO_OP_STORE);
  return (lo_reference_report){.statement = j->numbers[s],
                               .position = is_source
                                               ? position_of(j, node)
                                               : j->report->statements[j->numbers[s]].positions[0],
                               .name = name ? lo_format(j->arena, "%s", name) : NULL};
}

static const char *directions(const judge *j, const lo_dependence *d) {
  char text[LO_MAX_DEPTH + 1] = {0};
  int length = 0;
  LO_EACH (loop, (d->less | d->equal | d->greater) &
                     ~lo_nest_around(j->nest, j->nest->loops[j->loop].parent)) {
    int ways =
        (int)((d->less >> loop & 1) | (d->equal >> loop & 1) << 1 | (d->greater >> loop & 1) << 2);
    text[length++] = "*<=*>***"[ways];
  }
  return lo_format(j->arena, "%s", text);
}

static bool is_fixed_place(const judge *j, const lo_dependence *d) {
  const lo_access *from = j->nest->statements[d->from].nodes[d->source].access;
  const lo_access *to = j->nest->statements[d->to].nodes[d->sink].access;
  return d->carrier >= 0 && lo_access_same(from, to) &&
         !(lo_access_loops(j->nest, to) & LO_LOOP_BIT(d->carrier));
}

static bool is_shown(const judge *j, const lo_dependence *d) {
  const lo_node *sink = &j->nest->statements[d->to].nodes[d->sink];
  if (d->carrier >= 0 && d->carrier < j->loop)
    return false;
  if (d->doubt && j->nest->region->loops[j->loop].independent && d->carrier == j->loop)
    return false;
  return (d->carrier >= 0 || j->numbers[d->from] != j->numbers[d->to]) &&
         (sink->access->reference || d->kind == LO_DEPENDENCE_TRUE);
}

static bool same_report(const lo_dependence_report *a, const lo_dependence_report *b) {
  return a->from.statement == b->from.statement && a->to.statement == b->to.statement &&
         a->kind == b->kind && a->carrier == b->carrier && a->distance == b->distance &&
         a->proved == b->proved && a->scalar == b->scalar &&
         !compare_positions(a->from.position, b->from.position) &&
         !compare_positions(a->to.position, b->to.position);
}

static void add_dependence(judge *j, const lo_dependence *d) {
  const lo_node *source = &j->nest->statements[d->from].nodes[d->source];
  const lo_node *sink = &j->nest->statements[d->to].nodes[d->sink];
  bool passed_on =
      sink->source && sink->source->op != LO_OP_LOAD && sink->source->op != LO_OP_STORE;
  lo_dependence_report entry = {
      .from = reference(j, d->from, d->source),
      .to = reference(j, d->to, d->sink),
      .kind = !sink->access->reference && sink->type->kind == LO_TYPE_BOOLEAN
                  ? LO_DEPENDENCE_CONTROL
                  : d->kind,
      .scalar = !sink->access->reference || (passed_on && d->kind == LO_DEPENDENCE_TRUE),
      .carrier = d->carrier < 0 ? 0
                                : j->report->depth + j->nest->loops[d->carrier].depth -
                                      j->nest->loops[j->loop].depth,
      /* A place that is written in every iteration holds the value of the one just before. */
      .has_distance =
          d->carrier != j->loop || d->constant || (is_fixed_place(j, d) && source->when < 0),
      .distance = d->carrier == j->loop ? d->distance : 0,
      .directions = directions(j, d),
      .proved = !d->doubt,
      .doubt = d->doubt};
  lo_loop_report *report = j->report;
  for (int i = 0; i < report->dependence_count; i++)
    if (same_report(&report->dependences[i], &entry))
      return;
  j->edges[report->dependence_count] = d;
  *LO_APPEND(j->arena, report->dependences, report->dependence_count) = entry;
}

static bool counts(const judge *j, const lo_dependence *d, evidence level) {
  if (d->doubt)
    return level == WITH_ASSUMED;
  return level != CERTAIN || d->carrier != j->loop || d->distance < (j->lanes > 1 ? j->lanes : 4);
}

static int find_components(const judge *j, lo_statement_set members, evidence level,
                           lo_statement_set *components) {
  lo_statement_set successors[LO_MAX_STATEMENTS] = {0};
  for (int i = 0; i < j->report->dependence_count; i++)
    if (counts(j, j->edges[i], level))
      successors[j->numbers[j->edges[i]->from]] |= LO_STATEMENT_BIT(j->numbers[j->edges[i]->to]);
  return lo_components(successors, members, components);
}

/* What stops MEMBERS, going by the dependences that count at LEVEL. */
static lo_reason obstacle(const judge *j, lo_statement_set members, evidence level) {
  lo_statement_set parts[LO_MAX_STATEMENTS];
  int part_count = find_components(j, members, level, parts);
  lo_reason reason = LO_REASON_NONE;
  for (int i = 0; i < j->report->dependence_count; i++) {
    const lo_dependence *d = j->edges[i];
    lo_statement_set ends =
        LO_STATEMENT_BIT(j->numbers[d->from]) | LO_STATEMENT_BIT(j->numbers[d->to]);
    int part = 0;
    while (part < part_count && (ends & ~parts[part]))
      part++;
    bool alone = part < part_count && !(parts[part] & (parts[part] - 1));
    if (part == part_count || !counts(j, d, level) ||
        (alone && (d->kind == LO_DEPENDENCE_ANTI || d->carrier != j->loop)))
      continue;
    lo_reason own = LO_REASON_RECURRENCE;
    if (level == WITH_ASSUMED)
      own = d->doubt;
    else if (d->carrier != j->loop)
      continue;
    else if (alone && d->kind == LO_DEPENDENCE_OUTPUT)
      own = LO_REASON_OUTPUT_DEPENDENCE;
    else if (alone && is_fixed_place(j, d))
      own = lo_classify_cycle(j->nest, &j->nest->statements[d->to], d->sink);
    if (own && (!reason || reason == LO_REASON_OUTPUT_DEPENDENCE || own == LO_REASON_RECURRENCE))
      reason = own;
  }
  return reason;
}

static lo_component_report judge_component(const judge *j, lo_statement_set members) {
  lo_component_report component = {.verdict = LO_VERDICT_SEQUENTIAL,
                                   .reason = obstacle(j, members, CERTAIN)};
  LO_EACH (s, members)
    *LO_APPEND(j->arena, component.statements, component.statement_count) = s;
  if (component.reason && component.reason != LO_REASON_REDUCTION)
    return component;
  lo_reason doubt = obstacle(j, members, WITH_ASSUMED);
  component.verdict = doubt              ? LO_VERDICT_ASSUMED
                      : component.reason ? LO_VERDICT_REDUCTION
                                         : LO_VERDICT_VECTOR;
  if (doubt)
    component.reason = doubt;
  else if (!component.reason && obstacle(j, members, WITH_DISTANT))
    component.reason = LO_REASON_LONG_DISTANCE;
  return component;
}

/* The likeliest cause, should GCC leave the loop scalar. */
static lo_reason likeliest_cause(const judge *j, lo_statement_set inside) {
  const lo_nest *nest = j->nest;
  lo_reason assumed = LO_REASON_NONE, scattered = LO_REASON_NONE;
  for (int i = 0; i < j->report->component_count; i++) {
    const lo_component_report *component = &j->report->components[i];
    if (component->verdict == LO_VERDICT_SEQUENTIAL)
      return component->reason;
    assumed = component->verdict == LO_VERDICT_ASSUMED ? component->reason : assumed;
  }
  for (int i = 0; i < j->report->dependence_count; i++)
    if (j->report->dependences[i].scalar && j->edges[i]->carrier == j->loop &&
        j->edges[i]->from != j->edges[i]->to &&
        j->numbers[j->edges[i]->from] != j->numbers[j->edges[i]->to])
      return LO_REASON_CARRIED_VALUE;
  LO_EACH (s, inside)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_node *node = &nest->statements[s].nodes[n];
      lo_reason reason =
          node->loop == j->loop ? lo_vector_obstacle(nest, node, j->loop) : LO_REASON_NONE;
      if (reason)
        return reason;
      if (node->op != LO_OP_LOAD && node->op != LO_OP_STORE)
        continue;
      const lo_poly *stride =
          lo_poly_coefficient(nest->arena, node->access->offset, LO_COUNTER(j->loop));
      if (!lo_poly_is_constant(stride) ||
          llabs(lo_poly_at(stride, 0)) > 4 * (int64_t)node->type->size)
        scattered = LO_REASON_SCATTERED_ACCESS;
    }
  const lo_poly *later =
      lo_poly_sub(nest->arena, nest->loops[j->loop].upper, nest->loops[j->loop].lower);
  if (lo_poly_is_constant(later) && lo_poly_at(later, 0) + 1 < j->lanes)
    return LO_REASON_FEW_ITERATIONS;
  if (assumed && (assumed != LO_REASON_MAY_ALIAS || !nest->region->target.frugal))
    return assumed;
  return scattered                     ? scattered
         : nest->region->target.frugal ? LO_REASON_COST_MODEL
                                       : LO_REASON_GCC_DECLINED;
}

void lo_judge_loop(const lo_nest *nest, lo_graph graph, int loop, lo_arena *report_arena,
                   lo_loop_report *report) {
  lo_statement_set inside = lo_statements_in(nest, loop);
  judge j = {.nest = nest,
             .arena = report_arena,
             .report = report,
             .loop = loop,
             .lanes = lo_vector_lanes(nest, inside),
             .edges = LO_NEW(nest->arena, const lo_dependence *, graph.count)};
  number_statements(&j, inside);
  for (int i = 0; i < graph.count; i++) {
    const lo_dependence *d = &graph.items[i];
    if ((inside >> d->from & 1) && (inside >> d->to & 1) && is_shown(&j, d))
      add_dependence(&j, d);
  }
  lo_statement_set components[LO_MAX_STATEMENTS], all = 0;
  for (int s = 0; s < report->statement_count; s++)
    all |= LO_STATEMENT_BIT(s);
  report->component_count = find_components(&j, all, WITH_ASSUMED, components);
  report->components = LO_NEW(report_arena, lo_component_report, report->component_count);
  for (int i = 0; i < report->component_count; i++)
    report->components[i] = judge_component(&j, components[i]);
  if (report->innermost)
    report->if_scalar = likeliest_cause(&j, inside);
}

/* The statement graph of one loop as the user sees it, and a verdict on each of its components.

   The model's statements are finer than the user's: one that only computes a part of another counts
   as that other one here.  A variable's old value is never lost to its next, so only true
   dependences through variables are shown. */
#include <string.h>

#include "constructs.h"
#include "loopopt/work.h"

typedef struct listed_edge {
  int number;
  const struct listed_edge *next;
} listed_edge;

typedef struct judge {
  const lo_nest *nest;
  lo_arena *arena;
  lo_loop_report *report;
  int loop, lanes;
  int numbers[LO_MAX_STATEMENTS]; /* the user's statement for each of the model's */
  const lo_dependence **edges;    /* beside report->dependences */
  int edge_count;
  const listed_edge **between; /* for each pair of the user's statements */
} judge;

/* For each dependence that is reported, with the quotes and the notes that are made of it. */
enum { REPORTED_WORK = 4000, COMPARED_WORK = 5 };

enum { NARROWEST_VECTOR_BYTES = 16, USUAL_LANES = 4 };

typedef enum evidence { WITHOUT_ANTI, CERTAIN, WITH_DISTANT, WITH_ASSUMED } evidence;

static lo_position position_of(const judge *j, const lo_node *node) {
  return node->source && node->source->position.file ? node->source->position : j->report->position;
}

static int compare_positions(lo_position a, lo_position b) {
  return a.line != b.line ? a.line - b.line : a.column - b.column;
}

/* A store that GCC made has no position; the value that it stores may. */
static const lo_position *own_position(const lo_statement *statement) {
  for (int n = statement->node_count - 1; n >= 0; n--) {
    const lo_node *node = &statement->nodes[n];
    if (node->op != LO_OP_NONE && node->op != LO_OP_EXTERNAL && node->source &&
        node->source->position.file)
      return &node->source->position;
  }
  return NULL;
}

static lo_position statement_position(const judge *j, int s) {
  const lo_position *own = own_position(&j->nest->statements[s]);
  for (int part = s - 1; !own && part >= 0; part--)
    if (j->nest->statements[part].owner == s)
      own = own_position(&j->nest->statements[part]);
  return own ? *own : j->report->position;
}

static bool reads_array(const lo_statement *statement, int array) {
  for (int n = 0; n < statement->node_count; n++)
    if (statement->nodes[n].op == LO_OP_LOAD && statement->nodes[n].access->array == array)
      return true;
  return false;
}

static bool is_read(const judge *j, lo_statement_set among, int array) {
  LO_EACH (s, among)
    if (reads_array(&j->nest->statements[s], array))
      return true;
  return false;
}

/* Whether the statement S is only GCC's bookkeeping for the assignment T. */
static bool is_part_of(const judge *j, lo_statement_set inside, int s, int t) {
  const lo_statement *part = &j->nest->statements[s], *whole = &j->nest->statements[t];
  const lo_node *store = lo_statement_store(part), *other = lo_statement_store(whole);
  if (store->op != LO_OP_STORE || other->op != LO_OP_STORE || !own_position(whole))
    return false;
  int array = store->access->array;
  /* A variable's first value, or its way back into memory. */
  if (!own_position(part) && part->loop != whole->loop)
    return array == other->access->array || reads_array(part, other->access->array);
  if (store->access->reference || part->loop != whole->loop)
    return false;
  /* `*p += x`, kept in a variable and stored too. */
  if (other->access->reference && !j->nest->arrays[array].name &&
      whole->nodes[other->args[1]].origin == part->nodes[store->args[1]].origin)
    return true;
  /* A second copy of a variable, for use after the loop. */
  return !other->access->reference && !is_read(j, inside, array) &&
         is_read(j, inside, other->access->array) &&
         !compare_positions(statement_position(j, s), statement_position(j, t));
}

static int written_array(const lo_statement *statement) {
  const lo_node *store = lo_statement_store(statement);
  return store->op == LO_OP_STORE ? store->access->array : -1;
}

/* A condition or a step that several statements share belongs to the one whose result it reads.
   Given to another, it would draw that one into the cycle. */
static int owner_of(const judge *j, lo_statement_set inside, int s) {
  const lo_statement *statements = j->nest->statements, *part = &statements[s];
  bool condition = lo_statement_store(part)->type->kind == LO_TYPE_BOOLEAN;
  LO_EACH (t, part->owner == s ? 0 : inside) {
    int array = written_array(&statements[t]);
    if (statements[t].owner == t && array >= 0 && reads_array(part, array) &&
        (condition || j->nest->arrays[array].kind == LO_ARRAY_VARIABLE) &&
        reads_array(&statements[t], written_array(part)))
      return t;
  }
  return inside >> part->owner & 1 ? part->owner : s;
}

static void find_owners(const judge *j, lo_statement_set inside, int *owners) {
  LO_EACH (s, inside)
    owners[s] = owner_of(j, inside, s);
  LO_EACH (s, inside)
    LO_EACH (t, inside) {
      int whole = owners[t];
      if (owners[s] != s || whole == s || j->nest->statements[t].owner != t ||
          !is_part_of(j, inside, s, t))
        continue;
      LO_EACH (u, inside)
        owners[u] = owners[u] == s ? whole : owners[u];
    }
}

/* One position for each line, in order. */
static void add_position(judge *j, lo_statement_report *statement, lo_position position) {
  for (int i = 0; i < statement->position_count; i++)
    if (statement->positions[i].line == position.line)
      return;
  int at = statement->position_count;
  LO_APPEND(j->arena, statement->positions, statement->position_count);
  for (; at > 0 && statement->positions[at - 1].line > position.line; at--)
    statement->positions[at] = statement->positions[at - 1];
  statement->positions[at] = position;
}

static bool is_computed_in(const lo_node *value, int loop) {
  return value->op != LO_OP_NONE && value->loop == loop && value->source &&
         value->source->position.file && !value->access;
}

/* GCC merges the assignments on the sides of a branch, and successive ones to a variable. */
static void add_merged(judge *j, const lo_statement *statement, lo_statement_report *report) {
  const lo_node *store = lo_statement_store(statement);
  if (store->op != LO_OP_STORE)
    return;
  const char *variable =
      store->access->reference ? NULL : j->nest->arrays[store->access->array].name;
  bool *stored = LO_NEW(j->nest->arena, bool, statement->node_count);
  stored[store->args[1]] = true;
  for (int n = statement->node_count - 2; n >= 0; n--) {
    const lo_node *node = &statement->nodes[n];
    if (stored[n] && node->op == LO_OP_SELECT && !node->source)
      stored[node->args[1]] = stored[node->args[2]] = true;
    if (is_computed_in(node, statement->loop) &&
        ((stored[n] && n != store->args[1] && (variable || !node->source->name)) ||
         (variable && node->source->name && strcmp(variable, node->source->name) == 0)))
      add_position(j, report, node->source->position);
  }
}

static void number_statements(judge *j, lo_statement_set inside) {
  int owners[LO_MAX_STATEMENTS], order[LO_MAX_STATEMENTS], count = 0;
  find_owners(j, inside, owners);
  LO_EACH (s, inside) {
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
    add_position(j, &j->report->statements[i], statement_position(j, order[i]));
    add_merged(j, &j->nest->statements[order[i]], &j->report->statements[i]);
    LO_EACH (s, inside)
      j->numbers[s] = owners[s] == order[i] ? i : j->numbers[s];
  }
}

/* The model may keep a variable in the element that it ends up in; the user's code does not. */
static bool is_variable(const lo_node *node) {
  return !node->access->reference ||
         (node->source && node->source->op != LO_OP_LOAD && node->source->op != LO_OP_STORE);
}

static lo_reference_report reference(const judge *j, int s, int n, int number) {
  const lo_node *node = &j->nest->statements[s].nodes[n];
  const char *name = j->nest->arrays[node->access->array].name;
  if (node->source && node->source->op == LO_OP_PHI && node->source->name)
    name = node->source->name;
  bool is_source =
      node->source && (node->source->op == LO_OP_LOAD || node->source->op == LO_OP_STORE);
  return (lo_reference_report){.statement = number,
                               .position = is_source ? position_of(j, node)
                                                     : j->report->statements[number].positions[0],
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

/* Whether the statement S only reads an element for other statements, before it is overwritten. */
static bool is_early_read(const judge *j, int s) {
  const lo_statement *statement = &j->nest->statements[s];
  const lo_node *store = lo_statement_store(statement);
  if (statement->owner == s || store->op != LO_OP_STORE)
    return false;
  const lo_node *value = &statement->nodes[store->args[1]];
  return value->op == LO_OP_LOAD && !is_variable(value);
}

/* The user's statements for the model's statement S.  An early read belongs to all that use it. */
static lo_statement_set users_of(const judge *j, int s) {
  lo_statement_set users = 0;
  LO_EACH (t, is_early_read(j, s) ? lo_statements_in(j->nest, j->loop) : 0)
    if (reads_array(&j->nest->statements[t], written_array(&j->nest->statements[s])))
      users |= LO_STATEMENT_BIT(j->numbers[t]);
  return users ? users : LO_STATEMENT_BIT(j->numbers[s]);
}

static bool is_shown(const judge *j, const lo_dependence *d) {
  const lo_node *sink = &j->nest->statements[d->to].nodes[d->sink];
  if (d->carrier >= 0 && d->carrier < j->loop)
    return false;
  if (d->doubt && j->nest->region->loops[j->loop].independent && d->carrier == j->loop)
    return false;
  const lo_node *source = &j->nest->statements[d->from].nodes[d->source];
  bool alive =
      d->carrier < 0 || !(lo_access_loops(j->nest, (is_variable(sink) ? sink : source)->access) &
                          LO_LOOP_BIT(d->carrier));
  if (alive && (is_variable(source) || (is_variable(sink) && d->doubt)) &&
      (d->doubt || d->kind != LO_DEPENDENCE_TRUE))
    return false;
  return sink->access->reference || (d->kind == LO_DEPENDENCE_TRUE && !is_early_read(j, d->from));
}

static bool same_report(const lo_dependence_report *a, const lo_dependence_report *b) {
  return a->from.statement == b->from.statement && a->to.statement == b->to.statement &&
         a->kind == b->kind && a->carrier == b->carrier && a->distance == b->distance &&
         a->proved == b->proved && a->scalar == b->scalar &&
         !compare_positions(a->from.position, b->from.position) &&
         !compare_positions(a->to.position, b->to.position);
}

static void add_dependence(judge *j, const lo_dependence *d, int from, int to) {
  const lo_node *source = &j->nest->statements[d->from].nodes[d->source];
  const lo_node *sink = &j->nest->statements[d->to].nodes[d->sink];
  bool passed_on =
      sink->source && sink->source->op != LO_OP_LOAD && sink->source->op != LO_OP_STORE;
  lo_dependence_report entry = {
      .from = reference(j, d->from, d->source, from),
      .to = reference(j, d->to, d->sink, to),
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
  const listed_edge **list = &j->between[from * report->statement_count + to];
  for (const listed_edge *old = *list; old; old = old->next)
    if (same_report(&report->dependences[old->number], &entry) || !lo_spend_work(COMPARED_WORK))
      return;
  lo_spend_work(REPORTED_WORK);
  *list = lo_copy(j->nest->arena, &(listed_edge){j->edge_count, *list}, 1, sizeof **list);
  *LO_APPEND(j->nest->arena, j->edges, j->edge_count) = d;
  *LO_APPEND(j->arena, report->dependences, report->dependence_count) = entry;
}

static bool counts(const judge *j, const lo_dependence *d, evidence level) {
  if (d->doubt)
    return level == WITH_ASSUMED;
  if (level == WITHOUT_ANTI && d->kind == LO_DEPENDENCE_ANTI)
    return false;
  return level > CERTAIN || d->carrier != j->loop || d->distance < j->lanes;
}

static int find_components(const judge *j, lo_statement_set members, evidence level,
                           lo_statement_set *components) {
  lo_statement_set successors[LO_MAX_STATEMENTS] = {0};
  for (int i = 0; i < j->edge_count; i++)
    if (counts(j, j->edges[i], level))
      successors[j->report->dependences[i].from.statement] |=
          LO_STATEMENT_BIT(j->report->dependences[i].to.statement);
  return lo_components(successors, members, components);
}

/* Whether STATEMENT either keeps what LOAD reads or replaces it, going by other values only. */
static bool keeps_or_replaces(const judge *j, const lo_statement *statement, int load) {
  bool *carries = LO_NEW(j->nest->arena, bool, statement->node_count);
  carries[load] = true;
  for (int n = load + 1; n < statement->node_count - 1; n++) {
    const lo_node *node = &statement->nodes[n];
    for (int i = 0; node->op != LO_OP_NONE && i < LO_MAX_OPERANDS; i++) {
      if (node->args[i] < 0 || !carries[node->args[i]])
        continue;
      if (node->op != LO_OP_SELECT || i == 0)
        return false;
      carries[n] = true;
    }
  }
  return true;
}

static lo_reason classify(const judge *j, const lo_dependence *d) {
  const lo_statement *statement = &j->nest->statements[d->to];
  /* The cycle may go on in a second part of the statement. */
  const lo_statement *rest = &j->nest->statements[d->from];
  for (int n = 0; rest != statement && n < rest->node_count; n++) {
    const lo_node *node = &rest->nodes[n];
    if (node->op == LO_OP_LOAD && node->access->array == written_array(statement) &&
        node->type->kind != LO_TYPE_BOOLEAN && !keeps_or_replaces(j, rest, n))
      return LO_REASON_RECURRENCE;
  }
  if ((rest == statement || reads_array(rest, written_array(statement))) &&
      is_variable(&statement->nodes[d->sink]) && keeps_or_replaces(j, statement, d->sink))
    return LO_REASON_REDUCTION;
  if (lo_is_rounded_sum(statement, d->sink))
    return LO_REASON_ORDERED_REDUCTION;
  return lo_classify_cycle(j->nest, statement, d->sink);
}

/* What stops MEMBERS, going by the dependences that count at LEVEL. */
static lo_reason obstacle(const judge *j, lo_statement_set members, evidence level) {
  lo_statement_set parts[LO_MAX_STATEMENTS];
  int part_count = find_components(j, members, level, parts);
  lo_reason reason = LO_REASON_NONE;
  for (int i = 0; i < j->edge_count; i++) {
    const lo_dependence *d = j->edges[i];
    lo_statement_set ends = LO_STATEMENT_BIT(j->report->dependences[i].from.statement) |
                            LO_STATEMENT_BIT(j->report->dependences[i].to.statement);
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
      own = classify(j, d);
    if (own && (!reason || reason == LO_REASON_OUTPUT_DEPENDENCE || own == LO_REASON_RECURRENCE ||
                own == LO_REASON_INDIRECT_SUBSCRIPT))
      reason = own;
  }
  return reason;
}

/* Whether the node LOAD feeds a subscript in STATEMENT. */
static bool feeds_subscript(const judge *j, const lo_statement *statement, int load) {
  bool *fed = LO_NEW(j->nest->arena, bool, statement->node_count);
  fed[load] = true;
  for (int n = load + 1; n < statement->node_count; n++) {
    const lo_node *node = &statement->nodes[n];
    for (int i = node->op == LO_OP_SELECT; node->op != LO_OP_NONE && i < LO_MAX_OPERANDS; i++)
      fed[n] |= node->args[i] >= 0 && fed[node->args[i]] && (i == 0 || !node->access);
    if (fed[n] && node->access)
      return true;
  }
  return false;
}

/* Whether MEMBERS only add an invariant to a variable, whose values a formula would give. */
static bool only_step(const judge *j, lo_statement_set members) {
  LO_EACH (s, lo_statements_in(j->nest, j->loop))
    for (int n = 0; members >> j->numbers[s] & 1 && n < j->nest->statements[s].node_count; n++) {
      const lo_node *node = &j->nest->statements[s].nodes[n];
      if (node->access ? node->access->reference != NULL
                       : node->op != LO_OP_NONE && node->op != LO_OP_EXTERNAL &&
                             node->op != LO_OP_ADD && node->op != LO_OP_SUB)
        return false;
    }
  return true;
}

/* The model's statements in the cycle MEMBERS that work with the value it carries.  The others only
   compute an operand, which they may share with statements outside. */
static lo_statement_set carrying_parts(const judge *j, lo_statement_set members) {
  const lo_statement *statements = j->nest->statements;
  lo_statement_set parts = 0, inside = lo_statements_in(j->nest, j->loop);
  for (int i = 0; i < j->edge_count; i++) {
    const lo_dependence_report *d = &j->report->dependences[i];
    if (d->carrier && members >> d->from.statement & 1 && members >> d->to.statement & 1)
      parts |= LO_STATEMENT_BIT(j->edges[i]->from) | LO_STATEMENT_BIT(j->edges[i]->to);
  }
  LO_EACH (t, inside)
    LO_EACH (s, members >> j->numbers[t] & 1 ? parts : 0)
      if (reads_array(&statements[t], written_array(&statements[s])))
        parts |= LO_STATEMENT_BIT(t);
  return parts;
}

/* What the cycle MEMBERS is, given the use that other statements make of its variables. */
static lo_reason with_other_uses(const judge *j, lo_statement_set members, lo_reason reason) {
  bool carries = false, shared = false, subscripts = false, looked_up = false;
  lo_statement_set carrying = carrying_parts(j, members);
  for (int i = 0; i < j->edge_count; i++) {
    const lo_dependence_report *d = &j->report->dependences[i];
    const lo_dependence *edge = j->edges[i];
    if (!(members >> d->from.statement & 1) || !(carrying >> edge->from & 1) ||
        (!d->scalar && (d->kind != LO_DEPENDENCE_TRUE || !is_fixed_place(j, edge))))
      continue;
    const lo_statement *user = &j->nest->statements[edge->to];
    int result = written_array(user);
    lo_array_kind kind = result < 0 ? LO_ARRAY_OUTPUT : j->nest->arrays[result].kind;
    bool leaves = !(members >> d->to.statement & 1);
    bool subscript = d->scalar && feeds_subscript(j, user, edge->sink);
    carries |= !leaves && d->carrier;
    /* What is needed only after the loop needs only the final value. */
    shared |= leaves && kind != LO_ARRAY_OUTPUT &&
              (kind != LO_ARRAY_VARIABLE || is_read(j, lo_statements_in(j->nest, j->loop), result));
    subscripts |= subscript;
    /* As in a CRC: the next value comes from a table, at a place that this one gives. */
    looked_up |=
        subscript && !leaves && d->from.statement == d->to.statement && kind == LO_ARRAY_VARIABLE;
  }
  if (carries && subscripts)
    return looked_up ? LO_REASON_RECURRENCE : LO_REASON_MOVING_SUBSCRIPT;
  bool combines = reason != LO_REASON_RECURRENCE && reason != LO_REASON_OUTPUT_DEPENDENCE;
  return shared && combines && !only_step(j, members) ? LO_REASON_PARTIAL_RESULTS : reason;
}

/* Whether the cycle MEMBERS would open if all reads were made in time. */
static bool only_overwrites(const judge *j, lo_statement_set members) {
  lo_statement_set parts[LO_MAX_STATEMENTS];
  int count = __builtin_popcountll(members);
  return count > 1 && find_components(j, members, WITHOUT_ANTI, parts) == count &&
         !obstacle(j, members, WITHOUT_ANTI);
}

static lo_component_report judge_component(const judge *j, lo_statement_set members) {
  lo_component_report component = {.verdict = LO_VERDICT_SEQUENTIAL,
                                   .reason = obstacle(j, members, CERTAIN)};
  if (component.reason)
    component.reason = with_other_uses(j, members, component.reason);
  if (component.reason == LO_REASON_RECURRENCE && only_overwrites(j, members))
    component.reason = LO_REASON_OVERWRITE_CYCLE;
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

static void add_component(judge *j, lo_component_report component) {
  *LO_APPEND(j->arena, j->report->components, j->report->component_count) = component;
}

static void add_assumed(judge *j, lo_statement_set members, lo_reason doubt) {
  if (!members)
    return;
  lo_component_report component = judge_component(j, members);
  component.verdict = LO_VERDICT_ASSUMED;
  component.reason = doubt;
  add_component(j, component);
}

/* A statement that only an assumption ties to a sequential one is not sequential itself. */
static void add_cycle(judge *j, lo_statement_set members) {
  lo_component_report whole = judge_component(j, members);
  if (whole.verdict != LO_VERDICT_SEQUENTIAL) {
    add_component(j, whole);
    return;
  }
  lo_statement_set parts[LO_MAX_STATEMENTS], tied = 0;
  lo_reason doubt = obstacle(j, members, WITH_ASSUMED);
  for (int i = 0, count = find_components(j, members, WITH_DISTANT, parts); i < count; i++) {
    lo_component_report part = judge_component(j, parts[i]);
    if (part.verdict != LO_VERDICT_SEQUENTIAL) {
      tied |= parts[i];
      continue;
    }
    add_assumed(j, tied, doubt);
    add_component(j, part);
    tied = 0;
  }
  add_assumed(j, tied, doubt);
}

int lo_shortest_vector(const lo_nest *nest, lo_statement_set statements) {
  int lanes = lo_vector_lanes(nest, statements), bytes = nest->region->target.vector_bytes;
  if (lanes == 1)
    return USUAL_LANES;
  for (; bytes > NARROWEST_VECTOR_BYTES && lanes > 2; bytes /= 2)
    lanes /= 2;
  return lanes;
}

void lo_judge_loop(const lo_nest *nest, lo_graph graph, int loop, lo_arena *report_arena,
                   lo_loop_report *report) {
  lo_statement_set inside = lo_statements_in(nest, loop);
  judge j = {.nest = nest,
             .arena = report_arena,
             .report = report,
             .loop = loop,
             .lanes = lo_shortest_vector(nest, inside)};
  number_statements(&j, inside);
  j.between = LO_NEW(nest->arena, const listed_edge *,
                     (size_t)report->statement_count * report->statement_count);
  for (int i = 0; i < graph.count && !lo_out_of_work(); i++) {
    const lo_dependence *d = &graph.items[i];
    if (!(inside >> d->from & 1) || !(inside >> d->to & 1) || !is_shown(&j, d))
      continue;
    LO_EACH (from, users_of(&j, d->from))
      LO_EACH (to, users_of(&j, d->to))
        if (d->carrier >= 0 || from != to)
          add_dependence(&j, d, from, to);
  }
  if (lo_out_of_work())
    return;
  lo_statement_set components[LO_MAX_STATEMENTS], all = 0;
  for (int s = 0; s < report->statement_count; s++)
    all |= LO_STATEMENT_BIT(s);
  for (int i = 0, count = find_components(&j, all, WITH_ASSUMED, components); i < count; i++)
    add_cycle(&j, components[i]);
}

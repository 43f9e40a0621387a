/* A loop's report in sentences: the verdict, each component with the dependences that hold it
   together, what was changed, and what GCC made of the result. */
#include <inttypes.h>
#include <string.h>

#include "loopopt/writers.h"

/* Longer lists are cut short; the JSON report has them whole. */
enum { MAX_DEPENDENCES = 8, MAX_OVERLAPS = 3, MAX_NAMES = 12 };

typedef struct explainer {
  lo_arena *arena;
  const lo_loop_report *loop;
  lo_notes notes;
  bool remedy_given[LO_REASON_COUNT];
} explainer;

#define SAY(e, where, ...) say(e, where, lo_format((e)->arena, __VA_ARGS__))

static void say(explainer *e, lo_position where, const char *text) {
  *LO_APPEND(e->arena, e->notes.items, e->notes.count) =
      (lo_note){where.file ? where : e->loop->position, text};
}

static const char *plural(int64_t count) {
  return count == 1 ? "" : "s";
}

/* "S1, S2 and S3", where LAST is " and ". */
static const char *statement_list(lo_arena *arena, const lo_component_report *component,
                                  const char *last) {
  const char *text = "";
  int count = component->statement_count;
  for (int i = 0; i < count; i++) {
    if (i == MAX_NAMES)
      return lo_format(arena, "%s and %d more", text, count - i);
    const char *joint = i == count - 1 ? last : ", ";
    text = lo_format(arena, "%s%sS%d", text, i ? joint : "", component->statements[i] + 1);
  }
  return text;
}

static const char *component_order(lo_arena *arena, const lo_loop_report *loop) {
  const char *text = "";
  for (int i = 0; i < loop->component_count; i++) {
    if (i == MAX_NAMES)
      return lo_format(arena, "%s, ...", text);
    const lo_component_report *component = &loop->components[i];
    bool cycle = component->statement_count > 1;
    text = lo_format(arena, "%s%s%s%s%s", text, i ? ", " : "", cycle ? "{" : "",
                     statement_list(arena, component, ", "), cycle ? "}" : "");
  }
  return text;
}

static const char *reason_text(lo_arena *arena, lo_reason reason, const char *detail) {
  return lo_format(arena, "%s%s [%s]", lo_reason_wording(reason),
                   detail ? lo_format(arena, " (%s)", detail) : "", lo_reason_name(reason));
}

static const char *loop_name(lo_arena *arena, const lo_loop_report *loop) {
  if (loop->index)
    return lo_format(arena, "the '%s' loop", loop->index);
  return loop->innermost ? "the loop" : "this outer loop";
}

static const char *carried_text(lo_arena *arena, const lo_loop_report *loop) {
  int proved = 0;
  bool assumed = false;
  for (int i = 0; i < loop->dependence_count; i++)
    if (loop->dependences[i].carrier == loop->depth) {
      proved += loop->dependences[i].proved;
      assumed |= !loop->dependences[i].proved;
    }
  const char *name = loop_name(arena, loop);
  if (!proved)
    return lo_format(arena, "%s carries %s", name,
                     assumed ? "only assumed dependences" : "no dependence");
  return lo_format(arena, "%s carries %d dependence%s%s", name, proved, plural(proved),
                   assumed ? ", and others that are assumed" : "");
}

static const char *share_text(lo_arena *arena, int some, int all) {
  if (all == 1)
    return some ? "the statement can" : "the statement cannot";
  if (all == 2 && some != 1)
    return some ? "both statements can" : "neither statement can";
  if (some == 0 || some == all)
    return lo_format(arena, "%s %d statements can", some ? "all" : "none of the", all);
  return lo_format(arena, "%d of %d statements can", some, all);
}

static const char *verdict_text(lo_arena *arena, const lo_loop_report *loop) {
  if (!loop->statement_count)
    return loop->reason ? reason_text(arena, loop->reason, loop->detail)
                        : "no statement of the loop was analysed";
  if (!loop->innermost)
    return carried_text(arena, loop);
  int vector = 0;
  int assumed = 0;
  for (int i = 0; i < loop->component_count; i++) {
    const lo_component_report *component = &loop->components[i];
    if (component->verdict == LO_VERDICT_ASSUMED)
      assumed += component->statement_count;
    else if (component->verdict != LO_VERDICT_SEQUENTIAL)
      vector += component->statement_count;
  }
  const char *text = lo_format(arena, "%s be vectorized",
                               share_text(arena, vector ? vector : assumed, loop->statement_count));
  if (assumed)
    text = lo_format(arena, "%s%s if the assumed dependences are not real", text,
                     vector ? lo_format(arena, ", and %d more", assumed) : "");
  if (loop->component_count == 1)
    return text;
  return lo_format(arena, "%s; order %s", text, component_order(arena, loop));
}

static const char *reference_text(lo_arena *arena, const lo_dependence_report *dependence,
                                  const lo_reference_report *reference) {
  if (reference->text)
    return lo_format(arena, "'%s'", reference->text);
  if (reference->name)
    return lo_format(arena, "'%s'", reference->name);
  return dependence->scalar ? "a value" : "memory";
}

/* When the source of DEPENDENCE runs, seen from its sink. */
static const char *time_text(const explainer *e, const lo_dependence_report *dependence) {
  if (!dependence->carrier)
    return "in the same iteration";
  const char *of =
      e->loop->innermost ? "" : lo_format(e->arena, " of %s", loop_name(e->arena, e->loop));
  if (!dependence->has_distance)
    return lo_format(e->arena, "in an earlier iteration%s", of);
  return lo_format(e->arena, "%" PRId64 " iteration%s%s earlier", dependence->distance,
                   plural(dependence->distance), of);
}

static const char *dependence_text(const explainer *e, const lo_dependence_report *dependence) {
  lo_arena *arena = e->arena;
  int from = dependence->from.statement + 1;
  int to = dependence->to.statement + 1;
  const char *when = time_text(e, dependence);
  if (dependence->kind == LO_DEPENDENCE_CONTROL)
    return lo_format(arena, "S%d depends on a condition that S%d tested %s", to, from, when);
  if (dependence->scalar && dependence->kind == LO_DEPENDENCE_TRUE) {
    if (!dependence->carrier)
      return lo_format(arena, "S%d uses the value of S%d from the same iteration", to, from);
    return lo_format(arena, "S%d uses %s, computed by S%d %s", to,
                     reference_text(arena, dependence, &dependence->to), from, when);
  }
  const char *action = dependence->kind == LO_DEPENDENCE_TRUE ? "reads" : "overwrites";
  const char *earlier = dependence->kind == LO_DEPENDENCE_ANTI ? "read" : "written";
  const char *sink = reference_text(arena, dependence, &dependence->to);
  if (dependence->proved)
    return lo_format(arena, "S%d %s %s, %s by S%d %s", to, action, sink, earlier, from, when);
  const char *source = reference_text(arena, dependence, &dependence->from);
  const char *as =
      *source == '\'' && strcmp(source, sink) != 0 ? lo_format(arena, " as %s", source) : "";
  return lo_format(arena, "S%d %s %s, which S%d may have %s%s %s", to, action, sink, from, earlier,
                   as, when);
}

static bool is_named_overlap(const lo_dependence_report *dependence) {
  return dependence->doubt == LO_REASON_MAY_ALIAS && dependence->from.name && dependence->to.name &&
         strcmp(dependence->from.name, dependence->to.name) != 0;
}

static void say_dependence(explainer *e, const lo_dependence_report *dependence) {
  if (!e->loop->innermost && is_named_overlap(dependence)) {
    SAY(e, dependence->to.position, "'%s' may overlap '%s' [%s]", dependence->to.name,
        dependence->from.name, lo_reason_name(dependence->doubt));
    return;
  }
  const char *text = dependence_text(e, dependence);
  if (dependence->directions && strlen(dependence->directions) > 1)
    text = lo_format(e->arena, "%s; directions (%s)", text, dependence->directions);
  if (dependence->doubt)
    text = lo_format(e->arena, "%s [%s]", text, lo_reason_name(dependence->doubt));
  lo_position where = dependence->to.position;
  say(e, where.file ? where : e->loop->statements[dependence->to.statement].positions[0], text);
}

static bool holds(const lo_component_report *component, int statement) {
  for (int i = 0; i < component->statement_count; i++)
    if (component->statements[i] == statement)
      return true;
  return false;
}

/* Whether DEPENDENCE is part of COMPONENT's cycle or, with no component, carried by the loop. */
static bool is_shown(const explainer *e, const lo_dependence_report *dependence,
                     const lo_component_report *component) {
  if (!component)
    return dependence->carrier == e->loop->depth;
  if (dependence->from.statement == dependence->to.statement &&
      (!dependence->carrier || (dependence->kind == LO_DEPENDENCE_ANTI && dependence->proved)))
    return false;
  bool assumed = component->verdict == LO_VERDICT_ASSUMED && !dependence->proved;
  return (assumed || holds(component, dependence->from.statement)) &&
         holds(component, dependence->to.statement);
}

static bool is_same_overlap(const lo_dependence_report *a, const lo_dependence_report *b) {
  return is_named_overlap(a) && is_named_overlap(b) &&
         ((!strcmp(a->from.name, b->from.name) && !strcmp(a->to.name, b->to.name)) ||
          (!strcmp(a->from.name, b->to.name) && !strcmp(a->to.name, b->from.name)));
}

/* The order in which dependences are listed. */
enum { WITHIN_ITERATION, CARRIED, ASSUMED_READ, ASSUMED_WRITE, RANK_COUNT };

static int rank_of(const lo_dependence_report *dependence) {
  if (dependence->proved)
    return dependence->carrier ? CARRIED : WITHIN_ITERATION;
  return dependence->kind == LO_DEPENDENCE_TRUE ? ASSUMED_READ : ASSUMED_WRITE;
}

/* The arrays that may overlap, as "'a', 'b'", or "". */
static const char *overlapping_names(const explainer *e, const lo_component_report *component) {
  const char *names = "";
  for (int i = 0; i < e->loop->dependence_count; i++) {
    const lo_dependence_report *d = &e->loop->dependences[i];
    for (int end = 0; end < 2 && is_named_overlap(d) && is_shown(e, d, component); end++) {
      const char *name = lo_format(e->arena, "'%s'", end ? d->to.name : d->from.name);
      if (!strstr(names, name))
        names = lo_format(e->arena, "%s%s%s", names, *names ? ", " : "", name);
    }
  }
  return names;
}

/* Those within an iteration leave room for what closes the cycle.  Two arrays that may overlap are
   named once, and after a few such pairs only in a list. */
static void say_dependences(explainer *e, const lo_component_report *component) {
  const lo_dependence_report *said[MAX_DEPENDENCES];
  int count = 0, overlaps = 0, unsaid = 0;
  for (int rank = 0; rank < RANK_COUNT; rank++)
    for (int i = 0; i < e->loop->dependence_count; i++) {
      const lo_dependence_report *dependence = &e->loop->dependences[i];
      bool wanted = rank_of(dependence) == rank && is_shown(e, dependence, component);
      for (int k = 0; wanted && k < count; k++)
        wanted = !is_same_overlap(said[k], dependence);
      if (!wanted)
        continue;
      if (count >= (rank == WITHIN_ITERATION ? MAX_DEPENDENCES / 2 : MAX_DEPENDENCES) ||
          (is_named_overlap(dependence) && ++overlaps > MAX_OVERLAPS))
        unsaid++;
      else
        say_dependence(e, said[count++] = dependence);
    }
  if (!unsaid)
    return;
  const char *names = overlapping_names(e, component);
  SAY(e, e->loop->position, "and %d more, which json=PATH lists%s%s", unsaid,
      *names ? "; the overlaps are among " : "", names);
}

static void say_remedy(explainer *e, lo_position where, lo_reason reason) {
  if (!lo_reason_remedy(reason) || e->remedy_given[reason] ||
      e->loop->vectorized == LO_VECTORIZED_YES)
    return;
  e->remedy_given[reason] = true;
  SAY(e, where, "remedy: %s", lo_reason_remedy(reason));
}

static const char *component_text(lo_arena *arena, const lo_component_report *component) {
  static const char *const predicates[][2] = {
      [LO_VERDICT_VECTOR] = {"is a vector statement", "are vector statements"},
      [LO_VERDICT_SEQUENTIAL] = {"is sequential", "are sequential"},
      [LO_VERDICT_REDUCTION] = {"is a reduction", "form a reduction"},
      [LO_VERDICT_ASSUMED] = {"may depend on itself", "may depend on each other"}};
  const char *subject = statement_list(arena, component, " and ");
  bool several = component->statement_count > 1;
  if (component->reason == LO_REASON_RECURRENCE)
    return lo_format(arena, "%s %s a recurrence [%s]", subject, several ? "form" : "is",
                     lo_reason_name(component->reason));
  const char *text = lo_format(arena, "%s %s", subject, predicates[component->verdict][several]);
  if (!component->reason)
    return text;
  return lo_format(arena, "%s: %s", text, reason_text(arena, component->reason, NULL));
}

static void say_component(explainer *e, const lo_component_report *component) {
  lo_position where = e->loop->statements[component->statements[0]].positions[0];
  say(e, where, component_text(e->arena, component));
  for (int i = 0; i < component->statement_count; i++) {
    const lo_statement_report *statement = &e->loop->statements[component->statements[i]];
    for (int j = 1; j < statement->position_count && j < MAX_NAMES; j++)
      SAY(e, statement->positions[j], "this is also part of S%d", component->statements[i] + 1);
  }
  if (component->reason && component->verdict != LO_VERDICT_REDUCTION)
    say_dependences(e, component);
  /* In a restructured loop, only what still stands in the way needs one. */
  if (!e->loop->applied || component->reason == e->loop->reason)
    say_remedy(e, where, component->reason);
}

static const char *changes_text(lo_arena *arena, unsigned applied) {
  const char *words = NULL;
  const char *names = NULL;
  for (int i = 0; i < LO_TRANSFORM_COUNT; i++) {
    if (!(applied >> i & 1))
      continue;
    const char *word = lo_transform_wording((lo_transform)i);
    const char *name = lo_transform_name((lo_transform)i);
    words =
        words ? lo_format(arena, "%s%s%s", words, applied >> i == 1 ? " and " : ", ", word) : word;
    names = names ? lo_format(arena, "%s, %s", names, name) : name;
  }
  return lo_format(arena, "%s [%s]", words, names);
}

static const char *outcome_text(const lo_loop_report *loop) {
  static const char *const outcomes[][2] = {
      [LO_VECTORIZED_UNKNOWN] = {"GCC replaced the loop before it came to vectorize", NULL},
      [LO_VECTORIZED_NO] = {"GCC did not vectorize the loop", "the new code is scalar"},
      [LO_VECTORIZED_PARTLY] = {"GCC vectorized part of the loop",
                                "part of the new code runs in vectors"},
      [LO_VECTORIZED_YES] = {"GCC vectorized the loop", "the new code runs in vectors"}};
  if (loop->versions_differ)
    return "GCC made several versions of the loop, and vectorized only some";
  if (loop->vectorized == LO_VECTORIZED_PARTLY && !loop->applied)
    return "GCC vectorized the loop, but adds the terms one at a time";
  return outcomes[loop->vectorized][loop->applied != 0];
}

static bool has_outcome(const lo_loop_report *loop) {
  return loop->place && (loop->innermost || loop->after_count);
}

/* Whether the loop's reason says more than the verdict and the components do. */
static bool has_own_reason(const lo_loop_report *loop) {
  for (int i = 0; loop->innermost && i < loop->component_count; i++)
    if (loop->components[i].reason == loop->reason)
      return false;
  return loop->reason && loop->statement_count;
}

static const char *reason_heading(const lo_loop_report *loop) {
  if (loop->reason != loop->if_scalar.reason)
    return "left as it is";
  if (loop->versions_differ)
    return "may stay scalar";
  return loop->applied && loop->vectorized == LO_VECTORIZED_PARTLY ? "part stays scalar"
                                                                   : "stays scalar";
}

/* Beside a sequential statement, the user will ask why the vector ones were not split off. */
static bool hides_refusal(const lo_loop_report *loop) {
  bool vector = false;
  for (int i = 0; i < loop->component_count; i++)
    vector |= loop->components[i].verdict == LO_VERDICT_VECTOR;
  return vector && loop->replaced == LO_REASON_UNPROFITABLE && lo_sequential_part(loop);
}

static void say_changes(explainer *e) {
  const lo_loop_report *loop = e->loop;
  if (!loop->after_count && loop->depth > 1) {
    say(e, loop->position, "the loop was restructured with the nest around it");
    return;
  }
  SAY(e, loop->position, "loopopt %s", changes_text(e->arena, loop->applied));
  const char *outline = "the new code is:";
  for (int i = 0; i < loop->after_count; i++)
    outline = lo_format(e->arena, "%s\n    %s", outline, loop->after[i]);
  if (loop->after_count)
    say(e, loop->position, outline);
  for (int i = 0; i < loop->kernel_count; i++)
    if (loop->kernels[i].dispatched)
      SAY(e, loop->position, "the new code is for %s; other processors run the original",
          loop->kernels[i].isa);
  for (int i = 0; i < loop->test_count; i++)
    SAY(e, loop->position, "tested at run time: %s", loop->tests[i]);
}

lo_notes lo_explain_loop(lo_arena *arena, const lo_loop_report *loop) {
  explainer e = {.arena = arena, .loop = loop};
  SAY(&e, loop->position, "loopopt: %s", verdict_text(arena, loop));
  if (loop->innermost)
    for (int i = 0; i < loop->component_count; i++)
      say_component(&e, &loop->components[i]);
  else
    say_dependences(&e, NULL);
  if (loop->applied)
    say_changes(&e);
  if (hides_refusal(loop))
    SAY(&e, loop->position, "left as it is: %s", reason_text(arena, loop->replaced, NULL));
  if (has_own_reason(loop))
    SAY(&e, loop->reason_position, "%s: %s", reason_heading(loop),
        reason_text(arena, loop->reason, loop->detail));
  say_remedy(&e, loop->reason_position, loop->reason);
  if (has_outcome(loop))
    say(&e, loop->position, outcome_text(loop));
  return e.notes;
}

const char *lo_summarize_loop(lo_arena *arena, const lo_loop_report *loop) {
  const char *text = lo_format(arena, "loopopt: %s", verdict_text(arena, loop));
  if (loop->applied)
    text = lo_format(arena, "%s; %s", text, changes_text(arena, loop->applied));
  if (loop->reason && loop->statement_count)
    text = lo_format(arena, "%s; %s", text, reason_text(arena, loop->reason, loop->detail));
  return has_outcome(loop) ? lo_format(arena, "%s; %s", text, outcome_text(loop)) : text;
}

bool lo_loop_is_missed(const lo_loop_report *loop) {
  if (loop->innermost)
    return loop->vectorized == LO_VECTORIZED_NO || loop->vectorized == LO_VECTORIZED_PARTLY;
  return loop->reason != LO_REASON_NONE && loop->reason != LO_REASON_IN_GOOD_ORDER &&
         loop->reason != LO_REASON_INNER_LOOP && loop->vectorized != LO_VECTORIZED_YES;
}

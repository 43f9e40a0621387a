/* Chooses the notes about a loop.  The outcome comes first and the remedy last.  Between them stand
   the verdict on each statement, the dependence that stops the loop, and what was changed.

   The brief form has at most MAX_NOTES: where a note for each component would be too many, one note
   lists them.  It tells a restructured nest once, at its outermost loop, and is silent about an
   outer loop that has nothing of its own to say.  The verbose form has everything. */
#include <string.h>

#include "sentences.h"

enum { MAX_NOTES = 6, MAX_DEPENDENCES = 8, MAX_OVERLAPS = 3, MAX_BRIEF_OUTLINE = 10 };

typedef struct explainer {
  lo_arena *arena;
  const lo_loop_report *loop;
  bool verbose;
  lo_notes notes;
} explainer;

#define SAY(e, where, ...) say(e, where, lo_format((e)->arena, __VA_ARGS__))

static void say(explainer *e, lo_position where, const char *text) {
  *LO_APPEND(e->arena, e->notes.items, e->notes.count) =
      (lo_note){where.file ? where : e->loop->position, text};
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
  const char *text = lo_dependence_text(e->arena, e->loop, dependence);
  if (e->verbose && dependence->directions && strlen(dependence->directions) > 1)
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

/* The one dependence that best shows why COMPONENT, or else an outer loop, must run in order. */
static void say_closing_dependence(explainer *e, const lo_component_report *component) {
  const lo_dependence_report *best = NULL;
  for (int i = 0; i < e->loop->dependence_count; i++) {
    const lo_dependence_report *d = &e->loop->dependences[i];
    bool blamed = component && component->verdict == LO_VERDICT_ASSUMED
                      ? d->doubt == component->reason
                      : d->proved;
    if (d->carrier && blamed && is_shown(e, d, component) &&
        (!best || (best->kind != LO_DEPENDENCE_TRUE && d->kind == LO_DEPENDENCE_TRUE)))
      best = d;
  }
  if (best)
    say_dependence(e, best);
}

static lo_position place_of(const lo_loop_report *loop, const lo_component_report *component) {
  return loop->statements[component->statements[0]].positions[0];
}

/* Whether COMPONENT is why the loop, or a part of it, stays scalar. */
static bool is_to_blame(const lo_loop_report *loop, const lo_component_report *component) {
  return component->reason && component->reason == loop->reason;
}

static void say_component_fully(explainer *e, const lo_component_report *component) {
  for (int i = 0; i < component->statement_count; i++) {
    const lo_statement_report *statement = &e->loop->statements[component->statements[i]];
    for (int j = 1; j < statement->position_count && j < LO_MAX_NAMES; j++)
      SAY(e, statement->positions[j], "this is also part of S%d", component->statements[i] + 1);
  }
  if (component->reason && component->verdict != LO_VERDICT_REDUCTION)
    say_dependences(e, component);
}

static void say_components(explainer *e) {
  const lo_loop_report *loop = e->loop;
  if (e->verbose || loop->statement_count > 1)
    say(e, loop->position, lo_verdict_text(e->arena, loop));
  for (int i = 0; i < loop->component_count; i++) {
    const lo_component_report *component = &loop->components[i];
    bool told = is_to_blame(loop, component) && !loop->kernel_count;
    say(e, place_of(loop, component), lo_component_text(e->arena, loop, component, !told));
    if (e->verbose)
      say_component_fully(e, component);
  }
}

/* TEXT, and under it a line for each component of LOOP. */
static const char *with_components(lo_arena *arena, const char *text, const lo_loop_report *loop) {
  for (int i = 0; i < loop->component_count; i++) {
    if (i == LO_MAX_NAMES)
      return lo_format(arena, "%s\n    and %d more", text, loop->component_count - i);
    const lo_component_report *component = &loop->components[i];
    text = lo_format(arena, "%s\n    line %d: %s", text, place_of(loop, component).line,
                     lo_component_text(arena, loop, component, false));
  }
  return text;
}

/* A sum needs no dependence to explain it. */
static void say_what_stops(explainer *e) {
  const lo_loop_report *loop = e->loop;
  if (loop->reason == LO_REASON_DEPENDENCE_ORDER && !loop->innermost)
    say_closing_dependence(e, NULL);
  for (int i = 0; loop->innermost && i < loop->component_count; i++)
    if (is_to_blame(loop, &loop->components[i]) && loop->reason != LO_REASON_ORDERED_REDUCTION &&
        loop->reason != LO_REASON_ORDERED_EXTREMUM) {
      say_closing_dependence(e, &loop->components[i]);
      return;
    }
}

static void say_changes(explainer *e) {
  const lo_loop_report *loop = e->loop;
  bool outlined = e->verbose || (!loop->innermost && loop->after_count <= MAX_BRIEF_OUTLINE);
  if (e->verbose || !outlined)
    SAY(e, loop->position, "loopopt %s", lo_changes_text(e->arena, loop->applied));
  const char *text =
      e->verbose
          ? "the new code is:"
          : lo_format(e->arena, "the new code [%s] is:", lo_change_names(e->arena, loop->applied));
  for (int i = 0; i < loop->after_count; i++)
    text = lo_format(e->arena, "%s\n    %s", text, loop->after[i]);
  if (outlined)
    say(e, loop->position, text);
  for (int i = 0; e->verbose && i < loop->test_count; i++)
    SAY(e, loop->position, "tested at run time: %s", loop->tests[i]);
}

/* Whether a component gives the loop's reason. */
static bool has_culprit(const lo_loop_report *loop) {
  for (int i = 0; loop->innermost && i < loop->component_count; i++)
    if (is_to_blame(loop, &loop->components[i]))
      return true;
  return false;
}

/* Beside a sequential statement, the user will ask why the vector ones were not split off. */
static bool hides_refusal(const lo_loop_report *loop) {
  bool vector = false;
  for (int i = 0; i < loop->component_count; i++)
    vector |= loop->components[i].verdict == LO_VERDICT_VECTOR;
  return vector && loop->replaced == LO_REASON_UNPROFITABLE && lo_sequential_part(loop);
}

/* Whether the cause is on a line that no other note shows. */
static bool needs_pointing_out(const lo_loop_report *loop) {
  int line = loop->reason_position.line;
  return line && line != loop->position.line &&
         !(loop->statement_count == 1 && loop->statements[0].positions[0].line == line);
}

/* All that follows the statements. */
static void say_ending(explainer *e) {
  const lo_loop_report *loop = e->loop;
  if (loop->kernel_count)
    say_changes(e);
  if (loop->kernel_count && loop->reason && !has_culprit(loop))
    SAY(e, loop->reason_position, "%s scalar: %s [%s]",
        loop->vectorized == LO_VECTORIZED_PARTLY ? "part stays" : "stays",
        lo_word_reason(e->arena, loop), lo_reason_name(loop->reason));
  else if (hides_refusal(loop))
    SAY(e, loop->position, "splitting off the vector statements would gain too little [%s]",
        lo_reason_name(loop->replaced));
  else if (!loop->remedy && !has_culprit(loop) && needs_pointing_out(loop))
    say(e, loop->reason_position, "the cause is here");
  const char *caveats = NULL;
  for (int i = 0; i < loop->caveat_count; i++)
    caveats = i ? lo_format(e->arena, "%s\n    %s", caveats, loop->caveats[i]) : loop->caveats[i];
  if (caveats)
    say(e, loop->position, caveats);
  if (loop->remedy)
    SAY(e, loop->reason_position, "remedy: %s", loop->remedy);
}

static int count_notes(explainer e, void (*part)(explainer *)) {
  e.notes = (lo_notes){0};
  part(&e);
  return e.notes.count;
}

static void say_statements_briefly(explainer *e) {
  const lo_loop_report *loop = e->loop;
  int room = MAX_NOTES - e->notes.count - count_notes(*e, say_ending);
  int stops = count_notes(*e, say_what_stops);
  if (count_notes(*e, say_components) + stops <= room)
    say_components(e);
  else
    say(e, loop->position, with_components(e->arena, lo_verdict_text(e->arena, loop), loop));
  if (room > stops)
    say_what_stops(e);
}

/* Whether a loop inside a restructured nest is left for its outermost loop to tell. */
static bool is_told_with_nest(const lo_loop_report *loop) {
  return loop->applied && !loop->kernel_count && !(loop->innermost && loop->remedy);
}

static void say_inner_verdicts(explainer *e, int inside) {
  const char *text = "";
  for (const lo_loop_report *inner = e->loop + 1; inner <= e->loop + inside; inner++) {
    if (!inner->innermost || !inner->statement_count || !is_told_with_nest(inner))
      continue;
    const char *head =
        lo_format(e->arena, "%s%sas written, in %s at line %d:", text, *text ? "\n  " : "",
                  lo_loop_name(e->arena, inner), inner->position.line);
    text = with_components(e->arena, head, inner);
    if (inner->reason)
      text = lo_format(e->arena, "%s\n    now %s", text, lo_word_outcome(e->arena, inner));
  }
  if (*text)
    say(e, e->loop->position, text);
}

/* Whether an outer loop that is left as it is says no more than the INSIDE loops after it. */
static bool only_repeats(const lo_loop_report *loop, int inside) {
  for (int i = 1; i <= inside; i++)
    if (loop[i].reason == loop->reason && loop->reason != LO_REASON_DEPENDENCE_ORDER)
      return true;
  return !loop->reason || loop->reason == LO_REASON_INNER_LOOP ||
         loop->reason == LO_REASON_INNER_BOUNDS || loop->reason == LO_REASON_IN_GOOD_ORDER ||
         loop->reason == LO_REASON_UNPROFITABLE || loop->reason == LO_REASON_FEW_ITERATIONS;
}

lo_notes lo_explain_loop(lo_arena *arena, const lo_function_report *function, int index,
                         lo_note_level level) {
  const lo_loop_report *loop = &function->loops[index];
  explainer e = {.arena = arena, .loop = loop, .verbose = level.verbose};
  int inside = 0;
  while (index + inside + 1 < function->loop_count && loop[inside + 1].depth > loop->depth)
    inside++;
  /* Among the missed loops, the outermost loop of a nest is not there to tell. */
  bool repeats = loop->applied ? is_told_with_nest(loop) && !level.missed
                               : !loop->innermost && only_repeats(loop, inside);
  if ((level.missed && !lo_loop_is_missed(loop)) || (repeats && !level.verbose))
    return e.notes;
  SAY(&e, loop->position, "loopopt: %s", lo_word_outcome(arena, loop));
  if (loop->innermost && loop->statement_count) {
    (e.verbose ? say_components : say_statements_briefly)(&e);
  } else if (e.verbose && loop->statement_count) {
    say(&e, loop->position, lo_verdict_text(arena, loop));
    say_dependences(&e, NULL);
  } else {
    say_what_stops(&e);
  }
  say_ending(&e);
  if (!e.verbose && loop->kernel_count)
    say_inner_verdicts(&e, inside);
  return e.notes;
}

const char *lo_summarize_loop(lo_arena *arena, const lo_loop_report *loop) {
  const char *text = lo_format(arena, "loopopt: %s", lo_word_outcome(arena, loop));
  if (loop->statement_count)
    text = lo_format(arena, "%s; %s", text, lo_verdict_text(arena, loop));
  return loop->kernel_count
             ? lo_format(arena, "%s; %s", text, lo_changes_text(arena, loop->applied))
             : text;
}

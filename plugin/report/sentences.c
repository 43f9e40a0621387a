/* Sentences about a loop's statements, its dependences and what was changed in it. */
#include "sentences.h"

#include <inttypes.h>
#include <string.h>

static const char *plural(int64_t count) {
  return count == 1 ? "" : "s";
}

/* "S1, S2 and S3", where LAST is " and ". */
static const char *statement_list(lo_arena *arena, const lo_component_report *component,
                                  const char *last) {
  const char *text = "";
  int count = component->statement_count;
  for (int i = 0; i < count; i++) {
    if (i == LO_MAX_NAMES)
      return lo_format(arena, "%s and %d more", text, count - i);
    const char *joint = i == count - 1 ? last : ", ";
    text = lo_format(arena, "%s%sS%d", text, i ? joint : "", component->statements[i] + 1);
  }
  return text;
}

static const char *component_order(lo_arena *arena, const lo_loop_report *loop) {
  const char *text = "";
  for (int i = 0; i < loop->component_count; i++) {
    if (i == LO_MAX_NAMES)
      return lo_format(arena, "%s, ...", text);
    const lo_component_report *component = &loop->components[i];
    bool cycle = component->statement_count > 1;
    text = lo_format(arena, "%s%s%s%s%s", text, i ? ", " : "", cycle ? "{" : "",
                     statement_list(arena, component, ", "), cycle ? "}" : "");
  }
  return text;
}

const char *lo_loop_name(lo_arena *arena, const lo_loop_report *loop) {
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
  const char *name = lo_loop_name(arena, loop);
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

/* Whether COMPONENT's dependences are only those that the vector code is tested not to have. */
static bool is_settled(const lo_loop_report *loop, const lo_component_report *component) {
  return loop->vectorized == LO_VECTORIZED_YES && component->verdict == LO_VERDICT_ASSUMED &&
         (component->reason == LO_REASON_MAY_ALIAS ||
          component->reason == LO_REASON_UNKNOWN_DISTANCE);
}

const char *lo_verdict_text(lo_arena *arena, const lo_loop_report *loop) {
  if (!loop->innermost)
    return carried_text(arena, loop);
  int vector = 0;
  int assumed = 0;
  for (int i = 0; i < loop->component_count; i++) {
    const lo_component_report *component = &loop->components[i];
    if (component->verdict == LO_VERDICT_ASSUMED && !is_settled(loop, component))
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
static const char *time_text(lo_arena *arena, const lo_loop_report *loop,
                             const lo_dependence_report *dependence) {
  if (!dependence->carrier)
    return "in the same iteration";
  const char *of = loop->innermost ? "" : lo_format(arena, " of %s", lo_loop_name(arena, loop));
  if (!dependence->has_distance)
    return lo_format(arena, "in an earlier iteration%s", of);
  return lo_format(arena, "%" PRId64 " iteration%s%s earlier", dependence->distance,
                   plural(dependence->distance), of);
}

const char *lo_dependence_text(lo_arena *arena, const lo_loop_report *loop,
                               const lo_dependence_report *dependence) {
  int from = dependence->from.statement + 1;
  int to = dependence->to.statement + 1;
  const char *when = time_text(arena, loop, dependence);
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

const char *lo_component_text(lo_arena *arena, const lo_loop_report *loop,
                              const lo_component_report *component, bool worded) {
  static const char *const predicates[][2] = {
      [LO_VERDICT_VECTOR] = {"is a vector statement", "are vector statements"},
      [LO_VERDICT_SEQUENTIAL] = {"is sequential", "are sequential"},
      [LO_VERDICT_REDUCTION] = {"is a reduction", "form a reduction"},
      [LO_VERDICT_ASSUMED] = {"may depend on itself", "may depend on each other"}};
  const char *subject = statement_list(arena, component, " and ");
  const char *name = lo_reason_name(component->reason);
  bool several = component->statement_count > 1;
  if (component->reason == LO_REASON_RECURRENCE)
    return lo_format(arena, "%s %s a recurrence [%s]", subject, several ? "form" : "is", name);
  if (is_settled(loop, component))
    return lo_format(arena, "%s %s where the memory does not overlap [%s]", subject,
                     predicates[LO_VERDICT_VECTOR][several], name);
  const char *text = lo_format(arena, "%s %s", subject, predicates[component->verdict][several]);
  if (!component->reason)
    return text;
  return worded ? lo_format(arena, "%s: %s [%s]", text, lo_reason_wording(component->reason), name)
                : lo_format(arena, "%s [%s]", text, name);
}

const char *lo_change_names(lo_arena *arena, unsigned applied) {
  const char *names = "";
  for (int i = 0; i < LO_TRANSFORM_COUNT; i++)
    if (applied >> i & 1)
      names =
          lo_format(arena, "%s%s%s", names, *names ? ", " : "", lo_transform_name((lo_transform)i));
  return names;
}

const char *lo_changes_text(lo_arena *arena, unsigned applied) {
  const char *words = "";
  for (int i = 0; i < LO_TRANSFORM_COUNT; i++) {
    const char *joint = applied >> i == 1 ? " and " : ", ";
    if (applied >> i & 1)
      words = lo_format(arena, "%s%s%s", words, *words ? joint : "",
                        lo_transform_wording((lo_transform)i));
  }
  return lo_format(arena, "%s [%s]", words, lo_change_names(arena, applied));
}

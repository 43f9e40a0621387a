/* The names and words for the enumerations of report.h. */
#include <assert.h>
#include <string.h>

#include "loopopt/report.h"

static const struct {
  const char *name, *wording, *remedy;
} reasons[] = {
    {NULL, NULL, NULL},
#define REASON(id, name, wording, remedy) {name, wording, remedy},
#include "loopopt/reasons.def"
#undef REASON
};

static const struct {
  const char *name, *wording;
} transforms[] = {
#define TRANSFORM(id, name, wording) {name, wording},
#include "loopopt/transforms.def"
#undef TRANSFORM
};

#define COUNTER(field)                                                                             \
  { #field, offsetof(lo_stats, field) }
static const struct {
  const char *name;
  size_t offset;
} counters[] = {COUNTER(preheaders),   COUNTER(constants),     COUNTER(branches_folded),
                COUNTER(dead_removed), COUNTER(hoisted),       COUNTER(reused),
                COUNTER(reciprocals),  COUNTER(irreducible),   COUNTER(mismatches),
                COUNTER(restructured), COUNTER(plans_rejected)};
static_assert(sizeof counters / sizeof *counters == LO_COUNTER_COUNT, "a counter has no name");

void lo_add_caveat(lo_arena *arena, lo_loop_report *loop, lo_caveat caveat) {
  static const char *const texts[] = {
      [LO_CAVEAT_RECURSION] = "GCC made this loop of a recursive call",
      [LO_CAVEAT_SINGLE_LOADS] = "still slow: some vectors are loaded one element at a time",
      [LO_CAVEAT_FUSED] = "results may differ in the last bits, since other multiplications and "
                          "additions may be fused; -ffp-contract=off prevents that"};
  *LO_APPEND(arena, loop->caveats, loop->caveat_count) =
      caveat == LO_CAVEAT_FEW_ITERATIONS
          ? lo_format(arena, "still slow: the loop has at most %d iterations",
                      (int)loop->most_trips)
          : texts[caveat];
}

void lo_set_cause(lo_loop_report *loop, lo_cause cause) {
  loop->reason = cause.reason;
  loop->detail = cause.detail;
  loop->reason_position = cause.position;
  loop->wording = cause.wording;
  loop->remedy = cause.remedy;
}

const lo_component_report *lo_sequential_part(const lo_loop_report *loop) {
  const lo_component_report *found = NULL;
  for (int i = 0; i < loop->component_count; i++) {
    const lo_component_report *component = &loop->components[i];
    /* A flag removes these two, so its remedy holds only where there is nothing else. */
    if (component->verdict == LO_VERDICT_SEQUENTIAL &&
        (!found || found->reason == LO_REASON_ORDERED_REDUCTION ||
         found->reason == LO_REASON_ORDERED_EXTREMUM))
      found = component;
  }
  return found;
}

const char *lo_reason_name(lo_reason reason) {
  return reasons[reason].name;
}

const char *lo_reason_wording(lo_reason reason) {
  return reasons[reason].wording;
}

const char *lo_reason_remedy(lo_reason reason) {
  const char *remedy = reasons[reason].remedy;
  return remedy && strcmp(remedy, "none is needed") != 0 ? remedy : NULL;
}

const char *lo_transform_name(lo_transform transform) {
  return transforms[transform].name;
}

const char *lo_transform_wording(lo_transform transform) {
  return transforms[transform].wording;
}

const char *lo_dependence_name(lo_dependence_kind kind) {
  static const char *const names[] = {"true", "anti", "output", "control"};
  return names[kind];
}

const char *lo_verdict_name(lo_verdict verdict) {
  static const char *const names[] = {"vector", "sequential", "reduction", "assumed"};
  return names[verdict];
}

const char *lo_vectorized_name(lo_vectorized vectorized) {
  static const char *const names[] = {"unknown", "no", "partly", "yes"};
  return names[vectorized];
}

const char *lo_counter_name(int counter) {
  return counters[counter].name;
}

int lo_counter_value(const lo_stats *stats, int counter) {
  return *(const int *)((const char *)stats + counters[counter].offset);
}

/* Choose among the versions of a nest, which differ in what the run-time test asks.

   The nest is planned with its conditions and subscripts taken apart, and with them left as they
   are.  Where that gains little, it is planned again with the strides taken to be 1.  Where nothing
   better than a vector loop is found, inner loops are joined with their parents; that gains little
   unless they are short, so the test may ask for that. */
#include "choose.h"
#include "loopopt/rewrite.h"

/* Of the gain of the plain nest, for one that has been taken apart. */
#define CLEARLY_MORE 1.05
/* A version for unit strides leaves all other strides to the original.  So it must gain this many
   times as much as a general one, and that less than AMPLE_GAIN. */
#define UNIT_STRIDE_RATIO 1.5
#define AMPLE_GAIN 2.0

enum { MOST_SHORT_TRIPS = 16 };

static double gain_of(const lo_choice *choice) {
  return choice->plan ? choice->gain : 1;
}

static bool is_settled(const lo_choice *choice) {
  return choice->flaw || choice->reason == LO_REASON_VECTOR_MATH;
}

/* Have the test of FLATTENED ask that NEST's joined loops are short.  False if one cannot be. */
static bool assume_short(const lo_nest *nest, lo_nest *flattened, lo_loop_set *loops) {
  for (int loop = 0; loop < nest->loop_count; loop++) {
    if (!flattened->loops[loop].joined)
      continue;
    const lo_poly *room =
        lo_poly_scale(nest->arena, nest->loops[loop].upper, -1, MOST_SHORT_TRIPS - 1);
    lo_answer answer = room ? lo_domain_decide((lo_domain){0}, nest->facts, room) : LO_NO;
    if (answer == LO_NO)
      return false;
    if (answer == LO_MAYBE) {
      lo_add_assumption(flattened, room);
      *loops |= LO_LOOP_BIT(loop);
    }
  }
  return true;
}

static lo_choice flattened_or_not(const lo_nest *nest, lo_policy policy) {
  const unsigned modest = LO_TRANSFORM_BIT(WIDEN) | LO_TRANSFORM_BIT(PREDICATE) |
                          LO_TRANSFORM_BIT(VERSION) | nest->applied;
  lo_choice nested = lo_choose_for_version((lo_version){.nest = nest}, policy);
  if (is_settled(&nested) || (nested.applied & ~modest) ||
      !(policy.transforms & LO_TRANSFORM_BIT(FLATTEN)))
    return nested;
  lo_nest *flattened = lo_flatten_loops(nest);
  lo_version version = {.nest = nest, .flattened = flattened};
  if (!flattened || (!nested.plan && !assume_short(nest, flattened, &version.short_loops)))
    return nested;
  const char *flaw = policy.checked ? lo_check_nest(flattened) : NULL;
  if (flaw)
    return (lo_choice){.reason = LO_REASON_PLAN_REJECTED, .flaw = flaw};
  lo_choice flat = lo_choose_for_version(version, policy);
  bool wins = (flat.applied & LO_TRANSFORM_BIT(WIDEN)) && flat.gain >= gain_of(&nested);
  return flat.flaw || wins ? flat : nested;
}

static lo_choice plain_or_not(const lo_nest *nest, lo_policy policy) {
  lo_choice apart = flattened_or_not(nest, policy);
  if (!nest->plain || is_settled(&apart) || (apart.plan && policy.ignore_cost))
    return apart;
  lo_choice plain = flattened_or_not(nest->plain, policy);
  /* Vectors load each case and work out each arm, where a well-predicted branch does one. */
  const unsigned doubled = LO_TRANSFORM_BIT(SPLIT_SUBSCRIPTS) | LO_TRANSFORM_BIT(PREDICATE);
  bool doubtful = (apart.applied & doubled) == doubled && apart.gain < AMPLE_GAIN;
  bool wins = apart.plan && !doubtful && (!plain.plan || apart.gain > CLEARLY_MORE * plain.gain);
  return wins && !plain.flaw ? apart : plain;
}

lo_choice lo_choose_plan(const lo_nest *nest, lo_policy policy) {
  lo_choice best = plain_or_not(nest, policy);
  bool open = !is_settled(&best) && gain_of(&best) < AMPLE_GAIN &&
              (policy.transforms & LO_TRANSFORM_BIT(UNIT_STRIDE));
  const lo_nest *unit = open ? lo_lift_with_unit_strides(nest) : NULL;
  const char *flaw = unit && policy.checked ? lo_check_nest(unit) : NULL;
  if (flaw)
    return (lo_choice){.reason = LO_REASON_PLAN_REJECTED, .flaw = flaw};
  if (unit) {
    lo_choice special = plain_or_not(unit, policy);
    if (special.flaw || (special.plan && special.gain >= UNIT_STRIDE_RATIO * gain_of(&best)))
      best = special;
  }
  best.source = best.plan ? nest : NULL;
  return best;
}

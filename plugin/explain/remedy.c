/* Fits a remedy to the way in which a loop is built.

   A flag is offered only if it is not given yet and the loop gains when it is planned again with
   it.  A change to the source cannot be tried, so it is offered only if nothing else stands in the
   way, and loopopt has not already tried the same. */
#include "loopopt/remedy.h"

static bool allows(const lo_build *build, lo_transform transform) {
  return build->transforms >> transform & 1;
}

/* The flags that are still missing for sums to be made in any order, each after a space. */
static const char *reassociating_flags(lo_arena *arena, const lo_build *build) {
  return lo_format(arena, "%s%s%s", build->associative_math ? "" : " -fassociative-math",
                   build->signed_zeros ? " -fno-signed-zeros" : "",
                   build->trapping_math ? " -fno-trapping-math" : "");
}

static const char *for_ordered_sum(lo_arena *arena, const lo_build *build, const lo_cause *cause) {
  const char *flags = reassociating_flags(arena, build);
  if (cause->remedy && cause->alone)
    return lo_format(arena, "%s%s%s; this changes the rounding", cause->remedy,
                     *flags ? ", and build with" : "", flags);
  return *flags && build->gains_with(build, LO_CHANGE_REASSOCIATE)
             ? lo_format(arena, "build with%s; this changes the rounding", flags)
             : NULL;
}

static const char *for_ordered_extremum(lo_arena *arena, const lo_build *build) {
  if (!build->gains_with(build, LO_CHANGE_FINITE_MATH))
    return NULL;
  return lo_format(arena, "build with%s%s; this changes results that involve NaNs or signed zeros",
                   build->finite_math ? "" : " -ffinite-math-only",
                   build->signed_zeros ? " -fno-signed-zeros" : "");
}

static const char *for_overlap(lo_arena *arena, const lo_build *build) {
  return build->unrestricted && build->gains_with(build, LO_CHANGE_RESTRICT)
             ? lo_format(arena, "declare %s restrict, if no other pointer leads to the same memory",
                         build->unrestricted)
             : NULL;
}

static const char *wider_vectors(const lo_build *build) {
  if (build->gains_with(build, LO_CHANGE_AVX2))
    return "build with -mavx2, for processors that have it";
  if (build->gains_with(build, LO_CHANGE_AVX512))
    return "build with -march=x86-64-v4, for processors with AVX-512; its fused multiply-adds can "
           "change results";
  return NULL;
}

static const char *change_of_source(const lo_build *build, const lo_cause *cause) {
  switch (cause->reason) {
  case LO_REASON_EARLY_EXIT:
  case LO_REASON_DATA_DEPENDENT_EXIT:
    return allows(build, LO_TRANSFORM_SEARCH) ? NULL : cause->remedy;
  case LO_REASON_UNKNOWN_STRIDE:
    return allows(build, LO_TRANSFORM_UNIT_STRIDE) ? NULL : cause->remedy;
  case LO_REASON_UNKNOWN_DISTANCE:
    return build->fortran ? "put '!GCC$ ivdep' before the loop if no iteration needs a result of "
                            "another"
                          : cause->remedy;
  default:
    return cause->remedy;
  }
}

static const char *remedy_at_o3(lo_arena *arena, const lo_build *build, const lo_cause *cause) {
  const char *remedy = cause->alone ? change_of_source(build, cause) : NULL;
  switch (cause->reason) {
  case LO_REASON_ORDERED_REDUCTION:
    return for_ordered_sum(arena, build, cause);
  case LO_REASON_ORDERED_EXTREMUM:
    return for_ordered_extremum(arena, build);
  case LO_REASON_MAY_ALIAS:
    return for_overlap(arena, build);
  case LO_REASON_NO_VECTOR_OPERATION:
  case LO_REASON_CONDITIONAL_ACCESS:
  case LO_REASON_INTERLEAVED:
  case LO_REASON_BACKWARD_ACCESS:
  case LO_REASON_GCC_DECLINED: {
    const char *flag = wider_vectors(build);
    return flag ? flag : remedy;
  }
  default:
    return remedy;
  }
}

/* loopopt makes no use of ivdep, and leaves vector versions of functions to GCC. */
static bool is_left_to_gcc(const lo_build *build, lo_reason reason) {
  return !build->transforms || reason == LO_REASON_UNKNOWN_DISTANCE ||
         reason == LO_REASON_MATH_ERRNO || reason == LO_REASON_NO_VECTOR_FUNCTION;
}

const char *lo_fit_remedy(lo_arena *arena, const lo_build *build, const lo_cause *cause) {
  switch (cause->reason) {
  case LO_REASON_MINOR_PART:
    return build->fortran ? "build with -O3"
                          : "give the function __attribute__((hot)), or build with -O3";
  case LO_REASON_COST_MODEL:
    return cause->alone ? "build with -fvect-cost-model=dynamic, or with -O3" : NULL;
  case LO_REASON_DISABLED_BY_FLAG:
  case LO_REASON_DISABLED_IN_SOURCE:
  case LO_REASON_BISECT_LIMIT:
  case LO_REASON_QUOTA:
  case LO_REASON_PLAN_REJECTED:
  case LO_REASON_NO_ISL:
    return lo_reason_remedy(cause->reason);
  default:
    break;
  }
  const char *remedy = remedy_at_o3(arena, build, cause);
  bool needs_o3 = build->cheap_cost_model && (build->minor || is_left_to_gcc(build, cause->reason));
  return remedy && needs_o3 ? lo_format(arena, "%s; it also takes -O3", remedy) : remedy;
}

bool lo_is_overcome(lo_reason reason) {
  switch (reason) {
  case LO_REASON_OVERWRITE_CYCLE:
  case LO_REASON_CARRIED_VALUE:
  case LO_REASON_STATEMENT_ORDER:
  case LO_REASON_RELOADED_VALUE:
  case LO_REASON_MAY_WRAP:
  case LO_REASON_COST_MODEL:
  case LO_REASON_BRANCHES:
    return true;
  default:
    return false;
  }
}

/* Remedies are offered only where they work.  Whoever finds a cause proposes the change to the
   source that would remove it; what depends on how the loop is built is decided here. */
#ifndef LOOPOPT_REMEDY_H
#define LOOPOPT_REMEDY_H

#include "loopopt/report.h"

/* What a loop can be planned again with. */
typedef enum lo_change {
  LO_CHANGE_REASSOCIATE,
  LO_CHANGE_FINITE_MATH,
  LO_CHANGE_RESTRICT,
  LO_CHANGE_AVX2,
  LO_CHANGE_AVX512
} lo_change;

/* How one loop is built. */
typedef struct lo_build {
  bool fortran;
  bool associative_math, finite_math, signed_zeros, trapping_math;
  bool cheap_cost_model; /* GCC vectorizes only loops that need no test and no remainder */
  bool minor;            /* loopopt would leave it alone at this level, even if it gained */
  unsigned transforms;   /* those that loopopt may use on it */
  /* The parameters that it writes through, as "'a', 'b'"; NULL unless each lacks restrict. */
  const char *unrestricted;
  /* Whether the loop would be faster with CHANGE.  False if that is already so. */
  bool (*gains_with)(const struct lo_build *build, lo_change change);
  void *handle;
} lo_build;

/* The remedy for CAUSE under BUILD, or NULL if none is known to work. */
const char *lo_fit_remedy(lo_arena *arena, const lo_build *build, const lo_cause *cause);

/* Whether `restructure` gets round REASON by itself where that gains.  If it has declined to, the
   user would gain no more by doing it. */
bool lo_is_overcome(lo_reason reason);

#endif

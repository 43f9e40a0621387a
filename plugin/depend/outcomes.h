/* What one iteration of a loop does for each outcome of its tests. */
#ifndef LOOPOPT_OUTCOMES_H
#define LOOPOPT_OUTCOMES_H

#include "loopopt/selection.h"
#include "terms.h"

enum { LO_MAX_ATOMS = 4 };

/* Of a candidate to its key. */
typedef enum lo_relation { LO_LESS, LO_EQUAL, LO_GREATER, LO_UNORDERED } lo_relation;

/* A term's value in a case is a term, or one of these. */
enum { LO_HOLDS = -1, LO_FAILS = -2, LO_UNKNOWN = -3 };

typedef struct lo_case {
  unsigned atoms; /* the set of those that hold */
  lo_relation relations[LO_MAX_KEYS];
  int *values;
  unsigned signalling; /* the keys whose candidates meet a comparison that a NaN would upset */
} lo_case;

typedef struct lo_comparand {
  int cell, candidate;
  bool by_function; /* it goes through a minimum or maximum, which may give either zero */
} lo_comparand;

typedef struct lo_outcomes {
  lo_terms *terms;
  lo_comparand keys[LO_MAX_KEYS];
  int key_count;
  int atoms[LO_MAX_ATOMS]; /* the tests that do not depend on earlier iterations */
  int atom_count;
  lo_case *cases;
  int case_count;
} lo_outcomes;

/* False if anything is done with the results of earlier iterations but to choose among them, and to
   compare keys with their candidates. */
bool lo_find_outcomes(const lo_nest *nest, lo_terms *terms, lo_outcomes *outcomes);

#endif

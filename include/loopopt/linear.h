/* Whether linear constraints have an integer solution. */
#ifndef LOOPOPT_LINEAR_H
#define LOOPOPT_LINEAR_H

#include "loopopt/poly.h"

typedef enum lo_answer { LO_NO, LO_YES, LO_MAYBE } lo_answer;

enum { LO_SYSTEM_ROWS = 96, LO_SYSTEM_COLUMNS = 32 };

typedef struct lo_row {
  int64_t at[LO_SYSTEM_COLUMNS]; /* at[0] is the constant */
  bool equality;                 /* = 0, not >= 0 */
  bool lost;                     /* could not be written down, and constrains nothing */
} lo_row;

/* Each distinct monomial is an unknown.  One that holds a counter is a different unknown in each
   of two instances, so that two iterations can be compared.  Lower ROW_COUNT to drop rows. */
typedef struct lo_system {
  lo_row rows[LO_SYSTEM_ROWS];
  lo_monomial monomials[LO_SYSTEM_COLUMNS];
  int instances[LO_SYSTEM_COLUMNS];
  int row_count, column_count;
} lo_system;

/* The points at which every bound is >= 0.  Immutable; zeroed, it is everything. */
typedef struct lo_domain {
  const lo_poly **bounds;
  int count;
} lo_domain;

void lo_system_start(lo_system *system);
/* Begin the row CONSTANT + ... >= 0, or = 0. */
void lo_system_row(lo_system *system, int64_t constant, bool equality);
/* Add FACTOR * POLY to the newest row. */
void lo_system_add(lo_system *system, const lo_poly *poly, int instance, int64_t factor);
void lo_system_add_counter(lo_system *system, int loop, int instance, int64_t factor);
void lo_system_add_domain(lo_system *system, lo_domain domain, int instance);
lo_answer lo_system_solve(const lo_system *system);

lo_domain lo_domain_with(lo_arena *arena, lo_domain domain, const lo_poly *bound);
lo_domain lo_domain_meet(lo_arena *arena, lo_domain a, lo_domain b);
/* Whether BOUND >= 0 holds everywhere (LO_YES) or nowhere (LO_NO) in DOMAIN, given FACTS. */
lo_answer lo_domain_decide(lo_domain facts, lo_domain domain, const lo_poly *bound);
/* Whether each of A and B lies within the other, given FACTS. */
bool lo_domain_same(lo_domain facts, lo_domain a, lo_domain b);
bool lo_domain_within(lo_domain facts, lo_domain inner, lo_domain outer);

#endif

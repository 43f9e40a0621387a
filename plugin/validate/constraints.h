/* A stack of linear constraints on the parameters and on up to two instances of statements.  The
   validator only ever relies on a set being empty, so to lose a constraint is safe. */
#ifndef LOOPOPT_CONSTRAINTS_H
#define LOOPOPT_CONSTRAINTS_H

#include "loopopt/schedule.h"

enum { LO_CONSTRAINT_ROWS = 160, LO_CONSTRAINT_COLUMNS = 56 };

#define LO_UNLIMITED INT64_MAX

/* Whose counters and blocks a symbol speaks of.  The blocks of the first two are those that hold
   their counters; those of LO_UNTIED are unknowns like any other. */
typedef enum lo_instance { LO_FIRST, LO_SECOND, LO_UNTIED } lo_instance;

typedef struct lo_constraint {
  int64_t at[LO_CONSTRAINT_COLUMNS]; /* at[0] is the constant */
  bool equality;                     /* = 0, not >= 0 */
} lo_constraint;

typedef struct lo_extent {
  int rows, columns;
} lo_extent;

typedef struct lo_matrix {
  lo_constraint rows[LO_CONSTRAINT_ROWS];
  lo_extent size;
} lo_matrix;

/* Each product of parameters is an unknown of its own.  Restore MATRIX.SIZE to pop. */
typedef struct lo_constraints {
  const lo_schedule *schedule;
  lo_matrix matrix;
  lo_monomial monomials[LO_CONSTRAINT_COLUMNS];
  lo_instance instances[LO_CONSTRAINT_COLUMNS];
  bool lost; /* some constraint could not be written down */
} lo_constraints;

/* constraints.c */
void lo_start_constraints(lo_constraints *c, const lo_schedule *schedule);
void lo_suppose(lo_constraints *c, lo_instance instance, const lo_poly *bound);
void lo_suppose_not(lo_constraints *c, lo_instance instance, const lo_poly *bound);
void lo_suppose_all(lo_constraints *c, lo_instance instance, lo_domain domain);
/* SECOND of the second instance, less FIRST of the first, lies from LEAST to MOST. */
void lo_suppose_gap(lo_constraints *c, const lo_poly *first, const lo_poly *second, int64_t least,
                    int64_t most);
/* Likewise for one symbol. */
void lo_suppose_advance(lo_constraints *c, int symbol, int64_t least, int64_t most);

/* simplify.c */
/* Make TO a matrix that has a solution if FROM does.  False if FROM plainly has none. */
bool lo_simplify(const lo_matrix *from, lo_matrix *to);
/* Drop the rows of each unknown that is bounded on one side only, and the columns left unused. */
void lo_drop_slack(lo_matrix *m);

#endif

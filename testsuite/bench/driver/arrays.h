/* What the two drivers, driver.c and sweep.c, do with the arrays of a case. */
#ifndef LOOPOPT_BENCH_ARRAYS_H
#define LOOPOPT_BENCH_ARRAYS_H

#include "driver.h"

#include <stdbool.h>

enum { LO_HANG_SECONDS = 60 };

/* Frees the arrays, if any, and has the case make new ones. */
void lo_prepare(void);
/* Takes the arrays as the expected result, and returns the number that changed. */
int lo_keep(void);
/* Whether the arrays equal that result, bit for bit or but for rounding.  If not, prints a line
   with the first difference. */
bool lo_compare(bool exact);
/* Perturbs the floating-point data that runs start from. */
void lo_scramble(void);

#endif

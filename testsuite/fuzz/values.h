/* What the arrays of an input hold. */
#ifndef LOOPOPT_FUZZ_VALUES_H
#define LOOPOPT_FUZZ_VALUES_H

#include "input.h"

void lo_fill_windows(const lo_input *input);

/* Stores at CELL a value that may end a search, which is zero if the kernel is ENDLESS.  Near it go
   NaNs, which raise an exception if they are compared. */
void lo_plant_stop(const lo_window *window, char *cell, const lo_kernel *kernel);

/* An invariant factor, or the value at which scalars start. */
double lo_factor(bool special);

#endif

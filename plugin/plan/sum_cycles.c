/* What narrow and running sums take in a vector loop, beyond the nodes that are emitted for them.
 */
#include <math.h>

#include "tally.h"

#define INTEGER_CYCLES 0.3
/* Of the folds after the first, which the copies of an unrolled loop share. */
#define SHARED_FOLD 0.25

static double vectors_of(const lo_tally *t, int size) {
  return t->kernel->lanes == 1 ? 1
                               : fmax((double)t->kernel->lanes * size / t->kernel->vector_bytes, 1);
}

double lo_narrow_sum_cycles(const lo_tally *t, const lo_narrow_sum *sum, const lo_type *total) {
  if (t->as_is) {
    double widening = 0;
    for (int size = sum->size; size < total->size; size *= 2)
      widening += t->cycles->shuffle * vectors_of(t, 2 * size);
    return widening;
  }
  double fold = 3 * INTEGER_CYCLES, each = INTEGER_CYCLES * (1 + sum->condition_count);
  return vectors_of(t, sum->size) * (each + (sum->term < 0 ? 0 : fold)) +
         SHARED_FOLD * fold * log2((double)total->size / sum->size);
}

double lo_running_sum_cycles(const lo_tally *t, const lo_type *type) {
  double steps = log2(fmax((double)t->kernel->vector_bytes / type->size, 1)) + 1;
  return vectors_of(t, type->size) * steps * (t->cycles->shuffle + INTEGER_CYCLES);
}

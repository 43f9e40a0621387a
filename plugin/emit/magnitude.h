/* Whether the arithmetic of a new nest can overflow the index type. */
#ifndef LOOPOPT_MAGNITUDE_H
#define LOOPOPT_MAGNITUDE_H

#include "loopopt/schedule.h"

/* Whether the bounds of SCHEDULE, which may be NULL, and POLYS can be worked out wherever it runs,
   if no parameter P is further from zero than LIMITS[P]. */
bool lo_cannot_overflow(const lo_nest *nest, const lo_schedule *schedule, lo_poly_list polys,
                        const double *limits);

#endif

/* Where the functions of isl come from.  Needs isl. */
#ifndef LOOPOPT_ISL_ORIGIN_H
#define LOOPOPT_ISL_ORIGIN_H

#include <stdbool.h>

/* Whether those that loopopt calls are from more than one file.  If so, names two. */
bool lo_isl_is_mixed(const char **one, const char **other);

#endif

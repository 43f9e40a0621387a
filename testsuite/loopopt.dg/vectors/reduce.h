#include "lanes.h"

/* `s` starts as a[0], and ends there. */
#define REDUCE(name, A, B, C, ...)    \
  SPACED(name, A, 0, 1, B, 1, 1, C) { \
    A s = *a;                         \
    for (int i = 0; i < n; i++) {     \
      __VA_ARGS__;                    \
    }                                 \
    *a = s;                           \
  }
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))

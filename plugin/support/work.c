#include "loopopt/work.h"

static int64_t left = INT64_MAX;

bool lo_spend_work(int64_t units) {
  if (__builtin_sub_overflow(left, units, &left))
    left = INT64_MIN;
  return left > 0;
}

int64_t lo_allow_work(int64_t units) {
  int64_t before = left;
  left = units;
  return before;
}

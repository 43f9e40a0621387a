/* Places that meet within one loop, which may not be split to keep them apart. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics +no-distribute +no-split-range +no-split-nodes +no-forward -fno-strict-aliasing" } */
/* { dg-stats * restructured >=12 } */
#define T unsigned
#include "../trial.h"

typedef T __attribute__((aligned(1))) unaligned;

#define WITH(name, statements)    \
  LOOP(name) {                    \
    for (int i = 0; i < n; i++) { \
      statements;                 \
      BAIT(i);                    \
    }                             \
  }

WITH(loaded_under_two_conditions, if (c[i] & 1) a[i] = b[i]; if (c[i] & 2) d[i] = b[i] + 1)
WITH(fixed_place_written_on_the_way, a[i] = a[7] * 3 + b[i])
WITH(fixed_place_read_on_the_way, a[7] += b[i]; c[i] = a[i])
WITH(store_sometimes_overwritten, a[i] = b[i]; d[i] = a[i + p]; if (c[i] & 1) a[i] = 5)
WITH(sure_store_and_a_rare_one, a[2 * i] = b[i]; if (c[i] & 1) a[2 * i] = 5; else a[i] = 6)
WITH(one_place_in_each_branch, T old = a[i]; if (c[i] & 1) a[i] = old * 3; else a[d[i] & 31] = 7; b[i] = a[i])
WITH(
    each_branch_stores, if (c[i] & 1) a[i] = b[i]; else { d[i] = a[2 * i]; a[2 * i] = 3; a[i] += d[i + 1]; })
WITH(two_types_at_one_place, *(unsigned char *)&a[i] = b[i]; c[i] = *(unaligned *)&a[i])
WITH(byte_inside_a_word, c[i] = a[i]; ((unsigned char *)a)[4 * i + 2] = b[i]; d[i] = a[i])
WITH(indices_into_another_array, c[i] = a[i]; b[d[i] & 31] = i; d[i] = a[i])

WITH(load_between_grouped_stores, a[2 * i] = b[i]; T half = ((unsigned short *)a)[4 * i]; a[2 * i + 1] = half + 1)
WITH(store_between_grouped_loads, b[i] = a[2 * i]; ((unsigned short *)a)[4 * i + 2] = c[i]; d[i] = a[2 * i + 1])
WITH(earlier_store_between_grouped_stores, a[2 * i + 2] = b[i]; c[i] = a[2 * i]; a[2 * i + 3] = c[i] + 1)
WITH(two_operations_on_the_same_operands, T by = c[i] | 1; a[i] = b[i] / by; d[i] = b[i] % by)
WITH(
    one_arm_overwrites_the_place_before, if (i >= p) { a[i + 1] = b[i]; a[i] = c[i]; } else a[i + 1] = d[i])

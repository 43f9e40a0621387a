/* Statements that the model cannot express keep their loop, and the loops around it, as they are. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics" } */
/* { dg-json {[.functions[] | select(.stats.restructured > 0) | .name] == ["plain"]} } */
#define T unsigned
#include "../trial.h"

#define WITH(name, statement)     \
  LOOP(name) {                    \
    for (int i = 0; i < n; i++) { \
      statement;                  \
      BAIT(i);                    \
    }                             \
  }

struct __attribute__((may_alias)) bits {
  T low : 8, high : 5;
};
struct __attribute__((may_alias)) pair {
  T first, second;
};

__attribute__((noipa)) static T counted(T x) {
  static T calls;
  return x + calls++;
}

WITH(plain, a[i] += b[i])
WITH(bit_field, ((struct bits *)a)[i].low = b[i])
WITH(whole_structure, ((struct pair *)a)[i] = ((struct pair *)b)[i])
WITH(call_with_an_effect, a[i] = counted(b[i]); counted(0))
WITH(result_of_such_a_call, a[i] = counted(1))
WITH(assembly, __asm__("incl %0"
                       : "+m"(a[i])))
WITH(volatile_access, a[i] = *(volatile T *)b)

LOOP(many_ways) {
  for (int i = 0; i < n; i++) {
    switch (b[i] & 7) {
    case 0:
      a[i]++;
      break;
    case 1:
      c[i]--;
      break;
    case 2:
      d[i] *= 3;
      break;
    case 3:
      a[i] *= 5;
      break;
    default:
      b[i] = 0;
    }
    BAIT(i);
  }
}

NEST(assembly_further_in) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      a[i * p + j] += b[j];
      __asm__("incl %0"
              : "+m"(c[i]));
    }
}

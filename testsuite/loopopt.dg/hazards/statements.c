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

#define WAY(k)          \
  case k:               \
    a[i] *= c[i] + (k); \
    break;
WITH(too_many_ways, switch (b[i] & 15){WAY(0) WAY(1) WAY(2) WAY(3) WAY(4) WAY(5) WAY(6) WAY(7) WAY(8) WAY(9) WAY(10)})

NEST(assembly_further_in) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      a[i * p + j] += b[j];
      __asm__("incl %0"
              : "+m"(c[i]));
    }
}

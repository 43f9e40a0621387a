/* Loops that GCC alone leaves scalar, in the forms that its users have reported. */
/* { dg-do compare } */
/* { dg-additional-options "-fno-inline -fno-ipa-cp -fno-strict-aliasing" } */
/* { dg-json {[.functions[].loops[] | select(.file | test("/missed/(?!recurrence)")) | .applied != []] | length == 14 and all} } */
/* { dg-json {all(.functions[].loops[] | select(.file | test("/missed/(?!recurrence|triangle)")); .vectorized == "yes")} } */
#include "../trial.h"

#include "../../bench/missed/backward_dependence.c"
#include "../../bench/missed/bound_through_pointer.c"
#include "../../bench/missed/byte_store_struct_fields.c"
#include "../../bench/missed/column_fill_runtime_width.c"
#include "../../bench/missed/column_scan_runtime_width.c"
#include "../../bench/missed/many_pointers.c"
#include "../../bench/missed/matmul_may_alias.c"
#include "../../bench/missed/recurrence_beside_parallel.c"
#include "../../bench/missed/triangle_mirror.c"
#include "../../bench/missed/unsigned_row_offset.c"

LOOP(loops) {
  struct image image = {(unsigned char *)a, n > 0 ? n : 0};
  many_pointers(a, b, c, d, a + n + 1, b + n + 1, c + n + 1, d + n + 1, n);
  recurrence_beside_parallel(a, b, c, d, n);
  if (!overlapping && p >= 0) {
    backward_dependence(a, b, c, n);
    unsigned_row_offset(d, p, 1, image.size, 3);
    bound_through_pointer((int *)c, (int *)b, &n);
    byte_store_struct_fields(&image, 5);
  }
}

NEST(nests) {
  column_fill_runtime_width(a, 2, n, m);
  if (!overlapping)
    column_scan_runtime_width(b, c, n, m);
}

static void mirror(void) {
  memcpy(m, fresh, sizeof m);
  triangle_mirror();
  keep_all((T *)m, N * N);
}

LOOP(fixed_sizes) {
  static double x[3][33 * 33];
  if (n != 33)
    return;
  for (int i = 0; i < 3 * 33 * 33; i++)
    x[i % 3][i / 3] = fresh[i];
  matmul_may_alias(x[0], x[1], x[2], n);
  matmul_may_alias(x[1], x[0], x[1], n);
  keep_all((T *)x, sizeof x / sizeof(T));
  mirror();
}

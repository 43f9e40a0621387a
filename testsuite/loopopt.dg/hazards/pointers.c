/* Pointers that are loaded in a nest, but not from one table by one index, are not rows. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics" } */
#define T unsigned
#include "../trial.h"

static T *pointers[2 * LONG_SIDE], **planes[2];

NEST(row_chosen_by_two_indices) {
  T **x = HIDDEN(&pointers[0]);
  for (int i = 0; i < n + m; i++)
    *HIDDEN(&x[i]) = i == 7 ? a : c;
  for (int j = 0; j < m / 2; j++)
    for (int i = 0; i < n; i++)
      b[j] = b[j] * 3 + x[i + 2 * j][j];
}

NEST(table_of_tables) {
  T ***x = HIDDEN(&planes[0]);
  for (int i = 0; i < 2 * n; i++)
    *HIDDEN(&pointers[i]) = i == n ? a : c;
  for (int k = 0; k < 2; k++)
    *HIDDEN(&x[k]) = pointers + k * (n > 0 ? n : 0);
  for (int k = 0, count = HIDDEN(2); k < count; k++)
    for (int j = 0; j < m; j++)
      for (int i = 0; i < n; i++)
        b[j] = b[j] * 3 + x[k][i][j];
}

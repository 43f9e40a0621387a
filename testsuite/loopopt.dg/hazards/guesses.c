/* That a load gives the same value each time is a guess until the run-time test has passed.  No
   other load is made on the strength of it before then, and nothing rests on it untested. */
/* { dg-do run } */
/* { dg-option-sets "" "-O2 -march=x86-64 -mno-avx" "+no-restructure-heuristics" } */
/* { dg-stats * restructured >=4 } */
#include <stdlib.h>

#define KERNEL __attribute__((noipa)) void
#define CHECK(condition) ((condition) ? (void)0 : abort())

enum { N = 64 };

static float grid[N][N], in[2 * N], first_choice[N], out[N];

KERNEL count_changed_before_its_loop(int n, const int *count, const int *from, int *changed) {
  for (int i = 0; i < n; i++) {
    changed[i] = 1;
    int j = 0, m = *count;
    do
      grid[j][i] += 1;
    while (++j < m);
    for (int k = 2; k < j; k++)
      grid[k][i] += in[*from + k];
  }
}

KERNEL reloaded_bound_differs(int n, int m, const int *next, const int *from, int *changed) {
  int i = 0;
  do {
    int j = 0;
    do
      grid[j][i] += 1;
    while (++j < m);
    m = *next;
    for (int k = 0; k < m; k++)
      grid[k][i] += in[*from + k];
    changed[i] = 1;
  } while (++i < n);
}

KERNEL pointer_replaced_in_a_loop(int n, int m, const int *p, const int **next, const int **changed) {
  for (int i = 0; i < n; i++) {
    const int *last;
    int j = 0;
    do {
      last = p;
      p = *next;
      grid[j][i] += 1;
      changed[j] = NULL;
    } while (++j < m);
    grid[0][i] += in[*last + i];
  }
}

KERNEL pointer_stored_in_a_loop(int n, int m, const int **table, const int *valid, const int **changed) {
  for (int i = 0; i < n; i++) {
    const int *last;
    int j = 0;
    do {
      last = *table;
      grid[j][i] += 1;
      changed[j] = valid;
    } while (++j < m);
    grid[0][i] += in[*last + i];
  }
}

KERNEL one_test_decides_another(int n, const int *level, const int *from, int *changed) {
  for (int i = 0; i < n; i++) {
    int before = *level;
    changed[i] = 9;
    if (i >= *level || (out[i] += 1, i < before))
      in[i] += in[*from + N + i];
    for (int k = 0; k < N; k++)
      grid[k][i] += 1;
  }
}

KERNEL longer_loop_jumps_out(int n, int strict, const int *level, const int *from, int *changed) {
  for (int i = 0; i < n; i++) {
    int before = *level;
    changed[i] = 9;
    int j = 0, rows = *level;
    do {
      if (j >= before) {
        out[j] = 1;
        if (strict)
          return;
      }
      for (int k = 0; k < N; k++)
        grid[k][j] += 1;
    } while (++j < rows);
    in[i] += in[*from + N + i];
  }
}

KERNEL gather_through_a_reload(int n, float **source, float **seen, const int *restrict index, float *to) {
  float *p = first_choice;
  for (int i = 0; i < n; i++) {
    float *q = *source;
    to[i] = in[i] / (in[N + i] + 3) / (in[i] + 1) + 1;
    out[i] = q[index[i]];
    seen[i] = p;
    p = index[i] ? q : seen[i + 1];
  }
}

__attribute__((optimize("O1"))) int main(void) {
  static int zero, ints[N] = {N}, index[N];
  static const int *valid = &zero, *pointers[N];
  count_changed_before_its_loop(N, ints, NULL, ints);
  CHECK(grid[0][0] == 1 && grid[0][N - 1] == 1 && grid[1][0] == 0);

  reloaded_bound_differs(N, N, &zero, NULL, ints);
  CHECK(grid[0][N - 1] == 2 && grid[N - 1][0] == 1 && grid[1][1] == 0);

  pointer_replaced_in_a_loop(N, N, NULL, &valid, pointers);
  CHECK(grid[0][N - 1] == 3 && grid[1][1] == 1);

  pointer_stored_in_a_loop(N, N, pointers, valid, pointers);
  CHECK(grid[0][N - 1] == 4 && grid[1][1] == 2);

  ints[0] = 0;
  one_test_decides_another(1, ints, NULL, ints);
  CHECK(out[0] == 1 && grid[1][0] == 4);

  ints[0] = 4;
  longer_loop_jumps_out(N, 1, ints, NULL, ints);
  CHECK(out[4] == 1 && grid[1][3] == 3 && grid[1][4] == 2);

  static float values[N], *source = values, *seen[N + 1];
  for (int i = 0; i < N; i++) {
    index[i] = (i + 1) % N;
    values[i] = i + 2;
    in[i] = in[N + i] = 0;
  }
  gather_through_a_reload(N, &source, seen, index, values);
  for (int i = 0; i < N; i++)
    CHECK(values[i] == 1 && out[i] == (i < N - 1 ? i + 3 : 1));
  return 0;
}

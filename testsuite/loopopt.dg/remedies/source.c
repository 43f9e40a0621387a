/* Each loop, then the same with the remedy that its report gives. */
#include <stddef.h>

int x[1024], y[1024], z[1024];

#define MANY(q) int *q a, int *q b, int *q c, int *q d, int *q e, int *q f, int *q g, int n

void overlapping(MANY()) {
  for (int i = 0; i < n; i++) { /* { dg-if gcc<15 dg-loop reason may-alias } */
    a[i] += d[i] * e[i];
    b[i] += e[i] * f[i];
    c[i] += f[i] * g[i];
  }
}

void with_restrict(MANY(restrict)) {
  for (int i = 0; i < n; i++) { /* { dg-loop vectorized yes } */
    a[i] += d[i] * e[i];
    b[i] += e[i] * f[i];
    c[i] += f[i] * g[i];
  }
}

struct buffer {
  unsigned char *data;
  int size;
};

void reloaded(struct buffer *b) {
  for (int i = 0; i < b->size; i++) /* { dg-loop reason reloaded-value } */
    b->data[i] ^= 1;
}

void with_local_copies(struct buffer *b) {
  unsigned char *data = b->data;
  int size = b->size;
  for (int i = 0; i < size; i++) /* { dg-loop vectorized yes } */
    data[i] ^= 1;
}

void wrapping(int *restrict p, const int *q, unsigned start, unsigned n) {
  for (unsigned i = 0; i < n; i++) /* { dg-loop reason may-wrap } */
    p[start + i] += q[i];
}

void with_size_t(int *restrict p, const int *q, size_t start, unsigned n) {
  for (unsigned i = 0; i < n; i++) /* { dg-loop vectorized yes } */
    p[start + i] += q[i];
}

void at_a_distance(int k, int n) {
  for (int i = 0; i < n; i++) /* { dg-loop verdicts S1:assumed:unknown-distance } */
    x[i] = x[i + k] * 3;
}

void with_ivdep(int k, int n) {
#pragma GCC ivdep
  for (int i = 0; i < n; i++) /* { dg-loop verdicts S1:vector vectorized yes } */
    x[i] = x[i + k] * 3;
}

void indirect(void) {
  for (int i = 0; i < 512; i++) /* { dg-loop reason indirect-subscript } */
    x[i] = x[y[i]] * 3;
}

__attribute__((target("tune=sapphirerapids"))) void indirect_with_ivdep(void) {
#pragma GCC ivdep
  for (int i = 0; i < 512; i++) /* { dg-loop vectorized yes } */
    x[i] = x[y[i]] * 3;
}

void backward(void) {
  for (int i = 1; i < 1024; i++) { /* { dg-if gcc<13 dg-loop reason statement-order } */
    x[i] = y[i - 1] * 3;
    y[i] = z[i] * 5;
  }
}

void in_order(void) {
  for (int i = 1; i < 1024; i++) { /* { dg-loop vectorized yes } */
    y[i] = z[i] * 5;
    x[i] = y[i - 1] * 3;
  }
}

void carried(int before) {
  for (int i = 0; i < 1024; i++) { /* { dg-if gcc<13 dg-loop reason carried-value } */
    x[i] = y[i] * before;
    before = y[i] + 1;
  }
}

void computed_again(int before) {
  x[0] = y[0] * before;
  for (int i = 1; i < 1024; i++) /* { dg-loop vectorized yes } */
    x[i] = y[i] * (y[i - 1] + 1);
}

void strided(double *restrict p, const double *q, int step, int n) {
  for (int i = 0; i < n; i += step) /* { dg-if gcc<13 dg-loop reason unknown-stride } */
    p[i] += q[i];
}

void with_a_loop_for_one(double *restrict p, const double *q, int step, int n) {
  if (step == 1)
    for (int i = 0; i < n; i++) /* { dg-loop vectorized yes } */
      p[i] += q[i];
}

void last_is_special(int n) {
  for (int i = 0; i < n; i++) /* { dg-if gcc<14 dg-loop reason copied-exit } */
    if (i + 1 == n)
      y[i] = 0;
    else
      x[i] += z[i + 1];
}

void last_afterwards(int n) {
  for (int i = 0; i < n - 1; i++) /* { dg-loop vectorized yes } */
    x[i] += z[i + 1];
  if (n > 0)
    y[n - 1] = 0;
}
/* { dg-if gcc<15 dg-json {.functions[] | select(.name == "overlapping").loops[0].remedy | startswith("declare 'a', 'b', 'c' restrict")} } */

/* A reason names what the user wrote. */
/* { dg-require x86 } */
/* { dg-options "-O3 +no-restructure +report" } */
#include <complex.h>

int x[1024], y[1024], z[1024];
void use(int *);

void remainder_as_subscript(int n) {
  for (int i = 0; i < 1024; i++) /* { dg-note {no vector instruction for '%' on 32-bit integers} } */
    y[i] = x[i % n];
}

void shifted(int *restrict p, int n) {
  for (int i = 0; i < n; i++) /* { dg-note {subscript of 'p' is computed by a shift} } */
    p[i >> 1] += i;
}

void clamped(int *restrict p, int n) {
  for (int i = 0; i < n; i++) /* { dg-note {subscript of 'p' is clamped} } */
    p[i * i < n ? i * i : n] += i;
}

void histogram(int *restrict p) {
  for (int i = 0; i < 1024; i++) /* { dg-note {subscript of 'p' depends on a value that the loop loads} } */
    p[x[i]]++;
}

/* The division changes only in the outer loop. */
void even_inside(int n, int step, int *restrict p) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < 1024; i++) /* { dg-loop verdicts S1:vector } */
      p[i + k / step] += x[i];
}

float rounded(int n, const float *v) {
  float sum = 0;
  for (int i = 0; i < n; i++) /* { dg-note {'sum' is rounded to a narrower type.*\[ordered-reduction\]} } */
    sum += v[i] * 0.1;
  return sum;
}

void bounds_in_memory(int n, int *restrict p) {
  for (int i = 0; i < n; i++) /* { dg-loop reason inner-bounds } */
    for (int k = x[i]; k < x[i + 1]; k++)
      p[k] += i;
}

void guarded(int n, int *restrict p) {
  for (int i = 0; i < n; i++) /* { dg-loop reason guarded-loop } */
    if (x[i])                 /* { dg-note {the cause is here} } */
      for (int k = 0; k < n; k++)
        p[k] += i;
}

void both_tests(int *restrict p, unsigned n, unsigned m) {
  for (unsigned i = 0; i < n && m > 0; i++, m--) /* { dg-note {whichever of several tests} } */
    *p++ += 1;
}

void variable_length(int n) {
  for (int i = 0; i < n; i++) { /* { dg-note {calls a function \(use\)} } */
    int local[n];
    use(local);
  }
}

void product(int n, long double complex *p, long double complex factor) {
  for (int i = 0; i < n; i++) /* { dg-note {product of complex numbers} } */
    p[i] *= factor;
}

#define TEST(k)      \
  if (x[i] >> k & 1) \
  p[i + 1024 * k] = k

void many_conditions(int *restrict p) {
  for (int i = 0; i < 1024; i++) { /* { dg-note {\(10 conditions in one body\) \[too-large\]} } */
    TEST(0);
    TEST(1);
    TEST(2);
    TEST(3);
    TEST(4);
    TEST(5);
    TEST(6);
    TEST(7);
    TEST(8);
    TEST(9);
    TEST(10);
  }
}

struct node {
  struct node *next;
  int count, marked, *items;
};

void list(struct node *node) {
  for (; node; node = node->next) /* { dg-loop reason data-dependent-exit } */
    if (node->marked)
      for (int i = 0; i < node->count; i++)
        node->items[i] = 1;
}

/* GCC gives the outer loop a way out at the test of the inner one. */
int pages(struct node *page, int left) {
  int sum = 0;
  while (page) { /* { dg-loop reason !early-exit } */
    struct node *next = page->next;
    for (int n = page->count, last = next ? 0 : left; n > last; n--)
      sum += page->items[n];
    page = next;
  }
  return sum;
}

void lengths(struct node **ends, struct node *start) {
  for (int i = 0; i < 1024; i++) /* { dg-note {no vector instruction for a difference of pointers} } */
    x[i] = (int)(ends[i] - start);
}

int divisor(int a, int b) {
  return b ? divisor(b, a % b) : a; /* { dg-note {GCC made this loop of a recursive call} } */
}
/* { dg-scan-not compiler {stack_save|__muldc3|ivdep} } */
/* { dg-scan compiler {recursive call} 1 } */

/* GCC makes a switch of these tests. */
void chain(int n, int *restrict p) {
  for (int i = 0; i < n; i++) /* { dg-loop reason !switch } */
    if (p[i] == 1)
      x[i] = y[i];
    else if (p[i] == 2)
      y[i] = z[i];
    else if (p[i] == 3)
      z[i] = x[i];
    else if (p[i] == 4)
      x[i] = z[i];
    else if (p[i] == 5)
      y[i] = x[i];
    else if (p[i] == 6)
      z[i] = y[i];
}

/* A remedy is offered only where it would work, and is not already so. */
/* { dg-require x86 isl } */
/* { dg-options "-O3 +report" } */
/* { dg-option-sets "" -fno-trapping-math -ffast-math } */
#include <math.h>

float a[1024], b[1024];
int x[1024], y[1024];
float elsewhere(float);

float sum(int n, const float *p) {
  float s = 0;
  /* { dg-if -fno-trapping-math dg-note {remedy: build with -fassociative-math -fno-signed-zeros; this changes} .+3 } */
  /* { dg-if -ffast-math dg-scan-not compiler {remedy: build with -} } */
  for (int i = 0; i < n; i++)
    s += p[i] * p[i];
  return s;
}

/* Beside the recurrence, the order of the sum does not matter. */
float sum_of_a_recurrence(int n, float t) {
  float s = 0;
  for (int i = 0; i < n; i++) {
    t = t * t + 1;
    s += t;
  }
  return s;
}

void logarithms(void) {
  for (int i = 0; i < 1024; i++)
    a[i] = logf(b[i]); /* { dg-if !-ffast-math dg-note {remedy: build with -ffast-math.*changes results} } */
}

void logarithms_in_turn(float t) {
  for (int i = 0; i < 1024; i++)
    a[i] = t = logf(t);
}

/* Whichever call a flag would remove, the other stays. */
void window(void) {
  for (int i = 0; i < 1024; i++)
    a[i] = sqrtf(b[i]) + cbrtf(b[i]);
}

void mapped(void) {
  for (int i = 0; i < 1024; i++)
    a[i] = elsewhere(b[i]); /* { dg-note {remedy: if 'elsewhere' is plain arithmetic, define it inline} } */
}

void mapped_in_turn(void) {
  for (int i = 0; i < 1024; i++)
    a[x[i]] = elsewhere(b[i]);
}

void mapped_onward(void) {
  for (int i = 8; i < 1024; i++)
    a[i] = elsewhere(a[i - 8]);
}

__attribute__((cold)) float rare_sum(int n, const float *p) {
  float s = 0;
  for (int i = 0; i < n; i++)
    s += p[i];
  return s;
}

void histogram(void) {
  for (int i = 0; i < 1024; i++)
    x[y[i]]++;
}

int search(const long double *p, int n) {
  for (int i = 0; i < n; i++)
    if (p[i] < 0)
      return i;
  return -1;
}

void quotients(void) {
  for (int i = 0; i < 1024; i++)
    x[i] /= y[i];
}
/* { dg-json {[.functions[] | select(any(.loops[]; .remedy and .reason != "disabled-by-flag")).name] - ["sum", "logarithms"] == ["mapped"]} } */

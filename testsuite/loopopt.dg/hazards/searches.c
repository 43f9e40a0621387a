/* A search reads no page that the source does not, and raises nothing for what lies past its end. */
/* { dg-do run } */
/* { dg-option-sets "" "+no-restructure-heuristics" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
#include <fenv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define KERNEL __attribute__((noipa)) long
#define CHECK(condition) ((condition) ? (void)0 : abort())

enum { PAGE = 1 << 16,
       FAR = 1 << 20 };

KERNEL find(const unsigned char *text, long n, unsigned char wanted) {
  for (long i = 0; i < n; i++) /* { dg-loop applied search } */
    if (text[i] == wanted)
      return i;
  return -1;
}

KERNEL find_backwards(const int *end, long n) {
  for (long i = 1; i < n; i++) /* { dg-loop applied search } */
    if (end[-i] < 0)
      return i;
  return -1;
}

KERNEL mismatch(const unsigned char *a, const unsigned char *b, long n) {
  long i = 0;
  while (i < n && a[i] == b[i]) /* { dg-loop applied search } */
    i++;
  return i;
}

/* Where the first has its end, the second has no element. */
KERNEL first_ends_sooner(const short *a, const short *b, long n) {
  for (long i = 0; i < n; i++) { /* { dg-if +no-* dg-loop applied search } */
    if (a[i] == 0)
      return i;
    if (b[i] < 0)
      return -i;
  }
  return -1;
}

KERNEL above(const float *x, long n, float limit) {
  for (long i = 0; i < n; i++) /* { dg-loop applied search } */
    if (x[i] > limit)
      return i;
  return -1;
}

/* The only end is one that the loop stores itself. */
KERNEL ends_itself(const int *from, int *to) {
  long i = 0;
  for (; from[i] > 0; i++) /* { dg-if +no-* dg-loop applied search } */
    to[i] = 0;
  return i;
}

KERNEL reads_past_its_end_if_hoisted(const int *a, const int *b, long n) {
  for (long i = 0; i < n; i++) /* { dg-loop applied !search } */
    if (a[i] > 0 && b[i] < 0)
      return i;
  return -1;
}

static unsigned char *page_between_guards(void) {
  unsigned char *start = mmap(NULL, 3L * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(start + PAGE, PAGE, PROT_READ | PROT_WRITE) == 0);
  return start + PAGE;
}

__attribute__((optimize("O0"))) static void try_length(unsigned char *one, unsigned char *other, long n, long shift) {
  memset(one + PAGE - 2048, 1, 2048);
  memset(other + PAGE - 2048, 1, 2048);
  one[PAGE - 1] = 2;
  CHECK(find(one + PAGE - n, FAR, 2) == n - 1 && find(one + PAGE - n, n, 3) == -1);
  CHECK(mismatch(one + PAGE - n, other + PAGE - n - shift, FAR) == n - 1);
  CHECK(mismatch(other + PAGE - n - shift, one + PAGE - n, FAR) == n - 1);

  short *ending = (short *)(one + PAGE) - n - shift;
  ending[n - 1] = 0;
  CHECK(first_ends_sooner(ending, (short *)(other + PAGE) - (n - 1), FAR) == n - 1);

  int *words = (int *)one;
  for (long i = 0; i < n; i++)
    words[i] = i ? 1 : -1;
  CHECK(find_backwards(words + n, FAR) == n);

  float *reals = (float *)other + shift;
  for (long i = 0; i < n + 40; i++)
    reals[i] = i < n - 1 ? 0 : i == n - 1 ? 2
                                          : __builtin_nansf("");
  feclearexcept(FE_ALL_EXCEPT);
  CHECK(above(reals, n + 40, 1) == n - 1 && !fetestexcept(FE_ALL_EXCEPT));
  reals[n / 2] = __builtin_nanf("");
  CHECK(n < 3 || (above(reals, n, 1) == n - 1 && fetestexcept(FE_INVALID)));
}

__attribute__((optimize("O0"))) int main(void) {
  unsigned char *one = page_between_guards(), *other = page_between_guards();
  for (long n = 1; n < 400; n++)
    for (long shift = 0; shift < 34; shift++)
      try_length(one, other, n, shift);
  int *words = (int *)(one + PAGE) - 1000;
  for (int i = 0; i < 1000; i++)
    words[i] = 1;
  CHECK(ends_itself(words, words + 400) == 400);
  memset(other + PAGE - 2000, 0, 2000);
  CHECK(reads_past_its_end_if_hoisted((int *)(other + PAGE) - 500, NULL, 500) == -1);
  return 0;
}

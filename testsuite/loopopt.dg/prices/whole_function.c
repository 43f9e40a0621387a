/* At -O2 single loops are restructured only where their function gains as a whole. */
/* { dg-options "-march=x86-64-v3" } */
/* { dg-option-sets -O2 -O3 "-O2 +no-restructure-heuristics" } */
float a[4096], b[4096], c[4096], m[256][256];
void use(int);

#define GAINS(n)                \
  for (int i = 1; i < n; i++) { \
    a[i] = b[i - 1] * c[i];     \
    b[i] = c[i] * c[i] + 1;     \
  }
#define STAYS(n)              \
  for (int i = 1; i < n; i++) \
    use(i);

void beside_a_heavier_nest(int n) {
  /* { dg-if {-O2 !+no-*} dg-loop .+2 reason minor-part } */
  /* { dg-if !-O2 dg-loop .+1 applied reorder } */
  GAINS(n)
  for (int j = 0; j < n; j++)
    STAYS(n)
}
/* { dg-if +no-* dg-stats beside_a_heavier_nest restructured 1 } */

__attribute__((hot)) void marked_hot(int n) {
  GAINS(n) /* { dg-loop applied reorder } */
  for (int j = 0; j < n; j++)
    STAYS(n)
}

void beside_a_nest_that_gains(int n) {
  GAINS(n)                      /* { dg-if {-O2 !+no-*} dg-loop reason minor-part } */
  for (int j = 0; j < 256; j++) /* { dg-loop applied interchange } */
    for (int i = 1; i < 256; i++)
      m[i][j] *= m[i - 1][j];
}

/* The deeper nest may well be the shorter. */
void beside_a_deeper_nest(int n, int few) {
  for (int j = 0; j < n; j++) {
    GAINS(n) /* { dg-loop applied reorder } */
    use(j);
  }
  for (int k = 0; k < few; k++)
    for (int j = 0; j < few; j++)
      STAYS(few)
}

#define EIGHT(text) text text text text text text text text

void one_of_many(int n) {
  GAINS(n) /* { dg-if {-O2 !+no-*} dg-loop reason minor-part } */
  EIGHT(STAYS(n))
}

/* No one of these would be enough. */
void many_together(int n) {
  EIGHT(GAINS(n) use(0); STAYS(n))
}
/* { dg-stats many_together restructured 8 } */

#define CHECKS(n) EIGHT(if (check(n)) return; use(n);)
int check(int);

/* GCC takes this loop to be seldom reached and short. */
void after_checks(int n) {
  CHECKS(n)
  GAINS(n) /* { dg-loop applied reorder } */
}

/* The report says what GCC did, even where GCC copied or replaced the loop. */
/* { dg-options "-O3 -march=x86-64-v3 +no-restructure" } */
typedef int lanes __attribute__((vector_size(16)));
int a[256], b[256], m[256][256];
lanes v[256];

void plain(void) {
  for (int i = 0; i < 256; i++) /* { dg-loop vectorized yes reason null } */
    a[i] += b[i];
}

void versioned(int *p, int *q, int n) {
  for (int i = 0; i < n; i++) /* { dg-loop vectorized yes reason null } */
    p[i] += q[i];
}

void vectorized_for_a_step_of_one(float *p, int n, int step) {
  for (int i = 0; i < n; i++) /* { dg-loop vectorized partly|yes } */
    p[i * step] += 1;
}

void unswitched(int add) {
  for (int i = 1; i < 256; i++) /* { dg-loop vectorized partly } */
    if (add)
      a[i] += b[i];
    else
      a[i] *= a[i - 1];
}

void if_converted(void) {
  for (int j = 0; j < 256; j++)   /* { dg-loop vectorized yes } */
    for (int i = 0; i < 256; i++) /* { dg-loop vectorized yes } */
      if (b[i] > j)
        m[j][i] += 3;
}

void if_converted_in_vain(void) {
  for (int i = 1; i < 256; i++) /* { dg-loop vectorized no reason !null } */
    if (b[i])
      a[i] *= a[i - 1];
}

void half(void) {
  for (int j = 0; j < 256; j++) { /* { dg-loop vectorized partly } */
    for (int i = 0; i < 256; i++)
      m[j][i] += a[i];
    for (int i = 1; i < 256; i++)
      a[i] *= a[i - 1];
  }
}

void becomes_memset(int n) {
  for (int i = 0; i < n; i++) /* { dg-loop vectorized unknown } */
    a[i] = 0;
}

void the_users_vectors(lanes vector) {
  for (int i = 1; i < 256; i++) /* { dg-loop vectorized no } */
    v[i] = vector *= v[i];
}

__attribute__((optimize("no-tree-vectorize"))) void switched_off(void) {
  for (int i = 0; i < 256; i++) /* { dg-loop vectorized no } */
    a[i] -= b[i];
}

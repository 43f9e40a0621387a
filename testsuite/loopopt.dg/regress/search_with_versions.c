/* The work of a search has a version for unit strides, which has more outputs than the state. */
/* { dg-require isl } */
/* { dg-do run } */
/* { dg-option-sets "" +no-dispatch } */
enum { LENGTH = 9000,
       STOP = 8000 };
float keys[LENGTH], to[LENGTH], from[LENGTH];

__attribute__((noipa)) unsigned long copy_until(unsigned long stride, unsigned long n, const float *restrict a, float *restrict b, const float *restrict c) {
  for (unsigned long j = 0; j < n; j++, a++, b++, c += stride) { /* { dg-loop applied search } */
    if (*a < 1)
      return j;
    *b = *c;
  }
  return 0;
}

int main(void) {
  for (int i = 0; i < LENGTH; i++)
    keys[i] = from[i] = 2;
  keys[STOP] = 0;
  return copy_until(1, LENGTH, keys, to, from) != STOP || to[STOP - 1] != 2 || to[STOP] != 0;
}

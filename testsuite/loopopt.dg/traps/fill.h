/* Pseudo-random input, written in a way that no optimization touches. */
#include <stddef.h>

static void fill(void *p, size_t bytes, unsigned seed) {
  volatile unsigned char *q = p;
  for (size_t i = 0; i < bytes; i++) {
    seed = seed * 1664525u + 1013904223u;
    q[i] = seed >> 24;
  }
}

/* Where GCC may finish a loop with one masked vector, it must not do so for the new loops' tails:
   their loads would pass the end of an array.  Each array ends at an unmapped page. */
/* { dg-do compare } */
/* { dg-options "-O2 --param=vect-partial-vector-usage=1 +no-restructure-heuristics" } */
/* { dg-option-sets "-march=x86-64 +no-dispatch" "-march=x86-64-v3" } */
/* { dg-if avx512vl dg-option-sets "-march=x86-64-v4" } */
/* { dg-if {avx512vl gcc>=13} dg-option-sets "-march=x86-64-v4 -mtune=znver4" } */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { ROOM = 1 << 16 };

__attribute__((noipa)) void filter(int height, int width, int planes, int rows, int columns, int pitch, const unsigned *image, const unsigned *taps, unsigned *out) {
  for (int plane = 0; plane < planes; plane++)
    for (int y = 0; y < height; y++)
      for (int x = 0; x < width; x++) { /* { dg-loop applied widen } */
        unsigned sum = 0;
        for (int i = 0; i < rows; i++)
          for (int j = 0; j < columns; j++)
            sum += image[(y + i) * pitch + x + j] * taps[i * columns + j];
        out[(y * width + x) * planes + plane] = sum;
      }
}

__attribute__((noipa, optimize("O1"))) static unsigned *before_a_guard(int count) {
  char *m = mmap(NULL, 2 * (size_t)ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (m == MAP_FAILED || mprotect(m + ROOM, ROOM, PROT_NONE))
    abort();
  unsigned *start = (unsigned *)(m + ROOM) - count;
  for (int i = 0; i < count; i++)
    start[i] = i * 2654435761U >> 7;
  return start;
}

__attribute__((optimize("O1"))) int main(void) {
  enum { HEIGHT = 11,
         PLANES = 8,
         ROWS = 18 };
  for (int width = 1; width < 36; width++)
    for (int columns = 1; columns < 20; columns += 4) {
      int pitch = width + columns - 1, count = HEIGHT * width * PLANES;
      unsigned *out = before_a_guard(count), hash = 0;
      filter(HEIGHT, width, PLANES, ROWS, columns, pitch, before_a_guard((HEIGHT + ROWS - 1) * pitch), before_a_guard(ROWS * columns), out);
      for (int i = 0; i < count; i++)
        hash = hash * 31 + out[i];
      printf("%d %d: %x\n", width, columns, hash);
    }
  return 0;
}

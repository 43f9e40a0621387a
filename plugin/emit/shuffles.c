/* Transpose vectors, and shift their lanes.  Processors shuffle fast within each half of a wide
   vector, and can move whole halves, so each is made of steps of those two kinds. */
#include "shuffles.h"

#include <string.h>

static int width_of(const lo_emitter *e, int vector) {
  return e->code.registers[vector].type->lanes;
}

static int half_of(const lo_emitter *e, int vector) {
  return LO_LEAST_VECTOR_BYTES / e->code.registers[vector].type->size;
}

int lo_join_halves(lo_emitter *e, int a, int first, int b, int second) {
  int half = half_of(e, a), lanes[LO_MAX_VECTOR_LANES];
  for (int i = 0; i < half; i++) {
    lanes[i] = first * half + i;
    lanes[half + i] = (2 + second) * half + i;
  }
  return lo_shuffle(e, a, b, lanes);
}

/* In each half, the lanes of A and B in turn, from its lower or its UPPER part. */
static int interleave(lo_emitter *e, int a, int b, bool upper) {
  int width = width_of(e, a), half = half_of(e, a), lanes[LO_MAX_TRANSPOSED];
  for (int i = 0; i < width; i++)
    lanes[i] = i % 2 * width + i / half * half + upper * half / 2 + i % half / 2;
  return lo_shuffle(e, a, b, lanes);
}

void lo_transpose(lo_emitter *e, int *vectors) {
  int width = width_of(e, vectors[0]), half = half_of(e, vectors[0]), old[LO_MAX_TRANSPOSED];
  for (int round = 1; round < half; round *= 2) {
    memcpy(old, vectors, (size_t)width * sizeof *old);
    for (int i = 0; i < width; i++) {
      int first = i / half * half + i % half / 2;
      vectors[i] = interleave(e, old[first], old[first + half / 2], i % 2);
    }
  }
  memcpy(old, vectors, (size_t)width * sizeof *old);
  for (int i = 0; half < width && i < width; i++)
    vectors[i] = lo_join_halves(e, old[i % half], i / half, old[half + i % half], i / half);
}

/* In each half, the last lane of LOW and then all but the last of HIGH. */
static int slide(lo_emitter *e, int low, int high) {
  int width = width_of(e, low), half = half_of(e, low), lanes[LO_MAX_TRANSPOSED];
  if (e->nest->region->target.isa == LO_ISA_SSE2 && width == 4) {
    /* It can only take two lanes from each vector. */
    int seam = lo_shuffle(e, low, high, (const int[]){3, 3, 4, 4});
    return lo_shuffle(e, seam, high, (const int[]){0, 2, 5, 6});
  }
  for (int i = 0; i < width; i++)
    lanes[i] = i % half ? width + i - 1 : i + half - 1;
  return lo_shuffle(e, low, high, lanes);
}

/* Each group takes the place of the next, and the last that of the first, one lane further on. */
int lo_shift_lanes(lo_emitter *e, int value, int groups, int edge) {
  const int *own = lo_vectors(e, value);
  int before = lo_vectors(e, edge)[0];
  int count = e->lanes / width_of(e, before), each = count / groups;
  int *result = LO_NEW(e->arena, int, count);
  for (int v = each; v < count; v++)
    result[v] = own[v - each];
  for (int v = 0; v < each; v++) {
    int vector = own[count - each + v];
    if (half_of(e, vector) < width_of(e, vector))
      before = lo_join_halves(e, before, v > 0, vector, 0);
    result[v] = slide(e, before, vector);
    before = vector;
  }
  return lo_of_vectors(e, e->code.registers[value].type, result);
}

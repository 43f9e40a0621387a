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

/* Half number FIRST of A, and half number SECOND of B. */
static int join_halves(lo_emitter *e, int a, int first, int b, int second) {
  int half = half_of(e, a), lanes[LO_MAX_TRANSPOSED];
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
    vectors[i] = join_halves(e, old[i % half], i / half, old[half + i % half], i / half);
}

/* SSE2 only takes two of four lanes from each vector.  FIRST is 1 or 3. */
static int slide_by_pairs(lo_emitter *e, int low, int high, int first) {
  int seam = lo_shuffle(e, low, high, (const int[]){3, 3, 4, 4});
  return first == 1 ? lo_shuffle(e, low, seam, (const int[]){1, 2, 4, 6})
                    : lo_shuffle(e, seam, high, (const int[]){0, 2, 5, 6});
}

/* In each half, the lanes of LOW from number FIRST on, and then those of HIGH. */
static int slide(lo_emitter *e, int low, int high, int first) {
  int width = width_of(e, low), half = half_of(e, low), lanes[LO_MAX_TRANSPOSED];
  if (e->nest->region->target.isa == LO_ISA_SSE2 && width == 4)
    return slide_by_pairs(e, low, high, first);
  for (int i = 0; i < width; i++)
    lanes[i] = i + first + (i % half + first < half ? 0 : width - half);
  return lo_shuffle(e, low, high, lanes);
}

/* Shift the COUNT vectors OWN as one, with any lane of SPARE for the lane that is left over. */
static void shift_vectors(lo_emitter *e, const int *own, int count, int side, int spare,
                          int *result) {
  int half = half_of(e, spare);
  for (int v = 0; v < count; v++) {
    bool at_edge = v + side < 0 || v + side == count;
    int beside = at_edge ? spare : own[v + side];
    if (half < width_of(e, spare))
      beside = side < 0 ? join_halves(e, beside, !at_edge, own[v], 0)
                        : join_halves(e, own[v], 1, beside, 0);
    result[v] = side < 0 ? slide(e, beside, own[v], half - 1) : slide(e, own[v], beside, 1);
  }
}

int lo_shift_lanes(lo_emitter *e, int value, int groups, int side, int edge) {
  const int *own = lo_vectors(e, value);
  int spare = lo_vectors(e, edge)[0];
  int count = e->lanes / width_of(e, spare), each = count / groups;
  int *result = LO_NEW(e->arena, int, count);
  for (int v = 0; v < count; v++)
    result[v] = own[(v + count + side * each) % count];
  int *wrapped = side < 0 ? result : result + count - each;
  shift_vectors(e, lo_copy(e->arena, wrapped, (size_t)each, sizeof *wrapped), each, side, spare,
                wrapped);
  return lo_of_vectors(e, e->code.registers[value].type, result);
}

/* Makes, restores and compares the arrays that the contenders work on. */
#include "arrays.h"

#include <err.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARRAYS = 32, MAX_BLOCKS = 4 * MAX_ARRAYS, PAGE = 4096, STAGGER = 320 };
#define SEED UINT64_C(0x000300020001)

typedef struct array {
  const char *name;
  char *data, *initial, *expected;
  size_t bytes;
  lo_element element;
  bool written; /* by some run; the others need no restoring, which would only stir the cache */
} array;

static const size_t element_bytes[] = {
    [LO_FLOAT] = sizeof(float), [LO_DOUBLE] = sizeof(double), [LO_INT] = sizeof(int), [LO_BYTE] = 1,
    [LO_SHORT] = sizeof(short), [LO_LONG] = sizeof(int64_t)};
static array arrays[MAX_ARRAYS];
static size_t array_count;
static void *blocks[MAX_BLOCKS];
static size_t block_count;
static uint64_t state = SEED;

void *lo_allocate(size_t bytes) {
  if (block_count == MAX_BLOCKS)
    errx(EXIT_FAILURE, "more than %d allocations", MAX_BLOCKS);
  void *memory = aligned_alloc(PAGE, (bytes / PAGE + 1) * PAGE);
  if (!memory)
    err(EXIT_FAILURE, "allocating %zu bytes", bytes);
  return blocks[block_count++] = memory;
}

/* The sequence of erand48, which is several times slower to call. */
static double uniform(double low, double high) {
  state = state * UINT64_C(0x5DEECE66D) + 11;
  return low + (high - low) * ((double)(int64_t)(state & UINT64_C(0xFFFFFFFFFFFF)) * 0x1p-48);
}

void *lo_watch(const char *name, void *data, size_t bytes, lo_element element) {
  if (array_count == MAX_ARRAYS)
    errx(EXIT_FAILURE, "more than %d arrays", MAX_ARRAYS);
  arrays[array_count++] = (array){.name = name, .data = data, .bytes = bytes, .element = element};
  return data;
}

void *lo_fill(const char *name, void *data, size_t bytes, lo_element element, double low,
              double high) {
  size_t count = bytes / element_bytes[element];
  for (size_t i = 0; i < count; i++) {
    double value = uniform(low, high);
    if (element == LO_FLOAT)
      ((float *)data)[i] = (float)value;
    else if (element == LO_DOUBLE)
      ((double *)data)[i] = value;
    else if (element == LO_INT)
      ((int *)data)[i] = (int)value;
    else if (element == LO_SHORT)
      ((short *)data)[i] = (short)value;
    else if (element == LO_LONG)
      ((int64_t *)data)[i] = (int64_t)value;
    else
      ((unsigned char *)data)[i] = (unsigned char)value;
  }
  return lo_watch(name, data, bytes, element);
}

/* Arrays start at different offsets in a page, or their elements would share cache sets. */
void *lo_random(size_t count, lo_element element, double low, double high) {
  static char names[MAX_ARRAYS + 1][sizeof "array 99"];
  size_t bytes = count * element_bytes[element], offset = array_count * STAGGER;
  snprintf(names[array_count], sizeof *names, "array %u", (unsigned)(array_count + 1) % 100);
  return lo_fill(names[array_count], (char *)lo_allocate(offset + bytes) + offset, bytes, element,
                 low, high);
}

void *lo_text(size_t count) {
  static const char breaks[] = "                ,,..;\"\t\n\n";
  char *text = lo_random(count, LO_BYTE, 'a', 'z' + 1);
  for (size_t i = 1; i < count; i += (size_t)uniform(2, 11))
    text[i] = breaks[(size_t)uniform(0, sizeof breaks - 1)];
  return text;
}

int *lo_row_starts(size_t rows, int low, int high) {
  int *starts = lo_random(rows + 1, LO_INT, low, high);
  starts[0] = 0;
  for (size_t i = 1; i <= rows; i++)
    starts[i] += starts[i - 1];
  return starts;
}

void *lo_dominant(double *matrix, size_t order) {
  for (size_t i = 0; i < order; i++) {
    for (size_t j = 0; j < i; j++)
      matrix[i * order + j] = matrix[j * order + i];
    matrix[i * order + i] = (double)order + 1;
  }
  return matrix;
}

void *lo_rows(double *first, size_t count, size_t stride) {
  double **rows = lo_allocate(count * sizeof *rows);
  for (size_t i = 0; i < count; i++)
    rows[i] = first + i * stride;
  return rows;
}

void lo_prepare(void) {
  while (block_count)
    free(blocks[--block_count]);
  array_count = 0;
  state = SEED;
  lo_case_prepare();
  for (array *a = arrays; a < arrays + array_count; a++)
    a->expected = a->initial = memcpy(lo_allocate(a->bytes), a->data, a->bytes);
}

void lo_restore(void) {
  for (array *a = arrays; a < arrays + array_count; a++)
    if (a->written)
      memcpy(a->data, a->initial, a->bytes);
}

int lo_keep(void) {
  int changed = 0;
  for (array *a = arrays; a < arrays + array_count; a++) {
    if (memcmp(a->data, a->initial, a->bytes) != 0) {
      changed++;
      a->written = true;
    }
    if (a->written && a->expected == a->initial)
      a->expected = lo_allocate(a->bytes);
    if (a->written)
      memcpy(a->expected, a->data, a->bytes);
  }
  return changed;
}

static double real_at(const array *a, const char *data, size_t index) {
  return a->element == LO_FLOAT ? ((const float *)data)[index] : ((const double *)data)[index];
}

/* A sum that cancels is as far off as its neighbours, so the largest element sets the scale. */
static double tolerance_of(const array *a) {
  double largest = 1;
  for (size_t i = 0; i < a->bytes / element_bytes[a->element]; i++)
    largest = fmax(largest, fabs(real_at(a, a->expected, i)));
  return largest * (a->element == LO_FLOAT ? 1e-3 : 1e-10);
}

static size_t first_difference(const array *a, bool exact) {
  if (memcmp(a->data, a->expected, a->bytes) == 0)
    return SIZE_MAX;
  size_t size = element_bytes[a->element];
  bool real = a->element == LO_FLOAT || a->element == LO_DOUBLE;
  double tolerance = real && !exact ? tolerance_of(a) : 0;
  for (size_t i = 0; i < a->bytes / size; i++) {
    if (memcmp(a->data + i * size, a->expected + i * size, size) == 0)
      continue;
    if (!real)
      return i;
    /* Which NaN an operation yields depends on the order of its operands, which C leaves open. */
    double got = real_at(a, a->data, i), expected = real_at(a, a->expected, i);
    if (!(isnan(got) && isnan(expected)) && !(fabs(got - expected) < tolerance))
      return i;
  }
  return SIZE_MAX;
}

bool lo_compare(bool exact) {
  bool same = true;
  for (array *a = arrays; a < arrays + array_count; a++) {
    size_t index = first_difference(a, exact);
    if (index == SIZE_MAX)
      continue;
    if (same)
      printf("%s differs at element %zu\n", a->name, index);
    same = false;
    memcpy(a->data, a->initial, a->bytes); /* a stray store must not reach the next contender */
  }
  return same;
}

void lo_scramble(void) {
  for (array *a = arrays; a < arrays + array_count; a++) {
    float *values = (float *)a->initial;
    for (size_t i = 0; a->element == LO_FLOAT && i < a->bytes / sizeof *values; i++)
      values[i] = (float)uniform(-1, 1);
    memcpy(a->data, a->initial, a->bytes);
  }
}

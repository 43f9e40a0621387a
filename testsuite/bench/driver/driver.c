/* Runs the contenders' builds of one kernel, all linked into this program, on the same arrays.
   It reads one command a line and answers each with a line:

     run SYMBOL N   restore the data, call the kernel N times: "SECONDS DRIFTED"
     keep           take the arrays as the expected result: the number that changed
     compare        compare the arrays with that result: "same", or the first difference
     scramble       perturb the floating-point data that runs start from: "done"  */
#define _GNU_SOURCE
#include "driver.h"

#include <dlfcn.h>
#include <err.h>
#include <fenv.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MAX_ARRAYS = 32, PAGE = 4096, STAGGER = 320, HANG_SECONDS = 60 };

typedef struct array {
  const char *name;
  char *data, *initial, *expected;
  size_t bytes;
  lo_element element;
  bool written; /* by some run; the others need no restoring, which would only stir the cache */
} array;

static const size_t element_bytes[] = {sizeof(float), sizeof(double), sizeof(int), 1};
static array arrays[MAX_ARRAYS];
static size_t array_count;
static struct timespec started;

static void *allocate(size_t bytes) {
  void *memory = aligned_alloc(PAGE, (bytes / PAGE + 1) * PAGE);
  if (!memory)
    err(EXIT_FAILURE, "allocating %zu bytes", bytes);
  return memory;
}

static double uniform(double low, double high) {
  static unsigned short seed[3] = {1, 2, 3};
  return low + (high - low) * erand48(seed);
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
  return lo_fill(names[array_count], (char *)allocate(offset + bytes) + offset, bytes, element, low,
                 high);
}

void *lo_dominant(double *matrix, size_t order) {
  for (size_t i = 0; i < order; i++) {
    for (size_t j = 0; j < i; j++)
      matrix[i * order + j] = matrix[j * order + i];
    matrix[i * order + i] = (double)order + 1;
  }
  return matrix;
}

void *lo_rows(size_t order) {
  double *elements = lo_random(order * order, LO_DOUBLE, -1, 1);
  double **rows = allocate(order * sizeof *rows);
  for (size_t i = 0; i < order; i++)
    rows[i] = elements + i * order;
  return rows;
}

void lo_restore(void) {
  for (array *a = arrays; a < arrays + array_count; a++)
    if (a->written)
      memcpy(a->data, a->initial, a->bytes);
}

void lo_start_clock(void) {
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &started);
}

static void run(const char *symbol, int repetitions) {
  lo_kernel *kernel = (lo_kernel *)dlsym(RTLD_DEFAULT, symbol);
  if (!kernel)
    errx(EXIT_FAILURE, "%s", dlerror());
  struct timespec now;
  lo_restore();
  feclearexcept(FE_ALL_EXCEPT);
  alarm(HANG_SECONDS);
  lo_start_clock();
  lo_case_run(kernel, repetitions);
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  alarm(0);
  bool drifted = fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT);
  printf("%.9f %d\n",
         (double)(now.tv_sec - started.tv_sec) + 1e-9 * (double)(now.tv_nsec - started.tv_nsec),
         drifted);
}

static void keep(void) {
  int changed = 0;
  for (array *a = arrays; a < arrays + array_count; a++) {
    if (memcmp(a->data, a->initial, a->bytes) != 0) {
      changed++;
      a->written = true;
    }
    if (a->written && a->expected == a->initial)
      a->expected = allocate(a->bytes);
    if (a->written)
      memcpy(a->expected, a->data, a->bytes);
  }
  printf("%d\n", changed);
}

/* Which NaN an operation yields depends on the order of its operands, which C leaves open. */
static bool is_nan(const char *data, lo_element element, size_t index) {
  return (element == LO_FLOAT && isnan(((const float *)data)[index])) ||
         (element == LO_DOUBLE && isnan(((const double *)data)[index]));
}

static size_t first_difference(const array *a) {
  size_t size = element_bytes[a->element];
  if (memcmp(a->data, a->expected, a->bytes) != 0)
    for (size_t i = 0; i < a->bytes / size; i++)
      if (memcmp(a->data + i * size, a->expected + i * size, size) != 0 &&
          !(is_nan(a->data, a->element, i) && is_nan(a->expected, a->element, i)))
        return i;
  return SIZE_MAX;
}

static void compare(void) {
  bool same = true;
  for (array *a = arrays; a < arrays + array_count; a++) {
    size_t index = first_difference(a);
    if (index == SIZE_MAX)
      continue;
    if (same)
      printf("%s differs at element %zu\n", a->name, index);
    same = false;
    memcpy(a->data, a->initial, a->bytes); /* a stray store must not reach the next contender */
  }
  if (same)
    puts("same");
}

static void scramble(void) {
  for (array *a = arrays; a < arrays + array_count; a++) {
    float *values = (float *)a->initial;
    for (size_t i = 0; a->element == LO_FLOAT && i < a->bytes / sizeof *values; i++)
      values[i] = (float)uniform(-1, 1);
    memcpy(a->data, a->initial, a->bytes);
  }
  puts("done");
}

int main(void) {
  lo_case_prepare();
  for (array *a = arrays; a < arrays + array_count; a++)
    a->expected = a->initial = memcpy(allocate(a->bytes), a->data, a->bytes);

  for (char line[256]; fgets(line, sizeof line, stdin); fflush(stdout)) {
    char *count = strrchr(line, ' ');
    if (strncmp(line, "run ", 4) == 0 && count > line + 4) {
      *count = '\0';
      run(line + 4, (int)strtol(count + 1, NULL, 10));
    } else if (strcmp(line, "keep\n") == 0)
      keep();
    else if (strcmp(line, "compare\n") == 0)
      compare();
    else if (strcmp(line, "scramble\n") == 0)
      scramble();
    else
      errx(EXIT_FAILURE, "unknown command: %s", line);
  }
  return EXIT_SUCCESS;
}

/* One input of a kernel: sizes, strides, where the arrays lie and what they hold. */
#ifndef LOOPOPT_FUZZ_INPUT_H
#define LOOPOPT_FUZZ_INPUT_H

#include <stdbool.h>
#include <stddef.h>

#include "kernel.h"

enum { LO_PAGE = 4096, LO_REGION = 4 << 20 };

/* The memory of one array and of those that overlap it, with some to spare on each side. */
typedef struct lo_window {
  const lo_array *array;
  char *origin; /* where the array's element 0 is */
  char *begin;
  size_t length;
  char *region; /* the LO_REGION bytes between guard pages that hold it; null for a global */
} lo_window;

typedef struct lo_input {
  lo_arguments arguments;
  lo_window windows[LO_MAX_ARRAYS];
  int window_count;
  bool overlapping, odd_strides, special_values, bound_aliased;
  bool exact;     /* reals are small whole numbers */
  bool calm;      /* few elements would end a search */
  bool may_stray; /* a loop may run further than the probe did */
  bool watched;   /* pages are to allow only what the reference does to them */
} lo_input;

/* Maps the regions; false if that fails. */
bool lo_map_regions(void);

/* Lays out input NUMBER of KERNEL in memory; false if no valid sizes were found. */
bool lo_make_input(const lo_kernel *kernel, int number, lo_input *input);

size_t lo_element_size(lo_element element);

#endif

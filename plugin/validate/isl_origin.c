/* A compiler may contain some of isl, in a version of its own, and its symbols win over libisl's.
   Objects must never pass between the two. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for       \
                       dladdr */
#include <dlfcn.h>
#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>
#include <stdint.h>

#include "loopopt/isl_origin.h"

static const char *file_of(const void *function) {
  Dl_info found = {0};
  dladdr(function, &found);
  return found.dli_fname;
}

bool lo_isl_is_mixed(const char **one, const char **other) {
  const void *const used[] = {isl_basic_set_free,
                              isl_basic_set_from_constraint_matrices,
                              isl_basic_set_is_empty,
                              isl_ctx_free,
                              isl_ctx_last_error,
                              isl_ctx_reset_operations,
                              isl_ctx_set_max_operations,
                              isl_mat_alloc,
                              isl_mat_free,
                              isl_mat_set_element_si,
                              isl_mat_set_element_val,
                              isl_options_set_on_error,
                              isl_space_set_alloc,
                              isl_val_int_from_si};
  /* A look-up is slow, and a file is mapped in one piece: it is enough to ask for the two ends. */
  const void *lowest = isl_ctx_alloc, *highest = lowest;
  for (size_t i = 0; i < sizeof used / sizeof *used; i++) {
    lowest = (uintptr_t)used[i] < (uintptr_t)lowest ? used[i] : lowest;
    highest = (uintptr_t)used[i] > (uintptr_t)highest ? used[i] : highest;
  }
  *one = file_of(lowest);
  *other = file_of(highest);
  return *other != *one;
}

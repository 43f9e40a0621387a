/* Connects the driver to TSVC's arrays and initial values, which its own header defines. */
#include "driver.h"
#include "tsvc_kernel.h"

#include <setjmp.h>

#undef initialise_arrays
void init(int **permutation, float *first, float *second);
int initialise_arrays(const char *name);

#define WATCH(name) lo_watch(#name, &(name), sizeof(name), LO_FLOAT)

int lo_tsvc_repetitions;
static float result;
static jmp_buf leave;

void lo_tsvc_prepare(const char *name, int **permutation, float *first, float *second) {
  init(permutation, first, second);
  initialise_arrays(name);
  WATCH(a), WATCH(b), WATCH(c), WATCH(d), WATCH(e), WATCH(x), WATCH(flat_2d_array);
  WATCH(aa), WATCH(bb), WATCH(cc), WATCH(tt), WATCH(result);
  lo_watch("indx", indx, sizeof indx, LO_INT);
}

void lo_tsvc_run(lo_kernel *kernel, int repetitions, void *arguments) {
  lo_tsvc_repetitions = repetitions;
  if (!setjmp(leave))
    result = ((float (*)(struct args_t *))kernel)(&(struct args_t){arguments});
}

/* A kernel that calls exit() ends there, and its arrays are still compared. */
_Noreturn void lo_tsvc_exit(int status) {
  result = (float)status;
  longjmp(leave, 1);
}

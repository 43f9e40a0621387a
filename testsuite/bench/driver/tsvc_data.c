/* The arrays and initial values of TSVC, from its own header, which is found on the include path.
 */
#include "driver.h"

#include <setjmp.h>
#include <sys/time.h>
#include <tsvc.h>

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
    result = ((float (*)(void **))kernel)(&arguments);
}

/* A kernel that calls exit() ends there, and its arrays are still compared. */
_Noreturn void lo_tsvc_exit(int status) {
  result = (float)status;
  longjmp(leave, 1);
}

/* Runs the contenders' builds of one kernel, all linked into this program, on the same arrays.
   It reads one command a line and answers each with a line:

     run SYMBOL N   restore the data, call the kernel N times: "SECONDS DRIFTED"
     keep           take the arrays as the expected result: the number that changed
     compare        compare the arrays with that result: "same", or the first difference
     scramble       perturb the floating-point data that runs start from: "done"  */
#define _GNU_SOURCE
#include "arrays.h"

#include <dlfcn.h>
#include <err.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static struct timespec started;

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
  alarm(LO_HANG_SECONDS);
  lo_start_clock();
  lo_case_run(kernel, repetitions);
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  alarm(0);
  bool drifted = fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT);
  printf("%.9f %d\n",
         (double)(now.tv_sec - started.tv_sec) + 1e-9 * (double)(now.tv_nsec - started.tv_nsec),
         drifted);
}

int main(void) {
  lo_prepare();
  for (char line[256]; fgets(line, sizeof line, stdin); fflush(stdout)) {
    char *count = strrchr(line, ' ');
    if (strncmp(line, "run ", 4) == 0 && count > line + 4) {
      *count = '\0';
      run(line + 4, (int)strtol(count + 1, NULL, 10));
    } else if (strcmp(line, "keep\n") == 0)
      printf("%d\n", lo_keep());
    else if (strcmp(line, "compare\n") == 0) {
      if (lo_compare(true))
        puts("same");
    } else if (strcmp(line, "scramble\n") == 0) {
      lo_scramble();
      puts("done");
    } else
      errx(EXIT_FAILURE, "unknown command: %s", line);
  }
  return EXIT_SUCCESS;
}

/* usage: sweep exact|close SLOWER MARGIN

   Checks and times one kernel, built with and without the plugin, at many shapes.  Each line of
   the input holds the extents of a shape.  The answer is a line with the seconds of a call without
   and with the plugin, or with the first difference between their results.  A shape gets more
   samples while its ratio is below SLOWER and it loses more than MARGIN seconds.  */
#include "arrays.h"

#include <err.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BASE, PLUGIN, VERSIONS };
enum { PLACEMENTS = 4, LEAST_ROUNDS = 2, USUAL_ROUNDS = 8, MOST_ROUNDS = 48 };
static const double sample_seconds = 20e-6, long_call_seconds = 500e-6;
/* A shape gets no more rounds once its samples add up to this. */
static const double usual_seconds = 2e-3, most_seconds = 50e-3;

lo_kernel lo_gcc0, lo_gcc1, lo_gcc2, lo_gcc3, lo_loopopt0, lo_loopopt1, lo_loopopt2, lo_loopopt3;
static lo_kernel *const copies[VERSIONS][PLACEMENTS] = {
    {lo_gcc0, lo_gcc1, lo_gcc2, lo_gcc3}, {lo_loopopt0, lo_loopopt1, lo_loopopt2, lo_loopopt3}};

int lo_extents[3];
static double slower, margin;

static double sample(clockid_t clock, lo_kernel *kernel, int calls) {
  struct timespec start, end;
  clock_gettime(clock, &start);
  lo_case_run(kernel, calls);
  clock_gettime(clock, &end);
  return (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
}

/* The number of calls that fill a sample.  Of two tries, one may have been interrupted. */
static int calibrate(lo_kernel *kernel) {
  for (int calls = 1;; calls *= 4) {
    double seconds = sample(CLOCK_MONOTONIC, kernel, calls);
    if (seconds >= sample_seconds / 4)
      seconds = fmin(seconds, sample(CLOCK_MONOTONIC, kernel, calls));
    if (seconds >= sample_seconds / 4)
      return (int)ceil(calls * sample_seconds / seconds);
  }
}

static bool wants_round(int round, double spent, const double best[VERSIONS]) {
  if (round < LEAST_ROUNDS)
    return true;
  if (best[BASE] < slower * best[PLUGIN] && best[PLUGIN] - best[BASE] > margin)
    return round < PLACEMENTS || (round < MOST_ROUNDS && spent < most_seconds);
  return round < USUAL_ROUNDS && spent < usual_seconds;
}

/* A long call would seldom escape the scheduler, so it is timed in CPU time.  That clock is too
   coarse and too slow for a short one. */
static void race(bool long_call) {
  clockid_t clock = long_call ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
  double best[VERSIONS] = {INFINITY, INFINITY}, spent = 0;
  int calls[VERSIONS];
  for (int version = 0; version < VERSIONS; version++)
    calls[version] = long_call ? 1 : calibrate(copies[version][0]);
  for (int round = 0; wants_round(round, spent, best); round++) {
    for (int version = 0; version < VERSIONS; version++) {
      double seconds;
      do
        seconds = sample(clock, copies[version][round % PLACEMENTS], calls[version]);
      while (seconds <= 0);
      best[version] = fmin(best[version], seconds / calls[version]);
    }
    spent += best[BASE] * calls[BASE] + best[PLUGIN] * calls[PLUGIN];
  }
  printf("%.6e %.6e\n", best[BASE], best[PLUGIN]);
}

int main(int argc, char **argv) {
  if (argc != 4)
    errx(EXIT_FAILURE, "usage: sweep exact|close SLOWER MARGIN");
  bool exact = strcmp(argv[1], "exact") == 0;
  slower = strtod(argv[2], NULL);
  margin = strtod(argv[3], NULL);
  /* Freed memory serves the next shape, without new page faults. */
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);

  for (char line[256]; fgets(line, sizeof line, stdin); fflush(stdout)) {
    char *rest = line;
    for (size_t i = 0; i < sizeof lo_extents / sizeof *lo_extents; i++)
      lo_extents[i] = (int)strtol(rest, &rest, 10);
    alarm(LO_HANG_SECONDS);
    lo_prepare();
    double seconds = sample(CLOCK_THREAD_CPUTIME_ID, copies[BASE][0], 1);
    lo_keep();
    lo_restore();
    lo_case_run(copies[PLUGIN][0], 1);
    if (lo_compare(exact))
      race(seconds > long_call_seconds);
  }
  return EXIT_SUCCESS;
}

/* What the driver and the generated set-up of one benchmark case offer each other. */
#ifndef LOOPOPT_BENCH_DRIVER_H
#define LOOPOPT_BENCH_DRIVER_H

#include <stddef.h>

typedef enum lo_element { LO_FLOAT, LO_DOUBLE, LO_INT, LO_BYTE, LO_SHORT, LO_LONG } lo_element;
typedef void lo_kernel(void);

/* The case: make its data, and run one contender's build of its kernel. */
void lo_case_prepare(void);
void lo_case_run(lo_kernel *kernel, int repetitions);

/* In a sweep, the shape to prepare. */
extern int lo_extents[3];

/* Names an array that is restored before each run and compared after it. */
void *lo_watch(const char *name, void *data, size_t bytes, lo_element element);
/* Puts the watched arrays back as they were prepared. */
void lo_restore(void);
/* Restarts the clock, for a kernel that begins with set-up of its own. */
void lo_start_clock(void);

/* Fills an array with seeded values from [low, high), and watches it. */
void *lo_fill(const char *name, void *data, size_t bytes, lo_element element, double low,
              double high);
/* The same for a new array of `count` elements. */
void *lo_random(size_t count, lo_element element, double low, double high);
/* A new array of `count` characters: words, spaces and some punctuation, with no terminator. */
void *lo_text(size_t count);
/* Where each of `rows` sparse rows starts, and the last ends; each has [low, high) entries. */
int *lo_row_starts(size_t rows, int low, int high);
/* Makes a matrix symmetric and diagonally dominant, so that it factors without pivoting. */
void *lo_dominant(double *matrix, size_t order);
/* A table of pointers to `count` rows that start `stride` elements apart. */
void *lo_rows(double *first, size_t count, size_t stride);
/* Memory that is not watched, and lasts until the case is prepared again. */
void *lo_allocate(size_t bytes);

/* TSVC's own initial data for the kernel `name`, and the arguments that its kernels take. */
void lo_tsvc_prepare(const char *name, int **permutation, float *first, float *second);
void lo_tsvc_run(lo_kernel *kernel, int repetitions, void *arguments);

#endif

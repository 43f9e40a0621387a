/* The plugin's arguments. */
#ifndef LOOPOPT_OPTIONS_H
#define LOOPOPT_OPTIONS_H

#include <stdbool.h>
#include <stdio.h>

#include "loopopt/arena.h"

typedef enum lo_pass {
#define PASS(id, name, movable, summary) LO_PASS_##id,
#include "loopopt/passes.def"
#undef PASS
  LO_PASS_COUNT
} lo_pass;

#define LO_PASS_BIT(id) (1U << LO_PASS_##id)

typedef enum lo_fault {
  LO_FAULT_NONE,
  LO_FAULT_DOMINATORS,
  LO_FAULT_LOOPS,
  LO_FAULT_SCHEDULE
} lo_fault;

enum { LO_DISPATCH_AVX2 = 1, LO_DISPATCH_AVX512 = 2 };

typedef enum lo_report_level { LO_REPORT_NONE, LO_REPORT_ALL, LO_REPORT_MISSED } lo_report_level;

/* Shell patterns that choose names.  With no ONLY pattern, every name that is not skipped passes.
 */
typedef struct lo_filter {
  const char **only, **skip;
  int only_count, skip_count;
} lo_filter;

typedef struct lo_options {
  unsigned passes; /* the set of lo_pass that is switched on */
  bool strict;     /* verify=strict */
  bool at_ssa;     /* position=ssa */
  lo_fault fault;
  unsigned transforms; /* the set of lo_transform that is switched on */
  unsigned dispatch;   /* the set of LO_DISPATCH_* to build kernels for, chosen at run time */
  bool ignore_cost;    /* no-restructure-heuristics: take a legal plan even if it does not pay */
  bool count_versions; /* the new code counts how often each side of its run-time test is taken */
  bool licm_heuristics;
  int licm_min_cost, licm_max_loop_size;

  lo_filter functions, files;
  int limit; /* on the number of transformations; negative for none */

  lo_report_level report;
  bool verbose, listing, stats, help;
  unsigned traced; /* set of lo_pass */
  const char *json_path, *dot_directory;
} lo_options;

lo_options lo_default_options(void);

/* Apply KEY=VALUE, where VALUE may be NULL.  Returns NULL, or a message and leaves OPTIONS alone.
 */
const char *lo_set_option(lo_arena *arena, lo_options *options, const char *key, const char *value);

/* Likewise for a word of the function attribute: "off", or "no-" and a pass or transformation. */
const char *lo_set_attribute(lo_arena *arena, lo_options *options, const char *word);

/* Whether FILTER lets through the thing that is known both as NAME and as ALIAS. */
bool lo_filter_accepts(const lo_filter *filter, const char *name, const char *alias);

const char *lo_pass_name(lo_pass pass);
void lo_print_help(FILE *out);

#endif

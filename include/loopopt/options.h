/* The plugin's arguments. */
#ifndef LOOPOPT_OPTIONS_H
#define LOOPOPT_OPTIONS_H

#include <stdbool.h>

typedef enum lo_fault {
  LO_FAULT_NONE,
  LO_FAULT_DOMINATORS,
  LO_FAULT_LOOPS,
  LO_FAULT_SCHEDULE
} lo_fault;

typedef struct lo_options {
  bool strict; /* verify=strict */
  bool at_ssa; /* position=ssa */
  lo_fault fault;
  unsigned transforms; /* the set of lo_transform that is switched on */
  bool ignore_cost;    /* no-restructure-heuristics: take a legal plan even if it does not pay */
  bool licm_heuristics;
  int licm_min_cost, licm_max_loop_size;
  const char *dot_directory;
} lo_options;

#endif

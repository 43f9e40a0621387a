/* The linear system of two accesses, on which the lifter and the dependence graph both rest. */
#ifndef LOOPOPT_PAIR_H
#define LOOPOPT_PAIR_H

#include "loopopt/nest.h"

/* NODES[i] runs in instance i of the counters. */
typedef struct lo_pair {
  const lo_nest *nest;
  const lo_node *nodes[2];
  lo_loop_set common;
  lo_system system;
  lo_reason doubt; /* why the system does not say that they are at the same place */
} lo_pair;

/* AS_WRITTEN makes no use of run-time overlap tests, and trusts types as the user may. */
bool lo_arrays_may_meet(const lo_nest *nest, const lo_access *a, const lo_access *b,
                        bool as_written);
/* The system in which A and B are at the same place, with no bounds yet. */
void lo_start_pair(lo_pair *p, const lo_nest *nest, const lo_node *a, const lo_node *b);
void lo_pair_add_domains(lo_pair *p, lo_domain a, lo_domain b);
/* SINK_INSTANCE's count of LOOP, less the other's, times SIGN, is at least (or exactly) BOUND. */
void lo_pair_add_gap(lo_pair *p, int loop, int sink_instance, int sign, int64_t bound,
                     bool exactly);
/* Whether the system has a solution with that gap, which it does not keep. */
lo_answer lo_pair_try_gap(lo_pair *p, int loop, int sink_instance, int sign, int64_t bound,
                          bool exactly);

/* Whether two accesses can be at the same place within one iteration of the loops FIXED. */
bool lo_may_meet(const lo_nest *nest, const lo_node *a, const lo_node *b, lo_loop_set fixed);
/* Whether the load can read what the store wrote.  STORE_FIRST is their order in the source. */
bool lo_may_feed(const lo_nest *nest, const lo_node *store, const lo_node *load, bool store_first);

#endif

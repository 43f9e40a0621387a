/* Loops whose result is that of one iteration: the place of a maximum, say. */
#ifndef LOOPOPT_SELECTION_H
#define LOOPOPT_SELECTION_H

#include "loopopt/nest.h"

enum { LO_MAX_KEYS = 2 };

/* The best value so far, which each iteration challenges with a candidate. */
typedef struct lo_key {
  const lo_node *load; /* of the key; NULL if every iteration that passes the guard wins */
  /* If its address is computed from a payload: its statement and node, and the nodes that it needs.
   */
  int statement, node;
  const bool *reload;
  int candidate;     /* a node of the scan, or -1 */
  int guard;         /* likewise: only iterations in which it holds take part */
  bool greatest;     /* or else the least is wanted */
  bool last_wins;    /* of equal candidates */
  bool doubts_nans;  /* a NaN is not simply passed over, with an exception */
  bool doubts_zeros; /* which zero is kept does not follow the rule for ties */
} lo_key;

/* Running only the winning iteration of each key, in order, has the effect of the whole loop, as
   long as no key starts as a NaN and nothing that is doubted occurs. */
typedef struct lo_selection {
  lo_key keys[LO_MAX_KEYS];
  int key_count;
  bool needs_order; /* ... and the least key does not start above the greatest */
  bool needs_last;  /* ... and the last iteration runs too */
  /* It computes the candidates and guards, and stores nothing.  Its nodes from OWN_NODES on only
     stand for the work that is done with them. */
  lo_statement scan;
  int own_nodes;
} lo_selection;

/* In which the scan keeps each lane's count: as wide as the key, so that one mask serves both. */
static inline const lo_type *lo_count_type(const lo_region *region, const lo_key *key) {
  return region->integer_types[key->load && key->load->type->size == 8 ? 3 : 2][true];
}

/* NULL unless STATEMENTS, the body of LOOP, are a selection.  The caller must see to it that
   different accesses do not meet, and that nothing else uses the variables that are fresh in each
   iteration. */
const lo_selection *lo_find_selection(const lo_nest *nest, const lo_statement *statements,
                                      int count, int loop);

#endif

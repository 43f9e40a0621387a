/* One iteration of a loop as a single expression in what its fixed places held before it. */
#ifndef LOOPOPT_TERMS_H
#define LOOPOPT_TERMS_H

#include "loopopt/depend.h"

enum { LO_MAX_TERMS = 200, LO_MAX_CELLS = 24 };

/* How a term depends on earlier iterations. */
typedef enum lo_reliance {
  LO_INDEPENDENT,
  LO_CONDITIONAL, /* only in whether it is computed */
  LO_DEPENDENT
} lo_reliance;

/* A place that the loop stores to; or a key that it loads again, whose STORE is that load. */
typedef struct lo_cell {
  const lo_node *store;
  const lo_node *load; /* one that may be made ahead of the loop, or NULL */
  int before, after;   /* terms; the first, a PHI, is -1 if nothing needs it */
  int address;         /* a term, for such a key; otherwise -1 */
} lo_cell;

/* A term is a node, and equal terms are one. */
typedef struct lo_terms {
  lo_node nodes[LO_MAX_TERMS];
  lo_reliance reliance[LO_MAX_TERMS];
  bool is_address[LO_MAX_TERMS]; /* or part of one, of a key that is loaded again */
  int count;
  lo_cell cells[LO_MAX_CELLS];
  int cell_count;
  bool failed;
} lo_terms;

/* NULL if the statements are too long, or store anywhere but in fixed places and in variables that
   are fresh in each iteration. */
lo_terms *lo_find_terms(const lo_nest *nest, const lo_statement *statements, int count, int loop);

/* term_table.c: the number of the term that NODE, whose inputs are terms, is. */
int lo_add_term(lo_terms *terms, lo_node node);
/* Operands that it does not have are -1. */
int lo_make_term(lo_terms *terms, lo_op op, const lo_type *type, int a, int b, int c);

/* reloaded_key.c: find what KEY, which has an address, is after the iteration.  False if it cannot.
 */
bool lo_follow_reloaded_key(const lo_nest *nest, lo_terms *terms, lo_cell *key);

#endif

/* What the user wrote, as far as the model shows it. */
#ifndef LOOPOPT_CONSTRUCTS_H
#define LOOPOPT_CONSTRUCTS_H

#include "loopopt/depend.h"

/* A node in its statement, seen from the innermost LOOP. */
typedef struct lo_site {
  const lo_nest *nest;
  const lo_statement *statement;
  const lo_node *node;
  int loop;
} lo_site;

/* Put REASON, which SITE gives rise to, into words, and propose the change to the source that would
   remove it. */
lo_cause lo_explain_site(lo_arena *arena, lo_site site, lo_reason reason);

/* Whether STATEMENT adds to the real that its node LOAD reads in a wider type, and rounds back. */
bool lo_is_rounded_sum(const lo_statement *statement, int load);

#endif

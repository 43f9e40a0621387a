/* Strongly connected components in topological order.  A nest has at most 64 statements, so a row
   of the reachability matrix is one word, and Warshall's closure is quicker than a search. */
#include "loopopt/depend.h"

int lo_components(const lo_statement_set *successors, lo_statement_set members,
                  lo_statement_set *components) {
  lo_statement_set reaches[LO_MAX_STATEMENTS] = {0}, reached_by[LO_MAX_STATEMENTS] = {0};
  LO_EACH (s, members)
    reaches[s] = (successors[s] & members) | LO_STATEMENT_BIT(s);
  LO_EACH (via, members)
    LO_EACH (s, members)
      if (reaches[s] & LO_STATEMENT_BIT(via))
        reaches[s] |= reaches[via];
  LO_EACH (s, members)
    LO_EACH (t, reaches[s])
      reached_by[t] |= LO_STATEMENT_BIT(s);

  int count = 0;
  while (members) {
    /* The first statement that nothing left reaches from outside its own component. */
    lo_statement_set ready = 0;
    LO_EACH (s, members)
      if (!ready && !(reached_by[s] & members & ~reaches[s]))
        ready = reached_by[s] & reaches[s];
    components[count++] = ready;
    members &= ~ready;
  }
  return count;
}

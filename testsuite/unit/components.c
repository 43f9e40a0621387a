/* Components and their order, against a search from every statement. */
#include "loopopt/depend.h"
#include "seeded.h"

#define BIT LO_STATEMENT_BIT

static lo_statement_set reached(const lo_statement_set *successors, lo_statement_set members,
                                lo_statement_set seen) {
  for (lo_statement_set before = 0; before != seen;) {
    before = seen;
    LO_EACH (s, before)
      seen |= successors[s] & members;
  }
  return seen;
}

static void check_graph(const lo_statement_set *successors, lo_statement_set members) {
  lo_statement_set found[LO_MAX_STATEMENTS], reaches[LO_MAX_STATEMENTS],
      own[LO_MAX_STATEMENTS] = {0};
  LO_EACH (s, members)
    reaches[s] = reached(successors, members, BIT(s));
  LO_EACH (s, members)
    LO_EACH (t, reaches[s])
      own[s] |= reaches[t] & BIT(s) ? BIT(t) : 0;
  int count = lo_components(successors, members, found);
  for (int i = 0; i < count; i++) {
    /* Next comes the lowest statement whose component no edge enters from what is left. */
    lo_statement_set entered = 0;
    LO_EACH (s, members)
      LO_EACH (t, successors[s] & members & ~own[s])
        entered |= own[t];
    CHECK(members & ~entered);
    CHECK(found[i] == own[__builtin_ctzll(members & ~entered)]);
    members &= ~found[i];
  }
  CHECK(!members);
}

static void check_example(void) {
  const lo_statement_set successors[] = {0,      BIT(2), BIT(3), BIT(4) | BIT(5),
                                         BIT(2), BIT(6), BIT(5)};
  lo_statement_set found[LO_MAX_STATEMENTS];
  CHECK(lo_components(successors, BIT(7) - BIT(1), found) == 3);
  CHECK(found[0] == BIT(1) && found[1] == (BIT(2) | BIT(3) | BIT(4)) &&
        found[2] == (BIT(5) | BIT(6)));
}

int main(void) {
  check_example();
  for (unsigned seed = 1; seed <= 2000; seed++) {
    start_seed(seed);
    int count = seed % 8 ? below(10) : LO_MAX_STATEMENTS;
    lo_statement_set successors[LO_MAX_STATEMENTS] = {0}, members = 0;
    for (int s = 0; s < count; s++) {
      members |= below(8) ? BIT(s) : 0;
      for (int edges = below(4); edges > 0; edges--)
        successors[s] |= BIT(below(count));
    }
    check_graph(successors, members);
  }
  return 0;
}

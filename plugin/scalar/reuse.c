/* Equal invariants that go to the same preheader are computed once.

   This is value numbering over the motions, in order: a value that is reused stands for the first
   of its kind from then on, so equal chains are found link by link.  */
#include "loopopt/licm.h"

#include <string.h>

enum { MAX_OPERANDS = 3, HASH_FACTOR = 1000003 };

typedef struct key {
  int loop;
  int operands[MAX_OPERANDS];
} key;

typedef struct entry {
  const lo_motion *motion; /* NULL in a free place */
  key key;
  unsigned hash;
} entry;

typedef struct table {
  const lo_ssa *ssa;
  const lo_licm_host *host;
  entry *entries; /* open addressing, never more than half full */
  size_t size;
  int *leader; /* by value: the first value that is known to equal it */
} table;

static entry make_entry(const table *t, const lo_motion *motion) {
  const lo_ssa_statement *statement = &t->ssa->statements[motion->statement];
  const lo_ssa_operand *operands = lo_ssa_operands(t->ssa, motion->statement);
  entry made = {.motion = motion, .key = {motion->loop, {LO_ABSENT, LO_ABSENT, LO_ABSENT}}};
  int *values = made.key.operands;
  if (motion->reciprocal) {
    values[0] = t->leader[operands[statement->operand_count - 1].value];
  } else {
    made.hash = t->host->hash_operation(statement);
    for (int i = 0; i < statement->operand_count; i++)
      values[i] = t->leader[operands[i].value];
    if (values[0] < values[1] && t->host->describe(statement).commutative) {
      int first = values[0];
      values[0] = values[1];
      values[1] = first;
    }
  }
  for (int i = 0; i < MAX_OPERANDS; i++)
    made.hash = (made.hash + (unsigned)values[i]) * HASH_FACTOR;
  made.hash = (made.hash + (unsigned)motion->loop) * HASH_FACTOR;
  return made;
}

static bool are_equal(const table *t, const entry *first, const entry *second) {
  if (first->hash != second->hash || first->motion->reciprocal != second->motion->reciprocal ||
      memcmp(&first->key, &second->key, sizeof first->key) != 0)
    return false;
  return first->motion->reciprocal ||
         t->host->same_operation(&t->ssa->statements[first->motion->statement],
                                 &t->ssa->statements[second->motion->statement]);
}

/* The entry that equals WANTED, or else the free place for it. */
static entry *find(const table *t, const entry *wanted) {
  size_t place = wanted->hash % t->size;
  while (t->entries[place].motion && !are_equal(t, &t->entries[place], wanted))
    place = (place + 1) % t->size;
  return &t->entries[place];
}

void lo_share_motions(const lo_ssa *ssa, const lo_licm_host *host, lo_motions motions) {
  table t = {.ssa = ssa, .host = host, .size = 2 * (size_t)motions.count + 1};
  t.entries = LO_NEW(ssa->flow->arena, entry, t.size);
  t.leader = LO_NEW(ssa->flow->arena, int, ssa->value_count);
  for (int value = 0; value < ssa->value_count; value++)
    t.leader[value] = value;

  for (int i = 0; i < motions.count; i++) {
    lo_motion *motion = &motions.items[i];
    const lo_ssa_statement *statement = &ssa->statements[motion->statement];
    if (motion->loop == LO_ABSENT || statement->operand_count > MAX_OPERANDS)
      continue;
    entry wanted = make_entry(&t, motion);
    entry *found = find(&t, &wanted);
    if (found->motion) {
      motion->stay = LO_STAY_NOT;
      motion->reuses = (int)(found->motion - motions.items);
      if (!motion->reciprocal)
        t.leader[statement->result] = ssa->statements[found->motion->statement].result;
    } else if (motion->stay == LO_STAY_NOT) {
      *found = wanted;
    }
  }
}

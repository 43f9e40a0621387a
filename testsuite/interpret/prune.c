/* Clear a region of what a compiler would not have left in it: PHIs that choose nothing, and values
   that no store, branch or use after the nest needs. */
#include "builder.h"

static bool is_in_loop(const lo_region *r, int value, int loop) {
  int block = r->values[value].block;
  return block >= r->loops[loop].header && block <= r->loops[loop].latch;
}

/* The one value that PHI can have, or -1.  One that closes a loop for that value has to stay. */
static int only_value(const lo_region *r, int phi) {
  const lo_value *v = &r->values[phi];
  int first = v->args[0], last = v->args[v->arg_count - 1];
  if (v->arg_count == 1)
    return is_in_loop(r, first, r->blocks[r->blocks[v->block].predecessors[0]].loop) ? -1 : first;
  return last == first || last == phi ? first : -1;
}

static void replace_uses(builder *b, int old, int new) {
  lo_region *r = b->region;
  for (int v = 0; v < r->value_count; v++)
    for (int i = 0; i < r->values[v].arg_count; i++)
      r->values[v].args[i] = r->values[v].args[i] == old ? new : r->values[v].args[i];
  for (int i = 0; i < r->block_count; i++)
    r->blocks[i].condition = r->blocks[i].condition == old ? new : r->blocks[i].condition;
  for (int i = 0; i < MAX_VARIABLES; i++)
    b->variables[i] = b->variables[i] == old ? new : b->variables[i];
}

static void remove_idle_phis(builder *b) {
  lo_region *r = b->region;
  for (bool changed = true; changed;) {
    changed = false;
    for (int v = 0; v < r->value_count; v++)
      if (r->values[v].op == LO_OP_PHI && only_value(r, v) >= 0) {
        replace_uses(b, v, only_value(r, v));
        r->values[v].op = LO_OP_NONE;
        changed = true;
      }
  }
}

static bool *find_needed(const builder *b) {
  const lo_region *r = b->region;
  bool *needed = LO_NEW(b->arena, bool, r->value_count);
  for (int i = 0; i < MAX_VARIABLES; i++)
    if (b->variables[i] >= 0)
      needed[b->variables[i]] = true;
  for (int block = 0; block < r->block_count; block++)
    if (r->blocks[block].condition >= 0)
      needed[r->blocks[block].condition] = true;
  for (bool changed = true; changed;) {
    changed = false;
    for (int v = r->value_count - 1; v >= 0; v--) {
      needed[v] |= r->values[v].op == LO_OP_STORE;
      for (int i = 0; needed[v] && i < r->values[v].arg_count; i++) {
        changed |= !needed[r->values[v].args[i]];
        needed[r->values[v].args[i]] = true;
      }
    }
  }
  return needed;
}

const int *prune_region(builder *b) {
  lo_region *r = b->region;
  remove_idle_phis(b);
  const bool *needed = find_needed(b);
  int *numbers = LO_NEW(b->arena, int, r->value_count + 1);
  for (int v = 0; v < r->value_count; v++)
    numbers[v + 1] = numbers[v] + needed[v];
  for (int v = 0; v < r->value_count; v++) {
    for (int i = 0; needed[v] && i < r->values[v].arg_count; i++)
      r->values[v].args[i] = numbers[r->values[v].args[i]];
    if (needed[v])
      r->values[numbers[v]] = r->values[v];
  }
  int old_count = r->value_count;
  r->value_count = numbers[old_count];
  for (int i = 0; i < r->block_count; i++) {
    lo_region_block *block = &r->blocks[i];
    block->first = numbers[block->first];
    block->end = numbers[block->end];
    block->condition = block->condition < 0 ? -1 : numbers[block->condition];
  }
  for (int v = 0; v < old_count; v++)
    numbers[v] = needed[v] ? numbers[v] : -1;
  return numbers;
}

/* Under which conditions each block runs.

   Each undecided condition in a loop's body is a variable of a truth table, so that "both sides of
   the branch have met again" is a plain comparison however the blocks were rearranged.  Conditions
   that are affine in the counters also narrow the block's domain, so logic on them is taken apart.
   The way to a barred block must have an invariant condition, which is assumed not to hold. */
#include "lifter.h"

enum { MAX_LOGIC_DEPTH = 5 };

static void narrow_domain(lo_lifter *l, lo_block_state *block, const lo_loop_state *loop) {
  lo_paths said = lo_constant_paths(true);
  for (int atom = 0; atom < loop->atom_count; atom++)
    for (int truth = 0; truth < 2; truth++) {
      lo_comparison c = loop->atoms[atom].comparison;
      if (!c.difference || lo_paths_meet(&block->paths, lo_atom_paths(atom, !truth)) ||
          (c.op != LO_OP_GE && truth != (c.op == LO_OP_EQ)))
        continue;
      if (c.op != LO_OP_GE || truth)
        block->domain = lo_domain_with(l->arena, block->domain, c.difference);
      if (c.op != LO_OP_GE || !truth)
        block->domain =
            lo_domain_with(l->arena, block->domain,
                           lo_poly_scale(l->arena, c.difference, -1, -(c.op == LO_OP_GE)));
      said = lo_paths_and(said, lo_atom_paths(atom, truth));
    }
  block->affine = lo_paths_equal(&said, &block->paths);
}

void lo_reach_block(lo_lifter *l, int b) {
  const lo_region_block *block = &l->region->blocks[b];
  lo_block_state *state = &l->blocks[b];
  *state = (lo_block_state){0};
  if (block->loop < 0 || lo_is_header(l, b)) {
    int from = block->loop < 0 ? -1 : block->predecessors[0];
    const lo_block_state *entry = from < 0 ? NULL : &l->blocks[from];
    state->reached = !entry || entry->reached;
    state->always = !entry || entry->always;
    state->affine = true;
    state->domain = entry ? entry->domain : (lo_domain){0};
    state->paths = lo_constant_paths(true);
    if (block->loop >= 0)
      l->loops[block->loop].atom_count = 0;
    if (entry && entry->reached && !entry->affine)
      lo_refuse(l, LO_REASON_GUARDED_LOOP, l->region->loops[block->loop].parent);
    return;
  }
  for (int i = 0; i < block->predecessor_count; i++)
    if (lo_edge_is_live(l, block->predecessors[i], b)) {
      state->reached = true;
      state->paths = lo_paths_or(state->paths, lo_edge_paths(l, block->predecessors[i], b));
    }
  const lo_block_state *header = &l->blocks[l->region->loops[block->loop].header];
  state->domain = header->domain;
  state->always = header->always && lo_paths_all(&state->paths);
  if (state->reached)
    narrow_domain(l, state, &l->loops[block->loop]);
}

static lo_paths atom_table(lo_lifter *l, int index, lo_atom atom) {
  lo_loop_state *loop = &l->loops[index];
  lo_comparison c = atom.comparison;
  if (lo_poly_is_constant(c.difference) && c.op == LO_OP_GE)
    return lo_constant_paths(lo_poly_at(c.difference, 0) >= 0);
  const lo_poly *opposite = lo_poly_scale(l->arena, c.difference, -1, -1);
  for (int a = 0; c.difference && a < loop->atom_count; a++) {
    lo_comparison old = loop->atoms[a].comparison;
    bool same = old.op == c.op && lo_poly_equal(old.difference, c.difference);
    if (same || (old.op == LO_OP_GE && c.op == LO_OP_GE && lo_poly_equal(old.difference, opposite)))
      return lo_atom_paths(a, same);
  }
  if (loop->atom_count == LO_MAX_CONDITIONS) {
    lo_refuse(l, LO_REASON_TOO_LARGE, index);
    return lo_atom_paths(LO_MAX_CONDITIONS - 1, true);
  }
  loop->atoms[loop->atom_count] = atom;
  return lo_atom_paths(loop->atom_count++, true);
}

/* The table of VALUE, taken as a whole. */
static lo_paths leaf_table(lo_lifter *l, int loop, int value) {
  lo_conjunction all = l->values[value].conjunction;
  if (!all.bounds.count)
    return atom_table(l, loop, (lo_atom){l->values[value].comparison, value});
  lo_paths table = lo_constant_paths(true);
  for (int i = 0; i < all.bounds.count; i++)
    table =
        lo_paths_and(table, atom_table(l, loop, (lo_atom){{all.bounds.bounds[i], LO_OP_GE}, -1}));
  return all.negated ? lo_paths_not(table) : table;
}

/* AND, OR or NOT if VALUE is that of truth values, and otherwise NONE. */
static lo_op logic_of(const lo_lifter *l, int value) {
  const lo_value *values = l->region->values, *v = &values[value];
  if (v->block < 0 || !v->arg_count || values[v->args[0]].type != l->region->boolean_type ||
      lo_is_test(l, value))
    return LO_OP_NONE;
  if (v->op == LO_OP_EQ && values[v->args[1]].op == LO_OP_CONSTANT && !values[v->args[1]].constant)
    return LO_OP_NOT;
  return v->op == LO_OP_AND || v->op == LO_OP_OR || v->op == LO_OP_NOT ? v->op : LO_OP_NONE;
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than MAX_LOGIC_DEPTH */

/* Whether VALUE is logic on something affine. */
static bool has_affine_part(lo_lifter *l, int value, int depth) {
  lo_op op = depth < MAX_LOGIC_DEPTH ? logic_of(l, value) : LO_OP_NONE;
  for (int i = 0; op && i < (op == LO_OP_NOT ? 1 : 2); i++) {
    int part = l->region->values[value].args[i];
    /* What is invariant as a whole makes one flag. */
    if (lo_is_test(l, part) || (!l->values[value].invariant && lo_could_be_flag(l, part)) ||
        has_affine_part(l, part, depth + 1))
      return true;
  }
  return false;
}

static lo_paths table_of(lo_lifter *l, int block, int value, int depth) {
  if (!(l->ways & LO_WAY_CONJUNCTIONS) || !has_affine_part(l, value, depth)) {
    lo_try_flag(l, value, block);
    return leaf_table(l, l->region->blocks[block].loop, value);
  }
  l->used |= LO_WAY_CONJUNCTIONS;
  const int *args = l->region->values[value].args;
  lo_op op = logic_of(l, value);
  lo_paths first = table_of(l, block, args[0], depth + 1);
  if (op == LO_OP_NOT)
    return lo_paths_not(first);
  lo_paths second = table_of(l, block, args[1], depth + 1);
  return op == LO_OP_AND ? lo_paths_and(first, second) : lo_paths_or(first, second);
}

/* NOLINTEND(misc-no-recursion) */

/* What follows the exit test runs in all iterations but the last. */
static void follow_exit_test(lo_lifter *l, int b) {
  const lo_region_block *block = &l->region->blocks[b];
  lo_value_state *test = &l->values[block->condition];
  bool stays = lo_loop_left(l, b, block->successors[0]) < 0;
  const lo_poly *left = lo_poly_sub(l->arena, l->nest->loops[block->loop].upper,
                                    lo_poly_symbol(l->arena, LO_COUNTER(block->loop)));
  if (lo_has_choices(left)) {
    lo_domain bounds = l->loops[block->loop].upper_bounds;
    test->conjunction = (lo_conjunction){.negated = !stays};
    for (int i = 0; i < bounds.count; i++)
      test->conjunction.bounds = lo_domain_with(l->arena, test->conjunction.bounds,
                                                lo_poly_scale(l->arena, bounds.bounds[i], 1, -1));
  } else {
    test->comparison =
        (lo_comparison){lo_poly_scale(l->arena, left, stays ? 1 : -1, -stays), LO_OP_GE};
  }
  l->blocks[b].truth = leaf_table(l, block->loop, block->condition);
  l->blocks[b].branches = true;
}

void lo_follow_branch(lo_lifter *l, int b) {
  const lo_region_block *block = &l->region->blocks[b];
  lo_block_state *state = &l->blocks[b];
  state->taken[0] = true;
  state->taken[1] = block->condition >= 0;
  if (block->condition < 0)
    return;
  if (l->region->loops[block->loop].exit == b) {
    follow_exit_test(l, b);
    return;
  }
  const lo_poly *difference = l->values[block->condition].comparison.difference;
  if (lo_poly_is_constant(difference))
    state->taken[lo_poly_at(difference, 0) >= 0] = false;
  for (int side = 0; side < 2; side++) {
    if (state->taken[0] && state->taken[1] && l->avoided[block->successors[side]] &&
        lo_assume_not_taken(l, b, (lo_guard){block->condition, side == 0}))
      state->taken[side] = false;
    if (state->taken[side] && lo_loop_left(l, b, block->successors[side]) >= 0) {
      lo_refuse(l, LO_REASON_EARLY_EXIT, block->loop);
      state->taken[side] = false;
      state->taken[1 - side] = true;
    }
  }
  state->branches = state->taken[0] && state->taken[1];
  if (!state->branches)
    return;
  state->truth = table_of(l, b, block->condition, 0);
  /* Do not follow a side that no path leads to. */
  state->taken[0] = lo_paths_meet(&state->paths, state->truth);
  state->taken[1] = lo_paths_meet(&state->paths, lo_paths_not(state->truth));
}

bool lo_avoid_more_blocks(lo_lifter *l) {
  bool more = false;
  /* From the first block on, so that each branch gets a sweep in which to be ruled out. */
  for (int b = 0; b < l->region->block_count; b++) {
    if (!l->avoided[b] || !l->blocks[b].reached)
      continue;
    const lo_region_block *block = &l->region->blocks[b];
    if (lo_paths_all(&l->blocks[b].paths)) {
      lo_refuse(l, LO_REASON_IRREGULAR_CONTROL, block->loop);
      return false;
    }
    for (int i = 0; i < block->predecessor_count; i++) {
      int from = block->predecessors[i];
      more |= lo_edge_is_live(l, from, b) && !l->avoided[from];
      l->avoided[from] |= lo_edge_is_live(l, from, b);
    }
  }
  return more;
}

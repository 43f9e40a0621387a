/* Under which conditions each block runs.

   Each undecided branch in a loop's body is a variable of a truth table, so that "both sides of
   the branch have met again" is a plain comparison however the blocks were rearranged.  Conditions
   that are affine in the counters also narrow the block's domain.  A branch that only asks whether
   an inner loop with invariant bounds runs at all is assumed to say yes. */
#include <string.h>

#include "lifter.h"

enum { WORDS = sizeof(lo_paths) / sizeof(uint64_t), WORD_ATOMS = 6 };

/* Word WORD of the table in which ATOM has the value TRUTH. */
static uint64_t literal(int atom, bool truth, int word) {
  static const uint64_t patterns[WORD_ATOMS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                                0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                                0xffff0000ffff0000, 0xffffffff00000000};
  uint64_t bits = atom < WORD_ATOMS ? patterns[atom] : -(uint64_t)(word >> (atom - WORD_ATOMS) & 1);
  return truth ? bits : ~bits;
}

static bool implies(const lo_paths *paths, int atom, bool truth) {
  for (int w = 0; w < WORDS; w++)
    if (paths->words[w] & literal(atom, !truth, w))
      return false;
  return true;
}

bool lo_paths_equal(const lo_paths *a, const lo_paths *b) {
  return !memcmp(a, b, sizeof *a);
}

bool lo_paths_all(const lo_paths *paths) {
  for (int w = 0; w < WORDS; w++)
    if (~paths->words[w])
      return false;
  return true;
}

static void add_edge_paths(lo_lifter *l, int from, int to) {
  int left = lo_loop_left(l, from, to);
  if (left >= 0) /* A loop is left whenever it is entered. */
    from = l->region->blocks[l->region->loops[left].header].predecessors[0];
  const lo_block_state *source = &l->blocks[from];
  bool truth = (l->region->blocks[from].successors[0] == to) != source->negated;
  for (int w = 0; w < WORDS; w++)
    l->blocks[to].paths.words[w] |=
        source->paths.words[w] &
        (source->atom < 0 ? ~UINT64_C(0) : literal(source->atom, truth, w));
}

static void narrow_domain(lo_lifter *l, lo_block_state *block, const lo_loop_state *loop) {
  lo_paths said;
  memset(&said, 0xff, sizeof said);
  for (int atom = 0; atom < loop->atom_count; atom++)
    for (int truth = 0; truth < 2; truth++) {
      lo_comparison c = loop->atoms[atom];
      if (!c.difference || !implies(&block->paths, atom, truth) ||
          (c.op != LO_OP_GE && truth != (c.op == LO_OP_EQ)))
        continue;
      if (c.op != LO_OP_GE || truth)
        block->domain = lo_domain_with(l->arena, block->domain, c.difference);
      if (c.op != LO_OP_GE || !truth)
        block->domain =
            lo_domain_with(l->arena, block->domain,
                           lo_poly_scale(l->arena, c.difference, -1, -(c.op == LO_OP_GE)));
      for (int w = 0; w < WORDS; w++)
        said.words[w] &= literal(atom, truth, w);
    }
  block->affine = lo_paths_equal(&said, &block->paths);
}

void lo_reach_block(lo_lifter *l, int b) {
  const lo_region_block *block = &l->region->blocks[b];
  lo_block_state *state = &l->blocks[b];
  *state = (lo_block_state){.atom = -1};
  if (block->loop < 0 || lo_is_header(l, b)) {
    int from = block->loop < 0 ? -1 : block->predecessors[0];
    const lo_block_state *entry = from < 0 ? NULL : &l->blocks[from];
    state->reached = !entry || entry->reached;
    state->always = !entry || entry->always;
    state->affine = true;
    state->domain = entry ? entry->domain : (lo_domain){0};
    memset(&state->paths, 0xff, sizeof state->paths);
    if (block->loop >= 0)
      l->loops[block->loop].atom_count = 0;
    if (entry && entry->reached && !entry->affine)
      lo_refuse(l, LO_REASON_GUARDED_LOOP, l->region->loops[block->loop].parent);
    return;
  }
  for (int i = 0; i < block->predecessor_count; i++)
    if (lo_edge_is_live(l, block->predecessors[i], b)) {
      state->reached = true;
      add_edge_paths(l, block->predecessors[i], b);
    }
  const lo_block_state *header = &l->blocks[l->region->loops[block->loop].header];
  state->domain = header->domain;
  state->always = header->always && lo_paths_all(&state->paths);
  if (state->reached)
    narrow_domain(l, state, &l->loops[block->loop]);
}

/* Whether COMPARISON is true everywhere or nowhere in DOMAIN.  An equality that can fail on one
   side only becomes an inequality. */
static lo_answer decide(lo_lifter *l, lo_comparison *c, lo_domain facts, lo_domain domain) {
  if (c->op != LO_OP_GE) {
    const lo_poly *negated = lo_poly_scale(l->arena, c->difference, -1, 0);
    const lo_poly *positive = lo_domain_decide(facts, domain, c->difference) == LO_YES
                                  ? c->difference
                              : lo_domain_decide(facts, domain, negated) == LO_YES ? negated
                                                                                   : NULL;
    if (!positive)
      return LO_MAYBE;
    bool equal = c->op == LO_OP_EQ;
    *c = (lo_comparison){lo_poly_scale(l->arena, positive, equal ? -1 : 1, equal ? 0 : -1),
                         LO_OP_GE};
  }
  return lo_domain_decide(facts, domain, c->difference);
}

/* Testing that an unsigned difference is not negative would fail in ordinary use, as in the range
   check (unsigned)(i - lo) < n. */
static bool wraps_on_purpose(const lo_lifter *l, int value, lo_domain domain) {
  lo_form form = l->values[value].form;
  if (form.exact || l->region->values[value].type->is_signed || form.base >= 0)
    return false;
  bool subtracts = false;
  for (int i = 0; i < form.poly->count; i++)
    subtracts |= form.poly->terms[i].coefficient < 0;
  lo_domain facts = lo_domain_meet(l->arena, l->nest->facts, l->wishes);
  return subtracts && lo_domain_decide(facts, domain, form.poly) != LO_YES;
}

static bool leads_into_loop(const lo_lifter *l, int block) {
  const lo_region_block *blocks = l->region->blocks;
  while (blocks[block].loop >= 0 && blocks[block].condition < 0 &&
         blocks[block].predecessor_count == 1 && blocks[block].successors[0] > block)
    block = blocks[block].successors[0];
  return lo_is_header(l, block);
}

/* GCC asks whether a loop up to n / 2 runs as n > 1, which its bounds say nothing of.  Such a test
   is taken to go the way of the loop; a test of a flag is not. */
static lo_answer side_of_loop(const lo_lifter *l, int value, lo_comparison c) {
  const lo_region_block *block = &l->region->blocks[l->region->values[value].block];
  if (block->condition != value || c.op != LO_OP_GE ||
      leads_into_loop(l, block->successors[0]) == leads_into_loop(l, block->successors[1]))
    return LO_MAYBE;
  int64_t constant = lo_poly_at(c.difference, 0);
  if (leads_into_loop(l, block->successors[0]))
    return constant < -1 ? LO_YES : LO_MAYBE;
  return constant > 0 ? LO_NO : LO_MAYBE;
}

void lo_find_comparison(lo_lifter *l, int value) {
  const lo_value *v = &l->region->values[value];
  int loop = lo_loop_of(l, value);
  if (v->op < LO_OP_LT || v->op > LO_OP_NE || loop < 0 || v->type != l->region->boolean_type ||
      l->region->blocks[l->region->loops[loop].exit].condition == value)
    return;
  lo_form a = l->values[v->args[0]].form, b = l->values[v->args[1]].form;
  lo_domain domain = lo_domain_of(l, value);
  bool rising = v->op != LO_OP_LT && v->op != LO_OP_LE;
  lo_comparison c = {lo_poly_scale(l->arena, lo_difference(l, a, b), rising ? 1 : -1,
                                   -(v->op == LO_OP_LT || v->op == LO_OP_GT)),
                     v->op == LO_OP_EQ || v->op == LO_OP_NE ? v->op : LO_OP_GE};
  if (!lo_poly_is_affine(c.difference) || wraps_on_purpose(l, v->args[0], domain) ||
      wraps_on_purpose(l, v->args[1], domain))
    return;
  lo_answer answer = decide(l, &c, l->nest->facts, domain);
  lo_comparison wished = c;
  const lo_poly *assumption = NULL;
  if (answer == LO_MAYBE && !lo_poly_loops(c.difference)) {
    answer = decide(l, &wished, lo_domain_meet(l->arena, l->nest->facts, l->wishes), domain);
    answer = answer == LO_MAYBE ? side_of_loop(l, value, wished) : answer;
    /* One inequality can show that two values differ, but not that they are equal. */
    if (answer == LO_MAYBE || (c.op != LO_OP_GE && (answer == LO_YES) == (c.op == LO_OP_EQ)))
      return;
    assumption =
        answer == LO_YES ? wished.difference : lo_poly_scale(l->arena, wished.difference, -1, -1);
  }
  lo_mark mark = lo_mark_assumptions(l);
  if ((assumption && !lo_assume(l, assumption, (lo_domain){0})) ||
      !lo_require_exact(l, v->args[0], domain) || !lo_require_exact(l, v->args[1], domain)) {
    lo_undo_assumptions(l, mark);
    return;
  }
  if (answer != LO_MAYBE) {
    c = (lo_comparison){lo_poly_constant(l->arena, answer == LO_YES ? 0 : -1), LO_OP_GE};
    l->stale_guard |= l->values[value].stale || (l->untested & l->nest->loops[loop].around);
  }
  /* Within a branch, what is known of this comparison may come from the condition of that. */
  l->stale_test |= l->values[value].stale;
  l->stale_guard |= l->stale_test && !l->blocks[v->block].always;
  l->values[value].comparison = c;
}

static void find_atom(lo_lifter *l, int b, lo_comparison c) {
  lo_block_state *block = &l->blocks[b];
  int index = l->region->blocks[b].loop;
  lo_loop_state *loop = &l->loops[index];
  const lo_poly *opposite = lo_poly_scale(l->arena, c.difference, -1, -1);
  for (int atom = 0; c.difference && atom < loop->atom_count; atom++) {
    lo_comparison old = loop->atoms[atom];
    bool same = old.op == c.op && lo_poly_equal(old.difference, c.difference);
    if (same ||
        (old.op == LO_OP_GE && c.op == LO_OP_GE && lo_poly_equal(old.difference, opposite))) {
      block->atom = atom;
      block->negated = !same;
      /* Do not follow a side that no path leads to. */
      for (int side = 0; side < 2; side++)
        block->taken[side] &= !implies(&block->paths, atom, (side == 1) == same);
      return;
    }
  }
  if (loop->atom_count == LO_MAX_CONDITIONS) {
    lo_refuse(l, LO_REASON_TOO_LARGE, index);
    return;
  }
  block->atom = loop->atom_count;
  loop->atoms[loop->atom_count++] = c;
}

void lo_follow_branch(lo_lifter *l, int b) {
  const lo_region_block *block = &l->region->blocks[b];
  lo_block_state *state = &l->blocks[b];
  state->taken[0] = true;
  state->taken[1] = block->condition >= 0;
  if (block->condition < 0)
    return;
  lo_comparison *c = &l->values[block->condition].comparison;
  if (l->region->loops[block->loop].exit == b) {
    /* What follows the exit test runs in all iterations but the last. */
    bool stays = lo_loop_left(l, b, block->successors[0]) < 0;
    const lo_poly *left = lo_poly_sub(l->arena, l->nest->loops[block->loop].upper,
                                      lo_poly_symbol(l->arena, LO_COUNTER(block->loop)));
    *c = (lo_comparison){lo_poly_scale(l->arena, left, stays ? 1 : -1, -stays), LO_OP_GE};
    find_atom(l, b, *c);
    state->taken[0] = state->taken[1] = true;
    return;
  }
  if (lo_poly_is_constant(c->difference))
    state->taken[lo_poly_at(c->difference, 0) >= 0] = false;
  for (int side = 0; side < 2; side++)
    if (state->taken[side] && lo_loop_left(l, b, block->successors[side]) >= 0) {
      lo_refuse(l, LO_REASON_EARLY_EXIT, block->loop);
      state->taken[side] = false;
      state->taken[1 - side] = true;
    }
  if (state->taken[0] && state->taken[1])
    find_atom(l, b, *c);
}

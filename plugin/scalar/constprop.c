/* Constant propagation after Wegman and Zadeck.

   Every value starts as Undefined and every edge as never taken.  One worklist holds the edges
   found to execute, the other the values that have dropped in the lattice.  An edge enters its list
   once and a value at most twice, and a PHI meets only the operand that changed, so the work is
   linear in edges and operands.  */
#include "loopopt/constprop.h"

typedef struct solver {
  const lo_ssa *ssa;
  const lo_folder *folder;
  lo_constants known;
  int *edges, *values; /* the worklists */
  int edge_count, value_count;
} solver;

static lo_cell cell_of(lo_literal constant) {
  return (lo_cell){constant ? LO_CONSTANT : LO_NONCONSTANT, constant};
}

static void meet(solver *s, int value, lo_cell other) {
  lo_cell *cell = &s->known.cells[value];
  if (cell->level == LO_NONCONSTANT || other.level == LO_UNDEFINED)
    return;
  if (cell->level == LO_UNDEFINED)
    *cell = other;
  else if (other.level == LO_CONSTANT && s->folder->same(cell->constant, other.constant))
    return;
  else
    *cell = cell_of(NULL);
  s->values[s->value_count++] = value;
}

static void meet_phi_operand(solver *s, const lo_ssa_statement *phi, int slot) {
  const lo_ssa_operand *operand = &s->ssa->operands[phi->first_operand + slot];
  if (phi->flags & LO_SSA_PINNED)
    meet(s, phi->result, cell_of(NULL));
  else if (operand->value == LO_ABSENT)
    meet(s, phi->result, cell_of(operand->literal));
  else
    meet(s, phi->result, s->known.cells[operand->value]);
}

/* Marks the edges from BLOCK to DESTINATION, or all of them if that is LO_ABSENT. */
static void leave_block(solver *s, int block, int destination) {
  const lo_flow *flow = s->ssa->flow;
  lo_indices out = flow->blocks[block].out;
  for (int i = 0; i < out.count; i++)
    if ((destination == LO_ABSENT || flow->edges[out.items[i]].to == destination) &&
        lo_bitset_add(s->known.edges, out.items[i]))
      s->edges[s->edge_count++] = out.items[i];
}

/* A definition is visited before its uses outside PHIs, so an operand that is still Undefined here
   is an uninitialized variable.  Nothing is concluded from one. */
static bool can_fold(const solver *s, const lo_ssa_statement *statement) {
  if (statement->kind == LO_SSA_OTHER || (statement->flags & LO_SSA_PINNED))
    return false;
  for (int i = 0; i < statement->operand_count; i++)
    if (!s->known.cells[s->ssa->operands[statement->first_operand + i].value].constant)
      return false;
  return true;
}

static void evaluate(solver *s, const lo_ssa_statement *statement) {
  const lo_cell *cells = s->known.cells;
  if (statement->kind == LO_SSA_BRANCH)
    leave_block(s, statement->block,
                can_fold(s, statement) ? s->folder->destination(statement, cells) : LO_ABSENT);
  else if (statement->result != LO_ABSENT && cells[statement->result].level != LO_NONCONSTANT)
    meet(s, statement->result,
         cell_of(can_fold(s, statement) ? s->folder->fold(statement, cells) : NULL));
}

static void enter_block(solver *s, int block, int slot) {
  const lo_ssa_statement *statements = s->ssa->statements;
  int next = s->ssa->blocks[block].first;
  int end = s->ssa->blocks[block].end;
  for (; next < end && statements[next].kind == LO_SSA_PHI; next++)
    meet_phi_operand(s, &statements[next], slot);
  if (!lo_bitset_add(s->known.blocks, block))
    return;
  bool branches = false;
  for (; next < end; next++) {
    evaluate(s, &statements[next]);
    branches = statements[next].kind == LO_SSA_BRANCH;
  }
  if (!branches)
    leave_block(s, block, LO_ABSENT);
}

static void revisit_uses(solver *s, int value) {
  const lo_ssa *ssa = s->ssa;
  lo_indices uses = ssa->values[value].uses;
  for (int i = 0; i < uses.count; i++) {
    const lo_ssa_statement *user = &ssa->statements[ssa->operands[uses.items[i]].statement];
    int slot = uses.items[i] - user->first_operand;
    if (!lo_bitset_has(s->known.blocks, user->block))
      continue;
    if (user->kind != LO_SSA_PHI)
      evaluate(s, user);
    else if (lo_bitset_has(s->known.edges, ssa->flow->blocks[user->block].in.items[slot]))
      meet_phi_operand(s, user, slot);
  }
}

lo_constants lo_propagate_constants(const lo_ssa *ssa, const lo_folder *folder) {
  const lo_flow *flow = ssa->flow;
  solver s = {.ssa = ssa,
              .folder = folder,
              .known = {.cells = LO_NEW(flow->arena, lo_cell, ssa->value_count),
                        .blocks = lo_bitset_new(flow->arena, flow->block_count),
                        .edges = lo_bitset_new(flow->arena, flow->edge_count)},
              .edges = LO_NEW(flow->arena, int, flow->edge_count),
              .values = LO_NEW(flow->arena, int, 2 * (size_t)ssa->value_count)};
  for (int value = 0; value < ssa->value_count; value++)
    if (ssa->values[value].definition == LO_ABSENT && !ssa->values[value].uninitialized)
      s.known.cells[value] = cell_of(NULL);

  enter_block(&s, LO_ENTRY, LO_ABSENT);
  while (s.edge_count > 0 || s.value_count > 0) {
    if (s.value_count > 0) {
      revisit_uses(&s, s.values[--s.value_count]);
    } else {
      const lo_flow_edge *edge = &flow->edges[s.edges[--s.edge_count]];
      enter_block(&s, edge->to, edge->slot);
    }
  }
  return s.known;
}

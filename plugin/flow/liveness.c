/* Liveness, without a set of all values for every block.

   Whether a value is live at all is a walk from the statements that must stay back through the
   definitions of their operands.  Where it is live is a walk from each use back through the blocks
   to its definition; the sets that this fills stop growing at the number of registers, since more
   makes no difference to anyone.  Both are linear in the code that they cover.  */
#include "loopopt/ssa.h"

typedef struct marking {
  const lo_ssa *ssa;
  lo_bitset values;
  int *pending;
  int pending_count;
} marking;

static marking start_marking(const lo_ssa *ssa) {
  return (marking){.ssa = ssa,
                   .values = lo_bitset_new(ssa->flow->arena, ssa->value_count),
                   .pending = LO_NEW(ssa->flow->arena, int, ssa->value_count)};
}

static void mark(marking *m, int value) {
  if (value != LO_ABSENT && lo_bitset_add(m->values, value))
    m->pending[m->pending_count++] = value;
}

static void mark_operands(marking *m, int statement) {
  for (int i = 0; i < m->ssa->statements[statement].operand_count; i++)
    mark(m, lo_ssa_operands(m->ssa, statement)[i].value);
}

/* Adds the values that the marked ones are computed from. */
static lo_bitset finish_marking(marking *m) {
  while (m->pending_count > 0) {
    int definition = m->ssa->values[m->pending[--m->pending_count]].definition;
    if (definition != LO_ABSENT && m->ssa->statements[definition].kind != LO_SSA_OTHER)
      mark_operands(m, definition);
  }
  return m->values;
}

static bool is_removable(const lo_ssa_statement *statement) {
  return (statement->kind == LO_SSA_PHI || statement->kind == LO_SSA_COMPUTE) && !statement->flags;
}

lo_indices lo_dead_statements(const lo_ssa *ssa) {
  marking m = start_marking(ssa);
  for (int s = 0; s < ssa->statement_count; s++)
    if (!is_removable(&ssa->statements[s]))
      mark_operands(&m, s);
  lo_bitset live = finish_marking(&m);
  lo_indices dead = {0};
  for (int s = 0; s < ssa->statement_count; s++)
    if (is_removable(&ssa->statements[s]) && !lo_bitset_has(live, ssa->statements[s].result))
      lo_indices_add(ssa->flow->arena, &dead, s);
  return dead;
}

static bool leaves_loop(const lo_flow *flow, int block) {
  lo_indices out = flow->blocks[block].out;
  for (int i = 0; i < out.count; i++)
    if (!lo_loop_has_block(flow, flow->blocks[block].loop, flow->edges[out.items[i]].to))
      return true;
  return false;
}

lo_bitset lo_steering_values(const lo_ssa *ssa) {
  marking m = start_marking(ssa);
  for (int i = 0; i < ssa->operand_count; i++)
    if (ssa->operands[i].in_address)
      mark(&m, ssa->operands[i].value);
  for (int s = 0; s < ssa->statement_count; s++)
    if (ssa->statements[s].kind == LO_SSA_BRANCH &&
        leaves_loop(ssa->flow, ssa->statements[s].block))
      mark_operands(&m, s);
  return finish_marking(&m);
}

typedef struct gauge {
  const lo_ssa *ssa;
  int loop;
  lo_registers limit, most;
  lo_indices *live; /* by block: the values live at its end */
  lo_indices pending;
  lo_arena arena;
} gauge;

/* Returns whether VALUE is new in the block's set and its class is still being counted. */
static bool add_live(gauge *g, int block, int value) {
  lo_register_class bank = g->ssa->values[value].register_class;
  if (g->most.count[bank] >= g->limit.count[bank])
    return false;
  lo_indices *live = &g->live[block];
  int count = 1;
  for (int i = 0; i < live->count; i++) {
    if (live->items[i] == value)
      return false;
    count += g->ssa->values[live->items[i]].register_class == bank;
  }
  lo_indices_add(&g->arena, live, value);
  if (count > g->most.count[bank])
    g->most.count[bank] = count;
  return true;
}

static void remove_live(lo_indices *live, int value) {
  for (int i = 0; i < live->count; i++)
    if (live->items[i] == value)
      live->items[i] = live->items[--live->count];
}

static void cross_edge(gauge *g, int edge, int value) {
  int source = g->ssa->flow->edges[edge].from;
  if (lo_loop_has_block(g->ssa->flow, g->loop, source) && add_live(g, source, value))
    lo_indices_add(&g->arena, &g->pending, source);
}

/* Makes the value live on every path in the loop from its definition to this use. */
static void trace_use(gauge *g, const lo_ssa_statement *user, int slot) {
  const lo_flow_block *blocks = g->ssa->flow->blocks;
  int value = g->ssa->operands[user->first_operand + slot].value;
  if (value == LO_ABSENT)
    return;
  if (user->kind == LO_SSA_PHI)
    cross_edge(g, blocks[user->block].in.items[slot], value);
  else
    lo_indices_add(&g->arena, &g->pending, user->block);
  while (g->pending.count > 0) {
    int block = g->pending.items[--g->pending.count];
    if (block != g->ssa->values[value].block)
      for (int i = 0; i < blocks[block].in.count; i++)
        cross_edge(g, blocks[block].in.items[i], value);
  }
}

/* Takes the block's set from its end back to its start. */
static void scan_block(gauge *g, int block) {
  const lo_ssa *ssa = g->ssa;
  for (int s = ssa->blocks[block].end - 1; s >= ssa->blocks[block].first; s--) {
    if (ssa->statements[s].kind == LO_SSA_PHI)
      break;
    remove_live(&g->live[block], ssa->statements[s].result);
    for (int i = 0; i < ssa->statements[s].operand_count; i++)
      add_live(g, block, lo_ssa_operands(ssa, s)[i].value);
  }
}

lo_registers lo_loop_pressure(const lo_ssa *ssa, int loop, lo_registers limit, lo_indices *work) {
  gauge g = {.ssa = ssa, .loop = loop, .limit = limit, .live = work};
  lo_indices blocks = lo_loop_blocks(ssa->flow, loop, &g.arena);
  for (int i = 0; i < blocks.count; i++)
    for (int s = ssa->blocks[blocks.items[i]].first; s < ssa->blocks[blocks.items[i]].end; s++)
      for (int slot = 0; slot < ssa->statements[s].operand_count; slot++)
        trace_use(&g, &ssa->statements[s], slot);
  for (int i = 0; i < blocks.count; i++) {
    scan_block(&g, blocks.items[i]);
    work[blocks.items[i]] = (lo_indices){0};
  }
  lo_arena_release(&g.arena);
  return g.most;
}

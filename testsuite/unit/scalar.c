/* Constant propagation, liveness and code motion on random programs, against an interpreter and
   against dense data-flow equations.  The programs compute on the numbers 0 to 3. */
#include "loopopt/constprop.h"
#include "loopopt/licm.h"

#include "random_flow.h"

enum { PARAMETERS = 2, MAX_VALUES = 64, NUMBERS = 4, STEPS = 60, RUNS = 12 };

/* An operation is a table of results, indexed by the sum of weighted operands. */
static int operations[][NUMBERS] = {{0, 1, 2, 3}, {1, 1, 1, 2}, {3, 0, 0, 2}};
static int numbers[NUMBERS] = {0, 1, 2, 3};
static lo_ssa program;
static int closed_loop;

static int compute(const lo_ssa_statement *statement, const int *values) {
  int sum = 0;
  for (int i = 0; i < statement->operand_count; i++)
    sum += (i + 1) * values[program.operands[statement->first_operand + i].value];
  return ((const int *)statement->handle)[sum % NUMBERS];
}

static int chosen_edge(const lo_ssa_statement *branch, const int *values) {
  lo_indices out = program.flow->blocks[branch->block].out;
  return out.items[compute(branch, values) % out.count];
}

/* Generating. */

static int value_count;

/* A value among the first COUNT whose definition dominates BLOCK. */
static int available_value(int block, int count) {
  for (;;) {
    int value = below(count);
    if (lo_dominates(program.flow, program.values[value].block, block))
      return value;
  }
}

static void add_statement(int block, lo_ssa_kind kind) {
  int count = value_count;
  bool defines = kind != LO_SSA_BRANCH;
  if (defines && count == MAX_VALUES)
    return;
  lo_ssa_statement *added =
      lo_ssa_add_statement(&program, block, kind, defines ? value_count++ : LO_ABSENT);
  added->handle = operations[below(3)];
  if (kind == LO_SSA_PHI) {
    for (int i = 0; i < program.flow->blocks[block].in.count; i++)
      lo_ssa_add_operand(&program, LO_ABSENT)->literal = &numbers[below(2)];
    return;
  }
  if (defines && !below(3))
    added->flags = kind == LO_SSA_OTHER ? LO_SSA_BARRIER
                   : below(8)           ? LO_SSA_MAY_TRAP
                                        : LO_SSA_PINNED;
  for (int i = below(3); i > 0; i--)
    lo_ssa_add_operand(&program, available_value(block, count));
}

static void connect_phis(void) {
  const lo_flow *flow = program.flow;
  for (int i = 0; i < program.operand_count; i++) {
    lo_ssa_operand *operand = &program.operands[i];
    const lo_ssa_statement *phi = &program.statements[operand->statement];
    if (phi->kind != LO_SSA_PHI)
      continue;
    int source = flow->edges[flow->blocks[phi->block].in.items[i - phi->first_operand]].from;
    if (!lo_is_reachable(flow, source) || !below(3))
      continue;
    operand->value = available_value(source, value_count);
    lo_indices_add(flow->arena, &program.values[operand->value].uses, i);
  }
}

static void generate(const lo_flow *flow) {
  program = lo_ssa_new(flow, MAX_VALUES);
  value_count = PARAMETERS;
  for (int i = 1; i < flow->order.count; i++) {
    int block = flow->order.items[i];
    for (int n = flow->blocks[block].in.count > 1 ? below(3) : 0; n > 0; n--)
      add_statement(block, LO_SSA_PHI);
    for (int n = below(4); n > 0; n--)
      add_statement(block, below(5) ? LO_SSA_COMPUTE : LO_SSA_OTHER);
    if (flow->blocks[block].out.count > 1)
      add_statement(block, LO_SSA_BRANCH);
  }
  connect_phis();
}

/* The host. */

static const int *numbers_of(const lo_cell *cells) {
  static int values[MAX_VALUES];
  for (int value = 0; value < MAX_VALUES; value++)
    values[value] = cells[value].constant ? *(int *)cells[value].constant : -100;
  return values;
}

static lo_literal fold(const lo_ssa_statement *statement, const lo_cell *cells) {
  return &numbers[compute(statement, numbers_of(cells))];
}

static int destination(const lo_ssa_statement *branch, const lo_cell *cells) {
  return program.flow->edges[chosen_edge(branch, numbers_of(cells))].to;
}

static bool same(lo_literal first, lo_literal second) {
  return first == second;
}

static lo_expression describe(const lo_ssa_statement *statement) {
  return (lo_expression){.cost = statement->operand_count};
}

static bool same_operation(const lo_ssa_statement *first, const lo_ssa_statement *second) {
  return first->handle == second->handle;
}

static unsigned hash_operation(const lo_ssa_statement *statement) {
  return (unsigned)statement->operand_count;
}

static lo_motions plan(void) {
  static const double never[MAX_BLOCKS];
  lo_licm_host host = {.describe = describe,
                       .same_operation = same_operation,
                       .hash_operation = hash_operation,
                       .closed_loops = lo_bitset_new(program.flow->arena, MAX_BLOCKS),
                       .block_frequency = never,
                       .entry_frequency = never,
                       .heuristics = below(2),
                       .min_cost = below(3),
                       .max_loop_size = 20,
                       .registers = {{6, 6}}};
  closed_loop = below(8);
  lo_bitset_add(host.closed_loops, closed_loop);
  return lo_plan_motions(&program, &host);
}

/* Interpreting: the program runs as written, and beside it as the motions would have it. */

typedef struct machine {
  int values[MAX_VALUES];
  int moved[MAX_VALUES]; /* the same, but with moved statements run on entry to their loops */
  block_set is_moved;    /* of values */
  block_set owed;        /* values that were computed early, and not yet in their own place */
} machine;

static void check_allowed(const lo_motion *motion) {
  const lo_ssa_statement *statement = &program.statements[motion->statement];
  CHECK(!(statement->flags & LO_SSA_PINNED) && lo_can_have_preheader(program.flow, motion->loop));
  for (int loop = program.flow->blocks[statement->block].loop;
       loop != program.flow->loops[motion->loop].parent; loop = program.flow->loops[loop].parent)
    CHECK(loop != closed_loop);
  for (int i = 0; i < statement->operand_count; i++)
    CHECK(!program.values[lo_ssa_operands(&program, motion->statement)[i].value].uninitialized);
}

static void run_preheader(machine *m, lo_motions motions, int loop) {
  for (int i = 0; i < motions.count; i++) {
    const lo_motion *motion = &motions.items[i];
    const lo_ssa_statement *statement = &program.statements[motion->statement];
    if (motion->stay != LO_STAY_NOT || motion->loop != loop)
      continue;
    check_allowed(motion);
    m->is_moved |= ONLY(statement->result);
    if (motion->reuses != LO_ABSENT) {
      m->moved[statement->result] =
          m->moved[program.statements[motions.items[motion->reuses].statement].result];
      continue;
    }
    m->moved[statement->result] = compute(statement, m->moved);
    CHECK(!motion->speculative || !(statement->flags & LO_SSA_MAY_TRAP));
    m->owed |= motion->speculative ? 0 : ONLY(statement->result);
  }
}

/* Returns the edge taken out of the block, or LO_ABSENT. */
static int run_block(machine *m, lo_flow_edge entry, const lo_cell *cells) {
  machine before = *m;
  for (int s = program.blocks[entry.to].first; s < program.blocks[entry.to].end; s++) {
    const lo_ssa_statement *statement = &program.statements[s];
    int result = statement->result;
    if (statement->kind == LO_SSA_BRANCH)
      return chosen_edge(statement, m->values);
    if (statement->kind == LO_SSA_PHI) {
      lo_ssa_operand operand = lo_ssa_operands(&program, s)[entry.slot];
      m->values[result] =
          operand.value == LO_ABSENT ? *(int *)operand.literal : before.values[operand.value];
    } else {
      m->values[result] =
          statement->kind == LO_SSA_OTHER ? below(NUMBERS) : compute(statement, m->values);
    }
    CHECK(cells[result].level == LO_NONCONSTANT ||
          cells[result].constant == &numbers[m->values[result]]);
    CHECK(!(m->is_moved & ONLY(result)) || m->moved[result] == m->values[result]);
    CHECK(!(statement->flags & LO_SSA_BARRIER) || !m->owed);
    m->moved[result] = m->values[result];
    m->owed &= ~ONLY(result);
  }
  lo_indices out = program.flow->blocks[entry.to].out;
  return out.count ? out.items[0] : LO_ABSENT;
}

static void run(const lo_constants *known, lo_motions motions) {
  const lo_flow *flow = program.flow;
  machine m = {0};
  for (int value = 0; value < MAX_VALUES; value++)
    m.values[value] = m.moved[value] = below(NUMBERS);
  for (int edge = 0, step = 0; edge != LO_ABSENT && step < STEPS; step++) {
    lo_flow_edge entry = flow->edges[edge];
    int loop = flow->blocks[entry.to].loop;
    CHECK(lo_bitset_has(known->edges, edge) && lo_bitset_has(known->blocks, entry.to));
    CHECK(!m.owed || flow->blocks[entry.to].rank > flow->blocks[entry.from].rank);
    if (flow->loops[loop].header == entry.to && !lo_is_back_edge(flow, edge))
      run_preheader(&m, motions, loop);
    edge = run_block(&m, entry, known->cells);
    CHECK(edge != LO_ABSENT || !m.owed);
  }
}

/* Liveness. */

static void check_dead(void) {
  block_set live = 0;
  block_set removable = 0;
  for (int round = 0; round < MAX_VALUES; round++)
    for (int i = 0; i < program.operand_count; i++) {
      const lo_ssa_statement *user = &program.statements[program.operands[i].statement];
      bool stays = user->flags || user->kind == LO_SSA_BRANCH || user->kind == LO_SSA_OTHER;
      if (program.operands[i].value != LO_ABSENT && (stays || (live & ONLY(user->result))))
        live |= ONLY(program.operands[i].value);
    }
  for (int s = 0; s < program.statement_count; s++)
    if (!program.statements[s].flags && program.statements[s].kind <= LO_SSA_COMPUTE)
      removable |= ONLY(program.statements[s].result);
  lo_indices dead = lo_dead_statements(&program);
  block_set found = 0;
  for (int i = 0; i < dead.count; i++)
    found |= ONLY(program.statements[dead.items[i]].result);
  CHECK(found == (removable & ~live));
}

/* Carries liveness back over one edge of a loop, and returns the largest set on the way. */
static int flow_backwards(block_set *live_out, lo_flow_edge edge) {
  block_set live = live_out[edge.to];
  block_set merged = 0;
  int most = __builtin_popcountll(live);
  for (int s = program.blocks[edge.to].end - 1; s >= program.blocks[edge.to].first; s--) {
    const lo_ssa_statement *statement = &program.statements[s];
    if (statement->result != LO_ABSENT)
      live &= ~ONLY(statement->result);
    for (int i = 0; i < statement->operand_count; i++) {
      int value = lo_ssa_operands(&program, s)[i].value;
      if (statement->kind != LO_SSA_PHI)
        live |= ONLY(value);
      else if (i == edge.slot && value != LO_ABSENT)
        merged |= ONLY(value);
    }
    most = __builtin_popcountll(live) > most ? __builtin_popcountll(live) : most;
  }
  live_out[edge.from] |= live | merged;
  return most;
}

static void check_pressure(int loop) {
  static lo_indices work[MAX_BLOCKS];
  const lo_flow *flow = program.flow;
  block_set live_out[MAX_BLOCKS] = {0};
  int most = 0;
  for (int round = 0; round <= flow->block_count; round++)
    for (int e = 0; e < flow->edge_count; e++)
      if (lo_loop_has_block(flow, loop, flow->edges[e].from) &&
          lo_loop_has_block(flow, loop, flow->edges[e].to)) {
        int here = flow_backwards(live_out, flow->edges[e]);
        most = here > most ? here : most;
      }
  int limit = 1 + below(12);
  CHECK(lo_loop_pressure(&program, loop, (lo_registers){{limit, limit}}, work).count[LO_GENERAL] ==
        (most < limit ? most : limit));
}

int main(void) {
  const lo_folder folder = {fold, destination, same};
  int constant_phis = 0;
  int moved_traps = 0;
  int reused = 0;
  for (unsigned seed = 1; seed <= 3000; seed++) {
    lo_arena arena = {0};
    start_seed(seed);
    lo_flow flow = random_flow(&arena, 16);
    generate(&flow);
    lo_constants known = lo_propagate_constants(&program, &folder);
    program.values[1].uninitialized = !below(8);
    for (int e = 1; e < flow.edge_count; e++)
      flow.edges[e].kind = below(16) ? LO_EDGE_PLAIN : LO_EDGE_FIXED;
    lo_motions motions = plan();
    for (int i = 0; i < RUNS; i++)
      run(&known, motions);
    check_dead();
    for (int loop = 1; loop < flow.loop_count; loop++)
      check_pressure(loop);

    for (int s = 0; s < program.statement_count; s++)
      constant_phis += program.statements[s].kind == LO_SSA_PHI &&
                       known.cells[program.statements[s].result].constant;
    for (int i = 0; i < motions.count; i++) {
      reused += motions.items[i].reuses != LO_ABSENT;
      moved_traps += motions.items[i].stay == LO_STAY_NOT &&
                     program.statements[motions.items[i].statement].flags;
    }
    lo_arena_release(&arena);
  }
  CHECK(constant_phis > 500 && moved_traps > 200 && reused > 200);
}

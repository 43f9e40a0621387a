/* The size and the price of a register block.

   For each term, a step loads an operand for each row and one for each vector, and does the
   arithmetic for each pair.  So more sums hide more latency and share more loads, until they leave
   no register for the operands.  Every size that fits is priced, with the rows and columns that it
   would run twice, and the cheapest is taken. */
#include <math.h>
#include <stdlib.h>

#include "tally.h"

/* A fused multiply-add, or on most processors an addition. */
#define SUM_LATENCY 4.0
/* Finding a step's addresses and choosing its kind. */
#define STEP_CYCLES 10.0
#define COPY_CYCLES 0.25
/* Rows of a tile that are not packed are on many pages, and may well evict each other.
   That adds this share of the time, unless several terms are read from each. */
#define UNPACKED_SHARE 0.25

/* More pointers than this do not fit x86's registers, nor more rows a set of the first cache. */
enum { MOST_POINTERS = 12, MOST_ROWS = 6, LEAST_VECTORS = 2 };

/* What is done for each term, by whether it is repeated for each row and for each vector. */
typedef struct demand {
  double arithmetic, loads, scalar_arithmetic, scalar_loads, registers, pointers;
} demand;

typedef struct census {
  lo_tally tally;
  lo_register_block *block;
  demand by[2][2];
  double moving_sums, scalar_sums; /* cycles to load and store those of one row and vector */
  double latency, temporaries;
  bool unpacked, unfit;
} census;

static bool moves_in(lo_loop_set moves, int loop) {
  return loop >= 0 && (moves & LO_LOOP_BIT(loop));
}

static bool is_stored(const census *c, const lo_node *node) {
  for (int s = 0; s < c->tally.body->count; s++)
    if (lo_access_same(lo_statement_store(&c->tally.body->statements[s])->access, node->access))
      return true;
  return false;
}

static lo_loop_set *find_moves(const census *c, const lo_statement *statement) {
  const lo_nest *nest = c->tally.p->nest;
  lo_loop_set *moves = LO_NEW(nest->arena, lo_loop_set, statement->node_count);
  for (int n = 0; n < statement->node_count; n++) {
    const lo_node *node = &statement->nodes[n];
    if (node->op == LO_OP_NONE)
      continue;
    moves[n] = node->poly ? lo_poly_loops(node->poly) : 0;
    for (int i = 0; i < LO_MAX_INPUTS; i++)
      moves[n] |= lo_node_input(node, i) >= 0 ? moves[lo_node_input(node, i)] : 0;
    if (node->access)
      moves[n] |= is_stored(c, node) ? ~(lo_loop_set)0 : lo_access_loops(nest, node->access);
  }
  return moves;
}

static bool is_counted(census *c, const lo_node *node) {
  lo_tally *t = &c->tally;
  for (int i = 0; i < t->seen_count; i++) {
    const lo_node *old = t->seen[i];
    if (old->op == node->op && (node->access ? lo_access_same(node->access, old->access)
                                             : node->origin >= 0 && old->origin == node->origin))
      return true;
  }
  *LO_APPEND(t->p->arena, t->seen, t->seen_count) = node;
  return false;
}

static double vectors_for(const census *c, const lo_node *node) {
  const lo_plan *kernel = c->tally.kernel;
  return kernel->vector ? fmax((double)kernel->lanes * node->type->size / kernel->vector_bytes, 1)
                        : 1;
}

static bool is_consecutive(const census *c, const lo_node *node, int loop) {
  return lo_stride_in(&c->tally, node, loop) == node->type->size;
}

static void count_sum(census *c, const lo_node *store) {
  const lo_plan *kernel = c->tally.kernel;
  if (lo_access_loops(c->tally.p->nest, store->access) & c->block->sums)
    return;
  double each = LO_LOAD_CYCLES + LO_STORE_CYCLES, vectors = vectors_for(c, store);
  c->by[1][1].registers += vectors;
  c->scalar_sums += each;
  c->moving_sums +=
      !kernel->vector || is_consecutive(c, store, kernel->loop)
          ? vectors * each
          : kernel->lanes * (each + c->tally.cycles->insert + c->tally.cycles->extract);
  c->unfit |= kernel->vector && !store->type->vectorizable;
}

/* Whether what LOAD walks over in the sums may not stay in the first cache. */
static bool walks_far(const census *c, const lo_node *load) {
  const lo_planner *p = c->tally.p;
  int sum = LO_MAX_LOOPS - 1 - __builtin_clz(c->block->sums);
  int64_t stride = 0;
  if (!load->access->reference)
    return false;
  if (!lo_has_constant_stride(p->nest, load->access, sum, &stride))
    return p->trips[sum] > LO_CACHE_WAYS;
  return llabs(stride) >= p->nest->region->target.line_bytes &&
         (double)llabs(stride) * p->trips[sum] > p->nest->region->target.l1_bytes;
}

bool lo_has_lower_neighbour(const lo_statement *statement, const lo_node *load) {
  int64_t gap = 0;
  for (const lo_node *node = statement->nodes; node < lo_statement_store(statement); node++)
    if (node->op == LO_OP_LOAD && node->access->array == load->access->array &&
        lo_poly_gap(load->access->offset, node->access->offset, &gap) && gap > 0)
      return true;
  return false;
}

static void count_load(census *c, const lo_node *load, lo_loop_set moves, demand *d) {
  const lo_plan *kernel = c->tally.kernel;
  bool in_lanes = moves_in(moves, c->block->column_loop);
  d->scalar_loads += LO_LOAD_CYCLES;
  d->loads += LO_LOAD_CYCLES * (in_lanes ? vectors_for(c, load) : 1);
  if (!in_lanes || !load->access)
    return;
  c->unfit |= !is_consecutive(c, load, kernel->loop);
  if (!walks_far(c, load))
    return;
  /* Only other rows, in a tile, can make up for a walk down the columns. */
  c->unfit |= !c->block->width || moves_in(moves, c->block->row_loop);
  c->unpacked = true;
}

/* The nodes of STATEMENT that change less often than one of their users. */
static bool *find_operands(const census *c, const lo_statement *statement,
                           const lo_loop_set *moves) {
  bool *operands = LO_NEW(c->tally.p->arena, bool, statement->node_count);
  int across = c->block->column_loop, down = c->block->row_loop;
  for (int n = 0; n < statement->node_count; n++)
    for (int i = 0; statement->nodes[n].op != LO_OP_NONE && i < LO_MAX_INPUTS; i++) {
      int input = lo_node_input(&statement->nodes[n], i);
      lo_loop_set more = input < 0 ? 0 : moves[n] & ~moves[input];
      if (moves_in(more, across) || moves_in(more, down))
        operands[input] = true;
    }
  return operands;
}

/* Worth a buffer is a number that is computed for each row and term, where a tile limits those. */
static bool *find_staged(census *c, const lo_statement *statement, const lo_loop_set *moves,
                         const bool *operands) {
  const lo_register_block *block = c->block;
  bool *staged = LO_NEW(c->tally.p->arena, bool, statement->node_count);
  for (int n = 0; block->depth && n < statement->node_count; n++) {
    const lo_node *node = &statement->nodes[n];
    staged[n] = operands[n] && node->op != LO_OP_LOAD && node->type->kind != LO_TYPE_BOOLEAN &&
                node->type->vectorizable && (moves[n] & block->sums) &&
                moves_in(moves[n], block->row_loop) && !moves_in(moves[n], block->column_loop);
  }
  return staged;
}

/* The nodes that a step computes or loads, and for STAGED ones only loads. */
static bool *find_live(const census *c, const lo_statement *statement, const bool *staged) {
  bool *live = LO_NEW(c->tally.p->arena, bool, statement->node_count);
  live[statement->node_count - 1] = true;
  for (int n = statement->node_count - 1; n >= 0; n--)
    for (int i = 0; live[n] && !staged[n] && i < LO_MAX_INPUTS; i++)
      if (lo_node_input(&statement->nodes[n], i) >= 0)
        live[lo_node_input(&statement->nodes[n], i)] = true;
  return live;
}

/* An operand takes a register, and one that is the same in all lanes must be copied to them. */
static void count_operand(census *c, const lo_node *node, lo_loop_set moves, bool loaded,
                          demand *d) {
  bool in_lanes = moves_in(moves, c->block->column_loop), by_term = moves & c->block->sums;
  bool in_one_load = loaded && node->type->size >= (int)sizeof(int32_t) &&
                     c->tally.p->nest->region->target.isa >= LO_ISA_AVX;
  double registers = in_lanes ? vectors_for(c, node) : 1;
  /* The phases take turns with theirs, and so do the rows. */
  registers /= by_term ? c->block->phase_count + 1 : 1;
  (by_term && !in_lanes ? &c->by[0][0] : d)->registers += registers;
  if (by_term && !in_lanes && !in_one_load && c->tally.kernel->vector)
    d->arithmetic += c->tally.cycles->shuffle;
}

static void count_operation(census *c, int s, int n, lo_loop_set moves, demand *d) {
  const lo_node *node = &c->tally.body->statements[s].nodes[n];
  d->scalar_arithmetic += lo_node_cycles(node);
  d->arithmetic += moves_in(moves, c->block->column_loop)
                       ? lo_vector_operation_cycles(&c->tally, s, n)
                       : lo_node_cycles(node);
  c->temporaries = fmax(c->temporaries, node->op == LO_OP_SELECT ? 2 : 1);
}

/* An instruction of SSE overwrites an operand.  Where other sums need them all, one is loaded or
   copied again. */
static bool needs_copy(const census *c, const lo_node *node, const bool *operands) {
  lo_isa isa = c->tally.p->nest->region->target.isa;
  return (isa == LO_ISA_SSE2 || isa == LO_ISA_SSE4) && c->tally.kernel->vector &&
         c->block->row_loop >= 0 && !node->access && node->args[1] >= 0 &&
         operands[node->args[0]] && operands[node->args[1]];
}

/* The old sum is the first link of a chain of additions, and each further link ends a phase. */
static void find_phases(census *c, const lo_statement *statement, const lo_loop_set *moves) {
  lo_register_block *block = c->block;
  int last = lo_statement_store(statement)->args[1];
  for (int n = 0; n < statement->node_count - 1; n++) {
    lo_op op = statement->nodes[n].op;
    if (moves[n] != ~(lo_loop_set)0 || op == LO_OP_LOAD)
      continue;
    if (op != LO_OP_ADD && op != LO_OP_SUB) {
      block->phase_count = 0;
      return;
    }
    if (n != last)
      *LO_APPEND(c->tally.p->arena, block->phases, block->phase_count) = n;
  }
}

/* Statement S of the body is NUMBER in the nest. */
static void count_statement(census *c, int s, int number) {
  const lo_statement *statement = &c->tally.body->statements[s];
  lo_register_block *block = c->block;
  const lo_loop_set *moves = find_moves(c, statement);
  const bool *operands = find_operands(c, statement, moves);
  const bool *staged = block->staged[number] = find_staged(c, statement, moves, operands);
  const bool *live = find_live(c, statement, staged);
  if (c->tally.body->count == 1)
    find_phases(c, statement, moves);
  for (int n = 0; n < statement->node_count; n++) {
    const lo_node *node = &statement->nodes[n];
    demand *d = &c->by[moves_in(moves[n], block->row_loop)][moves_in(moves[n], block->column_loop)];
    block->staged_bytes += staged[n] ? node->type->size : 0;
    block->staging +=
        staged[n] ? 2 * (LO_LOAD_CYCLES + LO_STORE_CYCLES) / c->tally.kernel->lanes : 0;
    if (!live[n] || (!staged[n] && is_counted(c, node)))
      continue;
    if (operands[n])
      count_operand(c, node, moves[n], staged[n] || node->op == LO_OP_LOAD, d);
    d->pointers += node->op == LO_OP_LOAD && (moves[n] & block->sums) && !is_stored(c, node) &&
                   !lo_has_lower_neighbour(statement, node);
    d->arithmetic += needs_copy(c, node, operands) ? COPY_CYCLES : 0;
    if (node->op == LO_OP_STORE)
      count_sum(c, node);
    else if (!(moves[n] & block->sums) || (node->access && is_stored(c, node)))
      continue;
    else if (staged[n] || node->op == LO_OP_LOAD)
      count_load(c, node, moves[n], d);
    else
      count_operation(c, s, n, moves[n], d);
  }
}

static demand in_all(const census *c, int rows, int vectors) {
  demand sum = {.registers = c->temporaries};
  for (int down = 0; down < 2; down++)
    for (int across = 0; across < 2; across++) {
      const demand *d = &c->by[down][across];
      int copies = (down ? rows : 1) * (across ? vectors : 1);
      sum.arithmetic += copies * d->arithmetic;
      sum.loads += copies * d->loads;
      sum.scalar_arithmetic += copies * d->scalar_arithmetic;
      sum.scalar_loads += copies * d->scalar_loads;
      sum.registers += copies * d->registers;
      sum.pointers += copies * d->pointers;
    }
  return sum;
}

static lo_step_price price_step(const census *c, int rows, int vectors, bool in_scalars) {
  demand d = in_all(c, rows, vectors);
  double work = in_scalars ? lo_overlapped(d.scalar_arithmetic, d.scalar_loads)
                           : lo_overlapped(d.arithmetic, d.loads);
  work += fmax(d.pointers - MOST_POINTERS, 0) * LO_LOAD_CYCLES + LO_COUNTING_CYCLES;
  return (lo_step_price){
      STEP_CYCLES + rows * vectors * (in_scalars ? c->scalar_sums : c->moving_sums),
      fmax(work, c->latency) * (1 + c->unpacked * UNPACKED_SHARE / (c->block->phase_count + 1))};
}

static lo_register_block sized(const census *c, int rows, int vectors) {
  lo_register_block block = *c->block;
  block.rows = rows;
  block.vectors = vectors;
  block.staged_bytes *= (int64_t)rows * block.depth;
  block.staging *= rows;
  block.wide = price_step(c, rows, vectors, false);
  block.single = price_step(c, rows, 1, false);
  block.scalar = price_step(c, rows, 1, true);
  return block;
}

static void take_census(census *c, lo_plan *kernel) {
  const lo_planner *p = c->tally.p;
  lo_plan *across = lo_copy(p->arena, kernel, 1, sizeof *kernel);
  across->loop = c->block->column_loop;
  lo_body body = lo_find_body(p, across);
  kernel->vector = across->vector = across->loop >= 0;
  kernel->vector_bytes = across->vector_bytes = body.vector_bytes;
  kernel->lanes = across->lanes = body.narrowest ? body.vector_bytes / body.narrowest : 1;
  c->unfit = kernel->vector && kernel->lanes < 2;
  c->tally.kernel = across;
  c->tally.body = lo_copy(p->arena, &body, 1, sizeof body);
  c->tally.scope.along = kernel->vector ? LO_LOOP_BIT(across->loop) : 0;
  c->latency = lo_find_shape(p, kernel->statements, kernel->loop, kernel->graph, 1).latency;
  int s = 0;
  LO_EACH (number, c->unfit ? 0 : kernel->statements) {
    if (lo_statement_store(&body.statements[s])->type->kind == LO_TYPE_REAL)
      c->latency = fmax(c->latency, SUM_LATENCY);
    count_statement(c, s++, number);
  }
}

bool lo_size_block(const lo_planner *p, lo_plan *kernel, lo_register_block *block) {
  const lo_target *target = &p->nest->region->target;
  census c = {.tally = {.p = p, .cycles = lo_vector_cycles_of(target)}, .block = block};
  take_census(&c, kernel);
  lo_sizes sizes = lo_usual_sizes(p);
  lo_register_block best = {0};
  lo_plan trial = *kernel;
  for (int rows = 1; !c.unfit && rows <= (block->row_loop < 0 ? 1 : MOST_ROWS); rows++)
    for (int vectors = kernel->vector ? LEAST_VECTORS : 1;
         vectors <= (kernel->vector ? LO_MAX_BLOCK_VECTORS : 1) &&
         in_all(&c, rows, vectors).registers < target->vector_registers + 0.5;
         vectors *= 2) {
      lo_register_block candidate = sized(&c, rows, vectors);
      trial.block = &candidate;
      double cycles = lo_block_cycles(&trial, &sizes);
      if (!best.rows || cycles < kernel->cost) {
        best = candidate;
        kernel->cost = cycles;
      }
    }
  *block = best;
  return best.rows * best.vectors > 1;
}

/* Emit one step of a register block: load its sums, run their loops, and store them.

       s00 = c[i][j..]; s01 = c[i][j+4..]; s10 = c[i+1][j..]; ...
       for (k) { s00 += a[i][k] * b[k][j..]; s01 += a[i][k] * b[k][j+4..]; ... }
       c[i][j..] = s00; ...

   What the copies have in common is made once, like any equal operations.  A value that is computed
   for a row and a term, such as  alpha * a[i][k], may be staged: it goes into a buffer ahead of all
   the steps of those rows. */
#include "block.h"

/* What one row and one vector of columns keeps.  The lists have an entry for each statement, and a
   place goes by the first that stores to it. */
typedef struct cell {
  lo_spot spot, term; /* before the loops of the sums, and in them */
  int row;
  const int *variables[LO_MAX_STATEMENTS]; /* NULL for a temporary */
  int values[LO_MAX_STATEMENTS];
} cell;

static const lo_node *store_of(const lo_block_writer *b, int copy) {
  return lo_statement_store(&b->e->nest->statements[b->part->copies[copy].statement]);
}

static int first_store_at(const lo_block_writer *b, const lo_node *node) {
  for (int c = 0; c < b->part->copy_count; c++)
    if (store_of(b, c)->type == node->type && lo_access_same(store_of(b, c)->access, node->access))
      return c;
  return -1;
}

static bool starts_sum(const lo_block_writer *b, int copy) {
  const lo_node *store = store_of(b, copy);
  return first_store_at(b, store) == copy &&
         !(lo_access_loops(b->e->nest, store->access) & b->block->sums);
}

/* The WANTED nodes of statement S, of which none is an access. */
static void compute(lo_block_writer *b, int s, const lo_spot *spot, int *registers,
                    const bool *wanted) {
  lo_emitter *e = b->e;
  lo_plan kernel = {.loop = spot->lane_loop};
  lo_writer w = {.e = e, .kernel = &kernel, .counter = spot->lane_symbol, .body = &e->inside};
  lo_run run = {.call = spot->call, .statement = &e->nest->statements[s]};
  run.places = LO_NEW(e->arena, int, run.statement->node_count);
  for (int n = 0; n < run.statement->node_count; n++)
    run.places[n] = -1;
  lo_emit_more(&w, &run, registers, wanted, NULL);
}

/* The nodes that node LAST needs, short of those that are STAGED. */
static bool *needed_for(lo_arena *arena, const lo_statement *statement, int last,
                        const bool *staged) {
  bool *needed = LO_NEW(arena, bool, statement->node_count);
  needed[last] = true;
  for (int n = last; n >= 0; n--)
    for (int i = 0; needed[n] && !(staged && staged[n]) && i < LO_MAX_INPUTS; i++)
      if (lo_node_input(&statement->nodes[n], i) >= 0)
        needed[lo_node_input(&statement->nodes[n], i)] = true;
  return needed;
}

static int staged_value(lo_block_writer *b, int s, int n, int row) {
  lo_emitter *e = b->e;
  const lo_type *type = e->nest->statements[s].nodes[n].type;
  lo_instruction load = lo_instruction_of(
      LO_OP_LOAD, lo_advanced(b, b->buffers[s][n], lo_poly_constant(e->arena, type->size)), -1);
  load.constant = (int64_t)row * b->block->depth * type->size;
  return lo_pure(e, load, type);
}

/* Node LAST of statement S.  With no cell, it is to be staged. */
static int value_of_node(lo_block_writer *b, int s, int last, const lo_spot *spot, const cell *at) {
  lo_emitter *e = b->e;
  const lo_statement *statement = &e->nest->statements[s];
  const bool *staged = at ? b->block->staged[s] : NULL;
  bool *wanted = needed_for(e->arena, statement, last, staged);
  int *registers = LO_NEW(e->arena, int, statement->node_count);
  for (int n = 0; n <= last; n++) {
    const lo_node *node = &statement->nodes[n];
    bool is_staged = staged && staged[n];
    if (!wanted[n] || (!is_staged && node->op != LO_OP_LOAD))
      continue;
    int stored = is_staged ? -1 : first_store_at(b, node);
    wanted[n] = false;
    registers[n] = is_staged    ? staged_value(b, s, n, at->row)
                   : stored < 0 ? lo_block_load(b, node, spot, false)
                   : at         ? at->values[stored]
                                : -1;
    e->failed |= registers[n] < 0;
  }
  compute(b, s, spot, registers, wanted);
  return e->failed ? 0 : registers[last];
}

static void load_sums(lo_block_writer *b, cell *at) {
  lo_emitter *e = b->e;
  for (int c = 0; c < b->part->copy_count && !e->failed; c++) {
    if (!starts_sum(b, c))
      continue;
    int first = lo_block_load(b, store_of(b, c), &at->spot, true);
    e->failed |= e->lanes && !lo_fills_vectors(e, store_of(b, c)->type);
    if (e->lanes && !e->failed) {
      at->variables[c] = lo_wide_variable(e, &e->outside, first);
    } else {
      int variable = lo_variable(e, &e->outside, first);
      at->variables[c] = lo_copy(e->arena, &variable, 1, sizeof variable);
    }
  }
}

static int sum_so_far(lo_block_writer *b, lo_stream *stream, const cell *at, int copy) {
  return b->e->lanes ? lo_wide_value_of(b->e, stream, at->variables[copy], store_of(b, copy)->type)
                     : lo_value_of(b->e, stream, at->variables[copy][0]);
}

/* All the cells take each phase in turn, so that its operands need registers only that long. */
static void add_terms(lo_block_writer *b, cell *cells, int count) {
  lo_emitter *e = b->e;
  for (cell *at = cells; at < cells + count; at++)
    for (int c = 0; c < b->part->copy_count; c++)
      at->values[c] = at->variables[c] ? sum_so_far(b, &e->inside, at, c) : -1;
  for (int phase = 0; phase < b->block->phase_count; phase++)
    for (cell *at = cells; at < cells + count && !e->failed; at++)
      value_of_node(b, b->part->copies[0].statement, b->block->phases[phase], &at->term, at);
  for (cell *at = cells; at < cells + count; at++) {
    for (int c = 0; c < b->part->copy_count && !e->failed; c++)
      at->values[first_store_at(b, store_of(b, c))] =
          value_of_node(b, b->part->copies[c].statement, store_of(b, c)->args[1], &at->term, at);
    for (int c = 0; c < b->part->copy_count && !e->failed; c++)
      if (at->variables[c] && e->lanes)
        lo_wide_assign(e, &e->inside, at->variables[c], at->values[c]);
      else if (at->variables[c])
        lo_assign(e, &e->inside, at->variables[c][0], at->values[c]);
  }
}

static void advance_inductions(lo_block_writer *b) {
  lo_emitter *e = b->e;
  const lo_type *index = e->nest->region->index_type;
  for (lo_induction *i = b->inductions; i < b->inductions + b->induction_count; i++) {
    int stride = lo_convert(e, index->wrapping, lo_evaluate(e, index, i->stride));
    lo_assign(e, &e->inside, i->variable, lo_binary(e, LO_OP_ADD, i->now, stride));
  }
  b->induction_count = b->term = 0;
}

static void run_sums(lo_block_writer *b, cell *cells, int count) {
  lo_emitter *e = b->e;
  lo_counted_loop loops[LO_MAX_LOOPS];
  int own = b->part->kernel->loop;
  LO_EACH (sum, b->block->sums)
    loops[sum] = lo_open_count(e, sum == own ? &e->inside : &e->outside, b->counts[sum], 1,
                               sum == own ? LO_MANY_TRIPS : LO_SOME_TRIPS);
  b->term = loops[own].symbol;
  for (cell *at = cells; at < cells + count && !e->failed; at++) {
    at->term = at->spot;
    LO_EACH (sum, b->block->sums)
      at->term.call.counters[sum] = lo_poly_add(e->arena, at->spot.start.counters[sum],
                                                lo_poly_symbol(e->arena, loops[sum].symbol));
  }
  add_terms(b, cells, count);
  advance_inductions(b);
  for (int sum = own; sum >= 0; sum--)
    if (b->block->sums & LO_LOOP_BIT(sum))
      lo_close_count(e, &loops[sum]);
}

void lo_emit_step(lo_block_writer *b, const lo_spot *spots, int vectors) {
  lo_emitter *e = b->e;
  int count = b->block->rows * vectors;
  cell *cells = LO_NEW(e->arena, cell, count);
  for (int i = 0; i < count; i++) {
    cells[i].spot = spots[i];
    cells[i].row = i / vectors;
    load_sums(b, &cells[i]);
  }
  if (e->failed)
    return;
  run_sums(b, cells, count);
  for (cell *at = cells; at < cells + count && !e->failed; at++)
    for (int c = 0; c < b->part->copy_count; c++)
      if (at->variables[c])
        lo_block_store(b, store_of(b, c), &at->spot, sum_so_far(b, &e->outside, at, c));
}

static void stage_node(lo_block_writer *b, int s, int n, const lo_spot *spot, int cell_number) {
  lo_emitter *e = b->e;
  const lo_type *type = e->nest->statements[s].nodes[n].type;
  int value = value_of_node(b, s, n, spot, NULL);
  lo_instruction store = lo_instruction_of(
      LO_OP_STORE, lo_add_elements(e, b->buffers[s][n], cell_number, type->size), value);
  if (e->failed)
    return;
  bool in_vectors = e->lanes && lo_fills_vectors(e, type);
  int step = in_vectors ? lo_vector_type(e, type)->lanes : 1;
  for (int lane = 0; !lane || lane < e->lanes; lane += step) {
    store.args[1] = in_vectors ? lo_vectors(e, value)[lane / step] : lo_lane(e, value, lane);
    store.constant = (int64_t)lane * type->size;
    lo_append(e, &e->inside, store, NULL);
  }
}

void lo_stage_values(lo_block_writer *b, const lo_spot *spot, int cell_number) {
  for (int c = 0; c < b->part->copy_count; c++) {
    int s = b->part->copies[c].statement;
    for (int n = 0; b->block->staged[s] && n < b->e->nest->statements[s].node_count; n++)
      if (b->block->staged[s][n])
        stage_node(b, s, n, spot, cell_number);
  }
}

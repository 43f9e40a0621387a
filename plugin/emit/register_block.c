/* Cover the rows and columns of a register block with steps.

   A step loads all its sums before it stores any, so it may run one of them twice: both copies get
   the same bits, and raise the same exceptions.  So where too few rows are left, the last stands in
   for the missing ones, and where too few columns are, the last vector overlaps the one before.
   With two vectors of four lanes, 19 columns are three steps:

       0-3 and 4-7;   8-11;   12-15 and 15-18

   The step with one vector sees to it that no less than a vector is left.  Only a box that is
   narrower than one needs shorter vectors, or single columns. */
#include "block.h"

static int number(lo_emitter *e, int64_t value) {
  return lo_constant(e, e->nest->region->index_type, value);
}

/* The register OFFSET, or less if that would leave fewer than NEEDED of COUNT. */
static int clamped(lo_emitter *e, int offset, int count, int needed) {
  return lo_binary(e, LO_OP_MIN, offset, lo_binary(e, LO_OP_SUB, count, number(e, needed)));
}

/* SPOT with its lanes in LOOP, from the register OFFSET past the start. */
static lo_spot moved_to(lo_emitter *e, lo_spot spot, int loop, int offset) {
  const lo_poly *symbol = lo_bind(e, offset);
  spot.lane_loop = loop;
  spot.lane_symbol = symbol ? (int)symbol->terms[0].monomial : 0;
  spot.call.counters[loop] = lo_poly_add(e->arena, spot.start.counters[loop], symbol);
  return spot;
}

/* The start of the row that is OFFSET after the first, or of the last. */
static lo_spot row_at(lo_block_writer *b, int offset) {
  lo_emitter *e = b->e;
  lo_spot spot = {.start = b->first, .lane_loop = -1};
  int loop = b->block->row_loop;
  if (loop >= 0) {
    int first = lo_evaluate(e, e->nest->region->index_type, b->first.counters[loop]);
    spot.start.counters[loop] =
        lo_bind(e, lo_binary(e, LO_OP_ADD, first, clamped(e, offset, b->counts[loop], 1)));
  }
  spot.call = spot.start;
  return spot;
}

static lo_scope_mark open_if(lo_emitter *e, int condition, int guess) {
  lo_append(e, &e->outside, lo_control(LO_OP_IF, condition, guess), NULL);
  return lo_open_scope(e);
}

static void open_else(lo_emitter *e, lo_scope_mark mark) {
  lo_append(e, &e->outside, lo_instruction_of(LO_OP_ELSE, -1, -1), NULL);
  lo_close_scope(e, mark);
}

/* A step of VECTORS times the current lanes, from the register DONE on. */
static void step_from(lo_block_writer *b, const lo_spot *rows, int done, int vectors) {
  lo_emitter *e = b->e;
  int loop = b->block->column_loop;
  lo_spot *spots = LO_NEW(e->arena, lo_spot, b->block->rows * vectors);
  for (int v = 0; v < vectors; v++) {
    int offset = v ? clamped(e, lo_binary(e, LO_OP_ADD, done, number(e, (int64_t)v * e->lanes)),
                             b->counts[loop], e->lanes)
                   : done;
    for (int r = 0; r < b->block->rows; r++)
      spots[r * vectors + v] = moved_to(e, rows[r], loop, offset);
  }
  if (!e->failed)
    lo_emit_step(b, spots, vectors);
}

/* Sums that are shorter than a tile are taken to be of arrays that fit the cache. */
static void prefetch_if_long(lo_block_writer *b, const lo_spot *rows, int done) {
  lo_emitter *e = b->e;
  const lo_register_block *block = b->block;
  int sum = b->part->kernel->loop;
  if (block->row_loop < 0 || !block->depth || !block->width)
    return;
  int first = lo_evaluate(e, e->nest->region->index_type, b->first.counters[sum]);
  int end = lo_binary(e, LO_OP_ADD, first, b->counts[sum]);
  lo_scope_mark scope = lo_open_if(e, lo_binary(e, LO_OP_GE, end, number(e, block->depth)));
  lo_spot spots[LO_MAX_BLOCK_ROWS];
  for (int r = 0; r < block->rows; r++)
    spots[r] = moved_to(e, rows[r], block->column_loop, done);
  if (!e->failed)
    lo_prefetch_rows(b, spots);
  lo_close_if(e, scope);
}

/* Whether a wide step would be wasted on the LEFT columns, or would leave less than a vector. */
static int needs_single_step(lo_emitter *e, int left, int wide) {
  int awkward = lo_binary(e, LO_OP_AND, lo_binary(e, LO_OP_GT, left, number(e, wide)),
                          lo_binary(e, LO_OP_LT, left, number(e, wide + e->lanes)));
  return lo_binary(e, LO_OP_OR, awkward, lo_binary(e, LO_OP_EQ, left, number(e, e->lanes)));
}

static void full_vectors(lo_block_writer *b, const lo_spot *rows) {
  enum { SINGLE_SHARE = 10 };
  lo_emitter *e = b->e;
  int loop = b->block->column_loop, wide = b->block->vectors * e->lanes;
  lo_counted_loop steps = lo_open_count(e, &e->outside, b->counts[loop], wide, LO_SOME_TRIPS);
  int done = e->symbols[steps.symbol];
  if (b->known[loop] && b->known[loop] % wide == 0) {
    step_from(b, rows, done, b->block->vectors);
  } else {
    int single = needs_single_step(e, lo_binary(e, LO_OP_SUB, b->counts[loop], done), wide);
    int taken = lo_variable(e, &e->outside, steps.step);
    lo_scope_mark scope = open_if(e, single, SINGLE_SHARE);
    step_from(b, rows, done, 1);
    lo_assign(e, &e->outside, taken, number(e, e->lanes));
    open_else(e, scope);
    prefetch_if_long(b, rows, done);
    step_from(b, rows, done, b->block->vectors);
    lo_close_if(e, scope);
    steps.step = lo_value_of(e, &e->outside, taken);
  }
  lo_close_count(e, &steps);
}

static void single_columns(lo_block_writer *b, const lo_spot *rows) {
  lo_emitter *e = b->e;
  lo_counted_loop columns =
      lo_open_count(e, &e->outside, b->counts[b->block->column_loop], 1, LO_FEW_TRIPS);
  step_from(b, rows, e->symbols[columns.symbol], 1);
  lo_close_count(e, &columns);
}

/* In the longest vectors that the columns fill. */
static void cover_columns(lo_block_writer *b, const lo_spot *rows) {
  lo_emitter *e = b->e;
  const lo_plan *kernel = b->part->kernel;
  int loop = b->block->column_loop, open = 0, lanes = kernel->lanes;
  int64_t known = b->known[loop];
  lo_scope_mark scope = lo_open_scope(e);
  bool covered = false;
  for (int bytes = kernel->vector_bytes; !covered && bytes >= LO_LEAST_VECTOR_BYTES && lanes > 1;
       bytes /= 2, lanes /= 2) {
    if (known && known < lanes)
      continue;
    covered = known != 0;
    if (!covered)
      scope = open_if(e, lo_binary(e, LO_OP_GE, b->counts[loop], number(e, lanes)), LO_LIKELY);
    lo_use_lanes(e, lanes, bytes);
    if (lanes == kernel->lanes)
      full_vectors(b, rows);
    else
      step_from(b, rows, number(e, 0), 2);
    lo_use_lanes(e, 0, 0);
    if (!covered)
      open_else(e, scope);
    open += !covered;
  }
  if (!covered)
    single_columns(b, rows);
  while (open--)
    lo_close_if(e, scope);
}

/* The terms of ROW, from the register CELL on, in the current lanes.  The last vector overlaps. */
static void stage_terms(lo_block_writer *b, const lo_spot *row, int cell) {
  lo_emitter *e = b->e;
  int sum = b->part->kernel->loop, step = e->lanes ? e->lanes : 1;
  lo_counted_loop terms = lo_open_count(e, &e->inside, b->counts[sum], step, LO_SOME_TRIPS);
  int offset = clamped(e, e->symbols[terms.symbol], b->counts[sum], step);
  lo_spot spot = moved_to(e, *row, sum, offset);
  if (!e->failed)
    lo_stage_values(b, &spot, lo_binary(e, LO_OP_ADD, cell, offset));
  lo_close_count(e, &terms);
}

static void stage_rows(lo_block_writer *b, int done) {
  lo_emitter *e = b->e;
  const lo_plan *kernel = b->part->kernel;
  lo_counted_loop rows = lo_open_count(e, &e->outside, number(e, b->block->rows), 1, LO_SOME_TRIPS);
  int r = e->symbols[rows.symbol], cell = lo_binary(e, LO_OP_MUL, r, number(e, b->block->depth));
  lo_spot row = row_at(b, lo_binary(e, LO_OP_ADD, done, r));
  lo_scope_mark scope =
      lo_open_if(e, lo_binary(e, LO_OP_GE, b->counts[kernel->loop], number(e, kernel->lanes)));
  lo_use_lanes(e, kernel->lanes, kernel->vector_bytes);
  stage_terms(b, &row, cell);
  lo_use_lanes(e, 0, 0);
  open_else(e, scope);
  stage_terms(b, &row, cell);
  lo_close_if(e, scope);
  lo_close_count(e, &rows);
}

/* Made once, for all the steps of ROW. */
static void find_pointers(lo_block_writer *b, const lo_spot *row) {
  for (int c = 0; c < b->part->copy_count; c++) {
    const lo_statement *statement = &b->e->nest->statements[b->part->copies[c].statement];
    for (const lo_node *node = statement->nodes; node <= lo_statement_store(statement); node++)
      if (node->op == LO_OP_LOAD || node->op == LO_OP_STORE)
        lo_block_pointer(b, node->access, row);
  }
}

/* The rows from the register DONE on. */
static void cover_rows(lo_block_writer *b, int done) {
  lo_emitter *e = b->e;
  if (b->block->staged_bytes)
    stage_rows(b, done);
  lo_spot *rows = LO_NEW(e->arena, lo_spot, b->block->rows);
  for (int r = 0; r < b->block->rows && !e->failed; r++) {
    rows[r] = row_at(b, r ? lo_binary(e, LO_OP_ADD, done, number(e, r)) : done);
    find_pointers(b, &rows[r]);
  }
  if (e->failed)
    return;
  if (b->block->column_loop < 0)
    lo_emit_step(b, rows, 1);
  else
    cover_columns(b, rows);
}

/* 1 and -1 in turn, each time that this is reached. */
static int next_direction(lo_emitter *e) {
  lo_instruction down = lo_instruction_of(LO_OP_CONSTANT, -1, -1);
  down.constant = 1;
  int variable =
      lo_variable(e, &e->setup, lo_append(e, &e->setup, down, e->nest->region->index_type));
  int now = lo_value_of(e, &e->outside, variable);
  lo_assign(e, &e->outside, variable, lo_binary(e, LO_OP_SUB, number(e, 0), now));
  return now;
}

/* Every other tile goes from the bottom up, and so starts with the pages that were used last. */
static void sweep_rows(lo_block_writer *b) {
  lo_emitter *e = b->e;
  int count = b->counts[b->block->row_loop], size = number(e, b->block->rows);
  int start = number(e, 0), direction = number(e, 1);
  if (b->block->width) {
    int full = lo_binary(e, LO_OP_DIVIDE, lo_binary(e, LO_OP_SUB, count, number(e, 1)), size);
    direction = next_direction(e);
    start = lo_select(e, lo_binary(e, LO_OP_LT, direction, start),
                      lo_binary(e, LO_OP_MUL, full, size), start);
  }
  b->rows_ahead = lo_bind(e, lo_binary(e, LO_OP_MUL, direction, size));
  lo_counted_loop rows = lo_open_count(e, &e->outside, count, b->block->rows, LO_SOME_TRIPS);
  int moved = lo_binary(e, LO_OP_MUL, e->symbols[rows.symbol], direction);
  cover_rows(b, lo_binary(e, LO_OP_ADD, start, moved));
  lo_close_count(e, &rows);
}

static void make_buffers(lo_block_writer *b, int s) {
  lo_emitter *e = b->e;
  const lo_statement *statement = &e->nest->statements[s];
  b->buffers[s] = LO_NEW(e->arena, int, statement->node_count);
  for (int n = 0; b->block->staged[s] && n < statement->node_count; n++) {
    lo_instruction buffer = lo_instruction_of(LO_OP_BUFFER, -1, -1);
    buffer.element = statement->nodes[n].type;
    buffer.constant = (int64_t)b->block->rows * b->block->depth;
    if (b->block->staged[s][n])
      b->buffers[s][n] = lo_append(e, &e->setup, buffer, e->nest->region->pointer_type);
  }
}

/* Set the lengths of the box, and return whether none is zero. */
static int measure_box(lo_block_writer *b, const lo_call *last) {
  lo_emitter *e = b->e;
  int loops[LO_MAX_BLOCK_LOOPS], count = lo_block_loops(b->block, loops), all = -1;
  for (int i = 0; i < count; i++) {
    int loop = loops[i];
    const lo_poly *length = lo_poly_scale(
        e->arena, lo_poly_sub(e->arena, last->counters[loop], b->first.counters[loop]), 1, 1);
    b->counts[loop] = lo_evaluate(e, e->nest->region->index_type, length);
    b->known[loop] = lo_poly_is_constant(length) ? lo_poly_at(length, 0) : 0;
    int runs = lo_binary(e, LO_OP_GT, b->counts[loop], number(e, 0));
    all = all < 0 ? runs : lo_binary(e, LO_OP_AND, all, runs);
  }
  return all;
}

void lo_emit_block(lo_emitter *e, const lo_kernel_part *part, const lo_call *first,
                   const lo_call *last) {
  const lo_register_block *block = part->kernel->block;
  lo_block_writer b = {.e = e, .part = part, .block = block, .first = *first};
  for (int c = 0; c < part->copy_count; c++)
    make_buffers(&b, part->copies[c].statement);
  lo_scope_mark scope = lo_open_if(e, measure_box(&b, last));
  if (block->row_loop < 0)
    cover_rows(&b, number(e, 0));
  else
    sweep_rows(&b);
  lo_close_if(e, scope);
}

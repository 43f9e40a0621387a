/* The accesses of a register block.  An address is the sum of three parts, which change ever more
   often: where the row starts, how far the step is from there, and how far the innermost loop has
   come.  The last is shared by all accesses of one stride. */
#include "block.h"

enum { LARGEST_SCALE = 8 /* of an index that an address can hold */ };

static bool is_buffered(const lo_emitter *e, int array) {
  return lo_buffer_step(&e->nest->arrays[array], &e->storage[array], -1) > 1;
}

static const lo_poly *stride_in(const lo_emitter *e, const lo_access *access, int loop) {
  const lo_array *array = &e->nest->arrays[access->array];
  const lo_storage *storage = &e->storage[access->array];
  if (access->reference)
    return lo_access_stride(e->nest, access, loop);
  return lo_poly_constant(e->arena, storage->sizes[loop]
                                        ? lo_buffer_step(array, storage, loop) * array->type->size
                                        : 0);
}

int lo_advanced(lo_block_writer *b, int pointer, const lo_poly *stride) {
  lo_emitter *e = b->e;
  const lo_type *offset = e->nest->region->index_type->wrapping;
  e->failed |= !stride;
  if (!stride || !stride->count)
    return pointer;
  int64_t bytes = lo_poly_is_constant(stride) ? lo_poly_at(stride, 0) : 0;
  if (bytes > 0 && LARGEST_SCALE % bytes == 0)
    return lo_add_elements(e, pointer, e->symbols[b->term], (int)bytes);
  int at = 0;
  while (at < b->induction_count && !lo_poly_equal(b->inductions[at].stride, stride))
    at++;
  if (at == b->induction_count) {
    int variable = lo_variable(e, &e->outside, lo_constant(e, offset, 0));
    *LO_APPEND(e->arena, b->inductions, b->induction_count) =
        (lo_induction){stride, variable, lo_value_of(e, &e->inside, variable)};
  }
  return lo_binary(e, LO_OP_ADD, pointer, b->inductions[at].now);
}

/* The bytes from the start of SPOT's row to its place. */
static const lo_poly *distance(lo_emitter *e, const lo_access *access, const lo_spot *spot) {
  if (access->reference) {
    const lo_poly *bytes = lo_access_column(e->nest, access);
    return lo_poly_sub(e->arena, lo_for_call(e, bytes, &spot->call),
                       lo_for_call(e, bytes, &spot->start));
  }
  const lo_poly *sum = lo_poly_constant(e->arena, 0);
  LO_EACH (loop, e->nest->arrays[access->array].private_in) {
    const lo_poly *counts =
        lo_poly_sub(e->arena, spot->call.counters[loop], spot->start.counters[loop]);
    sum = lo_poly_add(e->arena, sum, lo_poly_mul(e->arena, counts, stride_in(e, access, loop)));
  }
  return sum;
}

/* Places a constant apart share the pointer to the highest, which is sure not to lie before its
   object.  This is the distance of ACCESS from there. */
static int64_t displacement(const lo_block_writer *b, const lo_access *access) {
  int64_t least = 0, gap = 0;
  for (int c = 0; access->reference && c < b->part->copy_count; c++) {
    const lo_statement *statement = &b->e->nest->statements[b->part->copies[c].statement];
    for (const lo_node *node = statement->nodes; node <= lo_statement_store(statement); node++)
      if (node->op != LO_OP_NONE && node->access && node->access->array == access->array &&
          (!access->row || lo_poly_equal(access->row, node->access->row)) &&
          lo_poly_gap(access->offset, node->access->offset, &gap) && gap < least)
        least = gap;
  }
  return least;
}

static int start_of_row(lo_block_writer *b, const lo_access *access, const lo_spot *spot) {
  lo_emitter *e = b->e;
  const lo_array *array = &e->nest->arrays[access->array];
  if (!access->reference)
    return lo_add_to_pointer(e, lo_home(e, access->array, false),
                             lo_buffer_offset(e, access->array, &spot->start, 0, NULL));
  int base = array->table ? lo_row_pointer(e, array, lo_for_call(e, access->row, &spot->call))
                          : lo_value_ahead(e, array->base);
  const lo_poly *bytes = lo_for_call(e, lo_access_column(e->nest, access), &spot->start);
  return lo_add_to_pointer(e, base, lo_poly_scale(e->arena, bytes, 1, -displacement(b, access)));
}

int lo_block_pointer(lo_block_writer *b, const lo_access *access, const lo_spot *spot) {
  lo_emitter *e = b->e;
  if (!access->reference && !is_buffered(e, access->array))
    return -1;
  int start = start_of_row(b, access, spot);
  const lo_poly *bytes = distance(e, access, spot);
  if (!b->term)
    return lo_add_to_pointer(e, start, bytes);
  const lo_poly *fixed =
      lo_poly_substitute(e->arena, bytes, b->term, lo_poly_constant(e->arena, 0));
  return lo_advanced(b, lo_add_to_pointer(e, start, fixed),
                     lo_poly_coefficient(e->arena, bytes, b->term));
}

static lo_instruction access_at(lo_block_writer *b, const lo_node *node, lo_op op, lo_spot spot,
                                int lane) {
  if (lane)
    spot.call.counters[spot.lane_loop] =
        lo_poly_scale(b->e->arena, spot.call.counters[spot.lane_loop], 1, lane);
  lo_instruction access = lo_instruction_of(op, lo_block_pointer(b, node->access, &spot), -1);
  b->e->failed |= access.args[0] < 0;
  access.constant = displacement(b, node->access);
  access.source = node->access->reference;
  access.at = node->source;
  return access;
}

static bool differs_by_lane(const lo_emitter *e, const lo_node *node, const lo_spot *spot) {
  return e->lanes && (lo_access_loops(e->nest, node->access) & LO_LOOP_BIT(spot->lane_loop));
}

static bool fills_vectors(const lo_emitter *e, const lo_node *node, const lo_spot *spot) {
  return lo_fills_vectors(e, node->type) &&
         lo_poly_equal(stride_in(e, node->access, spot->lane_loop),
                       lo_poly_constant(e->arena, node->type->size));
}

static int load_one(lo_emitter *e, lo_instruction load, const lo_type *type, bool is_stored) {
  return is_stored ? lo_append(e, &e->outside, load, type) : lo_pure(e, load, type);
}

int lo_block_load(lo_block_writer *b, const lo_node *node, const lo_spot *spot, bool is_stored) {
  lo_emitter *e = b->e;
  if (!node->access->reference && !is_buffered(e, node->access->array))
    return lo_pure(e, lo_instruction_of(LO_OP_COPY, lo_home(e, node->access->array, true), -1),
                   node->type);
  if (!differs_by_lane(e, node, spot))
    return load_one(e, access_at(b, node, LO_OP_LOAD, *spot, 0), node->type, is_stored);
  int *parts = LO_NEW(e->arena, int, e->lanes);
  if (!fills_vectors(e, node, spot)) {
    for (int lane = 0; lane < e->lanes; lane++)
      parts[lane] = load_one(e, access_at(b, node, LO_OP_LOAD, *spot, lane), node->type, is_stored);
    return lo_of_lanes(e, node->type, parts);
  }
  const lo_type *vector = lo_vector_type(e, node->type);
  lo_instruction load = access_at(b, node, LO_OP_LOAD, *spot, 0);
  for (int v = 0; v < lo_vector_count(e, vector); v++, load.constant += e->vector_bytes)
    parts[v] = load_one(e, load, vector, is_stored);
  return lo_of_vectors(e, node->type, parts);
}

void lo_block_store(lo_block_writer *b, const lo_node *node, const lo_spot *spot, int value) {
  lo_emitter *e = b->e;
  if (!e->lanes || !fills_vectors(e, node, spot)) {
    for (int lane = 0; !lane || lane < e->lanes; lane++) {
      lo_instruction store = access_at(b, node, LO_OP_STORE, *spot, lane);
      store.args[1] = lo_lane(e, value, lane);
      lo_append(e, &e->outside, store, NULL);
    }
    return;
  }
  const int *vectors = lo_vectors(e, value);
  lo_instruction store = access_at(b, node, LO_OP_STORE, *spot, 0);
  for (int v = 0; v < lo_vector_count(e, lo_vector_type(e, node->type)); v++) {
    store.args[1] = vectors[v];
    lo_append(e, &e->outside, store, NULL);
    store.constant += e->vector_bytes;
  }
}

/* The lines of COUNTS counts of LOOP from SPOT, as they will be when the rows have moved on. */
static void prefetch_run(lo_block_writer *b, const lo_access *access, const lo_spot *spot, int loop,
                         int counts) {
  lo_emitter *e = b->e;
  int64_t stride = 0, line = e->nest->region->target.line_bytes;
  if (!lo_has_constant_stride(e->nest, access, loop, &stride) || stride <= 0 || stride >= line)
    return;
  const lo_poly *ahead =
      lo_poly_mul(e->arena, stride_in(e, access, b->block->row_loop), b->rows_ahead);
  lo_instruction prefetch = lo_instruction_of(
      LO_OP_PREFETCH, lo_add_to_pointer(e, lo_block_pointer(b, access, spot), ahead), -1);
  for (; prefetch.constant < counts * stride; prefetch.constant += line)
    lo_append(e, &e->outside, prefetch, NULL);
}

/* A step fetches the next rows' sums, with the line that they may reach into.  Of the terms, it
   fetches the share that its columns have of the tile. */
static void prefetch_access(lo_block_writer *b, const lo_node *node, lo_spot spot) {
  const lo_register_block *block = b->block;
  lo_arena *arena = b->e->arena;
  int sum = b->part->kernel->loop, columns = block->vectors * b->e->lanes;
  int terms = (block->depth + block->width - 1) / block->width;
  lo_loop_set moves = lo_access_loops(b->e->nest, node->access);
  if (!node->access->reference || node->access->row || displacement(b, node->access) ||
      !(moves & LO_LOOP_BIT(block->row_loop)))
    return;
  if (node->op == LO_OP_STORE) {
    prefetch_run(b, node->access, &spot, block->column_loop, columns + 1);
  } else if (!(moves & LO_LOOP_BIT(block->column_loop))) {
    const lo_poly *done = lo_poly_term(arena, (lo_monomial)spot.lane_symbol, terms);
    spot.call.counters[sum] = lo_poly_add(arena, spot.start.counters[sum], done);
    prefetch_run(b, node->access, &spot, sum, columns * terms);
  }
}

void lo_prefetch_rows(lo_block_writer *b, const lo_spot *rows) {
  for (int c = 0; c < b->part->copy_count; c++) {
    const lo_statement *statement = &b->e->nest->statements[b->part->copies[c].statement];
    for (const lo_node *node = statement->nodes; node <= lo_statement_store(statement); node++)
      for (int r = 0; (node->op == LO_OP_LOAD || node->op == LO_OP_STORE) && r < b->block->rows;
           r++)
        prefetch_access(b, node, rows[r]);
  }
}

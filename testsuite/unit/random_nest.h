/* Seeded loop nests, and the regions that a compiler would make of them.

   Each loop holds statements, the next loop, and more statements.  A statement stores a value made
   from one load, perhaps under a condition on an index.  The parameters are a bound and a stride.
 */
#ifndef RANDOM_NEST_H
#define RANDOM_NEST_H

#include "loopopt/region.h"
#include "seeded.h"

enum { DEPTH = 3, BOUND = DEPTH, STRIDE, UNKNOWNS, STATEMENTS = 4 };

/* CONSTANT + the sum of AT[u] times each index and parameter. */
typedef struct sum {
  int constant, at[UNKNOWNS];
} sum;

/* WORDS words from word ROW * stride + COLUMN of an array; if CURVED, plus the square of the first
   index, which the analysis cannot follow. */
typedef struct reference {
  int array, words;
  sum row, column;
  bool curved;
  int value; /* the region's load or store */
} reference;

typedef struct statement {
  int loop;
  bool after_inner_loop;
  lo_op guard; /* how TESTED is compared with 0, or none */
  sum tested;
  reference references[2]; /* the load, then the store */
} statement;

/* Loop L is  i = starts[L]; do ... while ((i += steps[L]) has not reached ends[L]); */
typedef struct program {
  int depth, statement_count;
  bool has_bound, has_stride;
  sum starts[DEPTH], ends[DEPTH];
  int steps[DEPTH];
  statement statements[STATEMENTS];
  int unknowns[UNKNOWNS], arrays[2]; /* the region's values */
} program;

static inline sum random_sum(int loop, int reach) {
  static const int factors[] = {0, 0, 1, 1, 1, 1, -1, 2};
  sum result = {.constant = between(-reach, reach)};
  for (int outer = 0; outer <= loop; outer++)
    result.at[outer] = factors[below(8)];
  return result;
}

static inline reference random_reference(const program *p, int loop, int row_length) {
  reference r = {.array = below(8) == 0, .words = below(8) ? 1 : 2, .column = random_sum(loop, 3)};
  int across = below(loop + 1), row = between(-1, 1);
  if (p->has_stride || row_length)
    r.column.at[across] = row_length;
  r.column.constant += row * row_length;
  r.column.at[BOUND] = p->has_bound && below(8) == 0;
  r.row.at[across] = p->has_stride;
  r.row.constant = p->has_stride * row;
  r.curved = below(60) == 0;
  return r;
}

static inline program random_program(void) {
  program p = {.depth = between(1, DEPTH), .statement_count = between(1, STATEMENTS)};
  p.has_bound = below(4) == 0;
  p.has_stride = below(5) == 0;
  for (int loop = 0; loop < p.depth; loop++) {
    int step = p.steps[loop] = below(3) ? 1 : below(2) ? -1 : 2;
    p.starts[loop].constant = between(-1, 2);
    p.ends[loop].constant = p.starts[loop].constant + step * between(1, 12 / p.depth);
    if (loop && below(3) == 0)
      (below(2) ? p.starts : p.ends)[loop].at[below(loop)] = 1;
    else if (p.has_bound && step > 0 && below(3))
      p.ends[loop] = (sum){.at[BOUND] = 1};
  }
  int row_length = !p.has_stride && below(3) == 0 ? between(4, 20) : 0;
  for (int i = 0; i < p.statement_count; i++) {
    static const lo_op guards[] = {LO_OP_LT, LO_OP_GE, LO_OP_EQ};
    int loop = below(2) ? p.depth - 1 : below(p.depth);
    statement *s = &p.statements[i];
    *s = (statement){.loop = loop, .after_inner_loop = below(2)};
    s->guard = below(5) ? LO_OP_NONE : guards[below(3)];
    s->tested = random_sum(loop, 3);
    for (int side = 0; side < 2; side++)
      s->references[side] = random_reference(&p, loop, row_length);
  }
  return p;
}

static const lo_type index_type = {
    .kind = LO_TYPE_INTEGER, .bits = 64, .size = 8, .is_signed = true};
static const lo_type pointer_type = {.kind = LO_TYPE_POINTER, .bits = 64, .size = 8};
static const lo_type boolean_type = {.kind = LO_TYPE_BOOLEAN, .bits = 1, .size = 1};
static const lo_type real_types[] = {{.kind = LO_TYPE_REAL, .bits = 32, .size = 4},
                                     {.kind = LO_TYPE_REAL, .bits = 64, .size = 8}};

typedef struct builder {
  lo_arena *arena;
  program *program;
  lo_region *region;
} builder;

/* A value in the newest block, or outside the nest if it has no operands. */
static inline int add_value(builder *b, lo_op op, const lo_type *type, int x, int y) {
  lo_region *r = b->region;
  *LO_APPEND(b->arena, r->values, r->value_count) =
      (lo_value){.op = op,
                 .code = (int)op,
                 .type = type,
                 .block = x < 0 ? -1 : r->block_count - 1,
                 .args = lo_copy(b->arena, (int[]){x, y}, 2, sizeof(int)),
                 .arg_count = (x >= 0) + (y >= 0)};
  if (x >= 0)
    r->blocks[r->block_count - 1].end = r->value_count;
  return r->value_count - 1;
}

static inline int add_constant(builder *b, int constant) {
  int value = add_value(b, LO_OP_CONSTANT, &index_type, -1, -1);
  b->region->values[value].constant = constant;
  return value;
}

static inline int add_sum(builder *b, sum s) {
  int value = add_constant(b, s.constant);
  for (int u = 0; u < UNKNOWNS; u++)
    if (s.at[u]) {
      int term =
          add_value(b, LO_OP_MUL, &index_type, b->program->unknowns[u], add_constant(b, s.at[u]));
      value = add_value(b, LO_OP_ADD, &index_type, term, value);
    }
  return value;
}

/* A block that follows the blocks FROM and ALSO, where they are not -1. */
static inline int add_block(builder *b, int loop, int from, int also) {
  lo_region *r = b->region;
  int block = r->block_count,
      *predecessors = lo_copy(b->arena, (int[]){from, also}, 2, sizeof(int));
  *LO_APPEND(b->arena, r->blocks, r->block_count) = (lo_region_block){
      loop, r->value_count, r->value_count, predecessors, also < 0 ? 1 : 2, -1, {-1, -1}};
  for (int i = 0; i < 2; i++)
    if (predecessors[i] >= 0) {
      int *successors = r->blocks[predecessors[i]].successors;
      successors[successors[0] >= 0] = block;
    }
  return block;
}

static inline int add_branch(builder *b, lo_op op, int x, int y) {
  int block = b->region->block_count - 1;
  b->region->blocks[block].condition = add_value(b, op, &boolean_type, x, y);
  return block;
}

static inline int add_access(builder *b, reference *r, int stored) {
  int row = add_value(b, LO_OP_MUL, &index_type, add_sum(b, r->row), b->program->unknowns[STRIDE]);
  int word = add_value(b, LO_OP_ADD, &index_type, row, add_sum(b, r->column));
  int first = b->program->unknowns[0];
  if (r->curved)
    word = add_value(b, LO_OP_ADD, &index_type, word,
                     add_value(b, LO_OP_MUL, &index_type, first, first));
  int bytes = add_value(b, LO_OP_MUL, &index_type, word, add_constant(b, 4));
  int address = add_value(b, LO_OP_ADD, &pointer_type, b->program->arrays[r->array], bytes);
  const lo_type *type = &real_types[r->words - 1];
  if (stored >= 0)
    stored = add_value(b, LO_OP_CONVERT, type, stored, -1);
  return r->value = add_value(b, stored < 0 ? LO_OP_LOAD : LO_OP_STORE, type, address, stored);
}

static inline void add_statements(builder *b, int loop, bool after_inner_loop) {
  for (int i = 0; i < b->program->statement_count; i++) {
    statement *s = &b->program->statements[i];
    if (s->loop != loop || s->after_inner_loop != after_inner_loop)
      continue;
    int branch = s->guard ? add_branch(b, s->guard, add_sum(b, s->tested), add_constant(b, 0)) : -1;
    int guarded = s->guard ? add_block(b, loop, branch, -1) : -1;
    add_access(b, &s->references[1], add_access(b, &s->references[0], -1));
    if (s->guard)
      add_block(b, loop, branch, guarded);
  }
}

static inline void open_loop(builder *b, int loop) {
  lo_region *r = b->region;
  int start = add_sum(b, b->program->starts[loop]);
  r->loops[loop] =
      (lo_region_loop){.parent = loop - 1, .header = add_block(b, loop, r->block_count - 1, -1)};
  b->program->unknowns[loop] = add_value(b, LO_OP_PHI, &index_type, start, start);
}

static inline void close_loop(builder *b, int loop) {
  lo_region *r = b->region;
  lo_region_loop *l = &r->loops[loop];
  int phi = b->program->unknowns[loop], step = b->program->steps[loop];
  int next = add_value(b, LO_OP_ADD, &index_type, phi, add_constant(b, step));
  r->values[phi].args[1] = next;
  l->exit = add_branch(b, step > 0 ? LO_OP_LT : LO_OP_GT, next, add_sum(b, b->program->ends[loop]));
  l->latch = add_block(b, loop, l->exit, -1);
  r->blocks[l->latch].successors[0] = l->header;
  r->blocks[l->header].predecessors[r->blocks[l->header].predecessor_count++] = l->latch;
  add_block(b, loop - 1, l->exit, -1);
}

static inline lo_alias alias_by_array(const lo_region *region, const lo_value *a,
                                      const lo_value *b) {
  return region->values[a->args[0]].args[0] == region->values[b->args[0]].args[0] ? LO_ALIAS_MAYBE
                                                                                  : LO_ALIAS_NEVER;
}

static inline const lo_region *region_of(lo_arena *arena, program *p) {
  builder b = {arena, p, LO_NEW(arena, lo_region, 1)};
  *b.region = (lo_region){.loops = LO_NEW(arena, lo_region_loop, p->depth),
                          .loop_count = p->depth,
                          .index_type = &index_type,
                          .boolean_type = &boolean_type,
                          .pointer_type = &pointer_type,
                          .alias = alias_by_array};
  for (int i = 0; i < 2; i++) {
    p->arrays[i] = add_value(&b, LO_OP_EXTERNAL, &pointer_type, -1, -1);
    p->unknowns[BOUND + i] = add_value(&b, LO_OP_EXTERNAL, &index_type, -1, -1);
  }
  for (int loop = 0; loop < p->depth; loop++) {
    open_loop(&b, loop);
    add_statements(&b, loop, false);
  }
  for (int loop = p->depth - 1; loop >= 0; loop--) {
    add_statements(&b, loop, true);
    close_loop(&b, loop);
  }
  return b.region;
}

#endif

/* Seeded loop nests, and the regions that a compiler would make of them.

   Each loop holds statements, the next loop, and more statements.  A statement stores a value made
   from one load, perhaps under a condition on an index.  The parameters are a bound and a stride.
 */
#ifndef RANDOM_NEST_H
#define RANDOM_NEST_H

#include "../interpret/builder.h"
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
  int unknowns[UNKNOWNS]; /* the region's values */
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

static inline int add_sum(builder *b, const program *p, sum s) {
  const lo_type *type = b->region->index_type;
  int value = add_constant(b, type, s.constant);
  for (int u = 0; u < UNKNOWNS; u++)
    if (s.at[u]) {
      int term = add_simple(b, LO_OP_MUL, p->unknowns[u], add_constant(b, type, s.at[u]));
      value = add_simple(b, LO_OP_ADD, term, value);
    }
  return value;
}

static inline int add_reference(builder *b, const program *p, reference *r, int stored) {
  int row = add_simple(b, LO_OP_MUL, add_sum(b, p, r->row), p->unknowns[STRIDE]);
  int word = add_simple(b, LO_OP_ADD, row, add_sum(b, p, r->column)), first = p->unknowns[0];
  if (r->curved)
    word = add_simple(b, LO_OP_ADD, word, add_simple(b, LO_OP_MUL, first, first));
  int address = add_element(b, add_input(b, &b->types->pointer, UNKNOWNS + r->array),
                            &b->types->reals[0], word);
  const lo_type *type = &b->types->reals[r->words - 1];
  if (stored >= 0)
    stored = add_operation(b, LO_OP_CONVERT, LO_OP_CONVERT, type, stored, -1, -1);
  return r->value = add_access(b, type, address, stored, (reference_facts){.array = r->array});
}

static inline void add_statements(builder *b, program *p, int loop, bool after_inner_loop) {
  int zero = add_constant(b, b->region->index_type, 0);
  for (int i = 0; i < p->statement_count; i++) {
    statement *s = &p->statements[i];
    if (s->loop != loop || s->after_inner_loop != after_inner_loop)
      continue;
    construct branch = {0};
    if (s->guard)
      branch = open_if(b, add_simple(b, s->guard, add_sum(b, p, s->tested), zero));
    add_reference(b, p, &s->references[1], add_reference(b, p, &s->references[0], -1));
    if (s->guard)
      close_if(b, &branch);
  }
}

/* The counter of each loop is the builder's variable of the same number. */
static inline void add_loop(builder *b, program *p, int loop) {
  b->variables[loop] = add_sum(b, p, p->starts[loop]);
  construct head = open_loop(b);
  p->unknowns[loop] = b->variables[loop];
  add_statements(b, p, loop, false);
  if (loop + 1 < p->depth)
    add_loop(b, p, loop + 1);
  add_statements(b, p, loop, true);
  int step = p->steps[loop];
  int next = b->variables[loop] =
      add_simple(b, LO_OP_ADD, p->unknowns[loop], add_constant(b, b->region->index_type, step));
  close_loop(b, &head,
             add_simple(b, step > 0 ? LO_OP_LT : LO_OP_GT, next, add_sum(b, p, p->ends[loop])));
  b->variables[loop] = -1;
}

static inline lo_alias alias_by_array(const lo_region *region, const lo_value *a,
                                      const lo_value *b) {
  (void)region;
  const reference_facts *x = a->handle, *y = b->handle;
  return x->array == y->array ? LO_ALIAS_MAYBE : LO_ALIAS_NEVER;
}

static inline const lo_region *region_of(lo_arena *arena, program *p) {
  builder b = start_region(arena);
  b.region->alias = alias_by_array;
  for (int u = BOUND; u < UNKNOWNS; u++)
    p->unknowns[u] = add_input(&b, b.region->index_type, u);
  add_loop(&b, p, 0);
  const int *numbers = prune_region(&b);
  for (int u = 0; u < UNKNOWNS; u++)
    p->unknowns[u] = numbers[p->unknowns[u]];
  for (int i = 0; i < p->statement_count; i++)
    for (int side = 0; side < 2; side++) {
      reference *r = &p->statements[i].references[side];
      r->value = numbers[r->value];
    }
  return b.region;
}

#endif

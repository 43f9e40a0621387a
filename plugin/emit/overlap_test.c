/* The run-time test that arrays do not overlap.

   For plain arrays it is one comparison.  Where the rows are reached through a table of pointers,
   one pass over the table finds the range that holds all its rows, and whether they rise through
   memory without overlapping.  That settles the usual cases.  Rows of two tables that were
   allocated in turn are walked side by side.  Failing that, every row is compared with every other.
   No walk is made that would visit more rows than the nest's work pays for. */
#include "emitter.h"

enum { MAX_TESTS = 128 };

typedef struct range {
  int start, end;
} range;

/* Registers that describe all the rows of a table. */
typedef struct survey {
  bool made;
  int first, last, count; /* offsets in the table, and how many rows that is */
  range hull;
  int sound;  /* no row wraps round the address space, so that the hull holds them */
  int rising; /* and each starts after those before it */
} survey;

typedef struct tester {
  lo_emitter *e;
  const lo_type *index, *address, *boolean;
  int budget;
  survey *surveys; /* for each array */
} tester;

static int extreme(const tester *t, lo_poly_list offsets, lo_op which) {
  int offset = lo_evaluate(t->e, t->index, offsets.items[0]);
  for (int i = 1; i < offsets.count; i++)
    offset = lo_binary(t->e, which, offset, lo_evaluate(t->e, t->index, offsets.items[i]));
  return offset;
}

static range range_from(const tester *t, const lo_array *array, int pointer) {
  lo_emitter *e = t->e;
  int base = lo_convert(e, t->address, pointer);
  int start = lo_convert(e, t->address, extreme(t, array->starts, LO_OP_MIN));
  int end = lo_convert(e, t->address, extreme(t, array->ends, LO_OP_MAX));
  start = lo_binary(e, LO_OP_ADD, base, start);
  return (range){start, lo_binary(e, LO_OP_ADD, base, end)};
}

static range row_at(const tester *t, const lo_array *array, int offset) {
  return range_from(t, array, lo_row_pointer(t->e, array, lo_bind(t->e, offset)));
}

/* Going round the address space, the gap from the end of A to the start of B must be no more than
   the room that the two leave.  That is one comparison, and holds even for a range across zero. */
static int are_apart(lo_emitter *e, range a, range b) {
  int room = lo_binary(e, LO_OP_SUB, a.start, a.end);
  room = lo_binary(e, LO_OP_ADD, room, lo_binary(e, LO_OP_SUB, b.start, b.end));
  return lo_binary(e, LO_OP_LE, lo_binary(e, LO_OP_SUB, b.start, a.end), room);
}

static void require(lo_emitter *e, int condition) {
  lo_append(e, &e->outside, lo_instruction_of(LO_OP_REQUIRE, condition, -1), NULL);
}

static int variable_of(lo_emitter *e, const lo_type *type, int64_t first) {
  return lo_variable(e, &e->outside, lo_constant(e, type, first));
}

static int value_of(lo_emitter *e, int variable) {
  return lo_value_of(e, &e->outside, variable);
}

static void update(lo_emitter *e, int variable, lo_op op, int value) {
  lo_assign(e, &e->outside, variable, lo_binary(e, op, value_of(e, variable), value));
}

static lo_scope_mark open_unless(const tester *t, int condition) {
  return lo_open_if(t->e, lo_pure(t->e, lo_instruction_of(LO_OP_NOT, condition, -1), t->boolean));
}

/* Open a loop over ARRAY's rows, from the offset FIRST to LAST, and give the row's range. */
static lo_counted_loop for_rows(const tester *t, const lo_array *array, int first, int last,
                                range *row) {
  lo_emitter *e = t->e;
  lo_counted_loop loop = lo_open_loop(e, &e->outside, lo_instruction_of(LO_OP_LOOP, -1, -1), first,
                                      last, lo_constant(e, t->index, array->row_step));
  *row = row_at(t, array, e->symbols[loop.symbol]);
  return loop;
}

static void end_rows(lo_emitter *e, const lo_counted_loop *loop) {
  lo_close_loop(e, loop);
  lo_close_if(e, loop->scope);
}

/* Count the rows of each table that is to be tested, and see that one pass over all is paid for. */
static void count_rows(const tester *t, const bool *tested) {
  lo_emitter *e = t->e;
  int total = -1;
  for (int a = 0; a < e->nest->array_count; a++) {
    const lo_array *array = &e->nest->arrays[a];
    survey *s = &t->surveys[a];
    if (!tested[a] || !array->table)
      continue;
    s->first = extreme(t, array->first_rows, LO_OP_MIN);
    s->last = extreme(t, array->last_rows, LO_OP_MAX);
    int span = lo_binary(e, LO_OP_SUB, s->last, s->first);
    span = lo_binary(e, LO_OP_DIVIDE, span, lo_constant(e, t->index, array->row_step));
    span = lo_binary(e, LO_OP_MAX, span, lo_constant(e, t->index, 0));
    s->count = lo_binary(e, LO_OP_ADD, span, lo_constant(e, t->index, 1));
    total = total < 0 ? s->count : lo_binary(e, LO_OP_ADD, total, s->count);
  }
  if (total >= 0 && t->budget >= 0)
    require(e, lo_binary(e, LO_OP_LE, total, t->budget));
}

static const survey *survey_of(const tester *t, const lo_array *array) {
  lo_emitter *e = t->e;
  survey *s = &t->surveys[array - e->nest->arrays];
  if (s->made)
    return s;
  int start = variable_of(e, t->address, -1), end = variable_of(e, t->address, 0);
  int sound = variable_of(e, t->boolean, 1), rising = variable_of(e, t->boolean, 1);
  range row;
  lo_counted_loop loop = for_rows(t, array, s->first, s->last, &row);
  update(e, sound, LO_OP_AND, lo_binary(e, LO_OP_LE, row.start, row.end));
  update(e, rising, LO_OP_AND, lo_binary(e, LO_OP_LE, value_of(e, end), row.start));
  update(e, start, LO_OP_MIN, row.start);
  update(e, end, LO_OP_MAX, row.end);
  end_rows(e, &loop);
  s->made = true;
  s->hull.start = value_of(e, start);
  s->hull.end = value_of(e, end);
  s->sound = value_of(e, sound);
  s->rising = lo_binary(e, LO_OP_AND, s->sound, value_of(e, rising));
  return s;
}

/* Of two rows, the one that ends before the other starts can meet no later row of the other table.
 */
static void walk_side_by_side(const tester *t, const lo_array *a, const lo_array *b, int apart) {
  lo_emitter *e = t->e;
  const lo_array *arrays[] = {a, b};
  const survey *surveys[] = {survey_of(t, a), survey_of(t, b)};
  int cursors[2], offsets[2],
      again = lo_binary(e, LO_OP_AND, surveys[0]->rising, surveys[1]->rising);
  for (int side = 0; side < 2; side++) {
    cursors[side] = lo_variable(e, &e->outside, surveys[side]->first);
    again = lo_binary(e, LO_OP_AND, again,
                      lo_binary(e, LO_OP_LE, surveys[side]->first, surveys[side]->last));
  }
  lo_scope_mark scope = lo_open_if(e, again);
  lo_append(e, &e->outside, lo_control(LO_OP_LOOP, -1, LO_SOME_TRIPS), NULL);
  range rows[2];
  for (int side = 0; side < 2; side++)
    rows[side] = row_at(t, arrays[side], offsets[side] = value_of(e, cursors[side]));
  int before[] = {lo_binary(e, LO_OP_LE, rows[0].end, rows[1].start),
                  lo_binary(e, LO_OP_LE, rows[1].end, rows[0].start)};
  again = lo_binary(e, LO_OP_OR, before[0], before[1]);
  lo_assign(e, &e->outside, apart, again);
  for (int side = 0; side < 2; side++) {
    int stepped =
        lo_binary(e, LO_OP_ADD, offsets[side], lo_constant(e, t->index, arrays[side]->row_step));
    int next = lo_select(e, before[side], stepped, offsets[side]);
    lo_assign(e, &e->outside, cursors[side], next);
    again = lo_binary(e, LO_OP_AND, again, lo_binary(e, LO_OP_LE, next, surveys[side]->last));
  }
  lo_append(e, &e->outside, lo_instruction_of(LO_OP_END_LOOP, again, -1), NULL);
  lo_close_if(e, scope);
}

/* Set APART if each row of A is apart from each (other) row of B. */
static void compare_all_rows(const tester *t, const lo_array *a, const lo_array *b, int apart) {
  lo_emitter *e = t->e;
  const survey *first = survey_of(t, a), *second = survey_of(t, b);
  int affordable = t->budget < 0 ? lo_constant(e, t->boolean, 1)
                                 : lo_binary(e, LO_OP_LE, first->count,
                                             lo_binary(e, LO_OP_DIVIDE, t->budget, second->count));
  lo_scope_mark scope = lo_open_if(e, affordable);
  lo_assign(e, &e->outside, apart, affordable);
  range x, y;
  lo_counted_loop outer = for_rows(t, a, first->first, first->last, &x);
  int from = a == b ? lo_binary(e, LO_OP_ADD, e->symbols[outer.symbol], outer.step) : second->first;
  lo_counted_loop inner = for_rows(t, b, from, second->last, &y);
  update(e, apart, LO_OP_AND, are_apart(e, x, y));
  end_rows(e, &inner);
  end_rows(e, &outer);
  lo_close_if(e, scope);
}

static int tables_apart(const tester *t, const lo_array *a, const lo_array *b) {
  lo_emitter *e = t->e;
  const survey *first = survey_of(t, a), *second = survey_of(t, b);
  int quickly = first->rising;
  if (a != b) {
    int sound = lo_binary(e, LO_OP_AND, first->sound, second->sound);
    quickly = lo_binary(e, LO_OP_AND, sound, are_apart(e, first->hull, second->hull));
  }
  int apart = lo_variable(e, &e->outside, quickly);
  lo_scope_mark scope = open_unless(t, quickly);
  if (a != b)
    walk_side_by_side(t, a, b, apart);
  lo_scope_mark last_resort = open_unless(t, value_of(e, apart));
  compare_all_rows(t, a, b, apart);
  lo_close_if(e, last_resort);
  lo_close_if(e, scope);
  return value_of(e, apart);
}

/* Whether each of ROWS is apart from PLAIN, which their hull may say without a pass over them. */
static int rows_apart_from(const tester *t, const lo_array *rows, const lo_array *plain) {
  lo_emitter *e = t->e;
  const survey *s = survey_of(t, rows);
  range whole = range_from(t, plain, lo_value_ahead(e, plain->base)), row;
  int apart = variable_of(e, t->boolean, 1);
  lo_scope_mark scope =
      open_unless(t, lo_binary(e, LO_OP_AND, s->sound, are_apart(e, whole, s->hull)));
  lo_counted_loop loop = for_rows(t, rows, s->first, s->last, &row);
  update(e, apart, LO_OP_AND, are_apart(e, whole, row));
  end_rows(e, &loop);
  lo_close_if(e, scope);
  return value_of(e, apart);
}

/* ARRAY has no table.  Where it is read through index arrays, they are gone over once. */
static range whole_range(const tester *t, const lo_array *array) {
  lo_emitter *e = t->e;
  survey *s = &t->surveys[array - e->nest->arrays];
  if (!array->indexing_count)
    return range_from(t, array, lo_value_ahead(e, array->base));
  if (s->made)
    return s->hull;
  int edges[] = {array->starts.count ? extreme(t, array->starts, LO_OP_MIN) : -1,
                 array->ends.count ? extreme(t, array->ends, LO_OP_MAX) : -1};
  for (const lo_indexing *by = array->indexings; by < array->indexings + array->indexing_count;
       by++) {
    int extremes[2];
    lo_find_index_range(e, by->index, extremes);
    for (int end = 0; end < 2; end++) {
      int bytes = lo_binary(e, LO_OP_MUL, lo_convert(e, t->index, extremes[end]),
                            lo_constant(e, t->index, by->scale));
      bytes = lo_binary(e, LO_OP_ADD, bytes,
                        lo_constant(e, t->index, by->offset + (end ? by->size : 0)));
      edges[end] =
          edges[end] < 0 ? bytes : lo_binary(e, end ? LO_OP_MAX : LO_OP_MIN, edges[end], bytes);
    }
  }
  int base = lo_convert(e, t->address, lo_value_ahead(e, array->base));
  s->made = true;
  s->hull.start = lo_binary(e, LO_OP_ADD, base, lo_convert(e, t->address, edges[0]));
  s->hull.end = lo_binary(e, LO_OP_ADD, base, lo_convert(e, t->address, edges[1]));
  return s->hull;
}

static int arrays_apart(const tester *t, const lo_array *a, const lo_array *b) {
  if (a->table && b->table)
    return tables_apart(t, a, b);
  if (a->table || b->table)
    return rows_apart_from(t, a->table ? a : b, a->table ? b : a);
  range first = whole_range(t, a);
  return are_apart(t->e, first, whole_range(t, b));
}

bool lo_require_apart(lo_emitter *e, int budget) {
  const lo_nest *nest = e->nest;
  const lo_region *region = nest->region;
  tester t = {e,
              region->index_type,
              region->index_type->wrapping,
              region->boolean_type,
              budget,
              LO_NEW(e->arena, survey, nest->array_count)};
  bool *tested = LO_NEW(e->arena, bool, nest->array_count);
  int count = 0;
  for (int i = 0; i < nest->array_count; i++)
    for (int j = 0; j <= i; j++)
      if (lo_is_tested_apart(nest, i, j)) {
        tested[i] = tested[j] = true;
        count++;
      }
  if (count > MAX_TESTS)
    return false;
  count_rows(&t, tested);
  for (int i = 0; i < nest->array_count; i++)
    for (int j = 0; j <= i; j++)
      if (lo_is_tested_apart(nest, i, j))
        require(e, arrays_apart(&t, &nest->arrays[i], &nest->arrays[j]));
  return true;
}

/* The run-time test that two arrays do not overlap.

   For plain arrays it is one comparison.  Where the rows are reached through a table of pointers,
   one pass over the table finds the range that holds all its rows, and whether they rise through
   memory without overlapping.  That settles the usual cases.  Where it does not, as when the rows
   of two matrices were allocated in turn, every row is compared with every other, but only for a
   nest that does far more work than that. */
#include "emitter.h"

enum { DEEP = 3 };

typedef struct range {
  int start, end;
} range;

static const lo_type *address_type(const lo_emitter *e) {
  return e->nest->region->index_type->wrapping;
}

static int extreme(lo_emitter *e, lo_poly_list offsets, lo_op which) {
  const lo_type *index = e->nest->region->index_type;
  int offset = lo_evaluate(e, index, offsets.items[0]);
  for (int i = 1; i < offsets.count; i++)
    offset = lo_binary(e, which, offset, lo_evaluate(e, index, offsets.items[i]));
  return offset;
}

static range range_from(lo_emitter *e, const lo_array *array, int pointer) {
  int base = lo_convert(e, address_type(e), pointer);
  int start = lo_convert(e, address_type(e), extreme(e, array->starts, LO_OP_MIN));
  int end = lo_convert(e, address_type(e), extreme(e, array->ends, LO_OP_MAX));
  start = lo_binary(e, LO_OP_ADD, base, start);
  return (range){start, lo_binary(e, LO_OP_ADD, base, end)};
}

/* Going round the address space, the gap from the end of A to the start of B must be no more than
   the room that the two leave.  That is one comparison, and holds even for a range across zero. */
static int are_apart(lo_emitter *e, range a, range b) {
  int room = lo_binary(e, LO_OP_SUB, a.start, a.end);
  room = lo_binary(e, LO_OP_ADD, room, lo_binary(e, LO_OP_SUB, b.start, b.end));
  return lo_binary(e, LO_OP_LE, lo_binary(e, LO_OP_SUB, b.start, a.end), room);
}

static int variable_of(lo_emitter *e, int first) {
  int variable = lo_new_register(e, e->code.registers[first].type, true);
  lo_assign(e, &e->outside, variable, first);
  return variable;
}

static int value_of(lo_emitter *e, int variable) {
  return lo_append(e, &e->outside, lo_instruction_of(LO_OP_COPY, variable, -1),
                   e->code.registers[variable].type);
}

static void update(lo_emitter *e, int variable, lo_op op, int value) {
  lo_assign(e, &e->outside, variable, lo_binary(e, op, value_of(e, variable), value));
}

/* Open a loop over ARRAY's rows, after the row AFTER if that is not -1, and give the row's range.
 */
static lo_counted_loop for_rows(lo_emitter *e, const lo_array *array, int after, range *row) {
  const lo_type *index = e->nest->region->index_type;
  int step = lo_constant(e, index, array->row_step), last = extreme(e, array->last_rows, LO_OP_MAX);
  int first =
      after < 0 ? extreme(e, array->first_rows, LO_OP_MIN) : lo_binary(e, LO_OP_ADD, after, step);
  lo_counted_loop loop =
      lo_open_loop(e, &e->outside, lo_instruction_of(LO_OP_LOOP, -1, -1), first, last, step);
  *row = range_from(e, array, lo_row_pointer(e, array, lo_poly_symbol(e->arena, loop.symbol)));
  return loop;
}

static void end_rows(lo_emitter *e, const lo_counted_loop *loop) {
  lo_close_loop(e, loop);
  lo_close_if(e, loop->scope);
}

/* The range of all of ARRAY.  *ORDERLY says whether that holds; with RISING, also whether each row
   starts after those before it. */
static range whole_range(lo_emitter *e, const lo_array *array, bool rising, int *orderly) {
  int start = variable_of(e, lo_constant(e, address_type(e), -1)),
      end = variable_of(e, lo_constant(e, address_type(e), 0));
  int holds = variable_of(e, lo_constant(e, e->nest->region->boolean_type, 1));
  range row;
  lo_counted_loop loop = for_rows(e, array, -1, &row);
  update(e, holds, LO_OP_AND, lo_binary(e, LO_OP_LE, row.start, row.end));
  if (rising)
    update(e, holds, LO_OP_AND, lo_binary(e, LO_OP_LE, value_of(e, end), row.start));
  update(e, start, LO_OP_MIN, row.start);
  update(e, end, LO_OP_MAX, row.end);
  end_rows(e, &loop);
  *orderly = value_of(e, holds);
  start = value_of(e, start);
  return (range){start, value_of(e, end)};
}

static bool is_deep(const lo_nest *nest) {
  for (int loop = 0; loop < nest->loop_count; loop++)
    if (nest->loops[loop].depth + 1 >= DEEP)
      return true;
  return false;
}

/* Whether QUICKLY is true, or else each row of A is apart from each (other) row of B. */
static int or_row_by_row(lo_emitter *e, int quickly, const lo_array *a, const lo_array *b) {
  if (!is_deep(e->nest))
    return quickly;
  int apart = variable_of(e, lo_constant(e, e->nest->region->boolean_type, 1));
  lo_scope_mark scope = lo_open_if(
      e, lo_pure(e, lo_instruction_of(LO_OP_NOT, quickly, -1), e->nest->region->boolean_type));
  range x, y;
  lo_counted_loop outer = for_rows(e, a, -1, &x);
  lo_counted_loop inner = for_rows(e, b, a == b ? e->symbols[outer.symbol] : -1, &y);
  update(e, apart, LO_OP_AND, are_apart(e, x, y));
  end_rows(e, &inner);
  end_rows(e, &outer);
  lo_close_if(e, scope);
  return value_of(e, apart);
}

/* Whether each of ROWS is apart from PLAIN, which their hull may say without a pass over them. */
static int rows_apart_from(lo_emitter *e, const lo_array *rows, const lo_hull *hull,
                           const lo_array *plain) {
  const lo_type *boolean = e->nest->region->boolean_type;
  range whole = range_from(e, plain, lo_value_ahead(e, plain->base)), row;
  int apart = variable_of(e, lo_constant(e, boolean, 1));
  lo_scope_mark scope = {0};
  if (hull->known) {
    int quickly =
        lo_binary(e, LO_OP_AND, hull->holds, are_apart(e, whole, (range){hull->start, hull->end}));
    scope = lo_open_if(e, lo_pure(e, lo_instruction_of(LO_OP_NOT, quickly, -1), boolean));
  }
  lo_counted_loop loop = for_rows(e, rows, -1, &row);
  update(e, apart, LO_OP_AND, are_apart(e, whole, row));
  end_rows(e, &loop);
  if (hull->known)
    lo_close_if(e, scope);
  return value_of(e, apart);
}

int lo_test_apart(lo_emitter *e, const lo_array *a, const lo_array *b, lo_hull *hulls) {
  if (!a->table && !b->table) {
    range first = range_from(e, a, lo_value_ahead(e, a->base));
    return are_apart(e, first, range_from(e, b, lo_value_ahead(e, b->base)));
  }
  if (!a->table || !b->table) {
    const lo_array *rows = a->table ? a : b;
    return rows_apart_from(e, rows, &hulls[rows - e->nest->arrays], a->table ? b : a);
  }
  int quickly = 0, other = 0;
  range first = whole_range(e, a, a == b, &quickly);
  hulls[a - e->nest->arrays] = (lo_hull){true, quickly, first.start, first.end};
  if (a != b) {
    range second = whole_range(e, b, false, &other);
    quickly = lo_binary(e, LO_OP_AND, lo_binary(e, LO_OP_AND, quickly, other),
                        are_apart(e, first, second));
  }
  return or_row_by_row(e, quickly, a, b);
}

/* Random elements of arrays.  Subscripts are computed in the counters' type, and are not negative,
   so that they suit an unsigned one. */
#include "generator.h"

static int count(generator *g, int value) {
  return add_constant(&g->b, g->counter_type, value);
}

static int plus(generator *g, int value, int constant) {
  return constant ? add_simple(&g->b, LO_OP_ADD, value, count(g, constant)) : value;
}

int counter_at(generator *g, int level) {
  return plus(g, g->counters[level], level == g->depth - 1 ? g->copy : 0);
}

int bound_at(generator *g, int level) {
  return g->sample->bounds[level] ? count(g, g->sample->bounds[level])
                                  : add_input(&g->b, g->counter_type, INPUT_BOUND + level);
}

int random_array(const generator *g, bool written) {
  for (;;) {
    int array = below(g->sample->array_count);
    if (g->sample->arrays[array].written == written)
      return array;
  }
}

pattern random_pattern(const generator *g) {
  int levels = g->sample->levels;
  pattern p = {.row = -1, .column = one_in(3) ? below(levels) : levels - 1, .stride = 1};
  if (levels > 1 && !one_in(4))
    p.row = (p.column + between(1, levels - 1)) % levels;
  if (g->with[WITH_STRIDES] && !one_in(3))
    p.stride = PICK(-1, -1, -1, 2, 2, 2, 3, 3, 4, 4, 8, -2);
  p.run_time_stride = g->with[WITH_RUN_TIME_STRIDES] && one_in(3);
  p.offset = PICK(0, 0, 1, 4);
  return p;
}

pattern pattern_for(const generator *g, int array) {
  bool free = !g->sample->arrays[array].written || g->with[WITH_RECURRENCES];
  pattern p = g->usual[array];
  if (free && one_in(8))
    p = random_pattern(g);
  if (free && one_in(16))
    p.column = -1;
  if (free && one_in(2))
    p.offset = PICK(0, 0, 1, 1, 2, 3, 4, 5, 8, 9, 17);
  else if (p.stride > 1)
    p.offset = below(p.stride);
  p.row_offset = free && one_in(3) ? between(1, 2) : 0;
  p.run_time_offset = free && g->with[WITH_RUN_TIME_STRIDES] && one_in(4);
  p.indirect = g->with[WITH_INDIRECTION] && one_in(free ? 3 : 10);
  return p;
}

static int loaded_subscript(generator *g) {
  enum { MASK = 31 };
  int array = random_array(g, false);
  int value = load_from(g, place_at(g, array, g->usual[array]));
  if (type_of_value(&g->b, value)->kind != LO_TYPE_INTEGER)
    value = add_conversion(&g->b, &g->b.types->integers[2][1], value);
  value =
      add_simple(&g->b, LO_OP_AND, value, add_constant(&g->b, type_of_value(&g->b, value), MASK));
  return add_conversion(&g->b, g->counter_type, value);
}

static int column_of(generator *g, pattern p) {
  builder *b = &g->b;
  if (p.indirect)
    return loaded_subscript(g);
  int column = p.column < 0 ? -1 : counter_at(g, p.column);
  if (column >= 0 && p.stride < 0)
    column = add_simple(b, LO_OP_SUB, plus(g, bound_at(g, p.column), 4), column);
  if (column >= 0 && abs(p.stride) > 1)
    column = add_simple(b, LO_OP_MUL, column, count(g, abs(p.stride)));
  if (column >= 0 && p.run_time_stride)
    column = add_simple(b, LO_OP_MUL, column, add_input(b, g->counter_type, INPUT_STRIDE));
  column = column < 0 ? count(g, p.offset) : plus(g, column, p.offset);
  return p.run_time_offset
             ? add_simple(b, LO_OP_ADD, column, add_input(b, g->counter_type, INPUT_OFFSET))
             : column;
}

place place_at(generator *g, int array, pattern p) {
  builder *b = &g->b;
  sample *s = g->sample;
  const lo_type *element = s->arrays[array].element, *pointer_type = &b->types->pointer;
  place at = {.array = array, .facts.array = array};
  p.row = p.row < g->depth ? p.row : -1;
  p.column = p.column < g->depth ? p.column : -1;
  s->widest_stride = abs(p.stride) > s->widest_stride ? abs(p.stride) : s->widest_stride;
  if (p.column >= 0 && !p.run_time_stride && !p.indirect)
    at.facts.strides[p.column] = p.stride * g->steps[p.column] * element->size;
  int pointer = add_input(b, pointer_type, INPUT_ARRAY + array), subscript = column_of(g, p);
  int row = p.row < 0 ? count(g, p.row_offset) : plus(g, counter_at(g, p.row), p.row_offset);
  if (s->arrays[array].kind == ARRAY_OF_ROWS) {
    pointer = add_access(b, pointer_type, add_element(b, pointer, pointer_type, row), -1,
                         (reference_facts){.array = array});
  } else if (p.row >= 0) {
    int length =
        s->row_length ? count(g, s->row_length) : add_input(b, g->counter_type, INPUT_PITCH);
    subscript = add_simple(b, LO_OP_ADD, add_simple(b, LO_OP_MUL, row, length), subscript);
    at.facts.strides[p.row] += s->row_length * g->steps[p.row] * element->size;
  }
  at.address = add_element(b, pointer, element, subscript);
  return at;
}

int load_from(generator *g, place at) {
  return add_access(&g->b, g->sample->arrays[at.array].element, at.address, -1, at.facts);
}

void store_to(generator *g, place at, int value) {
  const lo_type *element = g->sample->arrays[at.array].element;
  add_access(&g->b, element, at.address, convert(g, element, value), at.facts);
}

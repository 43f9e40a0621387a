/* Inputs for a random region.  Where arrays end, and so where they can just touch or just overlap,
   is learnt from a run of the region. */
#include "generator.h"

enum { MOST_ITERATIONS = 9000, ROW_SLACK = 22 };

/* Offsets from the origin of an array's window. */
typedef struct span {
  int64_t start, end;
} span;

void random_bounds(int *bounds, int levels, int most) {
  for (int iterations = MOST_ITERATIONS + 1; iterations > MOST_ITERATIONS;) {
    iterations = 1;
    for (int level = 0; level < levels; level++) {
      int edge = levels == 1 ? PICK(4, 8, 16, 32, 32, 48, 64, 64, 96, 128, 128, 192, 256, 512)
                             : PICK(2, 4, 8, 8, 12, 16, 16, 24, 32, 32, 64, 128, 256);
      bounds[level] = one_in(3) ? between(1, 2 * edge) : edge + between(-1, 3);
      if (most && bounds[level] > most - 4 && !one_in(10))
        bounds[level] = most - between(4, 9);
      iterations *= bounds[level];
    }
  }
}

static void choose_scalars(const sample *s, input *in) {
  for (int i = 0; i < s->scalar_count; i++)
    in->externals[INPUT_SCALAR + i] =
        datum(&s->region->target, s->scalar_types[i], in->data, in->seed + 1000 * i);
}

/* Rows are mostly long enough not to run into each other. */
static int random_row_length(const sample *s, int longest_run) {
  return one_in(8) ? longest_run + between(-2, 2) + 2 * (longest_run < 3)
                   : longest_run * s->widest_stride + ROW_SLACK + below(3);
}

input random_input(const sample *s) {
  input in = {.seed = (uint64_t)below(1 << 30) << 32, .data = one_in(3) ? DATA_SMALL : DATA_WILD};
  int bounds[MAX_LEVELS], longest = 0;
  random_bounds(bounds, s->levels, s->row_length);
  for (int level = 0; level < s->levels; level++) {
    bounds[level] = s->bounds[level] ? s->bounds[level] : level && one_in(30) ? 0 : bounds[level];
    in.externals[INPUT_BOUND + level] = bounds[level];
    longest = bounds[level] > longest ? bounds[level] : longest;
  }
  in.externals[INPUT_PITCH] = random_row_length(s, longest);
  in.externals[INPUT_STRIDE] = PICK(1, 1, 1, 2, 3, 0, -1);
  in.externals[INPUT_OFFSET] = one_in(2) ? below(6) : below(longest + 2);
  for (int a = 0; a < s->array_count; a++) {
    const array *array = &s->arrays[a];
    in.windows[a] = (window){array->element, array->extent, 0};
    if (array->kind == ARRAY_OF_ROWS)
      in.windows[a].row_bytes =
          (int64_t)random_row_length(s, longest) * array->element->size * PICK(1, 1, 1, -1);
    in.externals[INPUT_ARRAY + a] = window_origin(a);
  }
  return in;
}

machine *run_source(lo_arena *arena, const sample *s, input *in) {
  for (; in->data < DATA_KINDS; in->data++) {
    choose_scalars(s, in);
    machine *m = new_machine(arena, s->region, in, s->trapping_math);
    run_region(m);
    if (!m->faults)
      return m;
    if (m->faults != 1U << FAULT_UNDEFINED)
      break;
  }
  in->data = DATA_TINY;
  return NULL;
}

/* What the run accessed of ARRAY; it ends before it starts if that is nothing. */
static span footprint(const machine *m, int array) {
  span used = {INT64_MAX, INT64_MIN};
  for (const page *p = m->pages; p; p = p->next)
    for (int i = 0; window_of(p->address) == (uint64_t)array && i < PAGE_BYTES; i++)
      if (p->marks[i] & (MARK_READ | MARK_WRITTEN)) {
        int64_t offset = (int64_t)(p->address + i - window_origin(array));
        used.start = offset < used.start ? offset : used.start;
        used.end = offset >= used.end ? offset + 1 : used.end;
      }
  return used;
}

static void set_extent(sample *s, int array, int64_t extent) {
  s->arrays[array].extent = extent;
  for (int v = 0; v < s->region->value_count; v++) {
    lo_value *value = &s->region->values[v];
    if (value->op == LO_OP_EXTERNAL &&
        ((const external *)value->handle)->input == INPUT_ARRAY + array)
      value->extent = extent;
  }
}

void fit_declared_arrays(lo_arena *arena, sample *s, input *inputs, int count) {
  bool any = false;
  for (int a = 0; a < s->array_count; a++)
    any |= s->arrays[a].kind == ARRAY_DECLARED;
  for (int i = 0; any && i < count; i++) {
    const machine *source = run_source(arena, s, &inputs[i]);
    for (int a = 0; source && a < s->array_count; a++)
      if (s->arrays[a].kind == ARRAY_DECLARED && footprint(source, a).end > s->arrays[a].extent)
        set_extent(s, a, footprint(source, a).end);
  }
  for (int i = 0; i < count; i++)
    for (int a = 0; a < s->array_count; a++)
      inputs[i].windows[a].extent = s->arrays[a].extent;
}

static bool may_move_into(const sample *s, int moved, int host) {
  const array *x = &s->arrays[moved], *y = &s->arrays[host];
  if (moved == host || alias_of_arrays(s, moved, host) != LO_ALIAS_MAYBE ||
      !(x->written || y->written))
    return false;
  /* Other bytes are not truth values, and other rows may not be aligned. */
  if (x->element != y->element &&
      (x->element->kind == LO_TYPE_BOOLEAN || y->element->kind == LO_TYPE_BOOLEAN))
    return false;
  return x->kind == ARRAY_OF_ROWS ? y->kind == ARRAY_OF_ROWS && x->element->size <= y->element->size
                                  : y->kind != ARRAY_OF_ROWS;
}

bool move_arrays_together(const sample *s, const machine *source, input *in) {
  enum { TRIES = 12 };
  for (int tries = 0; tries < TRIES; tries++) {
    int moved = below(s->array_count), host = below(s->array_count);
    if (!may_move_into(s, moved, host))
      continue;
    span x = footprint(source, moved), y = footprint(source, host);
    if (x.end < x.start || y.end < y.start)
      continue;
    int64_t size = s->arrays[moved].element->size, shift = 0;
    if (s->arrays[moved].kind == ARRAY_OF_ROWS)
      shift = between(-2, 2) * s->region->pointer_type->size;
    else if (one_in(3))
      shift = size * (one_in(2) ? between(-2, 2) : between(-20, 20));
    else
      shift = one_in(2) ? y.end - x.start - size * below(2) : y.start - x.end + size * below(2);
    in->externals[INPUT_ARRAY + moved] = window_origin(host) + (shift & -size);
    return true;
  }
  return false;
}

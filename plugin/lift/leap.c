/* The counted loop that a leap is (leap.h), as a region for the lifter.

   It is a copy of the source in which each branch that a leap takes one way is a jump, and each
   wrap is its first operand plus an invariant, or is invariant itself.  The old latch counts the
   iterations, and is followed by a new one. */
#include "courses.h"

typedef struct copier {
  lo_leap *leap;
  lo_region *region;
  int *numbers; /* for each value of the source */
  int block;
} copier;

static int add(copier *c, lo_op op, const lo_type *type, int count, const int *args) {
  lo_region *region = c->region;
  *LO_APPEND(c->leap->arena, region->values, region->value_count) =
      (lo_value){.op = op,
                 .type = type,
                 .block = c->block,
                 .args = lo_copy(c->leap->arena, args, (size_t)count, sizeof *args),
                 .arg_count = count,
                 .vectorizable = type->vectorizable};
  return region->value_count - 1;
}

static int add_outside(copier *c, lo_op op, const lo_type *type, int64_t constant) {
  int block = c->block;
  c->block = -1;
  int value = add(c, op, type, 0, &block);
  c->region->values[value].constant = constant;
  c->block = block;
  return value;
}

static bool is_replaced(const lo_course *course) {
  return course->is_used && course->wraps;
}

/* Values from outside come first, so that a PHI may take any of them. */
static void copy_outside(copier *c) {
  lo_leap *leap = c->leap;
  const lo_region *source = leap->source;
  for (int v = 0; v < source->value_count; v++) {
    if (source->values[v].block < 0) {
      c->numbers[v] = c->region->value_count;
      *LO_APPEND(leap->arena, c->region->values, c->region->value_count) = source->values[v];
    } else if (is_replaced(&leap->courses[v]) && leap->courses[v].same_as < 0) {
      leap->courses[v].start = add_outside(c, LO_OP_EXTERNAL, source->values[v].type, 0);
    }
  }
  leap->states = LO_NEW(leap->arena, int, leap->phi_count);
  for (int i = 0; i < leap->phi_count; i++) {
    leap->states[i] = add_outside(c, LO_OP_EXTERNAL, source->values[leap->phis[i]].type, 0);
    c->region->values[leap->states[i]].name = source->values[leap->phis[i]].name;
  }
  leap->count = add_outside(c, LO_OP_EXTERNAL, source->index_type, 0);
}

/* A remainder is an induction variable of its own. */
static void add_remainders(copier *c) {
  const lo_leap *leap = c->leap;
  for (int v = 0; v < leap->source->value_count; v++) {
    const lo_course *course = &leap->courses[v];
    if (course->start >= 0)
      c->numbers[v] = course->step ? add(c, LO_OP_PHI, leap->source->values[v].type, 2,
                                         (int[]){course->start, -1})
                                   : course->start;
  }
}

static void copy_value(copier *c, int value) {
  const lo_course *course = &c->leap->courses[value];
  if (course->start >= 0)
    return;
  if (is_replaced(course)) {
    c->numbers[value] = c->numbers[course->same_as];
    return;
  }
  c->numbers[value] = c->region->value_count;
  *LO_APPEND(c->leap->arena, c->region->values, c->region->value_count) =
      c->leap->source->values[value];
}

/* Give PHI its value from the latch, which is STEP more. */
static int advance(copier *c, int phi, int64_t step) {
  const lo_type *type = c->region->values[phi].type;
  int sum =
      add(c, LO_OP_ADD, type, 2,
          (int[]){phi, add_outside(c, LO_OP_CONSTANT,
                                   type->kind == LO_TYPE_POINTER ? c->region->index_type->wrapping
                                                                 : type,
                                   step)});
  return c->region->values[phi].args[1] = sum;
}

static void renumber_operands(copier *c) {
  const lo_leap *leap = c->leap;
  for (int v = 0; v < leap->source->value_count; v++) {
    const lo_value *old = &leap->source->values[v];
    if (old->block > leap->source->loops[0].latch || is_replaced(&leap->courses[v]))
      continue;
    int *args = c->region->values[c->numbers[v]].args = LO_NEW(leap->arena, int, old->arg_count);
    for (int i = 0; i < old->arg_count; i++)
      args[i] = c->numbers[old->args[i]];
  }
  for (int i = 0; i < leap->phi_count; i++)
    c->region->values[c->numbers[leap->phis[i]]].args[0] = leap->states[i];
}

static lo_region_block *add_block(copier *c, int loop, int predecessor) {
  c->block = c->region->block_count;
  lo_region_block *block = LO_APPEND(c->leap->arena, c->region->blocks, c->region->block_count);
  *block = (lo_region_block){.loop = loop,
                             .first = c->region->value_count,
                             .end = c->region->value_count,
                             .predecessors =
                                 lo_copy(c->leap->arena, &predecessor, 1, sizeof predecessor),
                             .predecessor_count = 1,
                             .condition = -1,
                             .successors = {0, -1}};
  return block;
}

static void add_output(copier *c, int value) {
  add(c, LO_OP_PHI, c->region->values[value].type, 1, &value);
}

/* The latch, whose values have just been copied, becomes the exit. */
static void close_loop(copier *c, int counter) {
  const lo_leap *leap = c->leap;
  lo_region *region = c->region;
  int exit = c->block, *stops = LO_NEW(leap->arena, int, leap->stop_count);
  renumber_operands(c);
  for (int v = 0; v < leap->source->value_count; v++)
    if (leap->courses[v].lags || (leap->courses[v].start >= 0 && leap->courses[v].step))
      advance(c, c->numbers[v], leap->courses[v].step);
  for (int i = 0; i < leap->stop_count; i++)
    stops[i] = add(c, leap->stops[i].when ? LO_OP_CONVERT : LO_OP_NOT, region->boolean_type, 1,
                   &c->numbers[leap->stops[i].value]);
  int again =
      add(c, LO_OP_LT, region->boolean_type, 2, (int[]){advance(c, counter, 1), leap->count});
  region->blocks[exit].condition = again;
  region->blocks[exit].end = region->value_count;
  region->blocks[exit].successors[0] = region->loops[0].latch = exit + 1;
  region->blocks[exit].successors[1] = exit + 2;
  region->blocks[0].predecessors = lo_copy(leap->arena, (int[]){-1, exit + 1}, 2, sizeof(int));
  region->loops[0].exit = exit;
  add_block(c, 0, exit);
  lo_region_block *after = add_block(c, -1, exit);
  for (int i = 0; i < leap->phi_count; i++)
    add_output(c, region->values[c->numbers[leap->phis[i]]].args[1]);
  for (int i = 0; i < leap->stop_count; i++)
    add_output(c, stops[i]);
  after->end = region->value_count;
}

static void copy_branch(copier *c, lo_region_block *block) {
  int side = c->leap->sides[c->block], latch = c->leap->source->loops[0].latch;
  if (side >= 0) {
    block->successors[0] = block->successors[side];
    block->successors[1] = block->condition = -1;
  }
  block->condition = block->condition < 0 ? -1 : c->numbers[block->condition];
  for (int i = 0; i < 2; i++)
    block->successors[i] += block->successors[i] > latch;
}

static void copy_loop(copier *c) {
  const lo_region *source = c->leap->source;
  int zero = add_outside(c, LO_OP_CONSTANT, source->index_type, 0), counter = -1, b = 0;
  do {
    lo_region_block *block = LO_APPEND(c->leap->arena, c->region->blocks, c->region->block_count);
    *block = source->blocks[b];
    block->first = c->region->value_count;
    c->block = b;
    if (b == 0) {
      counter = add(c, LO_OP_PHI, source->index_type, 2, (int[]){zero, -1});
      add_remainders(c);
    }
    for (int v = source->blocks[b].first; v < source->blocks[b].end; v++)
      if (source->values[v].block == b)
        copy_value(c, v);
    block->end = c->region->value_count;
    copy_branch(c, block);
  } while (++b <= source->loops[0].latch);
  close_loop(c, counter);
}

/* A mask, like a divisor, is to be the second operand. */
static const lo_region *with_masks_second(lo_arena *arena, const lo_region *source) {
  lo_region *region = lo_copy(arena, source, 1, sizeof *source);
  region->values = lo_copy(arena, source->values, (size_t)source->value_count, sizeof(lo_value));
  for (lo_value *v = region->values; v < region->values + region->value_count; v++)
    if (v->op == LO_OP_AND && v->block >= 0 && region->values[v->args[0]].block < 0)
      v->args = lo_copy(arena, (int[]){v->args[1], v->args[0]}, 2, sizeof(int));
  return region;
}

lo_leap *lo_find_leap(lo_arena *arena, const lo_region *source) {
  lo_leap *leap = LO_NEW(arena, lo_leap, 1);
  source = with_masks_second(arena, source);
  *leap = (lo_leap){.arena = arena, .source = source};
  if (!lo_find_courses(leap))
    return NULL;
  lo_region *region = leap->region = lo_copy(arena, source, 1, sizeof *source);
  region->values = NULL;
  region->blocks = NULL;
  region->value_count = region->block_count = 0;
  region->loops = lo_copy(arena, source->loops, (size_t)source->loop_count, sizeof *source->loops);
  region->applied |= leap->applied;
  region->leap = leap;
  copier c = {leap, region, LO_NEW(arena, int, source->value_count), -1};
  copy_outside(&c);
  copy_loop(&c);
  return leap;
}

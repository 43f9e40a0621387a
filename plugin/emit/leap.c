/* The code that starts a leap (leap.h): how many iterations it may take, and where its wraps stand.

   Each course is evaluated as it is in the first iteration, in arithmetic that wraps and with
   divisors of at least one, since the source may leave before it gets that far.  Each limit then
   gives a count, which is zero if it does not even hold at first.  The least count is taken. */
#include <stdlib.h>

#include "leap.h"

/* The count is the range that the run-time test covers, and what a search goes over must still be
   in the first cache for the rest of the work. */
enum { MOST_COUNT = 1 << 24, MOST_SEARCHED_COUNT = 4096 };

typedef struct starter {
  lo_emitter *e;
  const lo_leap *leap;
  int *starts; /* for each value of the source that is used, in the wrapping form of its type */
  int count;
} starter;

static const lo_type *type_of(const starter *s, int value) {
  return s->leap->source->values[value].type;
}

/* The start of VALUE, to be compared or widened.  A pointer stays an unsigned integer. */
static int signed_start(const starter *s, int value) {
  const lo_type *type = type_of(s, value);
  return type->kind == LO_TYPE_POINTER ? s->starts[value]
                                       : lo_convert(s->e, type, s->starts[value]);
}

static void demand(starter *s, int condition) {
  s->count = lo_select(s->e, condition, s->count,
                       lo_constant(s->e, s->e->code.registers[s->count].type, 0));
}

/* LOW < HIGH, or with OR_EQUAL LOW <= HIGH, must go on holding as they get closer by STEP. */
static void close_in(starter *s, int low, int high, int64_t step, bool or_equal) {
  lo_emitter *e = s->e;
  const lo_type *own = e->code.registers[low].type->wrapping,
                *wide = e->code.registers[s->count].type;
  demand(s, lo_binary(e, or_equal ? LO_OP_LE : LO_OP_LT, low, high));
  if (!step)
    return;
  int room = lo_convert(e, wide,
                        lo_binary(e, LO_OP_SUB, lo_convert(e, own, high), lo_convert(e, own, low)));
  room = lo_binary(e, LO_OP_SUB, room, lo_constant(e, wide, !or_equal));
  room = lo_binary(e, LO_OP_DIVIDE, room, lo_constant(e, wide, step));
  s->count =
      lo_binary(e, LO_OP_MIN, s->count, lo_binary(e, LO_OP_ADD, room, lo_constant(e, wide, 1)));
}

/* START, which changes by STEP, must stay from LEAST to MOST. */
static void keep_within(starter *s, int start, int64_t step, int least, int most) {
  close_in(s, least, start, step < 0 ? -step : 0, true);
  close_in(s, start, most, step > 0 ? step : 0, true);
}

/* VALUE must not wrap round in its type, nor be negative if it must be NATURAL. */
static void keep_in_type(starter *s, int value, bool natural) {
  const lo_type *type = type_of(s, value);
  int64_t most = (int64_t)(UINT64_MAX >> (64 - type->bits + type->is_signed));
  int least = lo_constant(s->e, type, type->is_signed && !natural ? -most - 1 : 0);
  keep_within(s, signed_start(s, value), s->leap->courses[value].step, least,
              lo_constant(s->e, type, most));
}

static int start_wrap(starter *s, const lo_value *v, const lo_course *course) {
  lo_emitter *e = s->e;
  const lo_type *type = v->type->wrapping;
  int x = s->starts[v->args[0]], by = s->starts[v->args[1]], zero = lo_constant(e, type, 0),
      one = lo_constant(e, type, 1);
  int most = by, quotient = -1, remainder = x;
  if (v->op == LO_OP_AND) {
    demand(s, lo_binary(e, LO_OP_EQ, lo_binary(e, LO_OP_AND, by, lo_binary(e, LO_OP_ADD, by, one)),
                        zero));
    /* The lifter follows the remainder in its own type, where it must not become negative. */
    demand(s, lo_binary(e, LO_OP_GE, signed_start(s, v->args[1]), lo_constant(e, v->type, 0)));
    remainder = course->same_as < 0 ? lo_binary(e, LO_OP_AND, x, by) : x;
  } else {
    demand(s, lo_binary(e, LO_OP_GT, signed_start(s, v->args[1]), lo_constant(e, v->type, 0)));
    keep_in_type(s, v->args[0], true);
    most = lo_binary(e, LO_OP_SUB, by, one);
    if (course->same_as < 0) {
      quotient = lo_binary(e, LO_OP_DIVIDE, x, lo_binary(e, LO_OP_MAX, by, one));
      remainder = lo_binary(e, LO_OP_SUB, x, lo_binary(e, LO_OP_MUL, quotient, by));
    }
  }
  keep_within(s, remainder, s->leap->courses[v->args[0]].step, zero, most);
  return v->meaning == LO_MEANS_QUOTIENT ? quotient : remainder;
}

static int external(starter *s, const lo_value *v) {
  lo_instruction instruction = lo_instruction_of(LO_OP_EXTERNAL, -1, -1);
  instruction.source = v;
  return lo_convert(s->e, v->type->wrapping, lo_append(s->e, &s->e->outside, instruction, v->type));
}

static int start_of(starter *s, int value) {
  const lo_leap *leap = s->leap;
  const lo_value *v = &leap->source->values[value];
  const lo_course *course = &leap->courses[value];
  const lo_type *type = v->type->wrapping;
  if (v->block < 0)
    return external(s, v);
  for (int i = 0; i < leap->phi_count; i++)
    if (leap->phis[i] == value)
      return external(s, &leap->region->values[leap->states[i]]);
  if (course->wraps)
    return start_wrap(s, v, course);
  if (course->same_as >= 0)
    return s->starts[course->same_as];
  if (v->op != LO_OP_CONVERT)
    return lo_binary(s->e, v->op, s->starts[v->args[0]],
                     lo_convert(s->e, type, s->starts[v->args[1]]));
  if (course->step && type_of(s, v->args[0])->bits < type->bits)
    keep_in_type(s, v->args[0], false);
  return lo_convert(s->e, type, signed_start(s, v->args[0]));
}

static void obey(starter *s, lo_limit limit) {
  lo_emitter *e = s->e;
  int64_t step = s->leap->courses[limit.first].step - s->leap->courses[limit.second].step;
  int first = signed_start(s, limit.first),
      second = lo_convert(e, e->code.registers[first].type, s->starts[limit.second]);
  if (!step) {
    demand(s, lo_binary(e, limit.op, first, second));
  } else if (limit.op == LO_OP_NE) {
    int apart = lo_binary(e, LO_OP_SUB, s->starts[step > 0 ? limit.second : limit.first],
                          s->starts[step > 0 ? limit.first : limit.second]);
    close_in(s, lo_constant(e, e->code.registers[apart].type, 0), apart, llabs(step), false);
  } else {
    close_in(s, step > 0 ? first : second, step > 0 ? second : first, llabs(step),
             limit.op == LO_OP_LE || limit.op == LO_OP_GE);
  }
}

static bool is_place_in_ring(const lo_leap *leap, int value) {
  const lo_course *course = &leap->courses[value];
  return course->is_used && course->wraps && llabs(course->step) == 1;
}

/* Where a ring is written at one place and read at another, a leap that took one up to the other
   would fail its test for overlap.  Either may be the place for the next iteration. */
static void keep_places_apart(starter *s, int first, int second) {
  enum { LEAST_DELAY = 32 };
  lo_emitter *e = s->e;
  const lo_type *wide = e->code.registers[s->count].type;
  int a = lo_convert(e, wide, s->starts[first]), b = lo_convert(e, wide, s->starts[second]);
  int apart = lo_binary(e, LO_OP_MIN, lo_binary(e, LO_OP_SUB, a, b), lo_binary(e, LO_OP_SUB, b, a));
  int shorter =
      lo_binary(e, LO_OP_MIN, s->count, lo_binary(e, LO_OP_SUB, apart, lo_constant(e, wide, 1)));
  s->count = lo_select(e, lo_binary(e, LO_OP_GE, apart, lo_constant(e, wide, LEAST_DELAY)), shorter,
                       s->count);
}

static void mind_rings(starter *s) {
  const lo_region *source = s->leap->source;
  for (int a = 0; a < source->value_count; a++)
    for (int b = 0; is_place_in_ring(s->leap, a) && b < a; b++)
      if (is_place_in_ring(s->leap, b) && source->values[a].args[1] == source->values[b].args[1])
        keep_places_apart(s, a, b);
}

static void demand_lag(starter *s, int phi) {
  int behind =
      lo_binary(s->e, LO_OP_SUB, s->starts[s->leap->source->values[phi].args[1]], s->starts[phi]);
  demand(s, lo_binary(s->e, LO_OP_EQ, behind,
                      lo_constant(s->e, type_of(s, phi)->wrapping, s->leap->courses[phi].step)));
}

static void output(lo_emitter *e, int number, const lo_type *type, int value) {
  lo_instruction instruction = lo_instruction_of(LO_OP_OUTPUT, lo_convert(e, type, value), -1);
  instruction.constant = number;
  lo_append(e, &e->outside, instruction, NULL);
}

static lo_code emit_start(const lo_leap_plan *plan) {
  const lo_leap *leap = plan->leap;
  const lo_region *source = leap->source;
  lo_emitter e;
  lo_start_emitter(&e, &plan->outcome.choice);
  bool works = plan->search && lo_statements_in(plan->search->rest, 0);
  starter s = {
      &e, leap, LO_NEW(e.arena, int, source->value_count),
      lo_constant(&e, source->index_type->wrapping, works ? MOST_SEARCHED_COUNT : MOST_COUNT)};
  for (int v = 0; v < source->value_count; v++)
    if (leap->courses[v].is_used)
      s.starts[v] = start_of(&s, v);
  for (int i = 0; i < leap->phi_count; i++)
    if (leap->courses[leap->phis[i]].lags)
      demand_lag(&s, leap->phis[i]);
  for (int i = 0; i < leap->limit_count; i++)
    obey(&s, leap->limits[i]);
  mind_rings(&s);
  output(&e, 0, source->index_type, s.count);
  for (int v = 0, number = 1; v < source->value_count; v++)
    if (leap->courses[v].start >= 0)
      output(&e, number++, source->values[v].type, s.starts[v]);
  e.code.instructions = e.outside.items;
  e.code.in_caller = e.code.count = e.failed ? 0 : e.outside.count;
  return e.code;
}

/* Its test is that of the whole nest, so no store of the leap can reach what it reads. */
static lo_code emit_look_ahead(const lo_leap_plan *plan) {
  const lo_nest *nest = plan->search->nest;
  lo_emitter e;
  lo_start_emitter(&e, &(lo_choice){.nest = nest,
                                    .storage = LO_NEW(nest->arena, lo_storage, nest->array_count)});
  const lo_type *index = nest->region->index_type;
  output(
      &e, 0, index,
      lo_emit_search(&e, plan->search,
                     lo_evaluate(&e, index, lo_poly_scale(e.arena, nest->loops[0].upper, 1, 1))));
  return lo_finish_code(&e, &(lo_size_tests){0}) ? e.code : (lo_code){0};
}

void lo_emit_leap(lo_leap_plan *plan) {
  plan->outcome = lo_restructure(plan->outcome.choice, false);
  if (plan->outcome.reason)
    return;
  if (!lo_statements_in(plan->outcome.choice.nest, 0))
    plan->outcome.code.in_caller = plan->outcome.code.count;
  plan->start = emit_start(plan);
  if (plan->search)
    plan->look_ahead = emit_look_ahead(plan);
  if (!plan->start.count || (plan->search && !plan->look_ahead.count))
    plan->outcome.reason = LO_REASON_TOO_LARGE;
}

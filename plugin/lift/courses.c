/* What stays regular in a leap (leap.h), and for how long.

   A course is a constant step in each iteration of the outermost loop.  A PHI of its header has one
   if the way round only adds constants, apart from a remainder or a reset, which are taken not to
   happen.  Sums, multiples and conversions pass courses on, and so does a division by an invariant.
   A branch that leaves the loop or resets an index is a limit if it compares two courses, and
   otherwise a stop.  Values come after their operands, so a pass or two each way is enough. */
#include <stdlib.h>

#include "courses.h"

/* A leap does not pay over fewer iterations than this. */
enum { LEAST_PERIOD = 32, LARGEST_STEP = 1 << 20, LONGEST_WAY_ROUND = 16 };

#define DIVISION_CYCLES 4.0
#define BRANCH_CYCLES 0.5

static const lo_value *value_of(const lo_leap *leap, int value) {
  return &leap->source->values[value];
}

static bool is_number(const lo_leap *leap, const lo_type *type) {
  return (type->kind == LO_TYPE_INTEGER || type->kind == LO_TYPE_POINTER) &&
         type->bits <= leap->source->index_type->bits;
}

static bool is_fixed(const lo_leap *leap, int value) {
  return leap->courses[value].known && !leap->courses[value].step;
}

static bool takes_remainder(const lo_value *v) {
  return v->type->kind == LO_TYPE_INTEGER &&
         (v->op == LO_OP_AND || v->meaning == LO_MEANS_REMAINDER);
}

static bool is_short_period(const lo_leap *leap, int value) {
  const lo_value *v = value_of(leap, value);
  return v->op == LO_OP_CONSTANT && v->constant > 1 && v->constant < LEAST_PERIOD - 1;
}

/* If V adds a constant to its first operand, or only retypes it, add that to STEP. */
static bool adds_constant(const lo_leap *leap, const lo_value *v, int64_t *step) {
  if (v->op == LO_OP_CONVERT)
    return is_number(leap, value_of(leap, v->args[0])->type) &&
           value_of(leap, v->args[0])->type->bits == v->type->bits;
  if (v->op != LO_OP_ADD || value_of(leap, v->args[1])->op != LO_OP_CONSTANT)
    return false;
  int64_t constant = value_of(leap, v->args[1])->constant;
  if (constant < -LARGEST_STEP || constant > LARGEST_STEP)
    return false;
  *step += constant;
  return true;
}

/* Whether VALUE is PHI plus a constant, as long as nothing wraps.  With MARK, say that it does not.
 */
static bool comes_round(lo_leap *leap, int value, int phi, int64_t *step, bool mark) {
  *step = 0;
  for (int length = 0; value != phi && length < LONGEST_WAY_ROUND; length++) {
    const lo_value *v = value_of(leap, value);
    lo_course *course = &leap->courses[value];
    if (v->block < 0 || leap->source->blocks[v->block].loop != 0)
      return false;
    bool wraps = takes_remainder(v) && value_of(leap, v->args[1])->block < 0 &&
                 !is_short_period(leap, v->args[1]);
    if (!wraps && course->same_as < 0 && !adds_constant(leap, v, step))
      return false;
    if (wraps && mark)
      *course = (lo_course){.same_as = v->args[0], .wraps = true, .is_used = true, .start = -1};
    value = course->same_as >= 0 ? course->same_as : v->args[0];
  }
  return value == phi;
}

/* The branch that decides whether the edge from FROM to TO is taken, and its SIDE that does. */
static int branch_before(const lo_region *region, int from, int to, int *side) {
  while (region->blocks[from].condition < 0 && region->blocks[from].predecessor_count == 1 &&
         region->blocks[from].loop == 0) {
    to = from;
    from = region->blocks[from].predecessors[0];
  }
  *side = region->blocks[from].successors[1] == to;
  return region->blocks[from].loop == 0 && region->blocks[from].condition >= 0 ? from : -1;
}

static bool is_comparison(const lo_value *v) {
  return v->op >= LO_OP_LT && v->op <= LO_OP_NE && v->block >= 0;
}

/* In  if (++p == m) p = 0;  a leap takes the side on which p only steps. */
static void find_reset(lo_leap *leap, int phi) {
  const lo_region *region = leap->source;
  const lo_value *merge = value_of(leap, value_of(leap, phi)->args[1]);
  if (merge->op != LO_OP_PHI || merge->arg_count != 2 || merge->block <= 0 ||
      region->blocks[merge->block].loop != 0)
    return;
  const lo_region_block *join = &region->blocks[merge->block];
  int sides[2], branch = branch_before(region, join->predecessors[0], merge->block, &sides[0]);
  int64_t steps[2], unused = 0;
  bool stepping[] = {comes_round(leap, merge->args[0], phi, &steps[0], false),
                     comes_round(leap, merge->args[1], phi, &steps[1], false)};
  if (branch < 0 ||
      branch != branch_before(region, join->predecessors[1], merge->block, &sides[1]) ||
      sides[0] == sides[1])
    return;
  /* Of two steps, the larger goes back by a whole period. */
  int kept = stepping[0] && stepping[1] ? llabs(steps[1]) < llabs(steps[0]) : stepping[1];
  const lo_value *test = value_of(leap, region->blocks[branch].condition);
  if (!stepping[kept] || !steps[kept] || !is_comparison(test) ||
      is_short_period(leap, test->args[1]) ||
      (stepping[!kept] && llabs(steps[!kept]) < LEAST_PERIOD))
    return;
  if (!comes_round(leap, test->args[0], phi, &unused, false) &&
      !comes_round(leap, test->args[1], phi, &unused, false))
    return;
  leap->sides[branch] = sides[kept];
  for (int v = join->first; v < join->end; v++)
    if (value_of(leap, v)->op == LO_OP_PHI)
      leap->courses[v].same_as = value_of(leap, v)->args[kept];
  leap->needs_original = true;
  leap->applied |= LO_TRANSFORM_BIT(SPLIT_WRAP);
}

/* Whether V divides or masks a course in a way that may leave it long stretches. */
static bool may_wrap_seldom(const lo_leap *leap, const lo_value *v) {
  if (!(leap->source->transforms & LO_TRANSFORM_BIT(SPLIT_WRAP)) ||
      (!takes_remainder(v) && v->meaning != LO_MEANS_QUOTIENT) || !is_fixed(leap, v->args[1]))
    return false;
  const lo_value *by = value_of(leap, v->args[1]);
  int64_t least = LEAST_PERIOD * llabs(leap->courses[v->args[0]].step) - (v->op == LO_OP_AND);
  return by->op != LO_OP_CONSTANT ||
         (by->constant >= least &&
          (v->op != LO_OP_AND || !(by->constant & (int64_t)((uint64_t)by->constant + 1))));
}

static bool find_step(const lo_leap *leap, const lo_value *v, lo_course *course) {
  int64_t first = leap->courses[v->args[0]].step,
          second = v->arg_count > 1 ? leap->courses[v->args[1]].step : 0;
  const lo_value *factor = value_of(leap, v->args[v->arg_count - 1]);
  switch (v->op) {
  case LO_OP_CONVERT:
  case LO_OP_ADD:
    course->step = first + second;
    return true;
  case LO_OP_SUB:
    course->step = first - second;
    return true;
  case LO_OP_MUL:
    return (!first && !second) || (factor->op == LO_OP_CONSTANT &&
                                   !__builtin_mul_overflow(first, factor->constant, &course->step));
  default:
    course->step = takes_remainder(v) ? first : 0;
    return course->wraps = v->arg_count == 2 && may_wrap_seldom(leap, v);
  }
}

static void follow(lo_leap *leap, int value) {
  const lo_value *v = value_of(leap, value);
  lo_course *course = &leap->courses[value];
  if (course->same_as >= 0) {
    course->known = leap->courses[course->same_as].known;
    course->step = leap->courses[course->same_as].step;
    return;
  }
  if (v->op == LO_OP_PHI || v->op == LO_OP_LOAD || v->op == LO_OP_STORE || !v->arg_count ||
      !is_number(leap, v->type))
    return;
  for (int i = 0; i < v->arg_count; i++)
    if (!leap->courses[v->args[i]].known)
      return;
  course->known =
      find_step(leap, v, course) && course->step >= -LARGEST_STEP && course->step <= LARGEST_STEP;
}

static void follow_all(lo_leap *leap) {
  for (int v = 0; v < leap->source->value_count; v++)
    if (value_of(leap, v)->block < 0)
      leap->courses[v].known = is_number(leap, value_of(leap, v)->type);
    else
      follow(leap, v);
}

static void find_all_courses(lo_leap *leap) {
  const lo_region *region = leap->source;
  for (int i = 0; (region->transforms & LO_TRANSFORM_BIT(SPLIT_WRAP)) && i < leap->phi_count; i++)
    if (is_number(leap, value_of(leap, leap->phis[i])->type))
      find_reset(leap, leap->phis[i]);
  for (int i = 0; i < leap->phi_count; i++) {
    int phi = leap->phis[i], next = value_of(leap, phi)->args[1];
    lo_course *course = &leap->courses[phi];
    course->known = is_number(leap, value_of(leap, phi)->type) &&
                    comes_round(leap, next, phi, &course->step, false);
    if (course->known)
      comes_round(leap, next, phi, &course->step, true);
  }
  follow_all(leap);
  for (int i = 0; i < leap->phi_count; i++) {
    lo_course *course = &leap->courses[leap->phis[i]],
              *next = &leap->courses[value_of(leap, leap->phis[i])->args[1]];
    if (!course->known && next->known && next->step && !next->lags) {
      course->known = course->lags = course->is_used = next->is_used = true;
      course->step = next->step;
    }
  }
  follow_all(leap);
}

static lo_op opposite(lo_op comparison) {
  static const lo_op table[] = {LO_OP_GE, LO_OP_GT, LO_OP_LE, LO_OP_LT, LO_OP_NE, LO_OP_EQ};
  return table[comparison - LO_OP_LT];
}

static bool add_limit(lo_leap *leap, const lo_value *test, bool holds) {
  if (!is_comparison(test) || !leap->courses[test->args[0]].known ||
      !leap->courses[test->args[1]].known)
    return false;
  lo_limit limit = {test->args[0], test->args[1], holds ? test->op : opposite(test->op)};
  int64_t first = leap->courses[limit.first].step, second = leap->courses[limit.second].step;
  /* The two must stand still, or close in on each other. */
  bool rises = first >= 0 && second <= 0, falls = first <= 0 && second >= 0;
  if (!(limit.op == LO_OP_EQ   ? rises && falls
        : limit.op == LO_OP_NE ? rises || falls
        : limit.op <= LO_OP_LE ? rises
                               : falls))
    return false;
  leap->courses[limit.first].is_used = leap->courses[limit.second].is_used = true;
  *LO_APPEND(leap->arena, leap->limits, leap->limit_count) = limit;
  return true;
}

/* Take each way out not to be taken.  Only an iteration's sure steps can be searched ahead. */
static bool settle_branches(lo_leap *leap) {
  const lo_region *region = leap->source;
  int latch = region->loops[0].latch, reach = 0, exits = 0;
  for (int b = 0; b < latch; b++) {
    const lo_region_block *block = &region->blocks[b];
    bool leaves = block->loop == 0 && block->condition >= 0 &&
                  (block->successors[0] > latch || block->successors[1] > latch);
    if (leaves)
      leap->sides[b] = block->successors[0] > latch;
    exits += leaves;
    if (leap->sides[b] >= 0 &&
        !add_limit(leap, value_of(leap, block->condition), leap->sides[b] == 0)) {
      if (!leaves || reach > b || region->loop_count > 1)
        return false;
      *LO_APPEND(leap->arena, leap->stops, leap->stop_count) =
          (lo_stop){block->condition, b, leap->sides[b] == 1};
    }
    for (int side = 0; side < 2; side++)
      reach = block->successors[side] > reach && block->successors[side] <= latch
                  ? block->successors[side]
                  : reach;
  }
  leap->applied |= exits > 1 || leap->stop_count ? LO_TRANSFORM_BIT(SEARCH) : 0;
  leap->saved_cycles += BRANCH_CYCLES * (leap->limit_count + leap->stop_count - 1);
  return exits > 0;
}

/* A wrap is worth ending a leap for only if it is in a subscript. */
static bool mark_used(lo_leap *leap) {
  const lo_region *region = leap->source;
  bool *in_address = LO_NEW(leap->arena, bool, region->value_count), moves = false;
  for (int value = region->value_count - 1; value >= 0; value--) {
    const lo_value *v = value_of(leap, value);
    lo_course *course = &leap->courses[value];
    if (v->block < 0)
      continue;
    bool is_access = v->op == LO_OP_LOAD || v->op == LO_OP_STORE;
    course->is_used |= course->known && course->wraps && in_address[value];
    if (course->is_used && !course->known)
      return false;
    if (course->is_used && course->wraps) {
      moves |= leap->courses[v->args[0]].step != 0;
      leap->needs_original |= course->same_as >= 0;
      leap->saved_cycles += v->op == LO_OP_AND ? 0 : DIVISION_CYCLES;
    }
    for (int i = 0; i < v->arg_count; i++) {
      in_address[v->args[i]] |= is_access ? i == 0 : in_address[value];
      leap->courses[v->args[i]].is_used |=
          course->is_used && (v->op != LO_OP_PHI || v->args[i] == course->same_as);
    }
  }
  leap->applied |= moves ? LO_TRANSFORM_BIT(SPLIT_WRAP) : 0;
  return true;
}

bool lo_find_courses(lo_leap *leap) {
  const lo_region *region = leap->source;
  leap->courses = LO_NEW(leap->arena, lo_course, region->value_count);
  leap->sides = LO_NEW(leap->arena, int, region->block_count);
  for (int v = 0; v < region->value_count; v++) {
    leap->courses[v].same_as = leap->courses[v].start = -1;
    if (region->values[v].op == LO_OP_PHI && region->values[v].block == 0)
      *LO_APPEND(leap->arena, leap->phis, leap->phi_count) = v;
  }
  for (int b = 0; b < region->block_count; b++)
    leap->sides[b] = -1;
  find_all_courses(leap);
  /* A search relies on the iterations before it having had the same invariants. */
  return settle_branches(leap) && mark_used(leap) && leap->applied &&
         !(leap->applied & ~region->transforms) &&
         !(leap->stop_count && (leap->applied & LO_TRANSFORM_BIT(SPLIT_WRAP)));
}

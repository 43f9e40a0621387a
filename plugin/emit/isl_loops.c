/* Emit the loops of a plan once isl has validated them.  Each step of the schedule is copied as it
   stands: nothing is decided here.  The recursion is as deep as the schedule, which the validator
   limits. */
#include "emitter.h"
#include "loopopt/schedule.h"

typedef struct generator {
  lo_emitter *e;
  const lo_schedule *schedule;
  /* For each symbol of a loop that is open, its value in the emitter's symbols. */
  const lo_poly *values[LO_SYMBOL_COUNT];
} generator;

static int in_register(generator *g, const lo_poly *poly) {
  return lo_evaluate(g->e, g->e->nest->region->index_type, poly);
}

/* BOUND in the emitter's symbols, less its term in the symbol WITHOUT unless that is 0. */
static const lo_poly *translate(generator *g, const lo_poly *bound, int without) {
  lo_arena *arena = g->e->arena;
  const lo_poly *sum = lo_poly_constant(arena, 0);
  for (int i = 0; i < bound->count; i++) {
    lo_term term = bound->terms[i];
    if (without && term.monomial == (lo_monomial)without)
      continue;
    bool is_open = term.monomial < LO_SYMBOL_COUNT && g->values[term.monomial];
    sum = lo_poly_add(arena, sum,
                      is_open ? lo_poly_scale(arena, g->values[term.monomial], term.coefficient, 0)
                              : lo_poly_term(arena, term.monomial, term.coefficient));
  }
  return sum;
}

static const lo_poly *opaque(generator *g, lo_op op, const lo_poly *a, const lo_poly *b) {
  int first = in_register(g, a);
  return lo_bind(g->e, lo_binary(g->e, op, first, in_register(g, b)));
}

/* The least value of LOOP's symbol if SIDE is 1, the greatest if it is -1. */
static const lo_poly *limit(generator *g, const lo_step *loop, int side) {
  lo_arena *arena = g->e->arena;
  const lo_poly *result = NULL;
  for (int i = 0; i < loop->bounds.count; i++) {
    int64_t slope = side * lo_poly_at(loop->bounds.bounds[i], loop->symbol);
    if (slope <= 0)
      continue;
    /* Division rounds down, and a lower bound must be rounded up. */
    const lo_poly *value = lo_poly_scale(arena, translate(g, loop->bounds.bounds[i], loop->symbol),
                                         -side, side > 0 ? slope - 1 : 0);
    if (slope > 1)
      value = opaque(g, LO_OP_DIVIDE, value, lo_poly_constant(arena, slope));
    g->e->failed |= !value;
    result = result ? opaque(g, side > 0 ? LO_OP_MAX : LO_OP_MIN, result, value) : value;
  }
  g->e->failed |= !result;
  return result;
}

/* With LOWER NULL, the copies run once. */
static void emit_kernel(generator *g, const lo_kernel_part *part, const lo_poly *lower,
                        const lo_poly *upper) {
  lo_emitter *e = g->e;
  lo_call call = {0};
  for (int loop = 0; loop < e->nest->loop_count; loop++)
    call.counters[loop] = g->values[LO_COUNTER(loop)];
  for (int j = 0; j < part->kernel->jam_count; j++) {
    lo_jam jam = part->kernel->jams[j];
    if (part->unrolled & LO_LOOP_BIT(jam.loop)) {
      int block = LO_BLOCK_SYMBOL(lo_find_blocking(g->schedule, jam.loop, jam.factor));
      call.counters[jam.loop] = lo_poly_scale(e->arena, g->values[block], jam.factor, 0);
    }
  }
  int count = part->unrolled ? 1 : part->copy_count;
  lo_call *calls = LO_NEW(e->arena, lo_call, count);
  for (int c = 0; c < count; c++) {
    calls[c] = call;
    calls[c].statement = part->copies[c].statement;
  }
  lo_emit_kernel(e, part, calls, count, lower, upper);
}

static void emit_block(generator *g, const lo_step *outermost) {
  lo_call first = {0};
  for (int loop = 0; loop < g->e->nest->loop_count; loop++)
    first.counters[loop] = g->values[LO_COUNTER(loop)];
  lo_call last = first;
  for (const lo_step *step = outermost; step; step = step->child_count ? step->children[0] : NULL) {
    first.counters[step->symbol - LO_COUNTER(0)] = limit(g, step, 1);
    last.counters[step->symbol - LO_COUNTER(0)] = limit(g, step, -1);
  }
  if (!g->e->failed)
    lo_emit_block(g->e, &lo_block_kernel(outermost)->part, &first, &last);
}

/* NOLINTBEGIN(misc-no-recursion) */

static void emit(generator *g, const lo_step *step);

static void emit_loop(generator *g, const lo_step *step) {
  lo_emitter *e = g->e;
  const lo_poly *lower = limit(g, step, 1), *upper = limit(g, step, -1);
  e->failed |= LO_FIRST_SCRATCH + e->symbol_count == LO_SYMBOL_COUNT;
  if (e->failed)
    return;
  bool once = lo_poly_equal(lower, upper);
  g->values[step->symbol] =
      once ? lower : lo_poly_symbol(e->arena, LO_FIRST_SCRATCH + e->symbol_count);
  if (step->kind == LO_STEP_KERNEL) {
    emit_kernel(g, &step->part, once ? NULL : lower, once ? NULL : upper);
  } else if (once) {
    emit(g, step->children[0]);
  } else {
    int first = in_register(g, lower), last = in_register(g, upper);
    lo_counted_loop loop =
        lo_open_loop(e, &e->outside, lo_instruction_of(LO_OP_LOOP, -1, -1), first, last,
                     lo_constant(e, e->nest->region->index_type, 1));
    emit(g, step->children[0]);
    lo_close_loop(e, &loop);
    lo_close_if(e, loop.scope);
  }
  g->values[step->symbol] = NULL;
}

static void emit_branch(generator *g, const lo_step *step) {
  lo_emitter *e = g->e;
  int all = -1;
  for (int i = 0; i < step->bounds.count; i++) {
    int value = in_register(g, translate(g, step->bounds.bounds[i], 0));
    int holds = lo_binary(e, LO_OP_GE, value, lo_constant(e, e->nest->region->index_type, 0));
    all = all < 0 ? holds : lo_binary(e, LO_OP_AND, all, holds);
  }
  for (int c = 0; c < step->child_count; c++) {
    lo_scope_mark scope = lo_open_if(
        e,
        c ? lo_pure(e, lo_instruction_of(LO_OP_NOT, all, -1), e->nest->region->boolean_type) : all);
    emit(g, step->children[c]);
    lo_close_if(e, scope);
  }
}

static void emit(generator *g, const lo_step *step) {
  if (g->e->failed)
    return;
  lo_scope_mark scope = lo_open_scope(g->e);
  if (lo_block_kernel(step))
    emit_block(g, step);
  else if (step->symbol)
    emit_loop(g, step);
  else if (step->kind == LO_STEP_KERNEL)
    emit_kernel(g, &step->part, NULL, NULL);
  else if (step->kind == LO_STEP_IF)
    emit_branch(g, step);
  else
    for (int c = 0; c < step->child_count; c++)
      emit(g, step->children[c]);
  lo_close_scope(g->e, scope);
}

/* NOLINTEND(misc-no-recursion) */

lo_reason lo_validate_and_emit(lo_emitter *e, const lo_choice *choice, lo_domain facts) {
  lo_schedule schedule = lo_schedule_plan(choice, facts);
  if (!schedule.root)
    return LO_REASON_TOO_LARGE;
  /* Under contradictory facts every plan is valid, and its code is empty. */
  if (!schedule.root->statements)
    return LO_REASON_UNPROFITABLE;
  lo_flaw flaw = lo_validate(choice, &schedule, facts);
  if (flaw)
    return flaw == LO_FLAW_UNDECIDED ? LO_REASON_QUOTA : LO_REASON_PLAN_REJECTED;
  e->schedule = lo_copy(e->arena, &schedule, 1, sizeof schedule);
  generator g = {.e = e, .schedule = &schedule};
  emit(&g, schedule.root);
  return e->failed ? LO_REASON_TOO_LARGE : LO_REASON_NONE;
}

/* Emit one run of a statement: for one iteration, or for all the lanes of a vector loop.

   A value that is known to be in a place is not loaded again, and a store that is overwritten
   before it is read is dropped.

   Conditions become data.  Memory is touched only under its condition, unless the iteration is sure
   to touch the same place.  Arithmetic that could trap runs in every iteration, but gets zeros, and
   a divisor of one, where its condition is false; those raise nothing:

       if (b[i] > 0)            p = b[i] > 0;
         a[i] += b[i]*c[i];     t = (p ? a[i] : 0) + (p ? b[i] : 0) * (p ? c[i] : 0);
                                if (p) a[i] = t; */
#include <stdlib.h>

#include "writer.h"

static lo_conflict conflict(const lo_writer *w, int a, int b) {
  return w->places.conflicts[a * w->places.count + b];
}

static int variable_for(lo_writer *w, const lo_place *place) {
  return place->in_register ? lo_home(w->e, place->node->access->array, true) : place->kept_in;
}

void lo_forget_places(lo_writer *w) {
  w->loads.count = 0;
  for (lo_place *place = w->places.items; place < w->places.items + w->places.count; place++) {
    place->value = place->value_when = -1;
    place->speculated = false;
    place->unread_to = 0;
    place->deferred = NULL;
    place->partials = NULL;
    place->narrow_sum = NULL;
    place->carry = -1;
  }
}

int lo_read_fixed_place(lo_writer *w, const lo_place *place) {
  int variable = variable_for(w, place);
  lo_request request = {.place = place, .node = place->node, .address = -1};
  return variable >= 0
             ? lo_value_of(w->e, &w->e->outside, variable)
             : lo_append(w->e, &w->e->outside, lo_access_in_lane(w, &request, LO_OP_LOAD, 0),
                         place->node->type);
}

static bool differs_by_lane(const lo_writer *w, const lo_request *request) {
  return w->e->lanes &&
         (request->place->offset ? request->place->moves
                                 : request->consecutive || lo_is_wide(w->e, request->address));
}

static int read_place(lo_writer *w, int at, const lo_request *request) {
  lo_emitter *e = w->e;
  const lo_place *place = request->place;
  if (differs_by_lane(w, request))
    return lo_load_wide(w, request);
  int variable = variable_for(w, place), when = lo_any_lane(e, request->when);
  bool invariant = !place->moves && !place->written &&
                   lo_is_alone(&w->places, at, LO_CONFLICT_CARRIED, true) &&
                   (when < 0 || !e->facts[when].varies);
  lo_instruction instruction = variable >= 0 ? lo_instruction_of(LO_OP_COPY, variable, -1)
                                             : lo_access_in_lane(w, request, LO_OP_LOAD, 0);
  int value =
      lo_append_if(e, invariant ? &e->outside : w->body, when, instruction, place->node->type);
  return e->lanes && place->reduction ? lo_split_partials(e, place->reduction, value) : value;
}

static int load(lo_writer *w, int at, lo_request request) {
  lo_place *place = &w->places.items[at];
  int when = request.when;
  if (place->value >= 0 && (place->value_when < 0 || place->value_when == when))
    return place->value;
  place->speculated = when >= 0;
  request.when = place->always_used || variable_for(w, place) >= 0 ? -1 : when;
  place->value = read_place(w, at, &request);
  place->value_when = request.when;
  for (int other = 0; other < w->places.count; other++)
    if (other == at ||
        conflict(w, at, other) >= (w->e->lanes ? LO_CONFLICT_CARRIED : LO_CONFLICT_SAME_ITERATION))
      w->places.items[other].unread_to = 0;
  return place->value;
}

/* What a place that does not move is left with, when all the lanes have stored VALUE there. */
static int final_value(lo_writer *w, const lo_place *place, int value) {
  if (!w->e->lanes)
    return value;
  return place->reduction ? lo_combine_partials(w->e, place->reduction, value)
                          : lo_lane(w->e, value, w->e->lanes - 1);
}

static void write_memory(lo_writer *w, lo_place *place, const lo_request *request, int value) {
  lo_emitter *e = w->e;
  for (int i = place->unread_from; request->when < 0 && i < place->unread_to; i++)
    if (w->body->items[i].op == LO_OP_STORE)
      w->body->items[i].op = LO_OP_NONE;
  place->unread_from = w->body->count;
  if (differs_by_lane(w, request) || lo_is_wide(e, request->when)) {
    lo_store_wide(w, request, value);
  } else {
    lo_instruction instruction = lo_access_in_lane(w, request, LO_OP_STORE, 0);
    instruction.args[1] = final_value(w, place, value);
    lo_append_if(e, w->body, request->when, instruction, NULL);
  }
  place->unread_to = request->when < 0 ? w->body->count : 0;
  w->loads.count = 0;
}

static void write_place(lo_writer *w, lo_place *place, const lo_request *request, int value) {
  lo_emitter *e = w->e;
  const lo_array *array = &e->nest->arrays[request->node->access->array];
  int variable = variable_for(w, place);
  if (array->kind == LO_ARRAY_OUTPUT) {
    lo_instruction output = lo_instruction_of(LO_OP_OUTPUT, value, -1);
    output.constant = array->base;
    lo_append(e, w->body, output, NULL);
  } else if (variable >= 0) {
    /* In vectors, a variable that each iteration has to itself lives only in place->value. */
    if (!e->lanes || !(place->partials ||
                       (place->in_register && (array->private_in & LO_LOOP_BIT(w->kernel->loop)))))
      lo_assign(e, w->body, variable, final_value(w, place, value));
  } else if (e->lanes && lo_is_stored_interleaved(w, place)) {
    place->deferred = request->node;
  } else {
    write_memory(w, place, request, value);
  }
}

static void store(lo_writer *w, int at, lo_request request, int value) {
  lo_emitter *e = w->e;
  lo_place *place = &w->places.items[at];
  int when = request.when;
  if (when >= 0 &&
      (variable_for(w, place) >= 0 ||
       (place->always_written && lo_is_alone(&w->places, at, LO_CONFLICT_GUARDED, true)))) {
    request.when = -1;
    value = lo_wide_select(e, when, value, load(w, at, request));
    when = -1;
  }
  write_place(w, place, &request, value);
  lo_note_store(w, at, when, value);
}

void lo_note_store(lo_writer *w, int at, int when, int value) {
  lo_emitter *e = w->e;
  lo_place *place = &w->places.items[at];
  /* Vectors keep only the dependences that a load has under its own condition. */
  for (int other = 0; other < w->places.count; other++)
    if (conflict(w, at, other) >=
        (w->places.items[other].speculated ? LO_CONFLICT_CARRIED : LO_CONFLICT_SAME_ITERATION))
      w->places.items[other].value = -1;
  /* What is known where the store does not happen is still good. */
  bool known = when >= 0 && value >= 0 && place->value >= 0 && place->value_when < 0 &&
               lo_is_alone(&w->places, at, LO_CONFLICT_GUARDED, true);
  place->value = known ? lo_wide_select(e, when, value, place->value) : value;
  place->value_when = known ? -1 : when;
}

/* How POLY changes from one lane to the next; NULL if it does not. */
static const lo_poly *step_across_lanes(const lo_writer *w, const lo_poly *poly) {
  return w->e->lanes && poly && lo_poly_mentions(poly, w->counter, w->counter)
             ? lo_poly_coefficient(w->e->arena, poly, w->counter)
             : NULL;
}

static int index_value(lo_writer *w, const lo_node *node, const lo_call *call, lo_spread spread) {
  bool by_lanes = spread == LO_SPREAD_LANES;
  lo_emitter *e = w->e;
  const lo_poly *poly = lo_for_call(e, node->poly, call), *step = step_across_lanes(w, poly);
  const lo_type *type = node->type->wrapping;
  int value = lo_evaluate(e, type, poly);
  if (node->base >= 0)
    value = lo_binary(e, LO_OP_ADD, lo_value_ahead(e, node->base), value);
  if (!step || !spread)
    return lo_convert(e, node->type, value);
  value = lo_convert(e, type, value);
  lo_instruction convert = lo_instruction_of(
      LO_OP_CONVERT, lo_progression(e, value, lo_evaluate(e, type, step), by_lanes), -1);
  return by_lanes ? lo_by_lanes(e, convert, node->type, -1) : lo_widened(e, convert, node->type);
}

/* Across the lanes only the signs matter, so the first value is clamped, and narrow lanes will do.
 */
static int test_value(lo_writer *w, const lo_poly *poly) {
  enum { LARGEST_STEP = 1 << 16 };
  lo_emitter *e = w->e;
  const lo_type *type = e->nest->region->index_type;
  const lo_poly *step = step_across_lanes(w, poly);
  int value = lo_evaluate(e, type, poly);
  if (lo_poly_is_constant(step) && llabs(lo_poly_at(step, 0)) <= LARGEST_STEP) {
    int64_t reach = llabs(lo_poly_at(step, 0)) * e->lanes;
    value = lo_binary(e, LO_OP_MIN, value, lo_constant(e, type, reach));
    value = lo_binary(e, LO_OP_MAX, value, lo_constant(e, type, -reach));
    const lo_type *word = lo_integer_type(e, sizeof(int32_t), true);
    type = lo_fills_vectors(e, word) ? word : type;
  }
  if (step) {
    value = lo_convert(e, type->wrapping, value);
    value = lo_progression(e, value, lo_evaluate(e, type->wrapping, step), false);
    value = lo_widened(e, lo_instruction_of(LO_OP_CONVERT, value, -1), type);
  }
  return lo_widened(e, lo_instruction_of(LO_OP_GE, value, lo_constant(e, type, 0)),
                    e->nest->region->boolean_type);
}

/* Whether the constant OPERAND, as operand I of NODE, raises nothing when the other one is zero. */
static bool is_harmless(const lo_node *node, int i, const lo_node *operand) {
  const lo_value *constant = operand->op == LO_OP_EXTERNAL ? operand->source : NULL;
  if (!constant || (constant->op != LO_OP_CONSTANT && !constant->ordinary) || node->args[1] < 0 ||
      node->args[2] >= 0)
    return false;
  if (node->op == LO_OP_DIVIDE)
    return i == 1 && constant->nonzero;
  return node->op == LO_OP_ADD || node->op == LO_OP_MUL ||
         (node->op >= LO_OP_LT && node->op <= LO_OP_NE) ||
         (node->op == LO_OP_SUB && constant->ordinary);
}

static int operate(lo_writer *w, const lo_statement *statement, const lo_node *node,
                   lo_instruction instruction, int when, lo_spread spread) {
  lo_emitter *e = w->e;
  instruction.source = instruction.at = node->source;
  bool wide = false;
  for (int i = 0; i < LO_MAX_OPERANDS; i++)
    wide |= lo_is_wide(e, instruction.args[i]);
  if (node->op == LO_OP_CALL && node->source->iteration)
    return lo_emit_iteration(w, instruction, when, lo_emit_more);
  if (node->op == LO_OP_CALL && when >= 0)
    return wide ? lo_call_where(e, instruction, node->type, when)
                : lo_append_if(e, w->body, lo_any_lane(e, when), instruction, node->type);
  if (when < 0)
    return wide && spread == LO_SPREAD_LANES ? lo_by_lanes(e, instruction, node->type, -1)
                                             : lo_widened(e, instruction, node->type);
  bool spared = false;
  for (int i = 0; i < LO_MAX_OPERANDS && instruction.args[i] >= 0; i++) {
    int *arg = &instruction.args[i];
    bool divisor = node->op == LO_OP_DIVIDE && i == 1;
    if (!spared && is_harmless(node, i, &statement->nodes[node->args[i]]))
      spared = true;
    else if (divisor || e->facts[*arg].zeroed_by != when)
      *arg = lo_wide_select(e, when, *arg, lo_constant(e, e->code.registers[*arg].type, divisor));
  }
  int result = lo_widened(e, instruction, node->type);
  if (node->op == LO_OP_MUL || node->op == LO_OP_DIVIDE || node->op == LO_OP_SQRT ||
      (!spared && (node->op == LO_OP_ADD || node->op == LO_OP_SUB || node->op == LO_OP_CONVERT)))
    e->facts[result].zeroed_by = when;
  return result;
}

/* What is hoisted out of the loop leaves the test of its condition behind. */
static bool stays_in_loop(const lo_emitter *e, const lo_instruction *instruction) {
  for (int i = 0; i < LO_MAX_OPERANDS && instruction->args[i] >= 0; i++) {
    const lo_register_facts *facts = &e->facts[instruction->args[i]];
    const int *parts = facts->vectors ? facts->vectors : facts->lanes;
    if (parts ? e->facts[parts[0]].varies : facts->varies)
      return true;
  }
  return false;
}

static int emit_node(lo_writer *w, const lo_run *run, int n, const int *registers, lo_spread spread,
                     const bool *holds) {
  lo_emitter *e = w->e;
  const lo_node *node = &run->statement->nodes[n];
  if (node->op == LO_OP_NONE)
    return -1;
  lo_instruction instruction = lo_instruction_of(node->op, -1, -1);
  for (int i = 0; i < LO_MAX_OPERANDS; i++)
    instruction.args[i] = node->args[i] < 0 ? -1 : registers[node->args[i]];
  int when = node->when < 0 ? -1 : registers[node->when], at = run->places[n];
  if (when >= 0 && holds && holds[node->when] &&
      (at >= 0 ? w->places.items[at].moves : stays_in_loop(e, &instruction)))
    when = -1;
  lo_request request = {at < 0 ? NULL : &w->places.items[at],
                        node,
                        instruction.args[0],
                        when,
                        spread == LO_SPREAD_LANES,
                        spread == LO_SPREAD_VECTOR && at >= 0 && !node->access->offset};
  switch (node->op) {
  case LO_OP_CONSTANT:
    return lo_constant(e, node->type, node->constant);
  case LO_OP_INDEX:
    return index_value(w, node, &run->call, spread);
  case LO_OP_TEST:
    return test_value(w, lo_for_call(e, node->poly, &run->call));
  case LO_OP_LOAD:
    return run->call.statement < request.place->summed_by &&
                   run->call.statement != request.place->added_by
               ? request.place->before
               : load(w, at, request);
  case LO_OP_STORE:
    store(w, at, request, instruction.args[1]);
    return -1;
  default:
    return operate(w, run->statement, node, instruction, when, spread);
  }
}

void lo_emit_more(lo_writer *w, const lo_run *run, int *registers, const bool *wanted,
                  const bool *holds) {
  lo_emitter *e = w->e;
  const lo_spread *spreads =
      e->lanes ? lo_find_spreads(e->nest, run->statement, w->kernel->loop) : NULL;
  for (int n = 0; n < run->statement->node_count && !e->failed; n++)
    if (!wanted || wanted[n])
      registers[n] = emit_node(w, run, n, registers, spreads ? spreads[n] : LO_SPREAD_NONE, holds);
}

int *lo_emit_nodes(lo_writer *w, const lo_run *run, const bool *wanted) {
  int *registers = LO_NEW(w->e->arena, int, run->statement->node_count);
  lo_emit_more(w, run, registers, wanted, NULL);
  return registers;
}

/* Emit an innermost loop: its statements one after the other, for each copy in turn.

   A value that is known to be in a place is not loaded again, a store that is overwritten before it
   is read is dropped, and a place that does not move stays in a register.

   Conditions become data.  Memory is touched only under its condition, unless the iteration is sure
   to touch the same place.  Arithmetic that could trap runs in every iteration, but gets zeros, and
   a divisor of one, where its condition is false; those raise nothing:

       if (b[i] > 0)            p = b[i] > 0;
         a[i] += b[i]*c[i];     t = (p ? a[i] : 0) + (p ? b[i] : 0) * (p ? c[i] : 0);
                                if (p) a[i] = t; */
#include "places.h"

typedef struct writer {
  lo_emitter *e;
  lo_places places;
  int counter;     /* the loop's symbol, or 0 */
  int lower;       /* its first value */
  lo_stream *body; /* where accesses go that cannot be hoisted */
  lo_stream steps; /* for narrow copies of the counter: result = args[0] + args[1] */
} writer;

static lo_conflict conflict(const writer *w, int a, int b) {
  return w->places.conflicts[a * w->places.count + b];
}

static int home_of(lo_emitter *e, int array, bool in_register) {
  if (e->homes[array] >= 0)
    return e->homes[array];
  const lo_array *variable = &e->nest->arrays[array];
  lo_instruction start = lo_instruction_of(in_register ? LO_OP_CONSTANT : LO_OP_BUFFER, -1, -1);
  if (in_register) {
    e->homes[array] = lo_new_register(e, variable->type, true);
    lo_assign(e, &e->setup, e->homes[array], lo_append(e, &e->setup, start, variable->type));
    return e->homes[array];
  }
  start.element = variable->type;
  start.constant = 1;
  LO_EACH (loop, variable->private_in)
    start.constant *= e->storage[array].sizes[loop] ? e->storage[array].sizes[loop] : 1;
  return e->homes[array] = lo_append(e, &e->setup, start, e->nest->region->pointer_type);
}

static int add_to_pointer(lo_emitter *e, int pointer, const lo_poly *bytes) {
  const lo_type *index = e->nest->region->index_type;
  if (bytes && !bytes->count)
    return pointer;
  return lo_binary(e, LO_OP_ADD, pointer,
                   lo_convert(e, index->wrapping, lo_evaluate(e, index, bytes)));
}

int lo_row_pointer(lo_emitter *e, const lo_array *array, const lo_poly *offset) {
  lo_instruction load =
      lo_instruction_of(LO_OP_LOAD, add_to_pointer(e, lo_value_ahead(e, array->base), offset), -1);
  load.source = load.at = array->table;
  return lo_pure(e, load, array->table->type);
}

/* Places a constant apart share a pointer, and this is PLACE's distance from it.  The compiler
   takes a pointer never to lie before its object, so that is the address of the highest of them. */
static int64_t displacement(const writer *w, const lo_place *place) {
  int64_t least = 0, gap = 0;
  for (int at = 0; at < w->places.count; at++) {
    const lo_place *other = &w->places.items[at];
    if (other->node->access->array == place->node->access->array &&
        (!place->row || lo_poly_equal(place->row, other->row)) &&
        lo_poly_gap(place->offset, other->offset, &gap) && gap < least)
      least = gap;
  }
  return least;
}

/* The load or store of PLACE; ADDRESS is used if that is computed from data. */
static lo_instruction access_to(writer *w, const lo_place *place, lo_op op, int address) {
  lo_emitter *e = w->e;
  const lo_access *access = place->node->access;
  lo_instruction instruction = lo_instruction_of(op, address, -1);
  instruction.source = access->reference;
  instruction.at = place->node->source;
  if (place->offset) {
    const lo_array *array = &e->nest->arrays[access->array];
    int base = array->table        ? lo_row_pointer(e, array, place->row)
               : access->reference ? lo_value_ahead(e, array->base)
                                   : home_of(e, access->array, false);
    const lo_poly *bytes = array->table ? place->column : place->offset;
    instruction.constant =
        lo_poly_is_constant(bytes) ? lo_poly_at(bytes, 0) : displacement(w, place);
    instruction.args[0] =
        add_to_pointer(e, base, lo_poly_scale(e->arena, bytes, 1, -instruction.constant));
  }
  return instruction;
}

/* INSTRUCTION if WHEN holds, and otherwise zero. */
static int append_if(lo_emitter *e, lo_stream *stream, int when, lo_instruction instruction,
                     const lo_type *type) {
  if (when < 0)
    return lo_append(e, stream, instruction, type);
  int variable = type ? lo_new_register(e, type, true) : -1;
  if (type)
    lo_assign(e, stream, variable, lo_constant(e, type, 0));
  lo_append(e, stream, lo_instruction_of(LO_OP_IF, when, -1), NULL);
  int result = lo_append(e, stream, instruction, type);
  if (type)
    lo_assign(e, stream, variable, result);
  lo_append(e, stream, lo_instruction_of(LO_OP_END_IF, -1, -1), NULL);
  if (type) {
    result = lo_append(e, stream, lo_instruction_of(LO_OP_COPY, variable, -1), type);
    e->facts[result].zeroed_by = when;
  }
  return result;
}

static int variable_for(writer *w, const lo_place *place) {
  return place->in_register ? home_of(w->e, place->node->access->array, true) : place->kept_in;
}

static int load(writer *w, int at, int address, int when) {
  lo_emitter *e = w->e;
  lo_place *place = &w->places.items[at];
  if (place->value >= 0 && (place->value_when < 0 || place->value_when == when))
    return place->value;
  int variable = variable_for(w, place);
  place->speculated = when >= 0;
  when = place->always_used || variable >= 0 ? -1 : when;
  bool invariant = !place->moves && !place->written &&
                   lo_is_alone(&w->places, at, LO_CONFLICT_CARRIED, true) &&
                   (when < 0 || !e->facts[when].varies);
  lo_instruction instruction = variable >= 0 ? lo_instruction_of(LO_OP_COPY, variable, -1)
                                             : access_to(w, place, LO_OP_LOAD, address);
  place->value =
      append_if(e, invariant ? &e->outside : w->body, when, instruction, place->node->type);
  place->value_when = when;
  for (int other = 0; other < w->places.count; other++)
    if (other == at || conflict(w, at, other) == LO_CONFLICT_SAME_ITERATION)
      w->places.items[other].unread_store = -1;
  return place->value;
}

static void store(writer *w, int at, const lo_node *node, int address, int value, int when) {
  lo_emitter *e = w->e;
  lo_place *place = &w->places.items[at];
  const lo_array *array = &e->nest->arrays[node->access->array];
  int variable = variable_for(w, place);
  if (when >= 0 && (variable >= 0 || (place->always_written &&
                                      lo_is_alone(&w->places, at, LO_CONFLICT_GUARDED, true)))) {
    value = lo_select(e, when, value, load(w, at, address, -1));
    when = -1;
  }
  if (array->kind == LO_ARRAY_OUTPUT) {
    lo_instruction output = lo_instruction_of(LO_OP_OUTPUT, value, -1);
    output.constant = array->base;
    lo_append(e, w->body, output, NULL);
  } else if (variable >= 0) {
    lo_assign(e, w->body, variable, value);
  } else {
    lo_instruction instruction = access_to(w, place, LO_OP_STORE, address);
    instruction.args[1] = value;
    instruction.at = node->source;
    instruction.source = node->access->reference;
    if (when < 0 && place->unread_store >= 0)
      w->body->items[place->unread_store].op = LO_OP_NONE;
    append_if(e, w->body, when, instruction, NULL);
    place->unread_store = when < 0 ? w->body->count - 1 : -1;
  }
  /* Vectors keep only the dependences that a load has under its own condition. */
  for (int other = 0; other < w->places.count; other++)
    if (conflict(w, at, other) >=
        (w->places.items[other].speculated ? LO_CONFLICT_CARRIED : LO_CONFLICT_SAME_ITERATION))
      w->places.items[other].value = -1;
  /* What is known where the store does not happen is still good. */
  bool known = when >= 0 && place->value >= 0 && place->value_when < 0 &&
               lo_is_alone(&w->places, at, LO_CONFLICT_GUARDED, true);
  place->value = known ? lo_select(e, when, value, place->value) : value;
  place->value_when = known ? -1 : when;
}

/* The loop's counter in a narrow type has a variable of its own, which makes narrow vectors. */
static int narrow_counter(writer *w, const lo_type *type) {
  lo_emitter *e = w->e;
  for (int i = 0; i < w->steps.count; i++)
    if (e->code.registers[w->steps.items[i].result].type == type)
      return w->steps.items[i].args[0];
  int variable = lo_new_register(e, type, true);
  lo_assign(e, &e->outside, variable, lo_convert(e, type, w->lower));
  int now = lo_append(e, &e->inside, lo_instruction_of(LO_OP_COPY, variable, -1), type);
  lo_instruction step = lo_instruction_of(LO_OP_ADD, now, lo_constant(e, type, 1));
  step.result = variable;
  lo_append(e, &w->steps, step, NULL);
  return now;
}

static int index_value(writer *w, const lo_node *node, const lo_call *call) {
  lo_emitter *e = w->e;
  const lo_poly *poly = lo_for_call(e, node->poly, call);
  const lo_type *type = node->type->wrapping;
  int value = 0;
  if (poly && w->counter && lo_poly_mentions(poly, w->counter, w->counter)) {
    int step = lo_evaluate(e, type, lo_poly_coefficient(e->arena, poly, w->counter));
    int start = lo_evaluate(
        e, type, lo_poly_substitute(e->arena, poly, w->counter, lo_poly_constant(e->arena, 0)));
    value = lo_binary(e, LO_OP_ADD, lo_binary(e, LO_OP_MUL, narrow_counter(w, type), step), start);
  } else {
    value = lo_evaluate(e, type, poly);
  }
  return lo_convert(e, node->type,
                    node->base < 0 ? value
                                   : lo_binary(e, LO_OP_ADD, lo_value_ahead(e, node->base), value));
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

static int operate(writer *w, const lo_statement *statement, const lo_node *node,
                   lo_instruction instruction, int when) {
  lo_emitter *e = w->e;
  instruction.source = instruction.at = node->source;
  if (when < 0)
    return lo_pure(e, instruction, node->type);
  if (node->op == LO_OP_CALL)
    return append_if(e, w->body, when, instruction, node->type);
  bool spared = false;
  for (int i = 0; i < LO_MAX_OPERANDS && instruction.args[i] >= 0; i++) {
    int *arg = &instruction.args[i];
    bool divisor = node->op == LO_OP_DIVIDE && i == 1;
    if (!spared && is_harmless(node, i, &statement->nodes[node->args[i]]))
      spared = true;
    else if (divisor || e->facts[*arg].zeroed_by != when)
      *arg = lo_select(e, when, *arg, lo_constant(e, e->code.registers[*arg].type, divisor));
  }
  int result = lo_pure(e, instruction, node->type);
  if (node->op == LO_OP_MUL || node->op == LO_OP_DIVIDE || node->op == LO_OP_SQRT ||
      (!spared && (node->op == LO_OP_ADD || node->op == LO_OP_SUB || node->op == LO_OP_CONVERT)))
    e->facts[result].zeroed_by = when;
  return result;
}

static int emit_node(writer *w, const lo_run *run, int n, const int *registers) {
  lo_emitter *e = w->e;
  const lo_node *node = &run->statement->nodes[n];
  const lo_type *index = e->nest->region->index_type;
  lo_instruction instruction = lo_instruction_of(node->op, -1, -1);
  for (int i = 0; i < LO_MAX_OPERANDS; i++)
    instruction.args[i] = node->args[i] < 0 ? -1 : registers[node->args[i]];
  int when = node->when < 0 ? -1 : registers[node->when];
  switch (node->op) {
  case LO_OP_NONE:
    return -1;
  case LO_OP_CONSTANT:
    return lo_constant(e, node->type, node->constant);
  case LO_OP_INDEX:
    return index_value(w, node, &run->call);
  case LO_OP_TEST:
    return lo_binary(e, LO_OP_GE, lo_evaluate(e, index, lo_for_call(e, node->poly, &run->call)),
                     lo_constant(e, index, 0));
  case LO_OP_LOAD:
    return load(w, run->places[n], instruction.args[0], when);
  case LO_OP_STORE:
    store(w, run->places[n], node, instruction.args[0], instruction.args[1], when);
    return -1;
  default:
    return operate(w, run->statement, node, instruction, when);
  }
}

static lo_run *list_runs(lo_emitter *e, const lo_kernel_part *part, const lo_call *calls,
                         int *count) {
  const lo_plan *kernel = part->kernel;
  *count = part->unrolled ? part->copy_count : *count;
  lo_run *runs = LO_NEW(e->arena, lo_run, *count);
  for (int r = 0; r < *count; r++) {
    lo_run *run = &runs[r];
    run->call = calls[part->unrolled ? 0 : r];
    run->call.statement = part->unrolled ? part->copies[r].statement : run->call.statement;
    for (int j = 0; part->unrolled && j < kernel->jam_count; j++) {
      const lo_poly **counter = &run->call.counters[kernel->jams[j].loop];
      *counter = lo_poly_scale(e->arena, *counter, 1, part->copies[r].offsets[j]);
    }
    const lo_statement *whole = &e->nest->statements[run->call.statement];
    lo_statement folded = lo_statement_within(
        e->nest, whole, lo_domain_meet(e->arena, whole->domain, kernel->within));
    run->statement = lo_copy(e->arena, &folded, 1, sizeof folded);
  }
  return runs;
}

static void keep_in_registers(writer *w) {
  lo_emitter *e = w->e;
  for (int at = 0; at < w->places.count; at++) {
    lo_place *place = &w->places.items[at];
    if (place->moves || place->in_register || !place->always_written ||
        !lo_is_alone(&w->places, at, LO_CONFLICT_CARRIED, false))
      continue;
    int first =
        place->node->op == LO_OP_LOAD || place->node->when >= 0
            ? lo_append(e, &e->outside, access_to(w, place, LO_OP_LOAD, -1), place->node->type)
            : lo_constant(e, place->node->type, 0);
    place->kept_in = lo_new_register(e, place->node->type, true);
    lo_assign(e, &e->outside, place->kept_in, first);
  }
}

static void finish_loop(writer *w, const lo_counted_loop *loop) {
  lo_emitter *e = w->e;
  for (int i = 0; i < w->steps.count; i++) {
    const lo_instruction *step = &w->steps.items[i];
    lo_assign(e, &e->inside, step->result, lo_binary(e, LO_OP_ADD, step->args[0], step->args[1]));
  }
  lo_close_loop(e, loop);
  for (int at = 0; at < w->places.count; at++) {
    const lo_place *place = &w->places.items[at];
    if (place->kept_in < 0)
      continue;
    lo_instruction last = access_to(w, place, LO_OP_STORE, -1);
    last.args[1] = lo_append(e, &e->outside, lo_instruction_of(LO_OP_COPY, place->kept_in, -1),
                             place->node->type);
    lo_append(e, &e->outside, last, NULL);
  }
  lo_close_if(e, loop->scope);
}

void lo_emit_kernel(lo_emitter *e, const lo_kernel_part *part, const lo_call *calls, int count,
                    const lo_poly *lower, const lo_poly *upper) {
  const lo_type *index = e->nest->region->index_type;
  const lo_plan *kernel = part->kernel;
  lo_run *runs = list_runs(e, part, calls, &count);
  writer w = {.e = e, .body = lower ? &e->inside : &e->outside};
  lo_counted_loop loop = {0};
  if (lower) {
    w.lower = lo_evaluate(e, index, lower);
    loop = lo_open_loop(e, &e->inside, lo_instruction_of(LO_OP_LOOP, -1, -1), w.lower,
                        lo_evaluate(e, index, upper), lo_constant(e, index, 1));
    w.counter = loop.symbol;
  }
  w.places = lo_find_places(e, kernel, runs, count, w.counter, lower);
  if (e->failed)
    return;
  if (lower) {
    keep_in_registers(&w);
    lo_instruction *head = &e->inside.items[0];
    lo_loop_accesses accesses = {e->arena, w.places, w.counter};
    head->kernel = kernel;
    head->constant = lo_safe_lanes(&accesses, kernel);
    head->minor =
        (kernel->jam_count && !part->unrolled) ||
        e->nest->arrays[lo_statement_store(runs[count - 1].statement)->access->array].is_panel;
    bool vector = kernel->vector && !lo_misleads_vectorizer(&accesses);
    head->role = kernel->peeled || part->edge ? LO_ROLE_LEFT_OVER
                 : vector                     ? LO_ROLE_VECTOR
                                              : LO_ROLE_SCALAR;
    for (int r = 0; r < count; r++)
      head->loops |= LO_LOOP_BIT(runs[r].statement->loop);
  }
  for (int r = 0; r < count; r++) {
    int *registers = LO_NEW(e->arena, int, runs[r].statement->node_count);
    for (int n = 0; n < runs[r].statement->node_count; n++)
      registers[n] = emit_node(&w, &runs[r], n, registers);
  }
  if (lower)
    finish_loop(&w, &loop);
}

/* Registers, instructions and control flow of the generated code. */
#include <string.h>

#include "emitter.h"

void lo_start_emitter(lo_emitter *e, const lo_choice *choice) {
  const lo_nest *nest = choice->nest;
  *e = (lo_emitter){.arena = nest->arena,
                    .nest = nest,
                    .storage = choice->storage,
                    .ahead = LO_NEW(nest->arena, int, nest->region->value_count),
                    .homes = LO_NEW(nest->arena, int, nest->array_count)};
  for (int s = 0; s < LO_SYMBOL_COUNT; s++)
    e->symbols[s] = -1;
  for (int v = 0; v < nest->region->value_count; v++)
    e->ahead[v] = -1;
  for (int a = 0; a < nest->array_count; a++)
    e->homes[a] = -1;
}

int lo_new_register(lo_emitter *e, const lo_type *type, bool variable) {
  int count = e->code.register_count;
  *LO_APPEND(e->arena, e->facts, count) = (lo_register_facts){.zeroed_by = -1};
  *LO_APPEND(e->arena, e->code.registers, e->code.register_count) = (lo_register){type, variable};
  e->failed |= count > LO_MAX_INSTRUCTIONS;
  return count - 1;
}

lo_instruction lo_instruction_of(lo_op op, int a, int b) {
  return (lo_instruction){.op = op, .result = -1, .args = {a, b, -1, -1, -1, -1}};
}

int lo_append(lo_emitter *e, lo_stream *stream, lo_instruction instruction, const lo_type *type) {
  if (type) {
    instruction.result = lo_new_register(e, type, false);
    e->facts[instruction.result].varies = stream == &e->inside;
  }
  *LO_APPEND(e->arena, stream->items, stream->count) = instruction;
  return instruction.result;
}

void lo_assign(lo_emitter *e, lo_stream *stream, int to, int from) {
  lo_instruction copy = lo_instruction_of(LO_OP_COPY, from, -1);
  copy.result = to;
  lo_append(e, stream, copy, NULL);
}

lo_instruction lo_control(lo_op op, int condition, int guess) {
  lo_instruction instruction = lo_instruction_of(op, condition, -1);
  instruction.constant = guess;
  return instruction;
}

int lo_variable(lo_emitter *e, lo_stream *stream, int first) {
  int variable = lo_new_register(e, e->code.registers[first].type, true);
  lo_assign(e, stream, variable, first);
  return variable;
}

int lo_value_of(lo_emitter *e, lo_stream *stream, int variable) {
  return lo_append(e, stream, lo_instruction_of(LO_OP_COPY, variable, -1),
                   e->code.registers[variable].type);
}

static bool same_operation(const lo_instruction *a, const lo_instruction *b, const lo_type *type) {
  if (a->op != b->op || memcmp(a->args, b->args, sizeof a->args) != 0 ||
      a->constant != b->constant ||
      (a->lanes && b->lanes &&
       memcmp(a->lanes, b->lanes, (size_t)type->lanes * sizeof *a->lanes) != 0))
    return false;
  return a->source == b->source || (a->source && b->source && a->source->code == b->source->code &&
                                    a->source->handle == b->source->handle);
}

int lo_pure(lo_emitter *e, lo_instruction instruction, const lo_type *type) {
  for (int i = e->known.count - 1; i >= 0; i--) {
    const lo_instruction *old = &e->known.items[i];
    if (e->code.registers[old->result].type == type && same_operation(old, &instruction, type))
      return old->result;
  }
  bool varies = false;
  for (int i = 0; i < LO_MAX_OPERANDS; i++)
    varies |= instruction.args[i] >= 0 && e->facts[instruction.args[i]].varies;
  for (int i = 0; instruction.op == LO_OP_BUILD && i < type->lanes; i++)
    varies |= e->facts[instruction.lanes[i]].varies;
  instruction.result = lo_append(e, varies ? &e->inside : &e->outside, instruction, type);
  lo_append(e, &e->known, instruction, NULL);
  return instruction.result;
}

int lo_append_if(lo_emitter *e, lo_stream *stream, int when, lo_instruction instruction,
                 const lo_type *type) {
  if (when < 0)
    return lo_append(e, stream, instruction, type);
  int variable = type ? lo_variable(e, stream, lo_constant(e, type, 0)) : -1;
  lo_append(e, stream, lo_control(LO_OP_IF, when, LO_EVEN), NULL);
  int result = lo_append(e, stream, instruction, type);
  if (type)
    lo_assign(e, stream, variable, result);
  lo_append(e, stream, lo_instruction_of(LO_OP_END_IF, -1, -1), NULL);
  if (type) {
    result = lo_value_of(e, stream, variable);
    e->facts[result].zeroed_by = when;
  }
  return result;
}

int lo_constant(lo_emitter *e, const lo_type *type, int64_t value) {
  lo_instruction instruction = lo_instruction_of(LO_OP_CONSTANT, -1, -1);
  instruction.constant = value;
  int result = lo_pure(e, instruction, type);
  e->facts[result].is_constant = true;
  e->facts[result].constant = value;
  return result;
}

int lo_binary(lo_emitter *e, lo_op op, int a, int b) {
  bool compares = op >= LO_OP_LT && op <= LO_OP_NE;
  return lo_pure(e, lo_instruction_of(op, a, b),
                 compares ? e->nest->region->boolean_type : e->code.registers[a].type);
}

int lo_convert(lo_emitter *e, const lo_type *type, int a) {
  return e->code.registers[a].type == type
             ? a
             : lo_pure(e, lo_instruction_of(LO_OP_CONVERT, a, -1), type);
}

int lo_select(lo_emitter *e, int condition, int yes, int no) {
  lo_instruction select = lo_instruction_of(LO_OP_SELECT, condition, yes);
  select.args[2] = no;
  return yes == no ? yes : lo_pure(e, select, e->code.registers[yes].type);
}

int lo_symbol_register(lo_emitter *e, int symbol) {
  if (e->symbols[symbol] < 0) {
    e->failed |= symbol < LO_FIRST_PARAMETER || symbol >= LO_FIRST_SCRATCH;
    e->symbols[symbol] = lo_new_register(e, e->nest->region->index_type, false);
  }
  return e->symbols[symbol];
}

int lo_value_ahead(lo_emitter *e, int value) {
  value = e->nest->leaders[value];
  if (e->ahead[value] < 0)
    e->ahead[value] = lo_new_register(e, e->nest->region->values[value].type, false);
  return e->ahead[value];
}

/* Scratch symbols are numbered from the outermost loop in, so terms come in an order in which what
   is invariant in a loop is a subexpression. */
int lo_evaluate(lo_emitter *e, const lo_type *type, const lo_poly *poly) {
  e->failed |= !poly;
  int sum = -1;
  for (int varying = 0; poly && varying < 2; varying++)
    for (int i = 0; i < poly->count; i++) {
      lo_term term = poly->terms[i];
      bool varies = false;
      for (lo_monomial m = term.monomial; m; m >>= 8) {
        int factor = lo_symbol_register(e, (int)(m & 0xff));
        varies |= e->facts[factor].varies;
      }
      if (varies != varying)
        continue;
      int product =
          term.coefficient == 1 && term.monomial ? -1 : lo_constant(e, type, term.coefficient);
      for (lo_monomial m = term.monomial; m; m >>= 8) {
        int factor = lo_convert(e, type, e->symbols[m & 0xff]);
        product = product < 0 ? factor : lo_binary(e, LO_OP_MUL, factor, product);
      }
      sum = sum < 0 ? product : lo_binary(e, LO_OP_ADD, product, sum);
    }
  return sum < 0 ? lo_constant(e, type, 0) : sum;
}

int lo_add_to_pointer(lo_emitter *e, int pointer, const lo_poly *bytes) {
  const lo_type *index = e->nest->region->index_type;
  if (bytes && !bytes->count)
    return pointer;
  return lo_binary(e, LO_OP_ADD, pointer,
                   lo_convert(e, index->wrapping, lo_evaluate(e, index, bytes)));
}

int lo_row_pointer(lo_emitter *e, const lo_array *array, const lo_poly *offset) {
  lo_instruction load = lo_instruction_of(
      LO_OP_LOAD, lo_add_to_pointer(e, lo_value_ahead(e, array->base), offset), -1);
  load.source = load.at = array->table;
  return lo_pure(e, load, array->table->type);
}

const lo_poly *lo_bind(lo_emitter *e, int reg) {
  int symbol = LO_FIRST_SCRATCH;
  while (symbol < LO_FIRST_SCRATCH + e->symbol_count && e->symbols[symbol] != reg)
    symbol++;
  if (symbol == LO_SYMBOL_COUNT) {
    e->failed = true;
    return NULL;
  }
  e->symbol_count += symbol == LO_FIRST_SCRATCH + e->symbol_count;
  e->symbols[symbol] = reg;
  return lo_poly_symbol(e->arena, symbol);
}

void lo_flush_inside(lo_emitter *e) {
  for (int i = 0; i < e->inside.count; i++)
    lo_append(e, &e->outside, e->inside.items[i], NULL);
  e->inside.count = 0;
}

void lo_use_lanes(lo_emitter *e, int lanes, int vector_bytes) {
  e->lanes = lanes;
  e->vector_bytes = vector_bytes;
  e->first_wide = e->code.register_count;
}

lo_scope_mark lo_open_scope(const lo_emitter *e) {
  return (lo_scope_mark){e->known.count, e->symbol_count};
}

void lo_close_scope(lo_emitter *e, lo_scope_mark mark) {
  e->known.count = mark.known;
  e->symbol_count = mark.symbols;
}

lo_scope_mark lo_open_if(lo_emitter *e, int condition) {
  lo_append(e, &e->outside, lo_control(LO_OP_IF, condition, LO_LIKELY), NULL);
  return lo_open_scope(e);
}

void lo_close_if(lo_emitter *e, lo_scope_mark mark) {
  lo_append(e, &e->outside, lo_instruction_of(LO_OP_END_IF, -1, -1), NULL);
  lo_close_scope(e, mark);
}

lo_scope_mark lo_open_inner_if(lo_emitter *e, int condition, int guess) {
  lo_append(e, &e->inside, lo_control(LO_OP_IF, condition, guess), NULL);
  return lo_open_scope(e);
}

void lo_open_inner_else(lo_emitter *e, lo_scope_mark mark) {
  lo_append(e, &e->inside, lo_instruction_of(LO_OP_ELSE, -1, -1), NULL);
  lo_close_scope(e, mark);
}

void lo_close_inner_if(lo_emitter *e, lo_scope_mark mark) {
  lo_append(e, &e->inside, lo_instruction_of(LO_OP_END_IF, -1, -1), NULL);
  lo_close_scope(e, mark);
}

lo_counted_loop lo_open_loop(lo_emitter *e, lo_stream *head, lo_instruction loop, int lower,
                             int upper, int step) {
  const lo_type *type = e->nest->region->index_type;
  lo_counted_loop counted = {.symbol = LO_FIRST_SCRATCH + e->symbol_count,
                             .variable = lo_new_register(e, type, true),
                             .upper = upper,
                             .step = step,
                             .scope = lo_open_if(e, lo_binary(e, LO_OP_LE, lower, upper))};
  lo_assign(e, &e->outside, counted.variable, lower);
  loop.constant = loop.constant ? loop.constant : LO_SOME_TRIPS;
  lo_append(e, head, loop, NULL);
  if (!lo_bind(e, lo_append(e, head, lo_instruction_of(LO_OP_COPY, counted.variable, -1), type)))
    counted.symbol = LO_FIRST_SCRATCH;
  return counted;
}

void lo_close_loop(lo_emitter *e, const lo_counted_loop *loop) {
  int next = lo_binary(e, LO_OP_ADD, e->symbols[loop->symbol], loop->step);
  lo_stream *stream = e->facts[next].varies ? &e->inside : &e->outside;
  int again = lo_binary(e, LO_OP_LE, next, loop->upper);
  lo_assign(e, stream, loop->variable, next);
  lo_append(e, stream, lo_instruction_of(LO_OP_END_LOOP, again, -1), NULL);
  lo_flush_inside(e);
}

lo_counted_loop lo_open_count(lo_emitter *e, lo_stream *head, int count, int step, int trips) {
  const lo_type *type = e->nest->region->index_type;
  lo_counted_loop counted = {.variable = lo_variable(e, &e->outside, lo_constant(e, type, 0)),
                             .step = lo_constant(e, type, step)};
  counted.upper = lo_binary(e, LO_OP_SUB, count, lo_constant(e, type, 1));
  counted.scope = lo_open_scope(e);
  counted.symbol = LO_FIRST_SCRATCH + e->symbol_count;
  lo_append(e, head, lo_control(LO_OP_LOOP, -1, trips), NULL);
  if (!lo_bind(e, lo_value_of(e, head, counted.variable)))
    counted.symbol = LO_FIRST_SCRATCH;
  return counted;
}

void lo_close_count(lo_emitter *e, const lo_counted_loop *loop) {
  lo_close_loop(e, loop);
  lo_close_scope(e, loop->scope);
}

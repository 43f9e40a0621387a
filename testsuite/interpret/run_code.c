/* The interpreter of generated code, written from the description in code.h.  A register is an
   array of lanes, one for a scalar.  The bits that the description leaves open are poison. */
#include <fenv.h>

#include "machine.h"

typedef struct runner {
  machine *m;
  const lo_code *code;
  number **registers;
  bool *is_set;
  int *partners; /* the end of an arm or a LOOP, and the LOOP of an END_LOOP or a BREAK */
} runner;

static const lo_type *type_of(const runner *r, int reg) {
  return r->code->registers[reg].type;
}

static const lo_type *lane_type_of(const runner *r, int reg) {
  return lane_type(r->m->region, type_of(r, reg));
}

static int lanes_of(const runner *r, int reg) {
  return type_of(r, reg)->lanes ? type_of(r, reg)->lanes : 1;
}

/* The bits of a lane on which an effect depends. */
static uint64_t decisive(runner *r, int reg, int lane) {
  if (r->registers[reg][lane].poison)
    complain(r->m, FAULT_POISON, "a branch, an address or the mask of an access is poison");
  return r->registers[reg][lane].bits;
}

static void access_memory(runner *r, const lo_instruction *in) {
  int data = in->op == LO_OP_LOAD ? in->result : in->args[1];
  const lo_type *type = lane_type_of(r, data);
  uint64_t address = decisive(r, in->args[0], 0) + (uint64_t)in->constant;
  if (in->op == LO_OP_STORE && !r->m->committed)
    complain(r->m, FAULT_UNCOMMITTED, "a store comes before COMMIT");
  for (int i = 0; i < lanes_of(r, data); i++, address += type->size) {
    bool active = in->args[2] < 0 || decisive(r, in->args[2], i);
    if (active && !in->source != (window_of(address) >= MAX_ARRAYS))
      complain(r->m, FAULT_ADDRESS, "an access has the alias set of another kind of memory");
    if (in->op == LO_OP_LOAD)
      r->registers[data][i] = active ? load(r->m, type, address) : (number){.poison = true};
    else if (active)
      store(r->m, type, address, r->registers[data][i]);
  }
}

static void compute(runner *r, const lo_instruction *in) {
  operation o = {in->op, in->source ? in->source->code : 0, lane_type_of(r, in->result),
                 lane_type_of(r, in->args[0]), type_of(r, in->result)->lanes > 0};
  for (int lane = 0; lane < lanes_of(r, in->result); lane++) {
    number args[LO_MAX_OPERANDS] = {0};
    for (int i = 0; i < LO_MAX_OPERANDS && in->args[i] >= 0; i++)
      args[i] = r->registers[in->args[i]][type_of(r, in->args[i])->lanes ? lane : 0];
    r->registers[in->result][lane] = operate(r->m, &o, args);
  }
}

/* A lane of args[0] followed by args[1]. */
static number lane_of_pair(const runner *r, const lo_instruction *in, int lane) {
  int lanes = lanes_of(r, in->args[0]);
  return r->registers[in->args[lane / lanes]][lane % lanes];
}

static number resize(runner *r, const lo_instruction *in, int lane) {
  const lo_type *to = lane_type_of(r, in->result), *from = lane_type_of(r, in->args[0]);
  lo_op op = to->kind == from->kind     ? LO_OP_CONVERT
             : to->kind == LO_TYPE_REAL ? LO_OP_TO_REAL
                                        : LO_OP_TO_INTEGER;
  number args[LO_MAX_OPERANDS] = {lane_of_pair(r, in, lane)};
  return operate(r->m, &(operation){op, 0, to, from, true}, args);
}

static number to_mask(runner *r, int reg, int lane) {
  number value = r->registers[reg][lane];
  if (!value.poison && value.bits && value.bits != extend(lane_type_of(r, reg), UINT64_MAX))
    complain(r->m, FAULT_UNDEFINED, "a lane that becomes a mask is neither all ones nor zero");
  return (number){.bits = value.bits != 0, .poison = value.poison};
}

/* WANTED if some lane of MASK is known to be that, and otherwise its opposite. */
static number find_lane(const runner *r, int mask, bool wanted) {
  number result = {.bits = !wanted};
  for (int i = 0; i < lanes_of(r, mask); i++) {
    number lane = r->registers[mask][i];
    if (!lane.poison && lane.bits == wanted)
      return lane;
    result.poison |= lane.poison;
  }
  return result;
}

/* Bytes are numbered as a little-endian machine stores them. */
static number reinterpret(const runner *r, const lo_instruction *in, int lane) {
  int size = type_of(r, in->result)->size, from_size = type_of(r, in->args[0])->size;
  number result = {0};
  for (int i = 0, byte = lane * size; i < size; i++, byte++) {
    number from = r->registers[in->args[0]][byte / from_size];
    result.bits |= (from.bits >> 8 * (byte % from_size) & 0xff) << 8 * i;
    result.poison |= from.poison;
  }
  result.bits = extend(lane_type_of(r, in->result), result.bits);
  return result;
}

static number lane_set(const runner *r, int mask) {
  number result = {0};
  for (int i = 0; i < lanes_of(r, mask); i++) {
    result.bits |= r->registers[mask][i].bits << i;
    result.poison |= r->registers[mask][i].poison;
  }
  return result;
}

static number lowest_bit(number word) {
  return word.poison || !word.bits ? (number){.poison = true}
                                   : (number){.bits = __builtin_ctzll(word.bits)};
}

/* One lane of the result of an instruction that is not arithmetic. */
static number make_lane(runner *r, const lo_instruction *in, int lane) {
  const lo_type *type = lane_type_of(r, in->result);
  switch (in->op) {
  case LO_OP_CONSTANT:
    return (number){.bits = type->kind == LO_TYPE_REAL ? real_bits(type, (double)in->constant)
                                                       : extend(type, (uint64_t)in->constant)};
  case LO_OP_EXTERNAL:
    return outside_value(r->m, in->source);
  case LO_OP_BUFFER:
    return (number){.bits = new_buffer(r->m, in->constant * in->element->size *
                                                 (in->element->lanes ? in->element->lanes : 1))};
  case LO_OP_COPY:
    if (!r->is_set[in->args[0]])
      complain(r->m, FAULT_UNSET, "a variable is read before it is set");
    return r->registers[in->args[0]][lane];
  case LO_OP_SPLAT:
    return r->registers[in->args[0]][0];
  case LO_OP_BUILD:
    return r->registers[in->lanes[lane]][0];
  case LO_OP_EXTRACT:
    return r->registers[in->args[0]][in->constant];
  case LO_OP_SHUFFLE:
    return lane_of_pair(r, in, in->lanes[lane]);
  case LO_OP_WIDEN:
    return resize(r, in, (int)in->constant * lanes_of(r, in->result) + lane);
  case LO_OP_NARROW:
    return resize(r, in, lane);
  case LO_OP_TO_MASK:
    return to_mask(r, in->args[0], lane);
  case LO_OP_BITS:
    return reinterpret(r, in, lane);
  case LO_OP_LANE_SET:
    return lane_set(r, in->args[0]);
  case LO_OP_LOWEST:
    return lowest_bit(r->registers[in->args[0]][0]);
  default:
    return find_lane(r, in->args[0], in->op == LO_OP_ANY);
  }
}

/* Carry out the instruction AT, and return the next. */
static int step(runner *r, int at) {
  const lo_instruction *in = &r->code->instructions[at];
  switch (in->op) {
  case LO_OP_NONE:
  case LO_OP_PREFETCH:
  case LO_OP_END_IF:
  case LO_OP_LOOP:
    return at + 1;
  case LO_OP_IF:
    return decisive(r, in->args[0], 0) ? at + 1 : r->partners[at] + 1;
  case LO_OP_ELSE:
    return r->partners[at];
  case LO_OP_END_LOOP:
    return decisive(r, in->args[0], 0) ? r->partners[at] : at + 1;
  case LO_OP_BREAK:
    return decisive(r, in->args[0], 0) ? r->partners[r->partners[at]] + 1 : at + 1;
  case LO_OP_REQUIRE:
    return decisive(r, in->args[0], 0) ? at + 1 : r->code->count;
  case LO_OP_COMMIT:
    r->m->committed = true;
    break;
  case LO_OP_OUTPUT:
    r->m->outputs[in->constant] = r->registers[in->args[0]][0];
    r->m->has_output[in->constant] = true;
    break;
  case LO_OP_LOAD:
  case LO_OP_STORE:
    access_memory(r, in);
    break;
  default:
    if (in->op >= LO_OP_CONVERT && in->op <= LO_OP_OTHER && in->op != LO_OP_BITS)
      compute(r, in);
    else
      for (int lane = 0; lane < lanes_of(r, in->result); lane++)
        r->registers[in->result][lane] = make_lane(r, in, lane);
  }
  if (in->result >= 0)
    r->is_set[in->result] = true;
  return at + 1;
}

static int *find_partners(lo_arena *arena, const lo_code *code) {
  int *partners = LO_NEW(arena, int, code->count), *open = LO_NEW(arena, int, code->count);
  for (int at = 0, depth = 0; at < code->count; at++) {
    lo_op op = code->instructions[at].op;
    if (op == LO_OP_ELSE)
      partners[open[--depth]] = at;
    if (op == LO_OP_IF || op == LO_OP_ELSE || op == LO_OP_LOOP)
      open[depth++] = at;
    if (op == LO_OP_END_IF || op == LO_OP_END_LOOP)
      partners[partners[at] = open[--depth]] = at;
    for (int i = 0; op == LO_OP_BREAK && i < depth; i++)
      partners[at] = code->instructions[open[i]].op == LO_OP_LOOP ? open[i] : partners[at];
  }
  return partners;
}

void run_code(machine *m, const lo_code *code, int64_t steps, bool *executed) {
  runner r = {m, code, LO_NEW(m->arena, number *, code->register_count),
              LO_NEW(m->arena, bool, code->register_count), find_partners(m->arena, code)};
  for (int reg = 0; reg < code->register_count; reg++)
    r.registers[reg] = LO_NEW(m->arena, number, lanes_of(&r, reg));
  feclearexcept(FE_ALL_EXCEPT);
  for (int at = 0; at < code->count && !m->faults;) {
    int next = step(&r, at);
    executed[at] = true;
    if (++m->steps > steps)
      complain(m, FAULT_ENDLESS, "the code runs far longer than its source");
    m->at = m->faults ? at : -1;
    at = next;
  }
  m->exceptions = fetestexcept(FE_ALL_EXCEPT);
}

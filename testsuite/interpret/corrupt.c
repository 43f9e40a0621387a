/* Each change imitates a mistake that an emitter could make. */
#include "corrupt.h"

#include "../unit/seeded.h"

static bool drop_if(lo_instruction *in, bool condition) {
  if (condition)
    in->op = LO_OP_NONE;
  return condition;
}

static bool displace_if(lo_instruction *in, bool condition, int64_t bytes) {
  in->constant += condition ? bytes : 0;
  return condition;
}

/* A select that made an operand harmless lets it through. */
static bool unguard(lo_instruction *in) {
  if (in->op != LO_OP_SELECT || in->source)
    return false;
  in->args[2] = in->args[1];
  return true;
}

static bool commit_late(const lo_code *code, lo_instruction *in) {
  if (in->op != LO_OP_COMMIT)
    return false;
  lo_instruction commit = *in, *last = &code->instructions[code->count - 1];
  for (; in < last; in++)
    in[0] = in[1];
  *last = commit;
  return true;
}

static bool spoil(const lo_code *code, lo_instruction *in, fault wanted) {
  enum { FAR = 4096 };
  bool stores = in->op == LO_OP_STORE, loads = in->op == LO_OP_LOAD;
  switch (wanted) {
  case FAULT_MALFORMED:
    in->args[1] = stores ? -1 : in->args[1];
    return stores;
  case FAULT_UNSET:
    return drop_if(in, in->op == LO_OP_COPY && code->registers[in->result].variable);
  case FAULT_POISON:
    return drop_if(in, stores && !in->source);
  case FAULT_UNDEFINED:
    if (in->op != LO_OP_CONSTANT || code->registers[in->result].type->wraps)
      return false;
    in->constant = INT64_MAX;
    return true;
  case FAULT_EXCEPTION:
    return unguard(in);
  case FAULT_ADDRESS:
    return displace_if(in, loads && !in->source, -FAR);
  case FAULT_UNCOMMITTED:
    return commit_late(code, in);
  case FAULT_ENDLESS:
    if (in->op != LO_OP_CONSTANT || in->constant < 1)
      return false;
    in->constant = 0;
    return true;
  case FAULT_CONTENTS:
    return drop_if(in, in->op == LO_OP_REQUIRE);
  case FAULT_OUTPUT:
    return displace_if(in, in->op == LO_OP_CONSTANT, 1);
  case FAULT_EXTRA_WRITE:
    return displace_if(in, stores && in->source, FAR);
  case FAULT_MISSING_WRITE:
    return drop_if(in, stores && in->source);
  default:
    return displace_if(in, loads && in->source, in->source ? in->source->type->size : 0);
  }
}

lo_code corrupt(lo_arena *arena, const lo_code *code, const bool *executed, fault wanted) {
  lo_code copy = *code;
  copy.instructions = lo_copy(arena, code->instructions, code->count, sizeof *code->instructions);
  for (int i = 0, first = below(code->count); i < code->count; i++) {
    int at = (first + i) % code->count;
    if (executed[at] && spoil(&copy, &copy.instructions[at], wanted))
      return copy;
  }
  return (lo_code){0};
}

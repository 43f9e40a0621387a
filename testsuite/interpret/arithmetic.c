/* One operation on scalars, or on one lane.  Reals use the host's arithmetic and its exception
   flags.

   What GIMPLE lets run speculatively but gives no value, such as a shift by too much, yields
   poison. What it does not, such as signed overflow in a scalar, is a fault.  The source may do
   neither, nor leave the numbers for which its target's licences keep results exact. */
#include <fenv.h>
#include <math.h>
#include <string.h>

#include "machine.h"

static const number poison = {.poison = true};

static number known(uint64_t bits) {
  return (number){.bits = bits};
}

static number undefined(machine *m, const char *complaint) {
  complain(m, FAULT_UNDEFINED, complaint);
  return poison;
}

static number unspecified(machine *m, const char *complaint) {
  return m->is_source ? undefined(m, complaint) : poison;
}

uint64_t extend(const lo_type *type, uint64_t bits) {
  int spare = 64 - type->bits;
  return type->is_signed && type->kind == LO_TYPE_INTEGER
             ? (uint64_t)((int64_t)(bits << spare) >> spare)
             : bits << spare >> spare;
}

static __int128 integer_of(const lo_type *type, uint64_t bits) {
  return type->is_signed ? (__int128)(int64_t)bits : (__int128)bits;
}

uint64_t real_bits(const lo_type *type, double value) {
  uint64_t bits = 0;
  if (type->size == 8) {
    memcpy(&bits, &value, sizeof value);
    return bits;
  }
  float narrow = (float)value;
  uint32_t word = 0;
  memcpy(&word, &narrow, sizeof word);
  return word;
}

static double real_of(const lo_type *type, uint64_t bits) {
  if (type->size == 8) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
  uint32_t word = (uint32_t)bits;
  float narrow = 0;
  memcpy(&narrow, &word, sizeof word);
  return narrow;
}

static bool ignores_sign_of_zero(const machine *m) {
  return m->region->target.finite_math || m->region->target.may_reassociate;
}

/* Which NaN comes out depends on the order of the operands, which nothing promises to keep. */
static number real_result(machine *m, const lo_type *type, double value) {
  number result = known(real_bits(type, isnan(value) ? NAN : value));
  if (!ignores_sign_of_zero(m))
    return result;
  value = real_of(type, result.bits);
  if (m->is_source && !isfinite(value))
    return undefined(m, "a real is not finite");
  return value == 0 ? known(0) : result;
}

static double real_operand(machine *m, const lo_type *type, number operand) {
  double value = real_of(type, operand.bits);
  if (m->is_source && ignores_sign_of_zero(m) && (!isfinite(value) || (!value && signbit(value))))
    undefined(m, "a real is not finite, or is minus zero");
  if (m->is_source && m->region->target.may_reassociate && value != trunc(value))
    undefined(m, "a real has a fraction, so its sums depend on their order");
  return value;
}

/* Sums of integers are exact in any order while all their magnitudes together are. */
static void limit_sums(machine *m, const lo_type *type, double a, double b) {
  if (!m->is_source || !m->region->target.may_reassociate)
    return;
  double *summed = &m->summed[type->size == 8];
  *summed += fabs(a) + fabs(b);
  if (*summed > (type->size == 8 ? 0x1p52 : 0x1p23))
    undefined(m, "sums are large enough to depend on their order");
}

static bool holds(lo_op op, bool less, bool equal) {
  switch (op) {
  case LO_OP_LT:
    return less;
  case LO_OP_LE:
    return less || equal;
  case LO_OP_GT:
    return !less && !equal;
  case LO_OP_GE:
    return !less;
  default:
    return equal == (op == LO_OP_EQ);
  }
}

static number compare_reals(const operation *o, double a, double b) {
  if (!isunordered(a, b))
    return known(holds(o->op, a < b, a == b));
  if (o->op < LO_OP_EQ && o->code != CODE_UNORDERED)
    feraiseexcept(FE_INVALID);
  return known(o->op == LO_OP_NE || o->code == CODE_UNORDERED);
}

static number to_integer(machine *m, const lo_type *type, double value) {
  if (isless(fabs(value), 0x1p65)) {
    bool negative = value < 0;
    __int128 whole = fabs(value) < 0x1p63 ? (int64_t)value
                     : negative           ? -(__int128)(unsigned __int128)-value
                                          : (__int128)(unsigned __int128)value;
    if (integer_of(type, extend(type, (uint64_t)whole)) == whole)
      return known((uint64_t)whole);
  }
  feraiseexcept(FE_INVALID);
  return unspecified(m, "a real does not fit the integer type");
}

/* A double holds enough bits that rounding its result to a float gives the float's own result. */
static number on_reals(machine *m, const operation *o, const number *args, int count) {
  const lo_type *type = o->operand_type;
  uint64_t sign = UINT64_C(1) << (type->bits - 1);
  if (o->op == LO_OP_NEGATE)
    return known(ignores_sign_of_zero(m) && !args[0].bits ? 0 : args[0].bits ^ sign);
  if (o->code == CODE_ABSOLUTE)
    return known(args[0].bits & ~sign);
  double a = real_operand(m, type, args[0]), b = count > 1 ? real_operand(m, type, args[1]) : 0;
  switch (o->op) {
  case LO_OP_CONVERT:
    return real_result(m, o->type, a);
  case LO_OP_TO_INTEGER:
    return to_integer(m, o->type, a);
  case LO_OP_ADD:
  case LO_OP_SUB:
    limit_sums(m, type, a, b);
    return real_result(m, type, o->op == LO_OP_ADD ? a + b : a - b);
  case LO_OP_MUL:
    return real_result(m, type, a * b);
  case LO_OP_DIVIDE:
    return real_result(m, type, a / b);
  case LO_OP_SQRT:
    return real_result(m, type, sqrt(a));
  case LO_OP_CALL:
    return real_result(m, type, log(a));
  case LO_OP_MIN:
  case LO_OP_MAX:
    if (isunordered(a, b) || (a == b && args[0].bits != args[1].bits))
      return unspecified(m, "a minimum or maximum of a NaN, or of both zeros");
    return args[(a < b) != (o->op == LO_OP_MIN)];
  default:
    return compare_reals(o, a, b);
  }
}

static bool must_not_overflow(const operation *o) {
  return o->type->kind == LO_TYPE_INTEGER && !o->type->wraps && !o->in_vector;
}

static number integer_result(machine *m, const operation *o, __int128 exact) {
  uint64_t bits = extend(o->type, (uint64_t)exact);
  if (must_not_overflow(o) && integer_of(o->type, bits) != exact)
    return undefined(m, "signed overflow");
  return known(bits);
}

static number divide(machine *m, const operation *o, __int128 a, __int128 b) {
  if (!b || integer_of(o->type, extend(o->type, (uint64_t)(a / b))) != a / b)
    return undefined(m, "an integer division traps");
  bool rounds_down = !o->code && a % b && (a < 0) != (b < 0);
  return known((uint64_t)(o->code == CODE_REMAINDER ? a % b : a / b - rounds_down));
}

static number to_real(machine *m, const operation *o, uint64_t bits) {
  bool is_signed = o->operand_type->is_signed;
  if (o->type->size == 4)
    return real_result(m, o->type, is_signed ? (float)(int64_t)bits : (float)bits);
  return real_result(m, o->type, is_signed ? (double)(int64_t)bits : (double)bits);
}

static number on_integers(machine *m, const operation *o, const number *args) {
  uint64_t x = args[0].bits, y = args[1].bits;
  __int128 a = integer_of(o->operand_type, x), b = integer_of(o->operand_type, y);
  switch (o->op) {
  case LO_OP_CONVERT:
    return known(extend(o->type, x));
  case LO_OP_TO_REAL:
    return to_real(m, o, x);
  case LO_OP_ADD:
    return integer_result(m, o, a + b);
  case LO_OP_SUB:
    return integer_result(m, o, a - b);
  case LO_OP_MUL:
    return integer_result(m, o, o->type->is_signed ? a * b : (__int128)(x * y));
  case LO_OP_NEGATE:
    return integer_result(m, o, -a);
  case LO_OP_OTHER:
    return integer_result(m, o, a < 0 ? -a : a);
  case LO_OP_DIVIDE:
    return divide(m, o, a, b);
  case LO_OP_SHIFT_LEFT:
  case LO_OP_SHIFT_RIGHT:
    if (y >= (uint64_t)o->type->bits)
      return unspecified(m, "a shift is too long");
    return known(extend(o->type, o->op == LO_OP_SHIFT_LEFT ? x << y : (uint64_t)(a >> y)));
  case LO_OP_MIN:
  case LO_OP_MAX:
    return args[(a < b) != (o->op == LO_OP_MIN)];
  case LO_OP_AND:
    return known(x & y);
  case LO_OP_OR:
    return known(x | y);
  case LO_OP_XOR:
    return known(x ^ y);
  case LO_OP_NOT:
    return known(extend(o->type, ~x));
  default:
    return known(holds(o->op, a < b, a == b));
  }
}

static bool could_trap(const machine *m, const operation *o, const number *args) {
  if (o->type->kind == LO_TYPE_REAL || o->operand_type->kind == LO_TYPE_REAL)
    return m->trapping_math && o->op != LO_OP_NEGATE && o->code != CODE_ABSOLUTE &&
           (o->op != LO_OP_TO_REAL || o->operand_type->size >= o->type->size);
  if (o->op == LO_OP_DIVIDE)
    return args[1].poison || !args[1].bits || (o->type->is_signed && args[1].bits == UINT64_MAX);
  return must_not_overflow(o) && (o->op == LO_OP_ADD || o->op == LO_OP_SUB || o->op == LO_OP_MUL ||
                                  o->op == LO_OP_NEGATE || o->op == LO_OP_OTHER);
}

static number on_poison(machine *m, const operation *o, const number *args) {
  number other = args[args[0].poison];
  if (!other.poison && ((o->op == LO_OP_AND && !other.bits) ||
                        (o->op == LO_OP_OR && other.bits == extend(o->type, UINT64_MAX))))
    return other;
  if (could_trap(m, o, args))
    complain(m, FAULT_POISON, "arithmetic that can trap is given poison");
  return poison;
}

int operand_count(lo_op op) {
  switch (op) {
  case LO_OP_CONVERT:
  case LO_OP_TO_REAL:
  case LO_OP_TO_INTEGER:
  case LO_OP_BITS:
  case LO_OP_NEGATE:
  case LO_OP_SQRT:
  case LO_OP_NOT:
  case LO_OP_CALL:
  case LO_OP_OTHER:
    return 1;
  default:
    return op == LO_OP_SELECT ? 3 : 2;
  }
}

number operate(machine *m, const operation *o, const number *args) {
  if (o->op == LO_OP_SELECT)
    return args[0].poison ? poison : args[args[0].bits ? 1 : 2];
  if (o->op == LO_OP_BITS)
    return args[0].poison ? poison : known(extend(o->type, args[0].bits));
  int count = operand_count(o->op);
  if (args[0].poison || (count > 1 && args[1].poison))
    return on_poison(m, o, args);
  return o->operand_type->kind == LO_TYPE_REAL ? on_reals(m, o, args, count)
                                               : on_integers(m, o, args);
}

// Library calls that are arithmetic for all but a few arguments.  Each becomes
//
//     if (the arguments are unusual)  the call;  else  a formula
//
// The formula gives the same bits in every rounding mode, and raises no exception that the call
// would not.  The call is marked rare, so vector code makes it only if some lane needs it.
#include "compat.h"
#include "copier.h"

namespace loopopt {
namespace {

enum class math { none, lrint, lround, round, trunc, floor, ceil, fmin, fmax };

enum { WORD_BITS = 32, MAX_CHAIN = 16 };

math function_of(gcall *call) {
  if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
    return math::none;
  switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
    CASE_FLT_FN(BUILT_IN_LRINT) : CASE_FLT_FN(BUILT_IN_LLRINT) : return math::lrint;
    CASE_FLT_FN(BUILT_IN_LROUND) : CASE_FLT_FN(BUILT_IN_LLROUND) : return math::lround;
    CASE_FLT_FN(BUILT_IN_ROUND) : return math::round;
    CASE_FLT_FN(BUILT_IN_TRUNC) : return math::trunc;
    CASE_FLT_FN(BUILT_IN_FLOOR) : return math::floor;
    CASE_FLT_FN(BUILT_IN_CEIL) : return math::ceil;
    CASE_FLT_FN(BUILT_IN_FMIN) : return math::fmin;
    CASE_FLT_FN(BUILT_IN_FMAX) : return math::fmax;
  default:
    return math::none;
  }
}

bool gives_integer(math function) {
  return function == math::lrint || function == math::lround;
}

// GCC rounds in one instruction, if the target can, and no formula is as fast as that.
bool has_scalar_instruction(const lo_target &target, gcall *call) {
  internal_fn function = internal_function_of(call);
  return function != IFN_LAST && target.original_isa != LO_ISA_SSE2 &&
         direct_internal_fn_supported_p(function, TREE_TYPE(gimple_call_lhs(call)),
                                        OPTIMIZE_FOR_SPEED);
}

// Whether an operand of CALL is a running extremum, which is a reduction.
bool continues_extremum(gcall *call) {
  std::vector<tree> chain = {gimple_call_lhs(call)};
  for (size_t i = 0; i < chain.size() && i < MAX_CHAIN; i++) {
    gimple *definition = TREE_CODE(chain[i]) == SSA_NAME ? SSA_NAME_DEF_STMT(chain[i]) : nullptr;
    if (gphi *phi = safe_dyn_cast<gphi *>(definition)) {
      if (gimple_bb(phi) == gimple_bb(call)->loop_father->header)
        return true;
      for (unsigned arg = 0; arg < gimple_phi_num_args(phi); arg++)
        chain.push_back(gimple_phi_arg_def(phi, arg));
    } else if (gcall *link = safe_dyn_cast<gcall *>(definition);
               link && (function_of(link) == math::fmin || function_of(link) == math::fmax)) {
      chain.insert(chain.end(), {gimple_call_arg(link, 0), gimple_call_arg(link, 1)});
    }
  }
  return false;
}

// Whether no more than the low BITS of CALL's result are used.
bool is_narrowed(gcall *call, int bits) {
  std::vector<gimple *> users = users_of(gimple_call_lhs(call));
  return gives_integer(function_of(call)) &&
         std::all_of(users.begin(), users.end(), [&](gimple *user) {
           return is_gimple_assign(user) && CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(user)) &&
                  TYPE_PRECISION(TREE_TYPE(gimple_assign_lhs(user))) <= bits;
         });
}

// Where there are fused multiply-adds, GCC may use them for a product of doubles even if told not
// to.  Our results would then be right, but not the same.
bool has_plain_product(tree complex) {
  return TYPE_MODE(complex) == SCmode ||
         (TYPE_MODE(complex) == DCmode &&
          (flag_fp_contract_mode == FP_CONTRACT_FAST ||
           !direct_internal_fn_supported_p(IFN_FMA, double_type_node, OPTIMIZE_FOR_SPEED)));
}

bool takes_part(gimple *statement) {
  return is_gimple_assign(statement) && (gimple_assign_rhs_code(statement) == REALPART_EXPR ||
                                         gimple_assign_rhs_code(statement) == IMAGPART_EXPR);
}

} // namespace

// Writes arithmetic on one type of real and on its bits.
class copier::formula {
public:
  // With IS_SHORT, few bits of an integer result are used, so large arguments are unusual.
  formula(copier &c, tree real, bool is_short)
      : c(c), real(real), is_short(is_short), width(TYPE_PRECISION(real)),
        fraction_bits(REAL_MODE_FORMAT(TYPE_MODE(real))->p - 1),
        word(build_nonstandard_integer_type(width, true)) {}

  // Whether the formula for FUNCTION holds.
  int is_usual(math function, int x, int y, tree result) {
    if (gives_integer(function))
      return test(LT_EXPR, magnitude(x), integer_limit(result));
    if (function != math::fmin && function != math::fmax)
      return test(ORDERED_EXPR, x, x);
    int ordered = test(ORDERED_EXPR, x, y);
    if (is_nonzero_constant(x) || is_nonzero_constant(y))
      return ordered;
    // Which of two zeros is the less is for the library to say.
    int signs = on_bits(BIT_AND_EXPR, on_bits(BIT_XOR_EXPR, bits(x), bits(y)), sign_mask());
    int sign_product = from_bits(on_bits(BIT_IOR_EXPR, signs, bits_of_power(0)));
    return test(BIT_AND_EXPR, ordered,
                test(BIT_IOR_EXPR, test(NE_EXPR, x, y), test(EQ_EXPR, sign_product, power(0))));
  }

  int value(math function, int x, int y, tree result) {
    switch (function) {
    case math::fmin:
    case math::fmax:
      return choose(test(function == math::fmin ? LT_EXPR : GT_EXPR, x, y), x, y);
    case math::lrint:
      return width == WORD_BITS ? to_word(rounded_by_mode(x), result) : small_to_integer(x, result);
    case math::lround:
      x = rounded(x, true);
      return width == WORD_BITS ? to_word(x, result) : small_to_integer(x, result);
    case math::floor:
    case math::ceil:
      return stepped(x, function == math::ceil);
    default:
      return rounded(x, function == math::round);
    }
  }

private:
  copier &c;
  tree real;
  bool is_short;
  int width, fraction_bits;
  tree word;

  int on_reals(tree_code code, int a, int b) {
    return c.synthesize(code, real, {a, b});
  }
  int on_bits(tree_code code, int a, int b) {
    return c.synthesize(code, word, {a, b});
  }
  int test(tree_code code, int a, int b) {
    return c.synthesize(code, boolean_type_node, {a, b});
  }
  int choose(int condition, int yes, int no) {
    return c.synthesize(COND_EXPR, real, {condition, yes, no});
  }
  int magnitude(int x) {
    return c.synthesize(ABS_EXPR, real, {x});
  }
  int bits(int x) {
    return c.synthesize(VIEW_CONVERT_EXPR, word, {x});
  }
  int from_bits(int x) {
    return c.synthesize(VIEW_CONVERT_EXPR, real, {x});
  }
  int integer(uint64_t value) {
    return c.constant(build_int_cstu(word, value));
  }
  int sign_mask() {
    return integer(uint64_t(1) << (width - 1));
  }
  int sign_of(int x) {
    return on_bits(BIT_AND_EXPR, bits(x), sign_mask());
  }
  uint64_t exponent_field(int exponent) const {
    return uint64_t(REAL_MODE_FORMAT(TYPE_MODE(real))->emax - 1 + exponent) << fraction_bits;
  }
  int bits_of_power(int exponent) {
    return integer(exponent_field(exponent));
  }
  int power(int exponent) {
    REAL_VALUE_TYPE value;
    real_ldexp(&value, &dconst1, exponent);
    return c.constant(build_real(real, value));
  }
  bool is_nonzero_constant(int x) {
    return c.value_at(x).nonzero;
  }

  // A float goes by way of a word.  A double must stay in the result's range when it is rounded.
  int integer_limit(tree result) {
    if (width == WORD_BITS && !is_short)
      return power(WORD_BITS - 1);
    return power(std::min(fraction_bits, int(TYPE_PRECISION(result)) - 2));
  }

  // From 2^fraction_bits up, reals are integers, so adding that much rounds.  It must have the sign
  // of X, or else the mode that rounds towards zero would round a negative X away from it.
  int shifter_for(int x) {
    return on_bits(BIT_IOR_EXPR, sign_of(x), bits_of_power(fraction_bits));
  }

  int rounded_by_mode(int x) {
    int shifter = from_bits(shifter_for(x));
    if (!is_short)
      shifter = choose(test(LT_EXPR, magnitude(x), power(fraction_bits)), shifter,
                       c.constant(build_zero_cst(real)));
    return on_reals(MINUS_EXPR, on_reals(PLUS_EXPR, x, shifter), shifter);
  }

  int to_word(int x, tree result) {
    int whole = c.synthesize(FIX_TRUNC_EXPR, build_nonstandard_integer_type(WORD_BITS, false), {x});
    return c.synthesize(NOP_EXPR, result, {whole});
  }

  // The magnitude is left in the low bits of the sum.
  int small_to_integer(int x, tree result) {
    int shifter = shifter_for(x);
    int size = on_bits(MINUS_EXPR, bits(on_reals(PLUS_EXPR, x, from_bits(shifter))), shifter);
    int negative =
        on_bits(RSHIFT_EXPR, shifter, c.constant(build_int_cst(integer_type_node, width - 1)));
    int flipped = on_bits(BIT_XOR_EXPR, size, on_bits(MINUS_EXPR, integer(0), negative));
    return c.synthesize(NOP_EXPR, result, {on_bits(PLUS_EXPR, flipped, negative)});
  }

  // What 1 adds to the bits of a real of magnitude SIZE, if that is at least 1.  It is made as a
  // real from the exponent, since few targets shift each lane by its own amount.
  int unit_in_bits(int size) {
    int large = power(fraction_bits), one = power(0);
    size = choose(test(LT_EXPR, size, large), size, large);
    size = choose(test(GT_EXPR, size, one), size, one);
    int exponent = on_bits(BIT_AND_EXPR, bits(size), integer(-(uint64_t(1) << fraction_bits)));
    int unit = from_bits(
        on_bits(MINUS_EXPR, integer(exponent_field(fraction_bits) + exponent_field(0)), exponent));
    return on_bits(MINUS_EXPR, bits(on_reals(PLUS_EXPR, unit, large)),
                   bits_of_power(fraction_bits));
  }

  // X with its fraction cut off, after adding a half if TO_NEAREST.  Nothing in this is inexact.
  int rounded(int x, bool to_nearest) {
    int size = magnitude(x), unit = unit_in_bits(size), whole = bits(size);
    int below_one = c.constant(build_zero_cst(real));
    if (to_nearest) {
      whole = on_bits(PLUS_EXPR, whole, on_bits(RSHIFT_EXPR, unit, c.constant(integer_one_node)));
      below_one = choose(test(GE_EXPR, size, power(-1)), power(0), below_one);
    }
    whole = from_bits(on_bits(BIT_AND_EXPR, whole, on_bits(MINUS_EXPR, integer(0), unit)));
    whole = choose(test(GE_EXPR, size, power(0)), whole, below_one);
    return from_bits(on_bits(BIT_IOR_EXPR, bits(whole), sign_of(x)));
  }

  // A zero keeps its sign in every mode only if the zero that is added has the same.
  int stepped(int x, bool up) {
    int whole = rounded(x, false);
    int step = c.constant(build_real(real, up ? dconst1 : dconstm1));
    return on_reals(PLUS_EXPR, whole,
                    choose(test(up ? GT_EXPR : LT_EXPR, x, whole), step, from_bits(sign_of(x))));
  }
};

// The formulas rest on the order of their operations.  GCC has an instruction of its own for lrint
// when errno does not matter; when it does, the GNU C library is known not to set it.
bool can_inline_call(gcall *call) {
  math function = function_of(call);
  tree result = gimple_call_lhs(call);
  if (function == math::none || !result || TREE_CODE(result) != SSA_NAME || flag_associative_math ||
      flag_signaling_nans)
    return false;
  const real_format *format = REAL_MODE_FORMAT(TYPE_MODE(TREE_TYPE(gimple_call_arg(call, 0))));
  if (format != &ieee_single_format && format != &ieee_double_format)
    return false;
  if (gives_integer(function))
    return gimple_vdef(call) ? has_glibc() : function == math::lround;
  lo_target target = describe_target();
  return !has_vector_call(target, call) && !has_simd_clone(target, call) &&
         !has_scalar_instruction(target, call) && !continues_extremum(call);
}

// The result, or -1 if CALL is to stay as it is.
int copier::inline_call(gcall *call) {
  int &branches = conditions[region->blocks[block].loop];
  if (!allows(LO_TRANSFORM_INLINE_MATH) || branches >= LO_MAX_CONDITIONS || !can_inline_call(call))
    return -1;
  branches++;
  region->applied |= LO_TRANSFORM_BIT(INLINE_MATH);
  math function = function_of(call);
  tree type = is_narrowed(call, WORD_BITS) ? build_nonstandard_integer_type(WORD_BITS, false)
                                           : TREE_TYPE(gimple_call_lhs(call));
  int x = operand_of(gimple_call_arg(call, 0)),
      y = operand_of(gimple_call_arg(call, gimple_call_num_args(call) - 1));
  formula writer(*this, type_at(x), is_narrowed(call, WORD_BITS / 2));
  outlet usual = leave_if(writer.is_usual(function, x, y, type));
  int called = copy_call(call, type), call_block = block;
  value_at(called).rare = value_at(called).ours = true;
  continue_from({usual});
  int computed = writer.value(function, x, y, type);
  continue_from({{call_block, 0}, {block, 0}});
  int result = add(LO_OP_PHI, type, {called, computed}, true);
  value_at(result).ours = true;
  return result;
}

bool is_complex_fallback(gcall *call) {
  tree callee = gimple_call_fndecl(call), result = gimple_call_lhs(call);
  if (!callee || !fndecl_built_in_p(callee, BUILT_IN_NORMAL) ||
      !IN_RANGE(DECL_FUNCTION_CODE(callee), BUILT_IN_COMPLEX_MUL_MIN, BUILT_IN_COMPLEX_MUL_MAX) ||
      !result || TREE_CODE(result) != SSA_NAME || !is_rare(call) ||
      !has_plain_product(TREE_TYPE(result)))
    return false;
  std::vector<gimple *> users = users_of(result);
  return std::all_of(users.begin(), users.end(), [&](gimple *user) {
    return takes_part(user) && gimple_bb(user) == gimple_bb(call);
  });
}

gcall *complex_call_behind(gimple *statement) {
  tree whole = takes_part(statement) ? TREE_OPERAND(gimple_assign_rhs1(statement), 0) : NULL_TREE;
  gcall *call =
      whole && TREE_CODE(whole) == SSA_NAME ? dyn_cast<gcall *>(SSA_NAME_DEF_STMT(whole)) : nullptr;
  return call && is_complex_fallback(call) ? call : nullptr;
}

// Each part of the result is a call of its own.
void copier::copy_complex_call(gcall *call) {
  region->applied |= LO_TRANSFORM_BIT(INLINE_MATH);
  for (auto at = gsi_for_stmt(call); !gsi_end_p(at); gsi_next(&at))
    if (complex_call_behind(gsi_stmt(at)) == call) {
      tree part = gimple_assign_lhs(gsi_stmt(at));
      int number = copy_call(call, TREE_TYPE(part));
      value_at(number).code = gimple_assign_rhs_code(gsi_stmt(at));
      value_at(number).rare = true;
      define(part, number);
    }
}

} // namespace loopopt

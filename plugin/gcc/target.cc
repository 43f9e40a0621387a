// What the target can do in vectors, as GCC says.  A loop's tail uses narrower vectors than its
// body, so something counts only if it is there at every width from 16 bytes up.
#include "compat.h"
#include "emit-rtl.h"
#include "nests.h"
#include "translate.h"

namespace loopopt {
namespace {

// Null if no register holds it.
tree vector_of(tree type, int bytes) {
  if (!SCALAR_FLOAT_TYPE_P(type))
    type = build_nonstandard_integer_type(int_size_in_bytes(type) * BITS_PER_UNIT,
                                          TYPE_UNSIGNED(type));
  tree unkept = NULL_TREE;
  tree &vector = target_scope::innermost ? target_scope::innermost->vectors[{type, bytes}] : unkept;
  if (!vector)
    vector = build_vector_type(TYPE_MAIN_VARIANT(type), bytes / int_size_in_bytes(type));
  return VECTOR_MODE_P(TYPE_MODE(vector)) && targetm.vector_mode_supported_p(TYPE_MODE(vector))
             ? vector
             : NULL_TREE;
}

bool is_lane_type(tree type) {
  if (SCALAR_FLOAT_TYPE_P(type))
    return TYPE_MODE(type) == SFmode || TYPE_MODE(type) == DFmode;
  HOST_WIDE_INT size = int_size_in_bytes(type);
  return pow2p_hwi(size) && size <= 8 &&
         (TREE_CODE(type) == BOOLEAN_TYPE ? TYPE_UNSIGNED(type) : type_has_mode_precision_p(type));
}

template <typename Test> bool up_to(int widest, tree type, Test test) {
  for (int bytes = LO_LEAST_VECTOR_BYTES; bytes <= widest; bytes *= 2)
    if (tree vector = vector_of(type, bytes); !vector || !test(vector))
      return false;
  return widest > 0;
}

template <typename Test> bool at_every_width(const lo_target &target, tree type, Test test) {
  return is_lane_type(type) &&
         up_to(SCALAR_FLOAT_TYPE_P(type) ? target.vector_bytes : target.mixed_vector_bytes, type,
               test);
}

bool has_all(int widest, tree type, std::initializer_list<tree_code> codes) {
  return up_to(widest, type, [&](tree vector) {
    return std::all_of(codes.begin(), codes.end(), [&](tree_code code) {
      return target_supports_op_p(vector, code, optab_default);
    });
  });
}

bool mixes_types(int bytes) {
  for (int bits = 8; bits <= 64; bits *= 2)
    for (bool is_unsigned : {false, true}) {
      tree type = build_nonstandard_integer_type(bits, is_unsigned);
      if (!has_all(bytes, type, {PLUS_EXPR}) ||
          (bits < 64 && !has_all(bytes, type, {VEC_UNPACK_LO_EXPR, VEC_UNPACK_HI_EXPR})) ||
          (bits > 8 && !has_all(bytes, type, {VEC_PACK_TRUNC_EXPR})))
        return false;
    }
  tree word = build_nonstandard_integer_type(32, false);
  return has_all(bytes, float_type_node, {VEC_UNPACK_LO_EXPR, VEC_UNPACK_HI_EXPR}) &&
         has_all(bytes, double_type_node, {VEC_PACK_TRUNC_EXPR}) &&
         up_to(bytes, word, [](tree words) {
           tree reals = vector_of(float_type_node, int(int_size_in_bytes(words)));
           tree_code code;
           return supportable_convert_operation(FLOAT_EXPR, reals, words, &code) &&
                  supportable_convert_operation(FIX_TRUNC_EXPR, words, reals, &code);
         });
}

// Between words and doubles, the conversion halves or doubles the size of a lane.
bool converts_words_and_doubles(const lo_target &target, tree_code code) {
  if (code == FLOAT_EXPR)
    return has_all(target.mixed_vector_bytes, build_nonstandard_integer_type(32, false),
                   {VEC_UNPACK_FLOAT_LO_EXPR, VEC_UNPACK_FLOAT_HI_EXPR});
  return has_all(target.mixed_vector_bytes, double_type_node, {VEC_PACK_FIX_TRUNC_EXPR});
}

// Where GCC has to search for instructions, it makes one that it keeps.  That takes a number from
// the current function, and those numbers size the hash tables that order its registers.
bool has_any_shuffle(tree vector) {
#ifdef TARGET_AVX512VL
  if (!TARGET_SSSE3)
    return false;
#endif
  int next_number = crtl->emit.x_cur_insn_uid;
  unsigned lanes = TYPE_VECTOR_SUBPARTS(vector).to_constant();
  vec_perm_builder order(lanes, lanes, 1);
  for (unsigned i = 0; i < lanes; i++)
    order.quick_push((3 * i + 1) % (2 * lanes));
  bool found = can_permute(TYPE_MODE(vector), vec_perm_indices(order, 2, lanes));
  crtl->emit.x_cur_insn_uid = next_number;
  return found;
}

lo_isa find_isa() {
#ifdef TARGET_AVX512VL
  return TARGET_AVX512VL ? LO_ISA_AVX512
         : TARGET_AVX    ? LO_ISA_AVX
         : TARGET_SSE4_1 ? LO_ISA_SSE4
                         : LO_ISA_SSE2;
#else
  return LO_ISA_NEON;
#endif
}

// AVX's masked stores are microcoded in AMD's processors up to Zen 4, which generic code may meet.
bool has_slow_masks() {
#ifdef TARGET_AVX512VL
  for (const char *tuning :
       {"generic", "x86-64", "znver1", "znver2", "znver3", "znver4", "bdver", "btver"})
    if (strncmp(ix86_tune_string, tuning, strlen(tuning)) == 0)
      return TARGET_AVX && !TARGET_AVX512VL;
#endif
  return false;
}

int count_vector_registers() {
#ifdef TARGET_AVX512VL
  return !TARGET_64BIT ? 8 : TARGET_AVX512VL ? 32 : 16;
#else
  return 32;
#endif
}

constexpr int KIB = 1024;

// On Intel's processors, -march=native gives the size of the third cache as that of the second.
int second_cache_bytes(lo_isa isa) {
  enum { LARGEST_KIB = 2048, CLIENT_KIB = 256, SERVER_KIB = 1024 };
  return KIB * (param_l2_cache_size <= LARGEST_KIB ? param_l2_cache_size
                : isa == LO_ISA_AVX512             ? SERVER_KIB
                                                   : CLIENT_KIB);
}

lo_target ask_for_target() {
  lo_target target = {};
  target.isa = find_isa();
  // Where the preferred vectors have no fixed length, as with SVE, there are the narrowest ones
  // too.
  machine_mode preferred = targetm.vectorize.preferred_simd_mode(SFmode);
  if (VECTOR_MODE_P(preferred))
    target.vector_bytes = int(std::min<HOST_WIDE_INT>(
        constant_lower_bound(GET_MODE_SIZE(preferred)), LO_MOST_VECTOR_BYTES));
  while (target.vector_bytes >= LO_LEAST_VECTOR_BYTES &&
         !has_all(target.vector_bytes, float_type_node, {PLUS_EXPR}))
    target.vector_bytes /= 2;
  target.vector_bytes = target.vector_bytes < LO_LEAST_VECTOR_BYTES ? 0 : target.vector_bytes;
  for (int bytes = LO_LEAST_VECTOR_BYTES; bytes <= target.vector_bytes && mixes_types(bytes);
       bytes *= 2)
    target.mixed_vector_bytes = bytes;
  target.vector_registers = count_vector_registers();
  target.l1_bytes = param_l1_cache_size * KIB;
  target.l2_bytes = second_cache_bytes(target.isa);
  target.line_bytes = std::max(param_l1_cache_line_size, 32);
  target.alias_checks = param_vect_max_version_for_alias_checks;
  target.may_reassociate = flag_associative_math;
  target.finite_math = flag_finite_math_only && !flag_signed_zeros;
  target.jams = flag_unroll_jam;
  target.slow_masks = has_slow_masks();
  target.cheap_cost_model =
      !flag_tree_loop_vectorize || flag_vect_cost_model <= VECT_COST_MODEL_CHEAP;
  const target_scope *scope = target_scope::innermost;
  target.dispatched = scope && scope->target.needs;
  target.original_isa = scope ? scope->original.isa : target.isa;
  target.original_vector_bytes = scope ? scope->original.vector_bytes : target.vector_bytes;
  return target;
}

} // namespace

lo_target describe_target() {
  target_scope *scope = target_scope::innermost;
  if (scope && !scope->described)
    scope->described = ask_for_target();
  return scope ? *scope->described : ask_for_target();
}

bool has_blends() {
  return find_isa() != LO_ISA_SSE2;
}

void describe_type(const lo_target &target, tree type, lo_type *description) {
  description->kind = TREE_CODE(type) == BOOLEAN_TYPE ? LO_TYPE_BOOLEAN
                      : INTEGRAL_TYPE_P(type)         ? LO_TYPE_INTEGER
                      : POINTER_TYPE_P(type)          ? LO_TYPE_POINTER
                                                      : LO_TYPE_REAL;
  description->bits = TYPE_PRECISION(type);
  description->size = int(int_size_in_bytes(type));
  description->is_signed = !TYPE_UNSIGNED(type);
  description->wraps = INTEGRAL_TYPE_P(type) && !TYPE_OVERFLOW_UNDEFINED(type);
  description->handle = type;
  description->vectorizable = at_every_width(target, type, [](tree) { return true; });
  description->maskable = at_every_width(target, type, [](tree vector) {
    tree_pair types(vector, truth_type_for(vector));
    return direct_internal_fn_supported_p(IFN_MASK_STORE, types, OPTIMIZE_FOR_SPEED) &&
           direct_internal_fn_supported_p(IFN_MASK_LOAD, types, OPTIMIZE_FOR_SPEED);
  });
  // A few lanes are moved fast enough even one at a time.
  description->shuffles = description->vectorizable &&
                          (description->size >= 4 || at_every_width(target, type, has_any_shuffle));
  description->shifts_lanes =
      !SCALAR_FLOAT_TYPE_P(type) && at_every_width(target, type, [](tree vector) {
        return target_supports_op_p(vector, LSHIFT_EXPR, optab_vector) &&
               target_supports_op_p(vector, RSHIFT_EXPR, optab_vector);
      });
}

bool is_quiet_comparison(tree_code code, tree operand) {
  return flag_trapping_math && HONOR_NANS(operand) &&
         (code == UNLT_EXPR || code == UNLE_EXPR || code == UNGT_EXPR || code == UNGE_EXPR ||
          code == UNEQ_EXPR || code == LTGT_EXPR);
}

bool has_vector_operation(const lo_target &target, tree_code code, tree type, tree first,
                          tree second) {
  tree from = TREE_TYPE(first);
  if (TREE_CODE_CLASS(code) == tcc_comparison)
    return !((code == UNEQ_EXPR || code == LTGT_EXPR) && is_quiet_comparison(code, first)) &&
           at_every_width(target, from, [](tree vector) { return has_vector_comparison(vector); });
  if (code == FLOAT_EXPR || code == FIX_TRUNC_EXPR)
    return TYPE_PRECISION(code == FLOAT_EXPR ? from : type) <= 32 && target.mixed_vector_bytes &&
           (TYPE_MODE(code == FLOAT_EXPR ? type : from) == SFmode ||
            converts_words_and_doubles(target, code));
  if (CONVERT_EXPR_CODE_P(code))
    return target.mixed_vector_bytes || TYPE_MODE(type) == TYPE_MODE(from);
  if (TREE_CODE(type) == BOOLEAN_TYPE || code == COND_EXPR || code == VIEW_CONVERT_EXPR ||
      code == PAREN_EXPR)
    return target.vector_bytes;
  bool by_constant = second && TREE_CODE(second) == INTEGER_CST && !integer_zerop(second);
  // GCC makes these of products and shifts.
  if (by_constant && (code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR))
    return at_every_width(target, type, [&](tree) {
      return TYPE_PRECISION(type) == 16 || TYPE_PRECISION(type) == 32;
    });
  if (is_rotation(code))
    return by_constant && at_every_width(target, type, [](tree vector) {
             return target_supports_op_p(bits_type(vector), LSHIFT_EXPR, optab_scalar) &&
                    target_supports_op_p(bits_type(vector), RSHIFT_EXPR, optab_scalar);
           });
  code = code == POINTER_PLUS_EXPR ? PLUS_EXPR : code == POINTER_DIFF_EXPR ? MINUS_EXPR : code;
  optab_subtype amount = code == LSHIFT_EXPR || code == RSHIFT_EXPR ? optab_scalar : optab_vector;
  return at_every_width(target, type, [&](tree vector) {
    return target_supports_op_p(vector, code, amount) ||
           target_supports_op_p(vector, code, optab_vector);
  });
}

internal_fn internal_function_of(gcall *call) {
  if (gimple_call_internal_p(call))
    return gimple_call_internal_fn(call);
  return gimple_call_builtin_p(call, BUILT_IN_NORMAL)
             ? associated_internal_fn(gimple_call_fndecl(call))
             : IFN_LAST;
}

bool is_rotation(tree_code code) {
  return code == LROTATE_EXPR || code == RROTATE_EXPR;
}

bool swaps_bytes(gcall *call) {
  return gimple_call_builtin_p(call, BUILT_IN_BSWAP16) ||
         gimple_call_builtin_p(call, BUILT_IN_BSWAP32) ||
         gimple_call_builtin_p(call, BUILT_IN_BSWAP64);
}

bool has_vector_call(const lo_target &target, gcall *call) {
  tree type = TREE_TYPE(gimple_call_lhs(call));
  if (swaps_bytes(call))
    return TYPE_MODE(TREE_TYPE(gimple_call_arg(call, 0))) == TYPE_MODE(type) &&
           at_every_width(target, unsigned_char_type_node, has_any_shuffle);
  internal_fn function = gimple_vdef(call) ? IFN_LAST : internal_function_of(call);
  bool uniform = function != IFN_LAST && direct_internal_fn_p(function) &&
                 direct_internal_fn(function).vectorizable &&
                 direct_internal_fn(function).type0 == direct_internal_fn(function).type1;
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    uniform &= TYPE_MODE(TREE_TYPE(gimple_call_arg(call, i))) == TYPE_MODE(type);
  // The second operand of a count of zeros is a scalar constant.
  uniform &= FLOAT_TYPE_P(type) || gimple_call_num_args(call) == 1;
  return uniform && at_every_width(target, type, [&](tree vector) {
           return direct_internal_fn_supported_p(function, vector, OPTIMIZE_FOR_SPEED);
         });
}

bool has_simd_clone(const lo_target &target, gcall *call) {
  tree callee = gimple_call_fndecl(call);
  if (!callee || gimple_vdef(call))
    return false;
  cgraph_node *node = cgraph_node::get(callee);
  if ((node && node->simd_clones) || lookup_attribute("omp declare simd", DECL_ATTRIBUTES(callee)))
    return true;
  // One of the libraries that -mveclibabi names.
  combined_fn function = gimple_call_combined_fn(call);
  tree type = TREE_TYPE(gimple_call_lhs(call));
  tree vector = target.vector_bytes && SCALAR_FLOAT_TYPE_P(type) && is_lane_type(type)
                    ? vector_of(type, LO_LEAST_VECTOR_BYTES)
                    : NULL_TREE;
  return vector && function != CFN_LAST &&
         targetm.vectorize.builtin_vectorized_function(function, vector, vector);
}

} // namespace loopopt

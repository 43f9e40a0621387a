// Which lanes of a mask are true, as a scalar: by x86's instructions for that, which GIMPLE reaches
// only as built-in functions, and elsewhere by arithmetic on words.
#include "compat.h"
#include "translate.h"

namespace loopopt {
namespace {

// The target's built-in function of this NAME, or null.
[[maybe_unused]] tree target_builtin(const char *name) {
  static std::map<std::string, unsigned> codes;
  for (unsigned code = codes[name];; code++) {
    tree decl = targetm.builtin_decl ? targetm.builtin_decl(code, true) : error_mark_node;
    if (decl == error_mark_node)
      return NULL_TREE;
    if (decl && id_equal(DECL_NAME(decl), name)) {
      codes[name] = code;
      return decl;
    }
  }
}

// x86's instruction that gathers the top bits of lanes of SIZE bytes, or else of bytes.
tree sign_gatherer([[maybe_unused]] tree mask, [[maybe_unused]] unsigned size) {
#ifdef TARGET_AVX512VL
  bool wide = int_size_in_bytes(mask) == 32;
  if (is_bit_mask(mask) || int_size_in_bytes(mask) > 32 || !TARGET_SSE2 ||
      (wide && !(size < 4 ? TARGET_AVX2 : TARGET_AVX)))
    return NULL_TREE;
  if (size < 4)
    return target_builtin(wide ? "__builtin_ia32_pmovmskb256" : "__builtin_ia32_pmovmskb128");
  if (size == 4)
    return target_builtin(wide ? "__builtin_ia32_movmskps256" : "__builtin_ia32_movmskps");
  return target_builtin(wide ? "__builtin_ia32_movmskpd256" : "__builtin_ia32_movmskpd");
#else
  return NULL_TREE;
#endif
}

unsigned lane_bytes(tree mask) {
  return unsigned(int_size_in_bytes(mask)) / lanes_of(mask);
}

tree gather_signs(const builder &b, tree gatherer, tree vector) {
  tree operand = TREE_VALUE(TYPE_ARG_TYPES(TREE_TYPE(gatherer)));
  gcall *call = gimple_build_call(gatherer, 1, b.viewed(operand, vector));
  gimple_call_set_nothrow(call, true);
  gimple_call_set_lhs(call, make_ssa_name(integer_type_node));
  b.append(call);
  return b.converted(unsigned_type_node, gimple_call_lhs(call));
}

// In each word, a lane keeps the bit that has its number, and a product adds the lanes up.
tree lane_set_by_words(const builder &b, tree mask) {
  tree word = uint64_type_node, set = NULL_TREE;
  unsigned bits = lane_bytes(TREE_TYPE(mask)) * BITS_PER_UNIT, lanes = 64 / bits;
  gcc_assert(lanes);
  uint64_t weights = 0, ones = 0;
  for (unsigned i = 0; i < lanes; i++) {
    ones |= uint64_t(1) << i * bits;
    weights |= uint64_t(1) << (i * bits + (BYTES_BIG_ENDIAN ? lanes - 1 - i : i));
  }
  tree words = b.viewed(build_vector_type(word, lanes_of(TREE_TYPE(mask)) / lanes), mask);
  for (unsigned i = 0; i < lanes_of(TREE_TYPE(words)); i++) {
    tree part = b.computed(BIT_AND_EXPR, word, lane_of(b, words, i), build_int_cstu(word, weights));
    part = b.computed(MULT_EXPR, word, part, build_int_cstu(word, ones));
    part = b.computed(RSHIFT_EXPR, word, part, build_int_cst(integer_type_node, 64 - bits));
    part = b.computed(LSHIFT_EXPR, word, part, build_int_cst(integer_type_node, i * lanes));
    set = set ? b.computed(BIT_IOR_EXPR, word, set, part) : part;
  }
  return set;
}

} // namespace

tree lane_set(const builder &b, tree mask) {
  tree type = TREE_TYPE(mask);
  if (is_bit_mask(type)) {
    tree bits = build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)), true);
    return b.computed(BIT_AND_EXPR, bits, b.viewed(bits, mask),
                      build_low_bits_mask(bits, lanes_of(type)));
  }
  tree gatherer = sign_gatherer(type, lane_bytes(type));
  if (!gatherer)
    return lane_set_by_words(b, mask);
  if (lane_bytes(type) == 2) {
    tree shorts = bits_type(type),
         bytes = build_vector_type(unsigned_char_type_node, 2 * lanes_of(type));
    mask = b.computed(VEC_PACK_TRUNC_EXPR, bytes, b.viewed(shorts, mask), build_zero_cst(shorts));
  }
  return gather_signs(b, gatherer, mask);
}

tree test_lanes(const builder &b, tree mask, bool all) {
  tree type = TREE_TYPE(mask);
  if (tree gatherer = sign_gatherer(type, lane_bytes(type))) {
    unsigned signs = lanes_of(type) * (lane_bytes(type) == 2 ? 2 : 1);
    return b.computed(all ? EQ_EXPR : NE_EXPR, boolean_type_node, gather_signs(b, gatherer, mask),
                      build_low_bits_mask(unsigned_type_node, all ? signs : 0));
  }
  if (!is_bit_mask(type) && lane_bytes(type) >= 4 && can_branch_on(TYPE_MODE(type))) {
    mask = all ? b.computed(BIT_NOT_EXPR, type, mask) : mask;
    return b.computed(all ? EQ_EXPR : NE_EXPR, boolean_type_node, mask, build_zero_cst(type));
  }
  tree word, ones;
  if (is_bit_mask(type)) {
    word = lane_set(b, mask);
    ones = build_low_bits_mask(TREE_TYPE(word), lanes_of(type));
  } else {
    tree words =
        b.viewed(build_vector_type(uint64_type_node, tree_to_uhwi(TYPE_SIZE(type)) / 64), mask);
    ones = build_all_ones_cst(uint64_type_node);
    word = lane_of(b, words, 0);
    for (unsigned i = 1; i < lanes_of(TREE_TYPE(words)); i++)
      word = b.computed(all ? BIT_AND_EXPR : BIT_IOR_EXPR, uint64_type_node, word,
                        lane_of(b, words, i));
  }
  return b.computed(all ? EQ_EXPR : NE_EXPR, boolean_type_node, word,
                    all ? ones : build_zero_cst(TREE_TYPE(word)));
}

} // namespace loopopt

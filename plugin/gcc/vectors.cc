// The core's vector instructions as GIMPLE.  GCC itself splits up arithmetic that the target lacks;
// conversions, calls and masked accesses are asked for only where target.cc has found them.
#include "compat.h"
#include "translate.h"

namespace loopopt {
namespace {

tree from_elements(const builder &b, tree type, const std::vector<tree> &elements) {
  vec<constructor_elt, va_gc> *list = nullptr;
  bool constant = true;
  for (tree element : elements) {
    constant &= TREE_CODE(element) == INTEGER_CST || TREE_CODE(element) == REAL_CST;
    CONSTRUCTOR_APPEND_ELT(list, NULL_TREE,
                           CONSTANT_CLASS_P(element) ? fold_convert(TREE_TYPE(type), element)
                                                     : element);
  }
  return constant ? build_vector_from_ctor(type, list)
                  : b.assigned(type, build_constructor(type, list));
}

tree shuffle(const builder &b, tree type, tree first, tree second, const int *lanes) {
  tree bits = bits_type(type);
  std::vector<tree> selector;
  bool reverses = true;
  for (unsigned i = 0; i < lanes_of(type); i++) {
    selector.push_back(build_int_cst(TREE_TYPE(bits), lanes[i]));
    reverses &= lanes[i] == int(lanes_of(type) - 1 - i);
  }
  if (tree unshuffled = reverses ? reversed_for_free(b, b.viewed(type, first)) : NULL_TREE)
    return unshuffled;
  // With AVX-512, GCC takes a permutation of eight doubles to stay within their pairs even if the
  // second pair comes from the upper half.  It permutes integers correctly.
  bool eight_doubles = lanes_of(type) == 8 && element_precision(type) == 64;
  tree as = eight_doubles && !permutes_eight_doubles ? bits : type;
  first = b.viewed(as, first);
  return b.viewed(type, b.computed(VEC_PERM_EXPR, as, first, b.viewed(as, second),
                                   from_elements(b, bits, selector)));
}

tree select(const builder &b, tree type, tree mask, tree yes, tree no) {
  tree bits = bits_type(type);
  bool by_bits = !is_bit_mask(TREE_TYPE(mask));
  if (by_bits && integer_all_onesp(yes) && integer_zerop(no))
    return b.viewed(type, mask);
  // GCC finds a minimum or maximum only in a choice.
  if (!by_bits || ((FLOAT_TYPE_P(type) || has_blends()) && !initializer_zerop(no)))
    return b.computed(VEC_COND_EXPR, type, mask, yes, no);
  mask = b.viewed(bits, mask);
  tree taken = b.computed(BIT_AND_EXPR, bits, mask, b.viewed(bits, yes));
  if (initializer_zerop(no))
    return b.viewed(type, taken);
  tree others = b.computed(BIT_NOT_EXPR, bits, mask);
  others = b.computed(BIT_AND_EXPR, bits, others, b.viewed(bits, no));
  return b.viewed(type, b.computed(BIT_IOR_EXPR, bits, taken, others));
}

// On x86 a comparison of vectors that should hold quietly for a NaN raises an exception, so the
// lanes that have one compare zeros.
tree compare(const builder &b, tree_code code, tree mask, tree left, tree right) {
  static const std::pair<tree_code, tree_code> ordered[] = {
      {UNLT_EXPR, LT_EXPR}, {UNLE_EXPR, LE_EXPR}, {UNGT_EXPR, GT_EXPR}, {UNGE_EXPR, GE_EXPR}};
  for (auto [quiet, signalling] : ordered)
    if (code == quiet && is_quiet_comparison(code, left)) {
      tree type = TREE_TYPE(left), zero = build_zero_cst(type);
      tree numbers = b.computed(ORDERED_EXPR, mask, left, right);
      left = select(b, type, numbers, left, zero);
      tree holds = b.computed(signalling, mask, left, select(b, type, numbers, right, zero));
      return b.computed(BIT_IOR_EXPR, mask, holds, b.computed(BIT_NOT_EXPR, mask, numbers));
    }
  return b.computed(code, mask, left, right);
}

tree with_bytes_swapped(const builder &b, tree type, tree vector) {
  int bytes = int(int_size_in_bytes(type)), size = bytes / int(lanes_of(type));
  tree as = build_vector_type(unsigned_char_type_node, bytes);
  std::vector<int> lanes(bytes);
  for (int i = 0; i < bytes; i++)
    lanes[i] = i ^ (size - 1);
  vector = b.viewed(as, vector);
  return b.viewed(type, shuffle(b, as, vector, vector, lanes.data()));
}

// All the lanes of AMOUNTS hold the same constant.
tree rotated(const builder &b, tree_code code, tree type, tree vector, tree amounts) {
  tree bits = bits_type(type), amount = uniform_integer_cst_p(amounts);
  gcc_assert(amount);
  unsigned width = element_precision(bits), by = TREE_INT_CST_LOW(amount) % width;
  unsigned left = code == LROTATE_EXPR ? by : (width - by) % width;
  vector = b.viewed(bits, vector);
  tree high = b.computed(LSHIFT_EXPR, bits, vector, build_int_cst(integer_type_node, left));
  tree low = b.computed(RSHIFT_EXPR, bits, vector,
                        build_int_cst(integer_type_node, (width - left) % width));
  return b.viewed(type, b.computed(BIT_IOR_EXPR, bits, high, low));
}

tree call(const builder &b, gcall *scalar, tree type, const tree *args) {
  if (swaps_bytes(scalar))
    return with_bytes_swapped(b, type, args[0]);
  auto_vec<tree> list;
  for (unsigned i = 0; i < gimple_call_num_args(scalar); i++)
    list.safe_push(b.viewed(type, args[i]));
  gcall *vector = gimple_build_call_internal_vec(internal_function_of(scalar), list);
  gimple_call_set_nothrow(vector, true);
  gimple_call_set_lhs(vector, make_ssa_name(type));
  b.append(vector);
  return gimple_call_lhs(vector);
}

// GCC must not take a lane's partial sum for one that cannot overflow.
tree wrapping(const builder &b, tree_code code, tree type, tree first, tree second) {
  tree bits = bits_type(type);
  first = b.viewed(bits, first);
  return b.computed(code, bits, first,
                    second && VECTOR_TYPE_P(TREE_TYPE(second)) ? b.viewed(bits, second) : second);
}

tree_code widening(tree from, tree to, bool upper_half) {
  bool high = upper_half != BYTES_BIG_ENDIAN;
  if (FLOAT_TYPE_P(to) && !FLOAT_TYPE_P(from))
    return high ? VEC_UNPACK_FLOAT_HI_EXPR : VEC_UNPACK_FLOAT_LO_EXPR;
  return high ? VEC_UNPACK_HI_EXPR : VEC_UNPACK_LO_EXPR;
}

// The statement that made VECTOR from half of one with narrower integers, or null.
gassign *unpacking_of(tree vector) {
  for (;;) {
    gassign *assign =
        TREE_CODE(vector) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(vector)) : nullptr;
    tree_code code = assign ? gimple_assign_rhs_code(assign) : ERROR_MARK;
    if (code == VEC_UNPACK_LO_EXPR || code == VEC_UNPACK_HI_EXPR)
      return TREE_CODE(gimple_assign_rhs1(assign)) == SSA_NAME ? assign : nullptr;
    if (code != VIEW_CONVERT_EXPR)
      return nullptr;
    tree inner = TREE_OPERAND(gimple_assign_rhs1(assign), 0);
    if (TYPE_MODE(TREE_TYPE(inner)) != TYPE_MODE(TREE_TYPE(vector)))
      return nullptr;
    vector = inner;
  }
}

// The product of two vectors of words that were widened alike takes one multiplication, not three.
// Otherwise null.
tree product_of_words(const builder &b, tree first, tree second) {
  gassign *x = unpacking_of(first), *y = unpacking_of(second);
  if (!x || !y || gimple_assign_rhs_code(x) != gimple_assign_rhs_code(y))
    return NULL_TREE;
  tree words = TREE_TYPE(gimple_assign_rhs1(x));
  tree_code code = gimple_assign_rhs_code(x) == VEC_UNPACK_LO_EXPR ? VEC_WIDEN_MULT_LO_EXPR
                                                                   : VEC_WIDEN_MULT_HI_EXPR;
  if (TYPE_PRECISION(TREE_TYPE(words)) != 32 ||
      !types_compatible_p(words, TREE_TYPE(gimple_assign_rhs1(y))) ||
      !target_supports_op_p(words, code, optab_default))
    return NULL_TREE;
  tree wide = build_vector_type(build_nonstandard_integer_type(64, TYPE_UNSIGNED(words)),
                                lanes_of(words) / 2);
  return b.computed(code, wide, gimple_assign_rhs1(x), gimple_assign_rhs1(y));
}

tree arithmetic(const builder &b, const lo_instruction &instruction, tree_code code, tree type,
                const tree *args) {
  code = code == POINTER_PLUS_EXPR ? PLUS_EXPR : code == POINTER_DIFF_EXPR ? MINUS_EXPR : code;
  if (code == CALL_EXPR)
    return call(b, static_cast<gcall *>(instruction.source->handle), type, args);
  if (is_rotation(code))
    return rotated(b, code, type, args[0], args[1]);
  if (code == COND_EXPR)
    return select(b, type, args[0], args[1], args[2]);
  if (code == VIEW_CONVERT_EXPR || CONVERT_EXPR_CODE_P(code))
    return b.viewed(type, args[0]);
  if (TREE_CODE_CLASS(code) == tcc_comparison)
    return compare(b, code, type, args[0], b.viewed(TREE_TYPE(args[0]), args[1]));
  if (tree product = code == MULT_EXPR && VECTOR_INTEGER_TYPE_P(type)
                         ? product_of_words(b, args[0], args[1])
                         : NULL_TREE)
    return product;
  if (VECTOR_INTEGER_TYPE_P(type) &&
      (code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR || code == NEGATE_EXPR ||
       code == LSHIFT_EXPR))
    return wrapping(b, code, type, args[0], args[1]);
  return b.computed(code, type, args[0], args[1], args[2]);
}

// With AVX-512, GCC turns a masked load into a whole one and a blend if it sees how the mask was
// made.  An empty `asm` hides that.
tree hidden(const builder &b, tree mask) {
  auto operand = [](const char *constraint, tree value) {
    vec<tree, va_gc> *list = nullptr;
    tree text = build_string(strlen(constraint) + 1, constraint);
    vec_safe_push(list, build_tree_list(build_tree_list(NULL_TREE, text), value));
    return list;
  };
  tree result = make_ssa_name(TREE_TYPE(mask));
  gasm *barrier = gimple_build_asm_vec("", operand("0", b.assigned(TREE_TYPE(mask), mask)),
                                       operand("=k", result), nullptr, nullptr);
  SSA_NAME_DEF_STMT(result) = barrier;
  b.append(barrier);
  return result;
}

} // namespace

unsigned lanes_of(tree type) {
  return TYPE_VECTOR_SUBPARTS(type).to_constant();
}

tree bits_type(tree vector) {
  unsigned bits = tree_to_uhwi(TYPE_SIZE(TREE_TYPE(vector)));
  return build_vector_type(build_nonstandard_integer_type(bits, true), lanes_of(vector));
}

// With AVX-512 a mask has a bit for each lane; elsewhere it is a vector of all ones and zeros.
bool is_bit_mask(tree mask) {
  return !VECTOR_MODE_P(TYPE_MODE(mask));
}

tree lane_of(const builder &b, tree vector, int64_t lane) {
  tree element = TREE_TYPE(TREE_TYPE(vector)), size = TYPE_SIZE(element);
  if (TREE_CODE(vector) == VECTOR_CST)
    return VECTOR_CST_ELT(vector, lane);
  return b.assigned(element, build3(BIT_FIELD_REF, element, vector, size,
                                    bitsize_int(lane * tree_to_shwi(size))));
}

tree tree_type(const lo_type *type) {
  if (!type->lanes)
    return static_cast<tree>(type->handle);
  tree vector = build_vector_type(static_cast<tree>(type->element->handle), type->lanes);
  return type->kind == LO_TYPE_BOOLEAN ? truth_type_for(vector) : vector;
}

tree vector_operation(const builder &b, const lo_code &code, const lo_instruction &instruction,
                      tree_code scalar_code, const std::vector<tree> &registers) {
  tree type = tree_type(code.registers[instruction.result].type), args[LO_MAX_OPERANDS] = {};
  bool takes_any_sign =
      scalar_code == PLUS_EXPR || scalar_code == MINUS_EXPR || scalar_code == MULT_EXPR;
  for (int i = 0; i < LO_MAX_OPERANDS && instruction.args[i] >= 0; i++) {
    const lo_type *own = code.registers[instruction.args[i]].type;
    args[i] = registers[instruction.args[i]];
    args[i] = own->lanes && !takes_any_sign ? b.viewed(tree_type(own), args[i]) : args[i];
  }
  gcc_assert(args[0] || instruction.op == LO_OP_BUILD);
  switch (instruction.op) {
  case LO_OP_SPLAT:
  case LO_OP_BUILD: {
    std::vector<tree> elements(lanes_of(type), args[0]);
    for (size_t i = 0; instruction.lanes && i < elements.size(); i++)
      elements[i] = registers[instruction.lanes[i]];
    return from_elements(b, type, elements);
  }
  case LO_OP_EXTRACT:
    return lane_of(b, args[0], instruction.constant);
  case LO_OP_SHUFFLE:
    return shuffle(b, type, args[0], args[1], instruction.lanes);
  case LO_OP_WIDEN:
    return b.computed(widening(TREE_TYPE(args[0]), type, instruction.constant), type, args[0]);
  case LO_OP_NARROW:
    return b.computed(FLOAT_TYPE_P(TREE_TYPE(args[0])) && !FLOAT_TYPE_P(type)
                          ? VEC_PACK_FIX_TRUNC_EXPR
                          : VEC_PACK_TRUNC_EXPR,
                      type, args[0], args[1]);
  case LO_OP_TO_MASK:
    return is_bit_mask(type)
               ? b.computed(NE_EXPR, type, args[0], build_zero_cst(TREE_TYPE(args[0])))
               : b.viewed(type, args[0]);
  case LO_OP_LANE_SET:
    return b.converted(type, lane_set(b, args[0]));
  case LO_OP_ANY:
  case LO_OP_ALL:
    return test_lanes(b, args[0], instruction.op == LO_OP_ALL);
  default:
    return arithmetic(b, instruction, scalar_code, type, args);
  }
}

tree masked_access(const builder &b, tree reference, tree mask, tree value) {
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(reference)), offset = TREE_OPERAND(reference, 1);
  auto_vec<tree> args;
  args.safe_push(b.computed(POINTER_PLUS_EXPR, ptr_type_node, TREE_OPERAND(reference, 0),
                            fold_convert(sizetype, offset)));
  // The type of the alignment says what the access may alias.
  args.safe_push(build_int_cst(TREE_TYPE(offset), TYPE_ALIGN(TREE_TYPE(reference))));
  args.safe_push(!value && !keeps_masks && is_bit_mask(TREE_TYPE(mask)) ? hidden(b, mask) : mask);
  if (value || masked_loads_take_a_default)
    args.safe_push(value ? value : build_zero_cst(type));
  gcall *access = gimple_build_call_internal_vec(value ? IFN_MASK_STORE : IFN_MASK_LOAD, args);
  gimple_call_set_nothrow(access, true);
  if (!value)
    gimple_call_set_lhs(access, make_ssa_name(type));
  b.append(access);
  return gimple_call_lhs(access);
}

} // namespace loopopt

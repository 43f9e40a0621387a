// Copy operands and statements out of GIMPLE.  Addresses are spelled out as arithmetic on a
// pointer.
#include "compat.h"
#include "copier.h"

namespace loopopt {
namespace {

// How far the arithmetic that leads to a value is followed outside the nest.
enum { OUTSIDE_DEPTH = 6 };

bool is_gccs_conversion(gassign *assign) {
  return CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(assign)) && !gimple_has_location(assign);
}

} // namespace

// NOLINTBEGIN(misc-no-recursion): as deep as one reference, or as OUTSIDE_DEPTH.
const lo_type *copier::type_of(tree type) {
  type = POINTER_TYPE_P(type) ? ptr_type_node : TYPE_MAIN_VARIANT(type);
  for (const lo_type *known : types)
    if (known->handle == type || types_compatible_p(static_cast<tree>(known->handle), type))
      return known;
  lo_type *description = LO_NEW(arena, lo_type, 1);
  types.push_back(description);
  describe_type(region->target, type, description);
  if (description->kind == LO_TYPE_INTEGER || description->kind == LO_TYPE_POINTER)
    description->wrapping = type_of(build_nonstandard_integer_type(description->bits, true));
  return description;
}

lo_value &copier::value_at(int number) {
  return region->values[number];
}

tree copier::type_at(int number) {
  return static_cast<tree>(value_at(number).type->handle);
}

int copier::add(lo_op op, tree type, const std::vector<int> &args, bool inside) {
  lo_value value = {};
  value.op = op;
  value.type = type_of(type);
  value.block = inside ? block : -1;
  value.arg_count = int(args.size());
  value.args = static_cast<int *>(lo_copy(arena, args.data(), args.size(), sizeof(int)));
  value.vectorizable = true;
  if (inside && statement && described)
    value.position = position_of(gimple_location(statement));
  if (inside && statement)
    value.position.handle = gimple_location(statement);
  *LO_APPEND(arena, region->values, region->value_count) = value;
  if (region->value_count > LO_MAX_VALUES)
    fail(LO_REASON_TOO_LARGE);
  return region->value_count - 1;
}

int copier::add_operation(tree_code code, tree type, const std::vector<int> &args) {
  int number = add(operation_of(code), type, args, true);
  value_at(number).code = code;
  value_at(number).meaning = meaning_of(code);
  return number;
}

int copier::add_outside(lo_op op, tree operand, const std::vector<int> &args) {
  int number = add(op, TREE_TYPE(operand), args, false);
  value_at(number).handle = operand;
  return number;
}

// An operation that the source does not have.
int copier::synthesize(tree_code code, tree type, const std::vector<int> &args) {
  tree first = build_zero_cst(type_at(args[0]));
  bool by_constant = args.size() > 1 && value_at(args[1]).op == LO_OP_CONSTANT;
  tree second = by_constant ? static_cast<tree>(value_at(args[1]).handle) : NULL_TREE;
  bool only_moves = code == VIEW_CONVERT_EXPR || code == ABS_EXPR || code == COND_EXPR;
  int number = add_operation(code, type, args);
  value_at(number).ours = true;
  value_at(number).may_trap = flag_trapping_math && FLOAT_TYPE_P(TREE_TYPE(first)) && !only_moves;
  value_at(number).vectorizable = has_vector_operation(region->target, code, type, first, second);
  return number;
}

int copier::constant(tree operand) {
  for (auto [known, number] : constants)
    if (value_at(number).type == type_of(TREE_TYPE(operand)) &&
        operand_equal_p(known, operand, 0) &&
        (TREE_CODE(known) != REAL_CST ||
         real_identical(TREE_REAL_CST_PTR(known), TREE_REAL_CST_PTR(operand))))
      return number;
  bool integer = TREE_CODE(operand) == INTEGER_CST &&
                 TYPE_PRECISION(TREE_TYPE(operand)) <= HOST_BITS_PER_WIDE_INT;
  int number = add_outside(integer ? LO_OP_CONSTANT : LO_OP_EXTERNAL, operand, {});
  constants.emplace_back(operand, number);
  if (integer) {
    value_at(number).constant = wi::to_wide(operand).to_shwi();
    value_at(number).nonzero = !integer_zerop(operand);
  }
  if (TREE_CODE(operand) == REAL_CST) {
    const REAL_VALUE_TYPE *real = TREE_REAL_CST_PTR(operand);
    const real_format *format = REAL_MODE_FORMAT(TYPE_MODE(TREE_TYPE(operand)));
    value_at(number).nonzero = !real_zerop(operand);
    value_at(number).ordinary =
        format->b == 2 &&
        (real_zerop(operand) || (real_isfinite(real) && real_exponent(real) >= format->emin));
  }
  return number;
}

int copier::object(tree decl) {
  if (int *known = values.get(decl))
    return *known;
  int number =
      add_outside(LO_OP_EXTERNAL, build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(decl)), decl), {});
  if (VAR_P(decl) && !DECL_WEAK(decl) && DECL_SIZE_UNIT(decl) &&
      tree_fits_shwi_p(DECL_SIZE_UNIT(decl)) && TREE_CODE(TREE_TYPE(decl)) == ARRAY_TYPE &&
      (!DECL_EXTERNAL(decl) || TYPE_DOMAIN(TREE_TYPE(decl))))
    value_at(number).extent = tree_to_shwi(DECL_SIZE_UNIT(decl));
  values.put(decl, number);
  return number;
}

// WHOLE, which is computed outside the nest, is the address of REFERENCE.
int copier::outside_address(tree whole, tree reference, int depth) {
  poly_int64 offset;
  tree base = get_addr_base_and_unit_offset(reference, &offset);
  if (!base || !offset.is_constant() || TREE_CODE(base) == TARGET_MEM_REF)
    return add_outside(LO_OP_EXTERNAL, whole, {});
  tree bytes = size_int(offset.to_constant());
  if (TREE_CODE(base) == MEM_REF)
    bytes = size_binop(PLUS_EXPR, bytes, fold_convert(sizetype, TREE_OPERAND(base, 1)));
  int pointer =
      TREE_CODE(base) == MEM_REF ? operand_of(TREE_OPERAND(base, 0), depth + 1) : object(base);
  return add_outside(LO_OP_ADD, whole, {pointer, constant(bytes)});
}

int copier::outside_name(tree name, int depth) {
  if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name))
    fail(LO_REASON_IRREGULAR_CONTROL);
  gimple *definition = SSA_NAME_DEF_STMT(name);
  bool open = depth < OUTSIDE_DEPTH && is_gimple_assign(definition) && !gimple_vuse(definition) &&
              (INTEGRAL_TYPE_P(TREE_TYPE(name)) || POINTER_TYPE_P(TREE_TYPE(name))) &&
              !stmt_references_abnormal_ssa_name(definition);
  if (open && gimple_assign_rhs_code(definition) == ADDR_EXPR)
    return outside_address(name, TREE_OPERAND(gimple_assign_rhs1(definition), 0), depth);
  lo_op op = open ? operation_of(gimple_assign_rhs_code(definition)) : LO_OP_NONE;
  std::vector<int> args;
  if ((op < LO_OP_CONVERT || op > LO_OP_SHIFT_LEFT) && op != LO_OP_NOT)
    op = LO_OP_EXTERNAL;
  for (unsigned i = 1; op != LO_OP_EXTERNAL && i < gimple_num_ops(definition); i++)
    args.push_back(operand_of(gimple_op(definition, i), depth + 1));
  int number = add_outside(op, name, args);
  value_at(number).name = described ? user_name(name) : nullptr;
  return number;
}

int copier::operand_of(tree operand, int depth) {
  if (TREE_CODE(operand) != SSA_NAME && TREE_CODE(operand) != ADDR_EXPR)
    return constant(operand);
  if (int *known = values.get(operand))
    return *known;
  int number = TREE_CODE(operand) == ADDR_EXPR
                   ? outside_address(operand, TREE_OPERAND(operand, 0), depth)
                   : outside_name(operand, depth);
  values.put(operand, number);
  return number;
}

int copier::expression(tree expr) {
  if (is_gimple_val(expr))
    return operand_of(expr);
  if (!UNARY_CLASS_P(expr) && !BINARY_CLASS_P(expr) && !COMPARISON_CLASS_P(expr)) {
    fail(LO_REASON_AGGREGATE);
    return constant(size_zero_node);
  }
  std::vector<int> args(TREE_OPERAND_LENGTH(expr));
  for (size_t i = 0; i < args.size(); i++)
    args[i] = expression(TREE_OPERAND(expr, i));
  int number = add_operation(TREE_CODE(expr), TREE_TYPE(expr), args);
  value_at(number).may_trap = COMPARISON_CLASS_P(expr) && flag_trapping_math &&
                              FLOAT_TYPE_P(TREE_TYPE(TREE_OPERAND(expr, 0)));
  value_at(number).vectorizable =
      has_vector_operation(region->target, TREE_CODE(expr), TREE_TYPE(expr), TREE_OPERAND(expr, 0),
                           args.size() > 1 ? TREE_OPERAND(expr, 1) : NULL_TREE);
  return number;
}

int copier::address_of(tree reference) {
  poly_int64 size, position;
  tree offset = NULL_TREE;
  machine_mode mode;
  int is_unsigned = 0, reversed = 0, is_volatile = 0;
  tree base = get_inner_reference(reference, &size, &position, &offset, &mode, &is_unsigned,
                                  &reversed, &is_volatile);
  if (!position.is_constant() || position.to_constant() % BITS_PER_UNIT ||
      TREE_CODE(base) == TARGET_MEM_REF) {
    fail(LO_REASON_BIT_FIELD);
    return constant(null_pointer_node);
  }
  tree bytes = size_int(position.to_constant() / BITS_PER_UNIT);
  if (TREE_CODE(base) == MEM_REF)
    bytes = size_binop(PLUS_EXPR, bytes, fold_convert(sizetype, TREE_OPERAND(base, 1)));
  int pointer = TREE_CODE(base) == MEM_REF ? operand_of(TREE_OPERAND(base, 0)) : object(base);
  for (tree part : {offset, bytes})
    if (part && !integer_zerop(part))
      pointer = add_operation(POINTER_PLUS_EXPR, ptr_type_node,
                              {pointer, expression(fold_convert(sizetype, part))});
  return pointer;
}

// The member array that REFERENCE is in, if its structure stays in one place.
int64_t copier::member_of(tree reference) {
  tree member = NULL_TREE;
  for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
    if (TREE_CODE(reference) == ARRAY_REF && TREE_CODE(TREE_OPERAND(reference, 0)) == COMPONENT_REF)
      member = TREE_OPERAND(TREE_OPERAND(reference, 0), 1);
    else if (TREE_CODE(reference) == ARRAY_REF &&
             TREE_CODE(TREE_OPERAND(reference, 1)) != INTEGER_CST)
      member = NULL_TREE;
  if (!member || (TREE_CODE(reference) == MEM_REF &&
                  value_at(operand_of(TREE_OPERAND(reference, 0))).block >= 0))
    return 0;
  return int64_t(DECL_UID(member)) + 1;
}

int copier::copy_access(gassign *assign, tree reference) {
  bool store = gimple_store_p(assign);
  std::vector<int> args = {address_of(reference)};
  if (store)
    args.push_back(operand_of(gimple_assign_rhs1(assign)));
  ao_ref place;
  ao_ref_init(&place, reference);
  if (targetm.ref_may_alias_errno(&place))
    errno_aliases.push_back(reference);
  int64_t member = member_of(reference);
  int number = add(store ? LO_OP_STORE : LO_OP_LOAD, TREE_TYPE(reference), args, true);
  value_at(number).handle = reference;
  value_at(number).member = member;
  value_at(number).typing =
      int64_t(get_deref_alias_set(reference_alias_ptr_type(reference))) << 32 |
      std::min(get_object_alignment(reference), TYPE_ALIGN(TREE_TYPE(reference)));
  value_at(number).name = described ? user_name(reference) : nullptr;
  return number;
}

// The pointer that INTEGER is, with offsets added to it, or -1.
int copier::pointer_behind(tree integer, int depth) {
  gassign *definition = TREE_CODE(integer) == SSA_NAME && depth < OUTSIDE_DEPTH
                            ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(integer))
                            : nullptr;
  if (!definition || !types_compatible_p(TREE_TYPE(integer), sizetype))
    return -1;
  tree first = gimple_assign_rhs1(definition);
  if (is_gccs_conversion(definition) && POINTER_TYPE_P(TREE_TYPE(first)))
    return operand_of(first);
  for (int i = 1; i <= 2 && gimple_assign_rhs_code(definition) == PLUS_EXPR; i++)
    if (int pointer = pointer_behind(gimple_op(definition, i), depth + 1); pointer >= 0)
      return add_operation(POINTER_PLUS_EXPR, ptr_type_node,
                           {pointer, operand_of(gimple_op(definition, 3 - i))});
  return -1;
}

int copier::copy_assignment(gassign *assign) {
  if (tree reference = reference_of(assign))
    return copy_access(assign, reference);
  tree_code code = gimple_assign_rhs_code(assign);
  tree type = TREE_TYPE(gimple_assign_lhs(assign)), first = gimple_assign_rhs1(assign),
       second = gimple_assign_rhs2(assign);
  if (code == VIEW_CONVERT_EXPR)
    return add_operation(code, type, {operand_of(TREE_OPERAND(first, 0))});
  // GCC 16 makes a pointer sum in integers when it moves one out of a condition.  The user's own
  // integer arithmetic is left opaque, since it might lead into another object.
  if (is_gccs_conversion(assign) && POINTER_TYPE_P(type))
    if (int pointer = pointer_behind(first); pointer >= 0)
      return add_operation(NOP_EXPR, type, {pointer});
  if (gimple_assign_single_p(assign))
    return add_operation(
        NOP_EXPR, type,
        {is_gimple_val(first) ? operand_of(first) : address_of(TREE_OPERAND(first, 0))});
  if (int test = copy_bit_test(code, type, first, second); test >= 0)
    return test;
  std::vector<int> args;
  for (unsigned i = 1; i < gimple_num_ops(assign); i++)
    args.push_back(expression(gimple_op(assign, i)));
  // In vectors, the operands of anything but a shift are of one size.
  if (is_rotation(code) && TREE_CODE(second) == INTEGER_CST)
    args[1] = constant(fold_convert(type, second));
  int number = add_operation(code, type, args);
  value_at(number).extra_steps = is_rotation(code) ? 2 : 0;
  bool real = FLOAT_TYPE_P(type) || FLOAT_TYPE_P(TREE_TYPE(first));
  bool only_moves =
      code == COND_EXPR || code == NEGATE_EXPR || code == ABS_EXPR || code == PAREN_EXPR;
  bool overflows = INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_UNDEFINED(type) &&
                   (code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR ||
                    code == NEGATE_EXPR || code == ABS_EXPR);
  bool divides =
      operation_of(code) == LO_OP_DIVIDE &&
      (TREE_CODE(second) != INTEGER_CST || integer_zerop(second) || integer_all_onesp(second));
  value_at(number).may_trap = real ? flag_trapping_math && !only_moves : overflows || divides;
  value_at(number).vectorizable = has_vector_operation(region->target, code, type, first, second);
  return number;
}

// TYPE is that of the result, or of as much of it as is used.
int copier::copy_call(gcall *call, tree type) {
  // In new code, an operation's first operand says whether it is on vectors.
  if (region->transforms && !gimple_call_num_args(call))
    fail(LO_REASON_CALL);
  std::vector<int> args;
  bool real = FLOAT_TYPE_P(type);
  for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
    args.push_back(operand_of(gimple_call_arg(call, i)));
    real |= FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, i)));
  }
  // What has a vector instruction is arithmetic; any other call is made only where it was.
  bool arithmetic =
      type == TREE_TYPE(gimple_call_lhs(call)) && has_vector_call(region->target, call);
  internal_fn function = arithmetic ? internal_function_of(call) : IFN_LAST;
  int number = add(function == IFN_SQRT ? LO_OP_SQRT
                   : arithmetic         ? LO_OP_OTHER
                                        : LO_OP_CALL,
                   type, args, true);
  value_at(number).code = CALL_EXPR;
  value_at(number).meaning = meaning_of(call);
  value_at(number).handle = call;
  // An integer function must keep its operands, some of which have to be constants.
  value_at(number).may_trap = !arithmetic || (real && flag_trapping_math);
  value_at(number).vectorizable = arithmetic;
  value_at(number).has_simd_clone = !arithmetic && has_simd_clone(region->target, call);
  if (int code = errno_code(call)) {
    if (errno_set && errno_set != code)
      fail(LO_REASON_MATH_ERRNO);
    errno_set = code;
    value_at(number).sets_errno = true;
    value_at(number).rare = is_rare(call);
  }
  return number;
}

void copier::define(tree name, int number) {
  if (TREE_CODE(name) != SSA_NAME)
    return;
  if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name))
    fail(LO_REASON_IRREGULAR_CONTROL);
  values.put(name, number);
  if (described && !value_at(number).name && SSA_NAME_VAR(name))
    value_at(number).name = user_name(SSA_NAME_VAR(name));
}
// NOLINTEND(misc-no-recursion)

} // namespace loopopt

// Turn the core's instructions into GIMPLE, one for one.  Arithmetic of our own is folded on the
// way, and an address takes the form that the target has for it.
#include "compat.h"
#include "translate.h"

namespace loopopt {
namespace {

tree_code code_of(lo_op op, bool on_pointer) {
  static const std::pair<lo_op, tree_code> table[] = {{LO_OP_CONVERT, NOP_EXPR},
                                                      {LO_OP_ADD, PLUS_EXPR},
                                                      {LO_OP_SUB, MINUS_EXPR},
                                                      {LO_OP_MUL, MULT_EXPR},
                                                      {LO_OP_DIVIDE, FLOOR_DIV_EXPR},
                                                      {LO_OP_MIN, MIN_EXPR},
                                                      {LO_OP_MAX, MAX_EXPR},
                                                      {LO_OP_AND, BIT_AND_EXPR},
                                                      {LO_OP_OR, BIT_IOR_EXPR},
                                                      {LO_OP_XOR, BIT_XOR_EXPR},
                                                      {LO_OP_TO_REAL, FLOAT_EXPR},
                                                      {LO_OP_TO_INTEGER, FIX_TRUNC_EXPR},
                                                      {LO_OP_BITS, VIEW_CONVERT_EXPR},
                                                      {LO_OP_NEGATE, NEGATE_EXPR},
                                                      {LO_OP_SHIFT_LEFT, LSHIFT_EXPR},
                                                      {LO_OP_SHIFT_RIGHT, RSHIFT_EXPR},
                                                      {LO_OP_NOT, BIT_NOT_EXPR},
                                                      {LO_OP_LT, LT_EXPR},
                                                      {LO_OP_LE, LE_EXPR},
                                                      {LO_OP_GT, GT_EXPR},
                                                      {LO_OP_GE, GE_EXPR},
                                                      {LO_OP_EQ, EQ_EXPR},
                                                      {LO_OP_NE, NE_EXPR},
                                                      {LO_OP_SELECT, COND_EXPR}};
  for (auto [known, code] : table)
    if (known == op)
      return on_pointer && op == LO_OP_ADD ? POINTER_PLUS_EXPR : code;
  return ERROR_MARK;
}

gassign *computed_by(tree value, tree_code code) {
  gassign *assign =
      TREE_CODE(value) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : nullptr;
  return assign && gimple_assign_rhs_code(assign) == code ? assign : nullptr;
}

// POINTER as the sum that it is, if the target can add that up in the access itself.
tree indexed_reference(tree type, tree pointer, tree offset) {
  gassign *sum = computed_by(pointer, POINTER_PLUS_EXPR);
  if (!sum || TREE_CODE(gimple_assign_rhs1(sum)) != SSA_NAME ||
      TREE_CODE(gimple_assign_rhs2(sum)) != SSA_NAME)
    return NULL_TREE;
  mem_address plain = {NULL_TREE, gimple_assign_rhs1(sum), gimple_assign_rhs2(sum), NULL_TREE,
                       offset},
              scaled = plain;
  gassign *product = computed_by(plain.index, MULT_EXPR);
  if (product && integer_pow2p(gimple_assign_rhs2(product))) {
    scaled.index = gimple_assign_rhs1(product);
    scaled.step = gimple_assign_rhs2(product);
  }
  for (mem_address *parts : {&scaled, &plain})
    if (is_valid_address(TYPE_MODE(type), parts))
      return build5(TARGET_MEM_REF, type, parts->base, offset, parts->index, parts->step,
                    NULL_TREE);
  return NULL_TREE;
}

// The value of an operation on integers, if that is a constant or one of the operands.
tree simplified(tree_code code, tree type, tree a, tree b) {
  if (!INTEGRAL_TYPE_P(TREE_TYPE(a)) ||
      (TREE_CODE(a) != INTEGER_CST && (!b || TREE_CODE(b) != INTEGER_CST)))
    return code == POINTER_PLUS_EXPR && integer_zerop(b) ? a : NULL_TREE;
  if (TREE_CODE(a) == INTEGER_CST && (!b || TREE_CODE(b) == INTEGER_CST)) {
    tree folded = b ? fold_binary(code, type, a, b) : fold_unary(code, type, a);
    if (!folded || TREE_CODE(folded) != INTEGER_CST)
      return NULL_TREE;
    return TREE_OVERFLOW(folded) ? drop_tree_overflow(folded) : folded;
  }
  if (commutative_tree_code(code) && TREE_CODE(a) == INTEGER_CST)
    std::swap(a, b);
  if (code == MULT_EXPR)
    return integer_zerop(b) ? b : integer_onep(b) ? a : NULL_TREE;
  return (code == PLUS_EXPR || code == MINUS_EXPR) && integer_zerop(b) ? a : NULL_TREE;
}

tree buffer(const lo_instruction &instruction) {
  enum { LINE_BITS = 512 };
  tree array =
      create_tmp_var(build_array_type_nelts(tree_type(instruction.element), instruction.constant),
                     "loopopt_strip");
  SET_DECL_ALIGN(array,
                 std::max(DECL_ALIGN(array), std::min<unsigned>(LINE_BITS, BIGGEST_ALIGNMENT)));
  TREE_ADDRESSABLE(array) = 1;
  return build_fold_addr_expr(array);
}

// Fortran's front end does not declare it.
tree prefetch_function() {
  if (!builtin_decl_explicit_p(BUILT_IN_PREFETCH)) {
    tree decl = build_fn_decl(
        "__builtin_prefetch",
        build_varargs_function_type_list(void_type_node, const_ptr_type_node, NULL_TREE));
    set_decl_built_in_function(decl, BUILT_IN_NORMAL, BUILT_IN_PREFETCH);
    DECL_IS_NOVOPS(decl) = 1;
    set_builtin_decl(BUILT_IN_PREFETCH, decl, false);
  }
  return builtin_decl_explicit(BUILT_IN_PREFETCH);
}

void prefetch(const builder &b, tree pointer, int64_t bytes) {
  enum { FOR_READING = 0, INTO_ALL_CACHES = 3 };
  if (bytes)
    pointer = b.computed(POINTER_PLUS_EXPR, TREE_TYPE(pointer), pointer, size_int(bytes));
  b.append(gimple_build_call(prefetch_function(), 3, pointer,
                             build_int_cst(integer_type_node, FOR_READING),
                             build_int_cst(integer_type_node, INTO_ALL_CACHES)));
}

// GCC 16 turns a choice of reals into x86's minimum or maximum even after a quiet comparison, and
// those raise an exception for a NaN.
tree choice_of_bits(const builder &b, tree type, const tree *args) {
  tree bits = build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)), true);
  tree yes = b.viewed(bits, args[1]), no = b.viewed(bits, args[2]);
  return b.viewed(type, b.computed(COND_EXPR, bits, args[0], yes, no));
}

profile_probability percent(int64_t share) {
  return profile_probability::guessed_always().apply_scale(share, 100);
}

} // namespace

void builder::append(gimple *statement) const {
  gimple_set_location(statement, here);
  silence(statement);
  auto at = gsi_last_bb(block);
  gsi_insert_after(&at, statement, GSI_NEW_STMT);
}

tree builder::assigned(tree type, tree value) const {
  tree name = make_ssa_name(type);
  append(gimple_build_assign(name, value));
  return name;
}

tree builder::computed(tree_code code, tree type, tree a, tree b, tree c) const {
  tree name = make_ssa_name(type);
  append(gimple_build_assign(name, code, a, b, c));
  return name;
}

tree builder::converted(tree type, tree value) const {
  return useless_type_conversion_p(type, TREE_TYPE(value)) ? value
                                                           : computed(NOP_EXPR, type, value);
}

tree builder::viewed(tree type, tree value) const {
  if (useless_type_conversion_p(type, TREE_TYPE(value)))
    return value;
  tree folded = CONSTANT_CLASS_P(value) ? fold_unary(VIEW_CONVERT_EXPR, type, value) : NULL_TREE;
  return folded ? folded : assigned(type, build1(VIEW_CONVERT_EXPR, type, value));
}

translator::translator(const lo_code &code, basic_block start, location_t location, tree scope)
    : code(code), location(location), scope(scope), loop(start->loop_father),
      registers(code.register_count) {
  block = start;
  here = scope ? set_block(location, scope) : location;
}

tree translator::type_of(int reg) const {
  return tree_type(code.registers[reg].type);
}

tree translator::operand(int reg) {
  if (reg >= 0 && !registers[reg] && code.registers[reg].variable) {
    registers[reg] = create_tmp_reg(type_of(reg), "loopopt");
    silence(registers[reg]);
  }
  return reg < 0 ? NULL_TREE : unshare_expr(registers[reg]);
}

void translator::define(int reg, tree value) {
  if (!code.registers[reg].variable)
    registers[reg] = value;
  else
    append(gimple_build_assign(operand(reg), VECTOR_TYPE_P(TREE_TYPE(value))
                                                 ? viewed(type_of(reg), value)
                                                 : unshare_expr(value)));
}

basic_block translator::new_block(profile_count count) {
  basic_block fresh = create_empty_bb(block);
  fresh->count = count;
  add_bb_to_loop(fresh, loop);
  return fresh;
}

void translator::branch(tree condition, profile_probability likelihood) {
  // The comparison stands in the branch itself.  But the life of a value that crosses an abnormal
  // edge must not be lengthened.
  gimple *test = TREE_CODE(condition) == SSA_NAME ? SSA_NAME_DEF_STMT(condition) : nullptr;
  if (test && is_gimple_assign(test) && !stmt_references_abnormal_ssa_name(test) &&
      TREE_CODE_CLASS(gimple_assign_rhs_code(test)) == tcc_comparison &&
      !FLOAT_TYPE_P(TREE_TYPE(gimple_assign_rhs1(test))))
    append(gimple_build_cond(gimple_assign_rhs_code(test), unshare_expr(gimple_assign_rhs1(test)),
                             unshare_expr(gimple_assign_rhs2(test)), NULL_TREE, NULL_TREE));
  else
    append(gimple_build_cond(NE_EXPR, condition, build_zero_cst(TREE_TYPE(condition)), NULL_TREE,
                             NULL_TREE));
  basic_block next = new_block(block->count.apply_probability(likelihood));
  make_edge(block, next, EDGE_TRUE_VALUE)->probability = likelihood;
  block = next;
}

void translator::otherwise(basic_block from, basic_block to) {
  edge other = EDGE_SUCC(from, 0);
  int outcome = other->flags & EDGE_TRUE_VALUE ? EDGE_FALSE_VALUE : EDGE_TRUE_VALUE;
  make_edge(from, to, outcome)->probability = other->probability.invert();
}

void translator::open_else() {
  basic_block test = open.back();
  open.back() = block;
  block = new_block(test->count - EDGE_SUCC(test, 0)->count());
  otherwise(test, block);
}

void translator::close_if() {
  bool has_else = !EDGE_COUNT(open.back()->succs);
  basic_block join = new_block(has_else ? open.back()->count + block->count : open.back()->count);
  make_single_succ_edge(block, join, EDGE_FALLTHRU);
  if (has_else)
    make_single_succ_edge(open.back(), join, EDGE_FALLTHRU);
  else
    otherwise(open.back(), join);
  open.pop_back();
  block = join;
}

void translator::open_loop(int usual_trips) {
  class loop *inner = alloc_loop();
  flow_loop_tree_node_add(loop, inner);
  place_new_loop(cfun, inner);
  loop = inner;
  open_loops.push_back({usual_trips, {}});
  inner->header = new_block(block->count.apply_scale(usual_trips, 1).guessed_local());
  make_single_succ_edge(block, inner->header, EDGE_FALLTHRU);
  block = inner->header;
  silence(inner);
  inner->dont_vectorize = true;
}

void translator::break_if(tree condition, profile_probability likelihood) {
  open_loops.back().breaks.push_back(block);
  branch(condition, likelihood.invert());
  single_pred_edge(block)->flags ^= EDGE_TRUE_VALUE | EDGE_FALSE_VALUE;
}

void translator::close_loop(tree again) {
  basic_block test = block;
  int trips = open_loops.back().trips;
  branch(again, profile_probability::guessed_always().apply_scale(trips - 1, trips));
  loop->latch = block;
  make_single_succ_edge(block, loop->header, EDGE_FALLTHRU);
  profile_count entries = EDGE_PRED(loop->header, 0)->src->count;
  loop = loop_outer(loop);
  block = new_block(entries);
  otherwise(test, block);
  for (basic_block from : open_loops.back().breaks)
    otherwise(from, block);
  open_loops.pop_back();
}

tree translator::memory(const lo_instruction &instruction, tree type) {
  tree like = instruction.source ? static_cast<tree>(instruction.source->handle) : NULL_TREE;
  unsigned alignment = TYPE_ALIGN(VECTOR_TYPE_P(type) ? TREE_TYPE(type) : type);
  alignment = like ? std::min(alignment, get_object_alignment(like)) : alignment;
  if (alignment < TYPE_ALIGN(type))
    type = build_aligned_type(type, alignment);
  tree pointer = operand(instruction.args[0]);
  tree offset =
      build_int_cst(like ? reference_alias_ptr_type(like) : ptr_type_node, instruction.constant);
  // Only a new function is spared the passes that cannot read an indexed reference.
  tree reference =
      scope && instruction.args[2] < 0 ? indexed_reference(type, pointer, offset) : NULL_TREE;
  if (!reference)
    reference = fold_build2(MEM_REF, type, pointer, offset);
  silence(reference);
  return reference;
}

tree translator::access(const lo_instruction &instruction) {
  bool store = instruction.op == LO_OP_STORE;
  tree type = type_of(store ? instruction.args[1] : instruction.result);
  tree reference = memory(instruction, type), value = operand(instruction.args[1]);
  if (store && VECTOR_TYPE_P(type))
    value = viewed(type, value);
  if (instruction.args[2] >= 0)
    return masked_access(*this, reference, operand(instruction.args[2]), value);
  if (!store)
    return assigned(type, reference);
  append(gimple_build_assign(reference, value));
  return NULL_TREE;
}

tree translator::repeat_call(const lo_instruction &instruction) {
  gcall *call = as_a<gcall *>(static_cast<gimple *>(instruction.source->handle));
  auto_vec<tree> args;
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    args.safe_push(operand(instruction.args[i]));
  gcall *copy = gimple_call_internal_p(call)
                    ? gimple_build_call_internal_vec(gimple_call_internal_fn(call), args)
                    : gimple_build_call_vec(gimple_call_fndecl(call), args);
  if (!gimple_call_internal_p(call))
    gimple_call_set_fntype(copy, gimple_call_fntype(call));
  gimple_call_set_nothrow(copy, true);
  tree result = make_ssa_name(TREE_TYPE(gimple_call_lhs(call))), type = type_of(instruction.result);
  gimple_call_set_lhs(copy, result);
  append(copy);
  // The source may use one part of a complex result, or the low bits of an integer.
  return TREE_CODE(TREE_TYPE(result)) == COMPLEX_TYPE
             ? assigned(type, build1(tree_code(instruction.source->code), type, result))
             : converted(type, result);
}

tree translator::operation(const lo_instruction &instruction) {
  tree type = type_of(instruction.result), args[LO_MAX_OPERANDS];
  tree_code op = instruction.source ? tree_code(instruction.source->code)
                                    : code_of(instruction.op, POINTER_TYPE_P(type));
  if (VECTOR_TYPE_P(type) || code.registers[instruction.args[0]].type->lanes)
    return vector_operation(*this, code, instruction, op, registers);
  for (int i = 0; i < LO_MAX_OPERANDS; i++)
    args[i] = operand(instruction.args[i]);
  if (op == CALL_EXPR || instruction.op == LO_OP_CALL)
    return repeat_call(instruction);
  if (instruction.op == LO_OP_LOWEST) {
    gcall *count = gimple_build_call(builtin_decl_explicit(BUILT_IN_CTZLL), 1,
                                     converted(long_long_unsigned_type_node, args[0]));
    gimple_call_set_lhs(count, make_ssa_name(integer_type_node));
    append(count);
    return converted(type, gimple_call_lhs(count));
  }
  if (op == VIEW_CONVERT_EXPR)
    return viewed(type, args[0]);
  if (op == COND_EXPR && TREE_CODE(args[0]) == INTEGER_CST)
    return args[integer_zerop(args[0]) ? 2 : 1];
  compares_quietly |= is_quiet_comparison(op, args[0]);
  if (op == COND_EXPR && compares_quietly && SCALAR_FLOAT_TYPE_P(type) &&
      int_size_in_bytes(type) <= 8)
    return choice_of_bits(*this, type, args);
  if (tree value = args[2] ? NULL_TREE : simplified(op, type, args[0], args[1]))
    return value;
  // They are the same, and GCC 16's vectorizer crashes on the first.
  if (op == FLOOR_DIV_EXPR && TYPE_UNSIGNED(TREE_TYPE(args[0])))
    op = TRUNC_DIV_EXPR;
  if (!instruction.source && op == FLOOR_DIV_EXPR && integer_pow2p(args[1])) {
    op = RSHIFT_EXPR;
    args[1] = build_int_cst(integer_type_node, tree_log2(args[1]));
  }
  if (commutative_tree_code(op) && CONSTANT_CLASS_P(args[0]))
    std::swap(args[0], args[1]);
  return computed(op, type, args[0], args[1], args[2]);
}

// The result, or null for an instruction that has none.
tree translator::execute(const lo_instruction &instruction) {
  tree type = instruction.result < 0 ? NULL_TREE : type_of(instruction.result),
       first = operand(instruction.args[0]);
  switch (instruction.op) {
  case LO_OP_NONE:
    break;
  case LO_OP_CONSTANT: {
    gcc_assert(type);
    tree element = VECTOR_TYPE_P(type) ? TREE_TYPE(type) : type;
    tree value = SCALAR_FLOAT_TYPE_P(element)
                     ? build_real_from_int_cst(element, ssize_int(instruction.constant))
                     : build_int_cst(element, instruction.constant);
    return VECTOR_TYPE_P(type) ? build_vector_from_val(type, value) : value;
  }
  case LO_OP_EXTERNAL: {
    tree value = static_cast<tree>(instruction.source->handle);
    return is_gimple_val(value) ? value : assigned(type, unshare_expr(value));
  }
  case LO_OP_COPY:
    return code.registers[instruction.args[0]].variable ? assigned(type, first) : first;
  case LO_OP_BUFFER:
    return assigned(type, buffer(instruction));
  case LO_OP_LOAD:
  case LO_OP_STORE:
    return access(instruction);
  case LO_OP_PREFETCH:
    prefetch(*this, first, instruction.constant);
    break;
  case LO_OP_OUTPUT:
    outputs.resize(std::max(outputs.size(), size_t(instruction.constant) + 1));
    outputs[instruction.constant] = first;
    break;
  case LO_OP_IF:
    open.push_back(block);
    branch(first, percent(instruction.constant));
    break;
  case LO_OP_ELSE:
    open_else();
    break;
  case LO_OP_END_IF:
    close_if();
    break;
  case LO_OP_LOOP:
    open_loop(int(instruction.constant));
    break;
  case LO_OP_END_LOOP:
    close_loop(first);
    break;
  case LO_OP_BREAK:
    break_if(first, percent(std::max<int64_t>(instruction.constant, 1)));
    break;
  default:
    return operation(instruction);
  }
  return NULL_TREE;
}

void translator::emit(const lo_instruction &instruction) {
  here = instruction.at ? location_t(instruction.at->position.handle) : UNKNOWN_LOCATION;
  here = LOCATION_LOCUS(here) != UNKNOWN_LOCATION ? here : location;
  here = scope ? set_block(here, scope) : here;
  if (tree result = execute(instruction))
    define(instruction.result, result);
}

} // namespace loopopt

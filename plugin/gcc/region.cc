// Copy a loop nest out of GIMPLE.  Addresses are spelled out as arithmetic on a pointer.
#include "compat.h"
#include "nests.h"

namespace loopopt {
namespace {

// How far the arithmetic that leads to a value is followed outside the nest.
enum { OUTSIDE_DEPTH = 6 };

bool is_gccs_conversion(gassign *assign) {
  return CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(assign)) && !gimple_has_location(assign);
}

// NOLINTBEGIN(misc-no-recursion): as deep as the nest, as one reference, or as OUTSIDE_DEPTH.
class copier {
public:
  copier(lifted_nest &nest, class loop *root, bool described)
      : arena(&nest.arena), nest(nest), root(root), described(described),
        region(LO_NEW(arena, lo_region, 1)) {}

  const lo_region *run(unsigned transforms, lo_reason *reason) {
    region->transforms = transforms;
    if (order_loop(root, -1, 0))
      copy_blocks();
    if (errno_set && errno_accessed)
      fail(LO_REASON_MATH_ERRNO);
    *reason = failure;
    return failure ? nullptr : region;
  }

private:
  lo_arena *arena;
  lifted_nest &nest;
  class loop *root;
  bool described;
  lo_region *region;
  lo_reason failure = LO_REASON_NONE;
  std::vector<basic_block> &order = nest.blocks;
  hash_map<basic_block, int> numbers, arrivals;
  hash_map<tree, int> values;
  std::vector<lo_type *> types;
  std::vector<std::pair<tree, int>> constants;
  int block = -1;
  gimple *statement = nullptr;
  int errno_set = 0;
  bool errno_accessed = false;

  bool fail(lo_reason reason) {
    failure = failure ? failure : reason;
    return false;
  }

  void arrive(edge e, std::vector<basic_block> &ready) {
    bool header = e->dest->loop_father->header == e->dest;
    if (header ? e->src != e->dest->loop_father->latch
               : ++arrivals.get_or_insert(e->dest) == int(EDGE_COUNT(e->dest->preds)))
      ready.push_back(e->dest);
  }

  bool order_loop(class loop *loop, int parent, int depth) {
    if (depth == LO_MAX_DEPTH || region->loop_count == LO_MAX_LOOPS ||
        loop->num_nodes > LO_MAX_VALUES)
      return fail(LO_REASON_TOO_LARGE);
    int index = region->loop_count, header = int(order.size());
    nest.loops[index] = loop;
    LO_APPEND(arena, region->loops, region->loop_count);
    for (std::vector<basic_block> ready = {loop->header}; !ready.empty();) {
      basic_block next = ready.back();
      ready.pop_back();
      if (next->loop_father != loop) {
        if (!order_loop(next->loop_father, index, depth + 1))
          return false;
        for (edge exit : auto_vec<edge>(get_loop_exit_edges(next->loop_father)))
          if (flow_bb_inside_loop_p(loop, exit->dest))
            arrive(exit, ready);
        continue;
      }
      numbers.put(next, int(order.size()));
      order.push_back(next);
      LO_APPEND(arena, region->blocks, region->block_count)->loop = index;
      for (int i = int(EDGE_COUNT(next->succs)) - 1; i >= 0; i--)
        if (flow_bb_inside_loop_p(loop, EDGE_SUCC(next, i)->dest))
          arrive(EDGE_SUCC(next, i), ready);
    }
    if (order.size() - header != loop->num_nodes || order.back() != loop->latch ||
        !single_succ_p(loop->latch) || !single_succ_p(loop_preheader_edge(loop)->src))
      return fail(LO_REASON_IRREGULAR_CONTROL);
    HOST_WIDE_INT most = get_likely_max_loop_iterations_int(loop),
                  usual = get_estimated_loop_iterations_int(loop);
    region->loops[index] = {parent,
                            header,
                            int(order.size()) - 1,
                            *numbers.get(counted_exit(loop)->src),
                            (usual >= 0 ? usual : most) + 1,
                            loop->safelen > 1,
                            described ? index_name(loop) : nullptr,
                            described ? position_of(location_of(loop)).line : 0};
    return true;
  }

  const lo_type *type_of(tree type) {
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

  lo_value &value_at(int number) {
    return region->values[number];
  }

  int add(lo_op op, tree type, const std::vector<int> &args, bool inside) {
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

  int add_operation(tree_code code, tree type, const std::vector<int> &args) {
    int number = add(operation_of(code), type, args, true);
    value_at(number).code = code;
    value_at(number).meaning = meaning_of(code);
    return number;
  }

  int add_outside(lo_op op, tree operand, const std::vector<int> &args) {
    int number = add(op, TREE_TYPE(operand), args, false);
    value_at(number).handle = operand;
    return number;
  }

  int constant(tree operand) {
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

  int object(tree decl) {
    if (int *known = values.get(decl))
      return *known;
    int number = add_outside(LO_OP_EXTERNAL,
                             build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(decl)), decl), {});
    if (VAR_P(decl) && !DECL_WEAK(decl) && DECL_SIZE_UNIT(decl) &&
        tree_fits_shwi_p(DECL_SIZE_UNIT(decl)) && TREE_CODE(TREE_TYPE(decl)) == ARRAY_TYPE &&
        (!DECL_EXTERNAL(decl) || TYPE_DOMAIN(TREE_TYPE(decl))))
      value_at(number).extent = tree_to_shwi(DECL_SIZE_UNIT(decl));
    values.put(decl, number);
    return number;
  }

  // WHOLE, which is computed outside the nest, is the address of REFERENCE.
  int outside_address(tree whole, tree reference, int depth) {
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

  int outside_name(tree name, int depth) {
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

  int operand_of(tree operand, int depth = 0) {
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

  int expression(tree expr) {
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
    value_at(number).vectorizable = has_vector_operation(
        region->target, TREE_CODE(expr), TREE_TYPE(expr), TREE_OPERAND(expr, 0),
        args.size() > 1 ? TREE_OPERAND(expr, 1) : NULL_TREE);
    return number;
  }

  int address_of(tree reference) {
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
  int64_t member_of(tree reference) {
    tree member = NULL_TREE;
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
      if (TREE_CODE(reference) == ARRAY_REF &&
          TREE_CODE(TREE_OPERAND(reference, 0)) == COMPONENT_REF)
        member = TREE_OPERAND(TREE_OPERAND(reference, 0), 1);
      else if (TREE_CODE(reference) == ARRAY_REF &&
               TREE_CODE(TREE_OPERAND(reference, 1)) != INTEGER_CST)
        member = NULL_TREE;
    if (!member || (TREE_CODE(reference) == MEM_REF &&
                    value_at(operand_of(TREE_OPERAND(reference, 0))).block >= 0))
      return 0;
    return int64_t(DECL_UID(member)) + 1;
  }

  int copy_access(gassign *assign, tree reference) {
    bool store = gimple_store_p(assign);
    std::vector<int> args = {address_of(reference)};
    if (store)
      args.push_back(operand_of(gimple_assign_rhs1(assign)));
    ao_ref place;
    ao_ref_init(&place, reference);
    errno_accessed |= targetm.ref_may_alias_errno(&place);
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
  int pointer_behind(tree integer, int depth = 0) {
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

  int copy_assignment(gassign *assign) {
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
    std::vector<int> args;
    for (unsigned i = 1; i < gimple_num_ops(assign); i++)
      args.push_back(expression(gimple_op(assign, i)));
    int number = add_operation(code, type, args);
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

  int copy_call(gcall *call) {
    std::vector<int> args;
    bool real = FLOAT_TYPE_P(TREE_TYPE(gimple_call_lhs(call)));
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
      args.push_back(operand_of(gimple_call_arg(call, i)));
      real |= FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, i)));
    }
    // What has a vector instruction is arithmetic; any other call is made only where it was.
    bool arithmetic = has_vector_call(region->target, call);
    internal_fn function = arithmetic ? internal_function_of(call) : IFN_LAST;
    int number = add(function == IFN_SQRT ? LO_OP_SQRT
                     : arithmetic         ? LO_OP_OTHER
                                          : LO_OP_CALL,
                     TREE_TYPE(gimple_call_lhs(call)), args, true);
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
      value_at(number).rare = single_pred_p(gimple_bb(call)) &&
                              single_pred_edge(gimple_bb(call))->probability <
                                  profile_probability::guessed_always().apply_scale(1, 100);
    }
    return number;
  }

  void define(tree name, int number) {
    if (TREE_CODE(name) != SSA_NAME)
      return;
    if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name))
      fail(LO_REASON_IRREGULAR_CONTROL);
    values.put(name, number);
    if (described && !value_at(number).name && SSA_NAME_VAR(name))
      value_at(number).name = user_name(SSA_NAME_VAR(name));
  }

  int number_of(basic_block other) {
    return numbers.get(other) ? *numbers.get(other) : -1;
  }

  void copy_branch(basic_block from) {
    lo_region_block &copy = region->blocks[block];
    edge edges[2] = {EDGE_SUCC(from, 0), nullptr};
    copy.condition = -1;
    if (!single_succ_p(from)) {
      extract_true_false_edges_from_block(from, &edges[0], &edges[1]);
      statement = gsi_stmt(gsi_last_bb(from));
      tree first = gimple_cond_lhs(statement), second = gimple_cond_rhs(statement);
      bool is_flag = types_compatible_p(TREE_TYPE(first), boolean_type_node) &&
                     integer_zerop(second) && gimple_cond_code(statement) == NE_EXPR &&
                     from != counted_exit(from->loop_father)->src;
      copy.condition =
          is_flag
              ? operand_of(first)
              : expression(build2(gimple_cond_code(statement), boolean_type_node, first, second));
    }
    for (int side = 0; side < 2; side++)
      copy.successors[side] = !edges[side]                       ? -1
                              : number_of(edges[side]->dest) < 0 ? int(order.size())
                                                                 : number_of(edges[side]->dest);
  }

  std::vector<edge> edges_into(basic_block to) {
    class loop *loop = to->loop_father;
    if (loop->header == to)
      return {loop_preheader_edge(loop), loop_latch_edge(loop)};
    return {to->preds->begin(), to->preds->end()};
  }

  void copy_block(basic_block from, const std::vector<edge> &edges,
                  std::vector<std::pair<int, tree>> &phi_operands) {
    lo_region_block &copy = region->blocks[block];
    bool after = block == int(order.size());
    copy.first = region->value_count;
    for (edge e : edges)
      *LO_APPEND(arena, copy.predecessors, copy.predecessor_count) = number_of(e->src);
    statement = nullptr;
    for (auto at = gsi_start_nonvirtual_phis(from); !gsi_end_p(at); gsi_next_nonvirtual_phi(&at)) {
      if (after && !is_defined_in(root, PHI_ARG_DEF_FROM_EDGE(at.phi(), edges[0])))
        continue;
      tree result = gimple_phi_result(at.phi());
      int number = add(LO_OP_PHI, TREE_TYPE(result), std::vector<int>(edges.size()), true);
      define(result, number);
      for (edge e : edges)
        phi_operands.emplace_back(number, PHI_ARG_DEF_FROM_EDGE(at.phi(), e));
    }
    for (auto at = gsi_start_bb(from); !after && !gsi_end_p(at) && !failure; gsi_next(&at)) {
      statement = gsi_stmt(at);
      if (is_gimple_call(statement))
        define(gimple_call_lhs(statement), copy_call(as_a<gcall *>(statement)));
      else if (is_gimple_assign(statement) && !gimple_clobber_p(statement))
        define(gimple_assign_lhs(statement), copy_assignment(as_a<gassign *>(statement)));
    }
    copy.condition = -1;
    if (!after)
      copy_branch(from);
    copy.end = region->value_count;
  }

  void copy_blocks() {
    region->target = describe_target();
    region->index_type = type_of(ssizetype);
    region->boolean_type = type_of(boolean_type_node);
    region->pointer_type = type_of(ptr_type_node);
    for (int size = 0; size < LO_INTEGER_SIZES; size++)
      for (bool is_signed : {false, true})
        region->integer_types[size][is_signed] =
            type_of(build_nonstandard_integer_type(BITS_PER_UNIT << size, !is_signed));
    region->alias = alias_of;
    region->handle = root;
    std::vector<std::pair<int, tree>> phi_operands;
    LO_APPEND(arena, region->blocks, region->block_count)->loop = -1;
    for (block = 0; block < int(order.size()) && !failure; block++)
      copy_block(order[block], edges_into(order[block]), phi_operands);
    if (failure)
      return;
    // The PHIs after the nest come last, so that no operand is taken for one of them.
    auto resolve = [&] {
      for (size_t i = 0, slot = 0; i < phi_operands.size(); i++) {
        slot = i && phi_operands[i].first == phi_operands[i - 1].first ? slot + 1 : 0;
        int operand = operand_of(phi_operands[i].second);
        value_at(phi_operands[i].first).args[slot] = operand;
      }
      phi_operands.clear();
    };
    resolve();
    copy_block(counted_exit(root)->dest, {counted_exit(root)}, phi_operands);
    resolve();
  }
};
// NOLINTEND(misc-no-recursion)

} // namespace

const lo_region *copy_region(lifted_nest &nest, class loop *root, bool described,
                             unsigned transforms, lo_reason *reason) {
  return copier(nest, root, described).run(transforms, reason);
}

} // namespace loopopt

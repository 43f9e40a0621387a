// Turn the core's instructions into GIMPLE, in front of the original nest.
#include "compat.h"
#include "nests.h"
#include "unit.h"

namespace loopopt {
namespace {

// The guessed profile.  An innermost loop must look long to the vectorizer, but the whole should
// not look much hotter than the original, which would lose its alignment and its registers.
enum { INNER_TRIPS = 48, OUTER_TRIPS = 2, NEW_NEST_PERCENT = 60 };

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
  gcc_unreachable();
}

// One declaration for the whole unit, which GCC's garbage collector finds through the symbol table.
tree version_counts() {
  tree name = get_identifier("loopopt_version_counts");
  if (symtab_node *known = symtab_node::get_for_asmname(name))
    return known->decl;
  tree decl = build_decl(UNKNOWN_LOCATION, VAR_DECL, name,
                         build_array_type_nelts(long_unsigned_type_node, 2));
  TREE_PUBLIC(decl) = DECL_EXTERNAL(decl) = DECL_ARTIFICIAL(decl) = 1;
  SET_DECL_ASSEMBLER_NAME(decl, name);
  varpool_node::get_create(decl);
  return decl;
}

class writer {
public:
  writer(const lifted_nest &nest, const lo_code &code, bool count_versions)
      : root(nest.loops[0]), body(nest.blocks), code(code), count_versions(count_versions),
        registers(code.register_count), loop(loop_outer(root)) {}

  std::vector<new_loop> run() {
    location = location_of(root);
    original = split_edge(loop_preheader_edge(root));
    block = split_edge(single_pred_edge(original));
    remove_edge(single_succ_edge(block));
    entered = block->count;
    for (int i = 0; i < code.count; i++)
      emit(code.instructions[i]);
    rejoin();
    prevent_fusing(sums);
    return made;
  }

private:
  class loop *root;
  std::vector<basic_block> body;
  const lo_code &code;
  bool count_versions;
  std::vector<tree> registers, outputs, buffers;
  class loop *loop;
  basic_block block = nullptr, original = nullptr;
  profile_count entered;
  location_t location = UNKNOWN_LOCATION, here = UNKNOWN_LOCATION;
  std::vector<basic_block> open; // the block that each open IF branches from
  std::vector<int> trips;
  std::vector<new_loop> made;
  std::vector<gassign *> sums; // and differences, in floating point

  tree type_of(int reg) const {
    return static_cast<tree>(code.registers[reg].type->handle);
  }

  tree operand(int reg) {
    if (reg >= 0 && !registers[reg] && code.registers[reg].variable) {
      registers[reg] = create_tmp_reg(type_of(reg), "loopopt");
      silence(registers[reg]);
    }
    return reg < 0 ? NULL_TREE : registers[reg];
  }

  void append(gimple *statement) {
    gimple_set_location(statement, here);
    silence(statement);
    auto at = gsi_last_bb(block);
    gsi_insert_after(&at, statement, GSI_NEW_STMT);
  }

  tree assigned(tree type, tree value) {
    tree name = make_ssa_name(type);
    append(gimple_build_assign(name, value));
    return name;
  }

  basic_block new_block(profile_count count) {
    basic_block fresh = create_empty_bb(block);
    fresh->count = count;
    add_bb_to_loop(fresh, loop);
    return fresh;
  }

  // End the block with a test, and go on in a new one for when it is true.
  void branch(tree condition, profile_probability likelihood) {
    // GCC finds a loop's trip count only if the comparison stands in the branch itself.  The life
    // of a value that crosses an abnormal edge must not be lengthened.
    gimple *test = TREE_CODE(condition) == SSA_NAME ? SSA_NAME_DEF_STMT(condition) : nullptr;
    if (test && is_gimple_assign(test) && !stmt_references_abnormal_ssa_name(test) &&
        TREE_CODE_CLASS(gimple_assign_rhs_code(test)) == tcc_comparison &&
        INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_rhs1(test))))
      append(gimple_build_cond(gimple_assign_rhs_code(test), gimple_assign_rhs1(test),
                               gimple_assign_rhs2(test), NULL_TREE, NULL_TREE));
    else
      append(gimple_build_cond(NE_EXPR, condition, build_zero_cst(TREE_TYPE(condition)), NULL_TREE,
                               NULL_TREE));
    basic_block next = new_block(block->count.apply_probability(likelihood));
    make_edge(block, next, EDGE_TRUE_VALUE)->probability = likelihood;
    block = next;
  }

  static void otherwise(basic_block from, basic_block to) {
    profile_probability likelihood = EDGE_SUCC(from, 0)->probability.invert();
    make_edge(from, to, EDGE_FALSE_VALUE)->probability = likelihood;
  }

  void require(tree condition) {
    basic_block from = block;
    bool first = EDGE_COUNT(original->preds) == 0;
    branch(condition, first
                          ? profile_probability::guessed_always().apply_scale(NEW_NEST_PERCENT, 100)
                          : profile_probability::very_likely());
    otherwise(from, original);
  }

  void count_version(basic_block in, int which) {
    tree slot = build4(ARRAY_REF, long_unsigned_type_node, version_counts(), size_int(which),
                       NULL_TREE, NULL_TREE);
    std::swap(block, in);
    tree old = assigned(long_unsigned_type_node, slot),
         sum = make_ssa_name(long_unsigned_type_node);
    append(gimple_build_assign(sum, PLUS_EXPR, old, build_one_cst(long_unsigned_type_node)));
    append(gimple_build_assign(unshare_expr(slot), sum));
    block = in;
  }

  // The user's variables have no place in the new nest, and what the old one computed is no longer
  // computed on every path to the code after it.
  void forget_debug_values() {
    hash_set<tree> seen;
    for (unsigned i = 0; i < root->num_nodes; i++)
      for (auto at = gsi_start_bb(body[i]); !gsi_end_p(at); gsi_next(&at))
        if (gimple_debug_bind_p(gsi_stmt(at)) &&
            !seen.add(gimple_debug_bind_get_var(gsi_stmt(at)))) {
          auto end = gsi_last_bb(block);
          gsi_insert_after(&end,
                           gimple_build_debug_bind(gimple_debug_bind_get_var(gsi_stmt(at)),
                                                   NULL_TREE, gsi_stmt(at)),
                           GSI_NEW_STMT);
        }
    for (unsigned i = 0; i < root->num_nodes; i++) {
      for (auto at = gsi_start_nonvirtual_phis(body[i]); !gsi_end_p(at);
           gsi_next_nonvirtual_phi(&at))
        forget_uses_outside(gimple_phi_result(at.phi()));
      for (auto at = gsi_start_bb(body[i]); !gsi_end_p(at); gsi_next(&at))
        forget_uses_outside(gimple_get_lhs(gsi_stmt(at)));
    }
  }

  void forget_uses_outside(tree name) {
    if (!name || TREE_CODE(name) != SSA_NAME)
      return;
    imm_use_iterator uses;
    gimple *user;
    FOR_EACH_IMM_USE_STMT (user, uses, name)
      if (gimple_debug_bind_p(user) && !flow_bb_inside_loop_p(root, gimple_bb(user))) {
        gimple_debug_bind_reset_value(user);
        update_stmt(user);
      }
  }

  void commit() {
    if (EDGE_COUNT(original->preds) == 0) {
      require(boolean_true_node);
      block->count = entered;
    }
    original->count = entered - block->count;
    scale_bbs_frequencies(body.data(), int(body.size()), original->count.probability_in(entered));
    // GCC may copy the original for a way of failing the test that the source's bounds rule out.
    for (basic_block old : body)
      silence(old->loop_father);
    if (count_versions) {
      count_version(original, 0);
      count_version(block, 1);
    }
    if (MAY_HAVE_DEBUG_BIND_STMTS)
      forget_debug_values();
  }

  void open_if(tree condition) {
    open.push_back(block);
    bool in_kernel = !made.empty() && made.back().loop == loop;
    branch(condition, in_kernel ? profile_probability::even()
                                : profile_probability::guessed_always().apply_scale(9, 10));
  }

  void close_if() {
    basic_block join = new_block(open.back()->count);
    make_single_succ_edge(block, join, EDGE_FALLTHRU);
    otherwise(open.back(), join);
    open.pop_back();
    block = join;
  }

  void open_loop(const lo_instruction &head) {
    class loop *inner = alloc_loop();
    flow_loop_tree_node_add(loop, inner);
    place_new_loop(cfun, inner);
    loop = inner;
    bool is_long = head.role == LO_ROLE_VECTOR || head.role == LO_ROLE_SCALAR;
    trips.push_back(is_long ? INNER_TRIPS : OUTER_TRIPS);
    inner->header = new_block(block->count.apply_scale(trips.back(), 1).guessed_local());
    make_single_succ_edge(block, inner->header, EDGE_FALLTHRU);
    block = inner->header;
    inner->safelen = int(head.constant);
    silence(inner);
    inner->dont_vectorize = head.role == LO_ROLE_LEFT_OVER || head.role == LO_ROLE_SCALAR;
    // A length that no vector has stops GCC from vectorizing the remainder, where it would use half
    // of each register and compute on whatever is in the other half.
    if (head.role == LO_ROLE_VECTOR && !clears_half_vectors && flag_trapping_math &&
        describe_target().vector_bytes <= 16)
      inner->simdlen = 3;
    // At -O2 GCC would not vectorize a loop that needs a remainder; this one has been priced.
    inner->force_vectorize = head.role == LO_ROLE_VECTOR && describe_target().cheap_cost_model;
    cfun->has_force_vectorize_loops |= inner->force_vectorize;
    if (head.role != LO_ROLE_OUTER)
      made.push_back({inner, &head});
  }

  void close_loop(tree again) {
    basic_block test = block;
    branch(again,
           profile_probability::guessed_always().apply_scale(trips.back() - 1, trips.back()));
    loop->latch = block;
    make_single_succ_edge(block, loop->header, EDGE_FALLTHRU);
    profile_count entries = EDGE_PRED(loop->header, 0)->src->count;
    loop = loop_outer(loop);
    block = new_block(entries);
    otherwise(test, block);
    trips.pop_back();
  }

  tree memory(const lo_instruction &instruction, tree type) {
    tree like = instruction.source ? static_cast<tree>(instruction.source->handle) : NULL_TREE;
    tree alias_type = like ? reference_alias_ptr_type(like) : build_pointer_type(type);
    if (like && get_object_alignment(like) < TYPE_ALIGN(type))
      type = build_aligned_type(type, get_object_alignment(like));
    tree reference = fold_build2(MEM_REF, type, unshare_expr(operand(instruction.args[0])),
                                 build_int_cst(alias_type, instruction.constant));
    silence(reference);
    return reference;
  }

  tree buffer(const lo_instruction &instruction) {
    enum { LINE_BITS = 256 };
    tree element = static_cast<tree>(instruction.element->handle);
    tree array =
        create_tmp_var(build_array_type_nelts(element, instruction.constant), "loopopt_strip");
    SET_DECL_ALIGN(array,
                   std::max(DECL_ALIGN(array), std::min<unsigned>(LINE_BITS, BIGGEST_ALIGNMENT)));
    TREE_ADDRESSABLE(array) = 1;
    silence(array);
    buffers.push_back(array);
    return build_fold_addr_expr(array);
  }

  tree repeat_call(const lo_instruction &instruction) {
    gcall *call = as_a<gcall *>(gimple_copy(static_cast<gimple *>(instruction.source->handle)));
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
      gimple_call_set_arg(call, i, unshare_expr(operand(instruction.args[i])));
    gimple_call_set_lhs(call, make_ssa_name(type_of(instruction.result)));
    gimple_set_vdef(call, NULL_TREE);
    gimple_set_vuse(call, NULL_TREE);
    append(call);
    return gimple_call_lhs(call);
  }

  tree operation(const lo_instruction &instruction) {
    tree type = type_of(instruction.result), args[LO_MAX_OPERANDS];
    for (int i = 0; i < LO_MAX_OPERANDS; i++)
      args[i] = unshare_expr(operand(instruction.args[i]));
    tree_code op = instruction.source ? tree_code(instruction.source->code)
                                      : code_of(instruction.op, POINTER_TYPE_P(type));
    if (op == CALL_EXPR)
      return repeat_call(instruction);
    if (op == VIEW_CONVERT_EXPR)
      return assigned(type, build1(op, type, args[0]));
    if (!instruction.source && op == FLOOR_DIV_EXPR && integer_pow2p(args[1])) {
      op = RSHIFT_EXPR;
      args[1] = build_int_cst(integer_type_node, tree_log2(args[1]));
    }
    tree name = make_ssa_name(type);
    gassign *assign = gimple_build_assign(name, op, args[0], args[1], args[2]);
    append(assign);
    if (FLOAT_TYPE_P(type) && (op == PLUS_EXPR || op == MINUS_EXPR))
      sums.push_back(assign);
    return name;
  }

  // The result, or null for an instruction that has none.
  tree execute(const lo_instruction &instruction) {
    tree type = instruction.result < 0 ? NULL_TREE : type_of(instruction.result),
         first = operand(instruction.args[0]);
    switch (instruction.op) {
    case LO_OP_NONE:
      break;
    case LO_OP_CONSTANT:
      return SCALAR_FLOAT_TYPE_P(type)
                 ? build_real_from_int_cst(type, ssize_int(instruction.constant))
                 : build_int_cst(type, instruction.constant);
    case LO_OP_EXTERNAL: {
      tree value = static_cast<tree>(instruction.source->handle);
      return is_gimple_val(value) ? value : assigned(type, unshare_expr(value));
    }
    case LO_OP_COPY:
      return code.registers[instruction.args[0]].variable ? assigned(type, first) : first;
    case LO_OP_BUFFER:
      return buffer(instruction);
    case LO_OP_LOAD:
      return assigned(type, memory(instruction, type));
    case LO_OP_STORE:
      append(gimple_build_assign(memory(instruction, type_of(instruction.args[1])),
                                 unshare_expr(operand(instruction.args[1]))));
      break;
    case LO_OP_OUTPUT:
      outputs.resize(std::max(outputs.size(), size_t(instruction.constant) + 1));
      outputs[instruction.constant] = assigned(type_of(instruction.args[0]), unshare_expr(first));
      break;
    case LO_OP_IF:
      open_if(first);
      break;
    case LO_OP_END_IF:
      close_if();
      break;
    case LO_OP_LOOP:
      open_loop(instruction);
      break;
    case LO_OP_END_LOOP:
      close_loop(first);
      break;
    case LO_OP_REQUIRE:
      require(first);
      break;
    case LO_OP_COMMIT:
      commit();
      break;
    default:
      return operation(instruction);
    }
    return NULL_TREE;
  }

  void emit(const lo_instruction &instruction) {
    location_t own =
        instruction.at ? location_t(instruction.at->position.handle) : UNKNOWN_LOCATION;
    here = LOCATION_LOCUS(own) != UNKNOWN_LOCATION ? own : location;
    tree result = execute(instruction);
    if (result && code.registers[instruction.result].variable)
      append(gimple_build_assign(operand(instruction.result), unshare_expr(result)));
    else if (result)
      registers[instruction.result] = result;
  }

  void rejoin() {
    // Ending their lives lets the buffers of different nests share the stack.
    for (tree array : buffers)
      append(gimple_build_assign(array, build_clobber(TREE_TYPE(array))));
    edge exit = exit_edge;
    edge joined = make_single_succ_edge(block, exit->dest, EDGE_FALLTHRU);
    size_t next = 0;
    for (auto at = gsi_start_phis(exit->dest); !gsi_end_p(at); gsi_next(&at)) {
      tree value = PHI_ARG_DEF_FROM_EDGE(at.phi(), exit);
      if (virtual_operand_p(gimple_phi_result(at.phi())))
        value = gimple_vop(cfun);
      else if (is_defined_in(root, value))
        value = outputs[next++];
      // The core has one type for all pointers, which is not good enough for one to a function.
      tree type = TREE_TYPE(gimple_phi_result(at.phi()));
      if (!useless_type_conversion_p(type, TREE_TYPE(value)))
        value = assigned(type, build1(NOP_EXPR, type, value));
      add_phi_arg(at.phi(), unshare_expr(value), joined,
                  gimple_phi_arg_location_from_edge(at.phi(), exit));
    }
  }

  edge exit_edge = counted_exit(root);
};

} // namespace

std::vector<new_loop> emit_nest(const lifted_nest &nest, const lo_code &code, bool count_versions) {
  free_dominance_info(CDI_DOMINATORS);
  return writer(nest, code, count_versions).run();
}

void finish_emission(function *fn) {
  free_dominance_info(CDI_POST_DOMINATORS);
  release_recorded_exits(fn);
  record_loop_exits();
  calculate_dominance_info(CDI_DOMINATORS);
  mark_irreducible_loops();
  mark_virtual_operands_for_renaming(fn);
  rewrite_into_loop_closed_ssa(nullptr, TODO_update_ssa);
  free_numbers_of_iterations_estimates(fn);
  scev_reset();
}

} // namespace loopopt

// Put the run-time test and the call of the new nest in front of the original:
//
//     if (undecided() && test)  outputs = PARENT.loopopt.N(inputs);  else  the original
//
// The original is left exactly as hot as it was, and the call is taken to be rare.  So GCC compiles
// the original as it would have, and a short call pays one comparison.  settle.cc decides the rest.
#include "compat.h"
#include "translate.h"
#include "unit.h"

namespace loopopt {
namespace {

enum { CALL_PERCENT = 5 };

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

// A function of which GCC knows only that it touches no memory.  It is never compiled into a call.
tree undecided() {
  tree decl =
      build_fn_decl("loopopt_undecided", build_function_type_list(boolean_type_node, NULL_TREE));
  DECL_IS_NOVOPS(decl) = 1;
  return decl;
}

// A variable that only its own function could reach is about to be reached through a pointer.
void expose(tree address) {
  tree base =
      TREE_CODE(address) == ADDR_EXPR ? get_base_address(TREE_OPERAND(address, 0)) : NULL_TREE;
  if (base && DECL_P(base))
    TREE_ADDRESSABLE(base) = 1;
}

class caller {
public:
  caller(const lifted_nest &nest, const lo_code &code, bool count_versions)
      : root(nest.loops[0]), body(nest.blocks), errno_suspects(nest.errno_suspects), code(code),
        count_versions(count_versions) {}

  guarded_call run() {
    kernel_function kernel = make_kernel_function(code, location_of(root));
    original = split_edge(loop_preheader_edge(root));
    basic_block start = split_edge(single_pred_edge(original));
    remove_edge(single_succ_edge(start));
    translator t(code, start, location_of(root), NULL_TREE);
    tree marker = undecided();
    require(t, call(t, marker, {}), true);
    // A test that fails is counted apart from a call that is dropped.
    if (count_versions) {
      basic_block failed = create_empty_bb(start);
      add_bb_to_loop(failed, start->loop_father);
      failed->count = start->count;
      make_single_succ_edge(failed, original, EDGE_FALLTHRU);
      original = failed;
    }
    bool rare = false;
    for (int i = 0; i < code.in_caller; i++) {
      const lo_instruction &instruction = code.instructions[i];
      if (instruction.op == LO_OP_EXTERNAL)
        expose(static_cast<tree>(instruction.source->handle));
      if (instruction.op == LO_OP_REQUIRE)
        require(t, t.operand(instruction.args[0]), std::exchange(rare, true));
      else
        t.emit(instruction);
    }
    t.here = location_of(root);
    if (!rare)
      require(t, boolean_true_node, true);
    if (!errno_suspects.empty())
      require(t, test_apart_from_errno(t, errno_suspects), true);
    std::vector<tree> outputs = call_kernel(t, kernel);
    leave_original(t);
    rejoin(t, outputs);
    return {DECL_UID(marker), DECL_UID(kernel.decl)};
  }

private:
  class loop *root;
  std::vector<basic_block> body;
  std::vector<tree> errno_suspects;
  const lo_code &code;
  bool count_versions;
  basic_block original = nullptr;
  edge exit_edge = counted_exit(root);

  void require(translator &t, tree condition, bool likely) {
    basic_block from = t.block;
    t.branch(condition, likely
                            ? profile_probability::very_likely()
                            : profile_probability::guessed_always().apply_scale(CALL_PERCENT, 100));
    translator::otherwise(from, original);
  }

  static tree call(const builder &b, tree decl, const std::vector<tree> &args) {
    auto_vec<tree> list;
    for (tree arg : args)
      list.safe_push(arg);
    gcall *statement = gimple_build_call_vec(decl, list);
    if (!VOID_TYPE_P(TREE_TYPE(TREE_TYPE(decl))))
      gimple_call_set_lhs(statement, make_ssa_name(TREE_TYPE(TREE_TYPE(decl))));
    b.append(statement);
    return gimple_call_lhs(statement);
  }

  std::vector<tree> call_kernel(translator &t, const kernel_function &kernel) {
    std::vector<tree> args, slots;
    tree parameter = DECL_ARGUMENTS(kernel.decl);
    for (auto [reg, value] : kernel.inputs) {
      tree arg = value ? unshare_expr(static_cast<tree>(value->handle)) : t.operand(reg);
      expose(arg);
      arg = is_gimple_val(arg) ? arg : t.assigned(TREE_TYPE(arg), arg);
      args.push_back(t.converted(TREE_TYPE(parameter), arg));
      parameter = DECL_CHAIN(parameter);
    }
    for (size_t i = kernel.returned_outputs(); i < kernel.output_types.size(); i++) {
      slots.push_back(create_tmp_var(kernel.output_types[i], "loopopt_output"));
      TREE_ADDRESSABLE(slots.back()) = 1;
      silence(slots.back());
      args.push_back(build_fold_addr_expr(slots.back()));
    }
    tree result = call(t, kernel.decl, args);
    if (kernel.may_decline)
      require(t, result, true);
    std::vector<tree> outputs(kernel.returned_outputs(), result);
    for (tree slot : slots) {
      outputs.push_back(t.assigned(TREE_TYPE(slot), slot));
      t.append(gimple_build_assign(slot, build_clobber(TREE_TYPE(slot))));
    }
    return outputs;
  }

  static void count_version(builder b, basic_block in, int which) {
    tree slot = build4(ARRAY_REF, long_unsigned_type_node, version_counts(), size_int(which),
                       NULL_TREE, NULL_TREE);
    b.block = in;
    tree old = b.assigned(long_unsigned_type_node, slot);
    b.append(gimple_build_assign(unshare_expr(slot),
                                 b.computed(PLUS_EXPR, long_unsigned_type_node, old,
                                            build_one_cst(long_unsigned_type_node))));
  }

  // The user's variables have no place in the new nest, and what the old one computed is no longer
  // computed on every path to the code after it.
  void forget_debug_values(basic_block block) {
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

  void leave_original(const translator &t) {
    // GCC may copy the original for a way of failing the test that the source's bounds rule out.
    for (basic_block old : body)
      silence(old->loop_father);
    if (count_versions) {
      count_version(t, original, 0);
      count_version(t, t.block, 1);
    }
    if (MAY_HAVE_DEBUG_BIND_STMTS)
      forget_debug_values(t.block);
  }

  void rejoin(const translator &t, const std::vector<tree> &outputs) {
    edge joined = make_single_succ_edge(t.block, exit_edge->dest, EDGE_FALLTHRU);
    size_t next = 0;
    for (auto at = gsi_start_phis(exit_edge->dest); !gsi_end_p(at); gsi_next(&at)) {
      tree value = PHI_ARG_DEF_FROM_EDGE(at.phi(), exit_edge), result = gimple_phi_result(at.phi());
      if (virtual_operand_p(result))
        value = gimple_vop(cfun);
      else if (is_defined_in(root, value))
        value = t.converted(TREE_TYPE(result), outputs[next++]);
      add_phi_arg(at.phi(), unshare_expr(value), joined,
                  gimple_phi_arg_location_from_edge(at.phi(), exit_edge));
    }
  }
};

} // namespace

guarded_call emit_nest(const lifted_nest &nest, const lo_code &code, bool count_versions) {
  free_dominance_info(CDI_DOMINATORS);
  return caller(nest, code, count_versions).run();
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

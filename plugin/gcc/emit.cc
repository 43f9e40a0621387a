// Put the run-time test and the call of the new nest in front of the original:
//
//     if (undecided() && test)  outputs = PARENT.loopopt.N(inputs);  else  the original
//
// The original is left exactly as hot as it was, and the call is taken to be rare.  So GCC compiles
// the original as it would have, and a short call pays one comparison.  settle.cc decides the rest.
#include "compat.h"
#include "call.h"
#include "unit.h"

namespace loopopt {
namespace {

// A function of which GCC knows only that it touches no memory.  It is never compiled into a call.
tree undecided() {
  tree decl =
      build_fn_decl("loopopt_undecided", build_function_type_list(boolean_type_node, NULL_TREE));
  DECL_IS_NOVOPS(decl) = 1;
  return decl;
}

class caller {
public:
  caller(const lifted_nest &nest, const lo_code &code, bool count_versions)
      : root(nest.loops[0]), body(nest.blocks), errno_suspects(nest.errno_suspects), code(code),
        target(nest.target), count_versions(count_versions) {}

  guarded_call run() {
    original = split_edge(loop_preheader_edge(root));
    basic_block start = split_edge(single_pred_edge(original));
    remove_edge(single_succ_edge(start));
    translator t(code, start, location_of(root), NULL_TREE);
    tree marker = undecided();
    require(t, emit_call(t, marker, {}));
    // A test that fails is counted apart from a call that is dropped.
    if (count_versions) {
      basic_block failed = create_empty_bb(start);
      add_bb_to_loop(failed, start->loop_father);
      failed->count = start->count;
      make_single_succ_edge(failed, original, EDGE_FALLTHRU);
      original = failed;
      // Something must lead there, even if the code has no test.
      require(t, boolean_true_node);
    }
    if (!errno_suspects.empty())
      require(t, test_apart_from_errno(t, errno_suspects));
    guarded_code made = emit_guarded(code, target, t, original, false);

    leave_original(t);
    rejoin(t, made.outputs);
    return {DECL_UID(marker), {made.kernel}, target.needs != 0};
  }

private:
  class loop *root;
  std::vector<basic_block> body;
  std::vector<tree> errno_suspects;
  const lo_code &code;
  kernel_target target;
  bool count_versions;
  basic_block original = nullptr;
  edge exit_edge = counted_exit(root);

  void require(translator &t, tree condition) const {
    basic_block from = t.block;
    t.branch(condition, profile_probability::very_likely());
    translator::otherwise(from, original);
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
  calculate_dominance_info(CDI_DOMINATORS);
  if (loops_state_satisfies_p(LOOPS_NEED_FIXUP))
    fix_loop_structure(nullptr);
  record_loop_exits();
  mark_irreducible_loops();
  mark_virtual_operands_for_renaming(fn);
  rewrite_into_loop_closed_ssa(nullptr, TODO_update_ssa);
  free_numbers_of_iterations_estimates(fn);
  scev_reset();
}

} // namespace loopopt

// Whether a remedy would be enough for a loop that cannot be lifted.  With no model to plan, the
// loop must simply look like element-wise work: it is counted, walks through its arrays in order,
// and carries nothing but counters and sums.  In doubt the answer is no.
//
// GCC's analysis of scalar evolutions is not asked, since what it caches could change the code.
#include "compat.h"
#include "obstacles.h"

namespace loopopt {
namespace {

enum { MAX_DEPTH = 8 };
constexpr HOST_WIDE_INT UNKNOWN = HOST_WIDE_INT_MIN;

HOST_WIDE_INT constant_of(tree value) {
  return TREE_CODE(value) == INTEGER_CST && wi::fits_shwi_p(wi::to_wide(value))
             ? wi::to_wide(value).to_shwi()
             : UNKNOWN;
}

HOST_WIDE_INT sum_of(HOST_WIDE_INT a, HOST_WIDE_INT b) {
  return a == UNKNOWN || b == UNKNOWN || __builtin_add_overflow(a, b, &a) ? UNKNOWN : a;
}

HOST_WIDE_INT product_of(HOST_WIDE_INT a, HOST_WIDE_INT b) {
  return a == UNKNOWN || b == UNKNOWN || __builtin_mul_overflow(a, b, &a) ? UNKNOWN : a;
}

// The addition that gives PHI its next value, if it is one; and its other operand.
tree addend_of(class loop *loop, gphi *phi) {
  tree result = gimple_phi_result(phi), next = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop));
  gimple *step = is_defined_in(loop, next) ? SSA_NAME_DEF_STMT(next) : nullptr;
  if (!step || !is_gimple_assign(step) || operation_of(gimple_assign_rhs_code(step)) != LO_OP_ADD)
    return NULL_TREE;
  return gimple_assign_rhs1(step) == result   ? gimple_assign_rhs2(step)
         : gimple_assign_rhs2(step) == result ? gimple_assign_rhs1(step)
                                              : NULL_TREE;
}

// NOLINTBEGIN(misc-no-recursion): no deeper than MAX_DEPTH.
HOST_WIDE_INT step_of(class loop *loop, tree value, int depth = 0);

// In bytes.
HOST_WIDE_INT stride_of(class loop *loop, tree reference, int depth = 0) {
  HOST_WIDE_INT stride = 0;
  for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
    if (TREE_CODE(reference) == ARRAY_REF)
      stride = sum_of(stride, product_of(step_of(loop, TREE_OPERAND(reference, 1), depth),
                                         int_size_in_bytes(TREE_TYPE(reference))));
  return TREE_CODE(reference) == MEM_REF
             ? sum_of(stride, step_of(loop, TREE_OPERAND(reference, 0), depth))
             : stride;
}

HOST_WIDE_INT step_of(class loop *loop, tree value, int depth) {
  if (!is_defined_in(loop, value))
    return 0;
  gimple *definition = SSA_NAME_DEF_STMT(value);
  if (gphi *phi = dyn_cast<gphi *>(definition)) {
    tree addend = gimple_bb(phi) == loop->header ? addend_of(loop, phi) : NULL_TREE;
    return addend ? constant_of(addend) : UNKNOWN;
  }
  if (depth++ == MAX_DEPTH || !is_gimple_assign(definition))
    return UNKNOWN;
  if (tree reference = reference_of(definition))
    return stride_of(loop, reference, depth) ? UNKNOWN : 0;
  tree second = gimple_assign_rhs2(definition);
  HOST_WIDE_INT a = step_of(loop, gimple_assign_rhs1(definition), depth),
                b = second ? step_of(loop, second, depth) : 0;
  switch (a || b ? operation_of(gimple_assign_rhs_code(definition)) : LO_OP_CONVERT) {
  case LO_OP_CONVERT:
  case LO_OP_ADD:
    return sum_of(a, b);
  case LO_OP_SUB:
    return sum_of(a, product_of(b, -1));
  case LO_OP_MUL:
    return product_of(a, constant_of(second));
  default:
    return UNKNOWN;
  }
}
// NOLINTEND(misc-no-recursion)

bool is_counted(class loop *loop) {
  edge exit = counted_exit(loop);
  gcond *test = exit ? safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(exit->src))) : nullptr;
  return test && step_of(loop, gimple_cond_lhs(test)) != UNKNOWN &&
         step_of(loop, gimple_cond_rhs(test)) != UNKNOWN;
}

bool carries_only_counters_and_sums(class loop *loop, bool may_reassociate) {
  for (auto at = gsi_start_nonvirtual_phis(loop->header); !gsi_end_p(at);
       gsi_next_nonvirtual_phi(&at)) {
    tree result = gimple_phi_result(at.phi()), addend = addend_of(loop, at.phi());
    if (!addend || (FLOAT_TYPE_P(TREE_TYPE(result)) && !may_reassociate))
      return false;
    if (constant_of(addend) != UNKNOWN)
      continue;
    std::vector<gimple *> users = users_of(PHI_ARG_DEF_FROM_EDGE(at.phi(), loop_latch_edge(loop)));
    auto is_inside = [&](gimple *user) { return flow_bb_inside_loop_p(loop, gimple_bb(user)); };
    if (!has_single_use(result) || std::count_if(users.begin(), users.end(), is_inside) > 1)
      return false;
  }
  return true;
}

bool walks_in_order(class loop *loop, gimple *statement, bool may_branch) {
  tree reference = reference_of(statement);
  HOST_WIDE_INT stride = stride_of(loop, reference);
  if (!stride)
    return !gimple_store_p(statement);
  return stride == int_size_in_bytes(TREE_TYPE(reference)) &&
         (may_branch || dominated_by_p(CDI_DOMINATORS, loop->latch, gimple_bb(statement)));
}

// Whether the loop seems to store to an array that it reads at another place.
bool may_feed_itself(const std::vector<gimple *> &statements) {
  std::map<const char *, tree> stored; // GCC keeps each name once
  for (gimple *statement : statements)
    if (reference_of(statement) && gimple_store_p(statement))
      stored[user_name(reference_of(statement))] = reference_of(statement);
  return std::any_of(statements.begin(), statements.end(), [&](gimple *statement) {
    tree reference = reference_of(statement);
    auto store = reference ? stored.find(user_name(reference)) : stored.end();
    return store != stored.end() && store->first && !operand_equal_p(store->second, reference, 0);
  });
}

bool divides_integers(const gimple *statement) {
  return is_gimple_assign(statement) &&
         operation_of(gimple_assign_rhs_code(statement)) == LO_OP_DIVIDE &&
         INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement))) &&
         TREE_CODE(gimple_assign_rhs2(statement)) != INTEGER_CST;
}

bool is_about_exits(lo_reason reason) {
  return reason == LO_REASON_EARLY_EXIT || reason == LO_REASON_DATA_DEPENDENT_EXIT ||
         reason == LO_REASON_UNKNOWN_TRIP_COUNT || reason == LO_REASON_COPIED_EXIT;
}

} // namespace

bool is_otherwise_plain(class loop *loop, lo_reason reason) {
  if (loop->inner)
    return false;
  std::set<gimple *> excused;
  std::set<tree> callees;
  for (obstacle other : list_obstacles(loop)) {
    if (other.reason != reason)
      return false;
    excused.insert(other.statement);
    if (reason == LO_REASON_CALL)
      callees.insert(gimple_call_fndecl(other.statement));
  }
  std::vector<gimple *> statements = statements_of(loop);
  bool stores = false;
  for (gimple *statement : statements) {
    stores |= gimple_store_p(statement);
    bool calls = is_gimple_call(statement) && !gimple_call_internal_p(statement);
    if (divides_integers(statement) || (calls && !excused.count(statement)) ||
        (reference_of(statement) && !excused.count(statement) &&
         !walks_in_order(loop, statement, reason == LO_REASON_SWITCH)))
      return false;
  }
  // Without stores, a loop with such exits is only a search: there is no work to put after it.
  bool ends_well = is_about_exits(reason)
                       ? stores
                       : is_counted(loop) && (reason == LO_REASON_ASSERTION || single_exit(loop));
  return ends_well && callees.size() <= 1 && !may_feed_itself(statements) &&
         carries_only_counters_and_sums(loop, flag_associative_math);
}

} // namespace loopopt

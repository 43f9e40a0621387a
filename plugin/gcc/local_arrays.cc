// An array that is declared inside a loop, with a length that has turned out to be constant.  GCC
// still moves the stack pointer for it in each iteration.  If only its elements are used, never its
// address, one variable serves all iterations of the new nest; if nothing reads it, none is needed.
#include "compat.h"
#include "nests.h"

namespace loopopt {
namespace {

enum { MAX_ARRAY_BYTES = 1024 };

gimple *definition_of(tree value) {
  return value && TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
}

// The pointer through which STATEMENT loads or stores, or null.
tree accessed_pointer(gimple *statement) {
  tree reference = reference_of(statement);
  tree base = reference ? get_base_address(reference) : NULL_TREE;
  return base && TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0) : NULL_TREE;
}

enum class array_use { other, written, read };

array_use use_of_allocation(gimple *statement) {
  if (!statement || !gimple_call_builtin_p(statement, BUILT_IN_ALLOCA_WITH_ALIGN) ||
      !definition_of(gimple_call_lhs(statement)) ||
      !tree_fits_uhwi_p(gimple_call_arg(statement, 0)))
    return array_use::other;
  tree pointer = gimple_call_lhs(statement);
  array_use use = array_use::written;
  for (gimple *user : users_of(pointer)) {
    if (gimple_clobber_p(user))
      continue;
    if (accessed_pointer(user) != pointer || gimple_assign_rhs1(user) == pointer ||
        gimple_has_volatile_ops(user))
      return array_use::other;
    use = gimple_store_p(user) ? use : array_use::read;
  }
  return use;
}

// Whether STATEMENT saves the stack pointer only for its own loop to put back.
bool saves_for_iteration(gimple *statement) {
  if (!statement || !gimple_call_builtin_p(statement, BUILT_IN_STACK_SAVE) ||
      !definition_of(gimple_call_lhs(statement)))
    return false;
  std::vector<gimple *> users = users_of(gimple_call_lhs(statement));
  return std::all_of(users.begin(), users.end(), [&](gimple *user) {
    return gimple_call_builtin_p(user, BUILT_IN_STACK_RESTORE) &&
           gimple_bb(user)->loop_father == gimple_bb(statement)->loop_father;
  });
}

} // namespace

// The variable lengthens the frame, of which the user may want to be warned.
bool allocates_local_array(gimple *statement) {
  return use_of_allocation(statement) == array_use::read &&
         IN_RANGE(tree_to_uhwi(gimple_call_arg(statement, 0)), 1, MAX_ARRAY_BYTES) &&
         std::min({warn_frame_larger_than_size, warn_stack_usage, warn_larger_than_size}) ==
             HOST_WIDE_INT_MAX;
}

tree make_local_array(gcall *allocation) {
  tree array = create_tmp_var_raw(build_array_type_nelts(
      unsigned_char_type_node, tree_to_uhwi(gimple_call_arg(allocation, 0))));
  SET_DECL_ALIGN(array, tree_to_uhwi(gimple_call_arg(allocation, 1)));
  TREE_ADDRESSABLE(array) = 1;
  return array;
}

bool is_needless_for_local_array(gimple *statement) {
  if (!is_gimple_call(statement))
    return use_of_allocation(definition_of(accessed_pointer(statement))) == array_use::written;
  if (gimple_call_builtin_p(statement, BUILT_IN_STACK_RESTORE))
    return saves_for_iteration(definition_of(gimple_call_arg(statement, 0)));
  return saves_for_iteration(statement) || use_of_allocation(statement) == array_use::written;
}

} // namespace loopopt

// A nest that calls exp and reads through an `int *` might be reading errno.  The new nest, which
// moves the calls, runs only if none of the pointers leads there.
//
// errno is an object by itself, and arithmetic does not take a pointer from one object to another.
// So it is enough to compare the pointers that come into the nest.
#include "compat.h"
#include "nests.h"
#include "translate.h"

namespace loopopt {
namespace {

// The pointer that REFERENCE is reached through.
tree pointer_to(tree reference) {
  tree base = get_base_address(reference);
  return TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0) : build_fold_addr_expr(base);
}

// Add to POINTERS those that DEFINITION makes its own from.  False if it does not say.
bool add_origins(gimple *definition, std::vector<tree> &pointers) {
  if (gphi *phi = dyn_cast<gphi *>(definition)) {
    for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
      pointers.push_back(gimple_phi_arg_def(phi, i));
    return true;
  }
  tree_code code = is_gimple_assign(definition) ? gimple_assign_rhs_code(definition) : ERROR_MARK;
  if (code != ADDR_EXPR && code != POINTER_PLUS_EXPR && code != SSA_NAME)
    return false;
  tree first = gimple_assign_rhs1(definition);
  pointers.push_back(code == ADDR_EXPR ? pointer_to(TREE_OPERAND(first, 0)) : first);
  return true;
}

} // namespace

bool find_errno_suspects(const class loop *root, const std::vector<tree> &references,
                         std::vector<tree> &suspects) {
  std::vector<tree> pointers;
  hash_set<tree> seen;
  std::transform(references.begin(), references.end(), std::back_inserter(pointers), pointer_to);
  for (size_t i = 0; i < pointers.size(); i++) {
    tree pointer = pointers[i];
    if (seen.add(pointer))
      continue;
    if (!is_defined_in(root, pointer))
      suspects.push_back(pointer);
    else if (!add_origins(SSA_NAME_DEF_STMT(pointer), pointers))
      return false;
  }
  return has_glibc();
}

// A pointer may also be just past the end of its object.
tree test_apart_from_errno(const builder &b, const std::vector<tree> &suspects) {
  tree decl =
      build_fn_decl("__errno_location", build_function_type_list(integer_ptr_type_node, NULL_TREE));
  TREE_READONLY(decl) = 1;
  gcall *call = gimple_build_call(decl, 0);
  gimple_call_set_lhs(call, make_ssa_name(integer_ptr_type_node));
  b.append(call);
  tree place = b.converted(sizetype, gimple_call_lhs(call)), apart = boolean_true_node;
  for (tree pointer : suspects) {
    tree address = b.converted(sizetype, b.assigned(TREE_TYPE(pointer), unshare_expr(pointer)));
    tree distance = b.computed(MINUS_EXPR, sizetype, address, place);
    tree beyond =
        b.computed(GT_EXPR, boolean_type_node, distance, TYPE_SIZE_UNIT(integer_type_node));
    apart = b.computed(BIT_AND_EXPR, boolean_type_node, beyond, apart);
  }
  return apart;
}

} // namespace loopopt

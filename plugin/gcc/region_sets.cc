// Tests of whether an integer is in a set, as comparisons that vectors can make.  A switch becomes
// a chain of branches, one for each target.  GCC's own bit test for `c == 'a' || c == 'e' || ...`
// would need a lane of 64 bits for each character, and so goes back to being comparisons.
#include "compat.h"
#include "copier.h"

namespace loopopt {
namespace {

enum { MAX_CASES = 24, MAX_BIT_RUNS = 8, MAX_NARROWING_STEPS = 4 };

gassign *definition_of(tree value) {
  return TREE_CODE(value) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : nullptr;
}

gassign *computed_by(tree value, tree_code code) {
  gassign *definition = definition_of(value);
  return definition && gimple_assign_rhs_code(definition) == code ? definition : nullptr;
}

widest_int least_of(tree type) {
  return widest_int::from(wi::min_value(type), TYPE_SIGN(type));
}

widest_int greatest_of(tree type) {
  return widest_int::from(wi::max_value(type), TYPE_SIGN(type));
}

// VALUE is nonzero just if bit INDEX of MASK is set.
struct bit_test {
  tree mask, index;
  bool is_one; // then
};

// (mask >> index) & 1, or (1 << index) & mask.
bit_test match_bit_test(tree value) {
  gassign *masking = computed_by(value, BIT_AND_EXPR);
  if (!masking || TREE_CODE(gimple_assign_rhs2(masking)) != INTEGER_CST)
    return {};
  tree shifted = gimple_assign_rhs1(masking), kept = gimple_assign_rhs2(masking);
  if (gassign *shift = computed_by(shifted, RSHIFT_EXPR);
      shift && integer_onep(kept) && TREE_CODE(gimple_assign_rhs1(shift)) == INTEGER_CST)
    return {gimple_assign_rhs1(shift), gimple_assign_rhs2(shift), true};
  if (gassign *shift = computed_by(shifted, LSHIFT_EXPR);
      shift && integer_onep(gimple_assign_rhs1(shift)))
    return {kept, gimple_assign_rhs2(shift), false};
  return {};
}

} // namespace

// The values of INDEX for which each target is taken.
struct copier::value_set {
  struct range {
    widest_int low, high;
    const void *target;
  };
  tree index;
  std::vector<range> ranges;

  void add(const widest_int &low, const widest_int &high, const void *target) {
    if (!ranges.empty() && ranges.back().target == target && ranges.back().high + 1 == low)
      ranges.back().high = high;
    else
      ranges.push_back({low, high, target});
  }

  // Say the same of INNER, where INDEX is INNER + OFFSET, converted.  Neither wraps for a value
  // that both types hold.
  bool restate(tree inner, const widest_int &offset) {
    tree type = TREE_TYPE(inner);
    if (TREE_CODE(inner) != SSA_NAME || TREE_CODE(type) != INTEGER_TYPE ||
        TYPE_PRECISION(type) > TYPE_PRECISION(TREE_TYPE(index)))
      return false;
    for (const range &r : ranges)
      if (wi::lts_p(r.low - offset, least_of(type)) ||
          wi::gts_p(r.high - offset, greatest_of(type)))
        return false;
    for (range &r : ranges) {
      r.low -= offset;
      r.high -= offset;
    }
    index = inner;
    return true;
  }

  // Look through what ROOT does to widen or shift the index.
  void narrow(const class loop *root) {
    for (int step = 0; step < MAX_NARROWING_STEPS && is_defined_in(root, index); step++) {
      gassign *sum = computed_by(index, PLUS_EXPR), *definition = definition_of(index);
      bool shifts = sum && TREE_CODE(gimple_assign_rhs2(sum)) == INTEGER_CST;
      if (!shifts && !(definition && CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(definition))))
        return;
      if (!restate(gimple_assign_rhs1(definition),
                   shifts ? widest_int::from(wi::to_wide(gimple_assign_rhs2(sum)), SIGNED)
                          : widest_int(0)))
        return;
    }
  }
};

bool can_lower_switch(const gswitch *choice) {
  return gimple_switch_num_labels(choice) <= MAX_CASES &&
         EDGE_COUNT(gimple_bb(choice)->succs) < LO_MAX_CONDITIONS &&
         TYPE_PRECISION(TREE_TYPE(gimple_switch_index(choice))) <= HOST_BITS_PER_WIDE_INT;
}

// The source is taken to pay for the first range only: it has a mask or a table for the rest.
int copier::test_membership(const value_set &set, const void *target) {
  tree type = TREE_TYPE(set.index);
  int index = operand_of(set.index), any = -1;
  auto combine = [&](tree_code code, int left, int right) {
    int number = synthesize(code, boolean_type_node, {left, right});
    value_at(number).ours = any >= 0;
    return number;
  };
  auto compare = [&](tree_code code, const widest_int &bound) {
    return combine(code, index, constant(wide_int_to_tree(type, bound)));
  };
  for (const value_set::range &r : set.ranges) {
    if (r.target != target)
      continue;
    int test = compare(r.low == r.high ? EQ_EXPR : GE_EXPR, r.low);
    if (r.low != r.high)
      test = combine(BIT_AND_EXPR, test, compare(LE_EXPR, r.high));
    any = any < 0 ? test : combine(BIT_IOR_EXPR, any, test);
  }
  return any < 0 ? constant(boolean_false_node) : any;
}

void copier::copy_switch(gswitch *choice) {
  value_set cases = {gimple_switch_index(choice), {}};
  for (unsigned i = 1; i < gimple_switch_num_labels(choice); i++) {
    tree label = gimple_switch_label(choice, i);
    cases.add(wi::to_widest(CASE_LOW(label)),
              wi::to_widest(CASE_HIGH(label) ? CASE_HIGH(label) : CASE_LOW(label)),
              gimple_switch_edge(cfun, choice, i));
  }
  cases.narrow(root);
  if (!region->blocks[block].barred && !ends_in_invariant_test(gimple_bb(choice), root))
    nest.switch_targets = std::max(nest.switch_targets, int(EDGE_COUNT(gimple_bb(choice)->succs)));
  edge otherwise = gimple_switch_default_edge(cfun, choice);
  for (edge e : gimple_bb(choice)->succs)
    if (e != otherwise)
      outlets.put(e, leave_if(region->blocks[block].barred ? constant(boolean_true_node)
                                                           : test_membership(cases, e)));
  outlets.put(otherwise, {block, 0});
}

// The value of the operation CODE if it compares or converts a bit test, or else -1.  A shift by
// more than the mask has bits is undefined, so any answer will do for it.
int copier::copy_bit_test(tree_code code, tree type, tree first, tree second) {
  bool converts = CONVERT_EXPR_CODE_P(code) && INTEGRAL_TYPE_P(type);
  bool compares = (code == EQ_EXPR || code == NE_EXPR) && integer_zerop(second) &&
                  types_compatible_p(type, boolean_type_node);
  if (!allows(LO_TRANSFORM_WIDEN) || !(converts || compares) || !is_defined_in(root, first))
    return -1;
  bit_test test = match_bit_test(first);
  if (!test.mask || (converts && !test.is_one) || !is_defined_in(root, test.index))
    return -1;
  value_set members = {test.index, {}};
  for (unsigned bit = 0; bit < TYPE_PRECISION(TREE_TYPE(test.mask)); bit++)
    if (wi::extract_uhwi(wi::to_wide(test.mask), bit, 1) &&
        wi::les_p(bit, greatest_of(TREE_TYPE(test.index))))
      members.add(bit, bit, nullptr);
  if (members.ranges.size() > MAX_BIT_RUNS)
    return -1;
  members.narrow(root);
  int member = test_membership(members, nullptr);
  if (code == EQ_EXPR)
    return synthesize(BIT_NOT_EXPR, boolean_type_node, {member});
  return compares ? member : synthesize(NOP_EXPR, type, {member});
}

} // namespace loopopt

// The copier of a loop nest out of GIMPLE, whose parts are the files region*.cc.  Include compat.h
// first.
#ifndef LOOPOPT_COPIER_H
#define LOOPOPT_COPIER_H

#include "nests.h"

namespace loopopt {

// Values and blocks of the region are known by their numbers.  One of GCC's blocks may become
// several, but each of its edges stays one edge.
class copier {
public:
  copier(lifted_nest &nest, class loop *root, bool described)
      : arena(&nest.arena), nest(nest), root(root), described(described),
        region(LO_NEW(arena, lo_region, 1)) {}

  const lo_region *run(unsigned transforms, lo_reason *reason);

private:
  // A way out of a block: SIDE is 0 if its condition holds or it has none.
  struct outlet {
    int block, side;
  };

  lo_arena *arena;
  lifted_nest &nest;
  class loop *root;
  bool described;
  lo_region *region;
  lo_reason failure = LO_REASON_NONE;
  std::vector<basic_block> &order = nest.blocks;
  hash_map<basic_block, int> arrivals;
  hash_map<edge, outlet> outlets;
  hash_set<basic_block> barred;
  hash_map<tree, int> values;
  std::vector<lo_type *> types;
  std::vector<std::pair<tree, int>> constants;
  std::vector<std::pair<int, tree>> phi_operands; // not yet copied
  int conditions[LO_MAX_LOOPS] = {};              // how many branches each loop has
  int block = -1;
  gimple *statement = nullptr;
  int errno_set = 0;
  std::vector<tree> errno_aliases; // the references that may be to errno

  // region.cc
  bool fail(lo_reason reason);
  bool allows(lo_transform transform) const;
  void arrive(edge e, std::vector<basic_block> &ready);
  bool order_loop(class loop *loop, int parent, int depth);
  int index_of(const class loop *loop) const;
  void open_block(int loop);
  void enter_from(outlet from);
  void continue_from(std::initializer_list<outlet> from);
  outlet leave_if(int condition);
  void copy_branch(basic_block from);
  void copy_phis(basic_block from, const std::vector<edge> &edges);
  void copy_phi_operands();
  void copy_statements(basic_block from);
  void copy_block(basic_block from);
  void describe_types();
  void copy_blocks();

  // region_values.cc
  const lo_type *type_of(tree type);
  lo_value &value_at(int number);
  tree type_at(int number);
  int add(lo_op op, tree type, const std::vector<int> &args, bool inside);
  int add_operation(tree_code code, tree type, const std::vector<int> &args);
  int add_outside(lo_op op, tree operand, const std::vector<int> &args);
  int synthesize(tree_code code, tree type, const std::vector<int> &args);
  int constant(tree operand);
  int object(tree decl);
  int outside_address(tree whole, tree reference, int depth);
  int outside_name(tree name, int depth);
  int operand_of(tree operand, int depth = 0);
  int expression(tree expr);
  int address_of(tree reference);
  int64_t member_of(tree reference);
  int copy_access(gassign *assign, tree reference);
  int pointer_behind(tree integer, int depth = 0);
  int copy_assignment(gassign *assign);
  int copy_call(gcall *call, tree type);
  void define(tree name, int number);

  // region_sets.cc
  struct value_set;
  int test_membership(const value_set &set, const void *target);
  void copy_switch(gswitch *choice);
  int copy_bit_test(tree_code code, tree type, tree first, tree second);

  // region_math.cc
  class formula;
  int inline_call(gcall *call);
  void copy_complex_call(gcall *call);
};

} // namespace loopopt

#endif

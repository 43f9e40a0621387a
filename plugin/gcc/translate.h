// The core's instructions as GIMPLE in the current function.  Include compat.h first.
#ifndef LOOPOPT_TRANSLATE_H
#define LOOPOPT_TRANSLATE_H

#include "nests.h"

namespace loopopt {

// Appends statements to a block.
class builder {
public:
  basic_block block = nullptr;
  location_t here = UNKNOWN_LOCATION;

  void append(gimple *statement) const;
  // A name for VALUE, or for the result of an operation.
  tree assigned(tree type, tree value) const;
  tree computed(tree_code code, tree type, tree a, tree b = NULL_TREE, tree c = NULL_TREE) const;
  tree converted(tree type, tree value) const;
  // The bits of VALUE as TYPE.
  tree viewed(tree type, tree value) const;
};

// vectors.cc
tree tree_type(const lo_type *type);
unsigned lanes_of(tree type);
// The vector of unsigned integers that has the same lanes.
tree bits_type(tree vector);
bool is_bit_mask(tree mask);
tree lane_of(const builder &b, tree vector, int64_t lane);
// INSTRUCTION, which is no load or store and whose result or first operand is a vector.  CODE is
// the operation of its scalar form, if it has one.  Integer vectors may have either sign.
tree vector_operation(const builder &b, const lo_code &code, const lo_instruction &instruction,
                      tree_code scalar_code, const std::vector<tree> &registers);
// A load, or a store of VALUE if there is one.  REFERENCE is the same access without MASK.
tree masked_access(const builder &b, tree reference, tree mask, tree value);

// reversal.cc: VECTOR with its lanes in the opposite order, if that takes no shuffle; or null.
tree reversed_for_free(const builder &b, tree vector);

// masks.cc
// An unsigned integer with a bit for each lane.
tree lane_set(const builder &b, tree mask);
// Whether MASK differs from all false or, with ALL, equals all true.
tree test_lanes(const builder &b, tree mask, bool all);

// translate.cc
class translator : public builder {
public:
  // New code goes into START.  Statements with no place of their own get LOCATION, and if
  // SCOPE is not null they all stand in that.
  translator(const lo_code &code, basic_block start, location_t location, tree scope);

  void emit(const lo_instruction &instruction);
  tree operand(int reg);
  void define(int reg, tree value);
  // End the block with a test, and go on in a new one for when it is true.
  void branch(tree condition, profile_probability likelihood);
  // Where the test that ends FROM leads on the outcome that has no edge yet.
  static void otherwise(basic_block from, basic_block to);

  basic_block new_block(profile_count count);

  std::vector<tree> outputs;

private:
  const lo_code &code;
  location_t location;
  tree scope;
  class loop *loop;
  bool compares_quietly = false; // some earlier statement does
  std::vector<tree> registers;
  std::vector<basic_block>
      open; // the block that each open IF branches from, or its first arm's last
  struct loop_in_progress {
    int trips;
    std::vector<basic_block> breaks; // blocks that end with a test for leaving it
  };
  std::vector<loop_in_progress> open_loops;

  tree type_of(int reg) const;

  void open_else();
  void close_if();
  void open_loop(int usual_trips);
  void break_if(tree condition, profile_probability likelihood);
  void close_loop(tree again);
  tree memory(const lo_instruction &instruction, tree type);
  tree access(const lo_instruction &instruction);
  tree repeat_call(const lo_instruction &instruction);
  tree operation(const lo_instruction &instruction);
  tree execute(const lo_instruction &instruction);
};

// kernel_function.cc: the function that holds the instructions that are not in the caller.
struct kernel_function {
  tree decl;
  // For each parameter, a register of the test or else a value of the region.  Then come pointers
  // to the outputs that are not returned.
  std::vector<std::pair<int, const lo_value *>> inputs;
  std::vector<tree> output_types;
  bool may_decline; // it has part of the test, and returns whether that passed

  size_t returned_outputs() const {
    return !may_decline && !output_types.empty();
  }
};
kernel_function make_kernel_function(const lo_code &code, location_t location,
                                     kernel_target target);

} // namespace loopopt

#endif

// Loop nests between GIMPLE and the core.  Include compat.h first.
#ifndef LOOPOPT_NESTS_H
#define LOOPOPT_NESTS_H

#include "dispatch.h"

namespace loopopt {

// Why a loop cannot be copied out.
struct obstacle {
  lo_reason reason;
  gimple *statement; // may be null
};

// A nest that has been copied out and lifted.  Everything lives in ARENA.
struct lifted_nest {
  lo_arena arena;
  class loop *loops[LO_MAX_LOOPS];
  std::vector<basic_block> blocks;
  const lo_nest *model;
  kernel_target target;             // that it was copied for
  int switch_targets;               // of its largest switch on a value that changes, or 0
  std::vector<tree> local_arrays;   // variables that the function must have if the nest is emitted
  std::vector<tree> errno_suspects; // pointers that must not lead to errno
};

// screen.cc: what stands in the way in each loop of FN or in a loop inside it, by loop number.
std::vector<obstacle> screen_loops(function *fn);
// The same without what the copier can get round, given the set TRANSFORMS.
std::vector<obstacle> screen_for_restructuring(function *fn, unsigned transforms);
// What the copier cannot get round in BLOCK, except by barring it.
obstacle screen_block_for_restructuring(basic_block block, unsigned transforms);
// Whether any other way out of LOOP is taken in the first iteration or never.
bool has_one_real_exit(class loop *loop);
// The one scalar load or store that STATEMENT makes, or null.
tree reference_of(gimple *statement);

// exits.cc: for a loop without a single exit, and for one whose iterations cannot be counted.
obstacle explain_exits(class loop *loop);
obstacle explain_exit_test(class loop *loop);

// region.cc.  Null if the nest is past a limit or its blocks have no topological order.  With
// DESCRIBED, values get the names and positions that a report needs.
const lo_region *copy_region(lifted_nest &nest, class loop *root, bool described,
                             unsigned transforms, lo_reason *reason);

// region_sets.cc: whether the switch is small enough to become a chain of branches.
bool can_lower_switch(const gswitch *choice);

// region_math.cc
// Whether arithmetic can stand in for CALL for all but a few arguments.
bool can_inline_call(gcall *call);
// Whether CALL multiplies complex numbers with care, after the plain formula gave a NaN.
bool is_complex_fallback(gcall *call);
// Such a call, if STATEMENT takes a part of its result; or null.
gcall *complex_call_behind(gimple *statement);

// barred.cc
bool ends_in_invariant_test(basic_block block, const class loop *root);
// The nearest block that dominates BLOCK and is entered only on tests that do not change in ROOT,
// or null if there is none that can be barred.
basic_block invariant_arm_of(basic_block block, const class loop *root);
// BLOCKS are those of a nest, in topological order.  Returns an obstacle that cannot be barred.
lo_reason find_barred_blocks(const std::vector<basic_block> &blocks, unsigned transforms,
                             hash_set<basic_block> &barred);

// local_arrays.cc
// Whether STATEMENT allocates an array for which a variable can stand in.
bool allocates_local_array(gimple *statement);
tree make_local_array(gcall *allocation);
// Whether STATEMENT can be left out once that is so.
bool is_needless_for_local_array(gimple *statement);

// errno.cc
class builder;
// The pointers from outside ROOT that REFERENCES are reached through.  False if there is no
// telling.
bool find_errno_suspects(const class loop *root, const std::vector<tree> &references,
                         std::vector<tree> &suspects);
tree test_apart_from_errno(const builder &b, const std::vector<tree> &suspects);

// target.cc.  These answer for the innermost target_scope, if there is one.
lo_target describe_target();
// Whether one instruction selects between the lanes of two vectors.
bool has_blends();
void describe_type(const lo_target &target, tree type, lo_type *description);
// One that raises nothing on a NaN, as in isless and isfinite, though its vector form would.
bool is_quiet_comparison(tree_code code, tree operand);
bool has_vector_operation(const lo_target &target, tree_code code, tree type, tree first,
                          tree second);
// The instruction that CALL stands for, or IFN_LAST.
internal_fn internal_function_of(gcall *call);
bool has_vector_call(const lo_target &target, gcall *call);
// Operations whose vector forms we make of shifts, and of a shuffle.
bool is_rotation(tree_code code);
bool swaps_bytes(gcall *call);
// Whether GCC has a function for vectors to call instead.
bool has_simd_clone(const lo_target &target, gcall *call);

// facts.cc
lo_op operation_of(tree_code code);
lo_meaning meaning_of(tree_code code);
lo_meaning meaning_of(gcall *call);
// For a mathematical function that sets errno to one value or not at all, a number for that value.
// Otherwise 0.  Calls with the same number leave errno the same in any order.
int errno_code(gcall *call);
// Whether GCC has put CALL aside, for the arguments that its own instructions do not serve.
bool is_rare(const gcall *call);
// The statements that use NAME, other than for debugging.
std::vector<gimple *> users_of(tree name);
lo_alias alias_of(const lo_region *region, const lo_value *a, const lo_value *b);
const char *user_name(tree value);
const char *index_name(class loop *loop);
// The only way out of LOOP, or else the one at its end; null if there is neither.
edge counted_exit(class loop *loop);
location_t location_of(class loop *loop);
bool is_defined_in(const class loop *loop, tree value);

// permission.cc
// The option that rules restructuring out in the whole function, or null.
const char *forbidding_option(function *fn);
lo_policy policy_of(const lo_options *options);
// By loop number.
std::vector<bool> find_directed_loops(function *fn);
bool has_excess_precision(const lo_nest *model);
bool reads_unset_variable(const lo_region *region);

// shares.cc.  Where nests are judged one by one, none is minor and every saving is worth having.
class time_shares {
public:
  time_shares(function *fn, lo_policy policy);
  // The part of the time in the function's loops that the nest at ROOT takes.
  double of(const class loop *root) const;
  // Whether its own gain is enough, whatever becomes of the rest of the function.
  bool is_judged_alone(const class loop *root) const;
  bool is_minor(const class loop *root) const;
  bool is_worth_saving(double share) const;

private:
  std::vector<double> nests;           // by loop number
  double total = 0, heaviest_body = 0; // 0 where nests are judged one by one
};

// emit.cc
// Put CODE before NEST's root.  Call finish_emission once, after the last nest of the function.
guarded_call emit_nest(const lifted_nest &nest, const lo_code &code, bool count_versions);
void finish_emission(function *fn);

} // namespace loopopt

#endif

// GCC's headers, in an order that works, and everything that differs between its versions.
#ifndef LOOPOPT_COMPAT_H
#define LOOPOPT_COMPAT_H

#include <memory> // GCC 11 does not know INCLUDE_MEMORY
#include <optional>

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR
#include "gcc-plugin.h"
#include "bversion.h"
#include "backend.h"
#include "target.h"
#include "rtl.h"
#include "tree.h"
#include "gimple.h"
#include "predict.h"
#include "cfghooks.h"
#include "tree-pass.h"
#include "context.h"
#include "memmodel.h"
#include "ssa.h"
#include "cgraph.h"
#include "diagnostic.h"
#include "fold-const.h"
#include "alias.h"
#include "builtins.h"
#include "calls.h"
#include "stor-layout.h"
#include "cfganal.h"
#include "cfgloop.h"
#include "tree-eh.h"
#include "gimple-iterator.h"
#include "gimple-fold.h"
#include "gimplify.h"
#include "gimplify-me.h"
#include "internal-fn.h"
#include "tree-vector-builder.h"
#include "tree-cfg.h"
#include "tree-dfa.h"
#include "tree-inline.h"
#include "regs.h"
#include "function-abi.h"
#include "tree-cfgcleanup.h"
#include "gimple-pretty-print.h"
#include "tree-pretty-print.h"
#include "tree-ssa.h"
#include "tree-into-ssa.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-manip.h"
#include "tree-ssa-loop-niter.h"
#include "tree-scalar-evolution.h"
#include "langhooks.h"
#include "attribs.h"
#include "sreal.h"
#include "tree-ssa-loop-ivopts.h"
#include "cfgloopmanip.h"
#include "opts.h"
#include "output.h"
#include "toplev.h"
#include "tree-ssa-address.h"
#include "vec-perm-indices.h"

#if BUILDING_GCC_MAJOR >= 16
#include "diagnostics/file-cache.h"
#endif

// Statements that compute the same as ASSIGN, which is in no block, but wrap on overflow.
inline gimple_seq rewrite_to_wrap(gassign *assign) {
#if BUILDING_GCC_MAJOR >= 16
  return rewrite_to_defined_unconditional(assign);
#else
  return rewrite_to_defined_overflow(assign);
#endif
}

// One line of a source file, as a span that is false if the line cannot be read.
inline auto source_line(const char *file, int line) {
#if BUILDING_GCC_MAJOR >= 14
  return global_dc->get_file_cache().get_source_line(file, line);
#else
  return location_get_source_line(file, line);
#endif
}

// The headers that declare these need another, which not every GCC installs.
enum optab_subtype { optab_default, optab_scalar, optab_vector };
enum can_compare_purpose { ccp_jump };
bool target_supports_op_p(tree, tree_code, optab_subtype);
bool supportable_convert_operation(tree_code, tree, tree, tree_code *);
bool expand_vec_cmp_expr_p(tree, tree, tree_code);
#if BUILDING_GCC_MAJOR >= 14
bool can_compare_p(rtx_code, machine_mode, can_compare_purpose);
#else
int can_compare_p(rtx_code, machine_mode, can_compare_purpose);
#endif
#if BUILDING_GCC_MAJOR >= 13
bool can_vec_perm_const_p(machine_mode, machine_mode, const vec_perm_indices &, bool);
#else
bool can_vec_perm_const_p(machine_mode, const vec_perm_indices &, bool);
#endif

inline bool can_permute(machine_mode mode, const vec_perm_indices &order) {
#if BUILDING_GCC_MAJOR >= 13
  return can_vec_perm_const_p(mode, mode, order, true);
#else
  return can_vec_perm_const_p(mode, order, true);
#endif
}

inline bool can_branch_on(machine_mode mode) {
  return can_compare_p(NE, mode, ccp_jump);
}

inline bool has_vector_comparison(tree vector) {
  return expand_vec_cmp_expr_p(vector, truth_type_for(vector), GT_EXPR);
}

inline bool is_valid_address(machine_mode mode, mem_address *parts) {
  return valid_mem_ref_p(mode, ADDR_SPACE_GENERIC, parts);
}

inline bool &warnings_inhibited() {
#if BUILDING_GCC_MAJOR >= 14
  return global_dc->m_inhibit_warnings;
#else
  return global_dc->dc_inhibit_warnings;
#endif
}

// Faults of the x86 back end with AVX-512, which vectors.cc steers clear of.
#ifdef TARGET_AVX512VL
constexpr bool keeps_masks = BUILDING_GCC_MAJOR >= 14;
constexpr bool permutes_eight_doubles = BUILDING_GCC_MAJOR >= 16;
#else
constexpr bool keeps_masks = true, permutes_eight_doubles = true;
#endif
constexpr bool masked_loads_take_a_default = BUILDING_GCC_MAJOR >= 15;
constexpr bool finds_string_lengths = BUILDING_GCC_MAJOR >= 12;
constexpr bool vectorizes_at_o2 = BUILDING_GCC_MAJOR >= 12;

// The GNU C library says which functions set errno, and where errno is.
inline bool has_glibc() {
#ifdef OPTION_GLIBC
  return OPTION_GLIBC;
#else
  return false;
#endif
}

// Whether the command line switches the loop vectorizer on or off by name.
inline bool vectorizer_was_chosen() {
#if BUILDING_GCC_MAJOR >= 12
  bool as_a_whole = global_options_set.x_flag_tree_vectorize;
#else
  bool as_a_whole = std::any_of(
      save_decoded_options, save_decoded_options + save_decoded_options_count,
      [](const cl_decoded_option &option) { return option.opt_index == OPT_ftree_vectorize; });
#endif
  return as_a_whole || global_options_set.x_flag_tree_loop_vectorize;
}

// No warning is to be given about a statement or an expression.
inline void silence(gimple *statement) {
  // suppress_warning would silence everything else at the same location too.
  statement->no_warning = true;
#if BUILDING_GCC_MAJOR >= 12
  // But where GCC has silenced some warnings at that location, the bit stands for those alone.
  for (opt_code warning : {OPT_Wstringop_overflow_, OPT_Wuninitialized})
    if (!warning_suppressed_p(statement, warning))
      suppress_warning(statement, warning);
#endif
}

inline void silence(class loop *loop) {
  loop->warned_aggressive_loop_optimizations = true;
}

inline void silence(tree expression) {
  expression->base.nowarning_flag = true;
}

#endif

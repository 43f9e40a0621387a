// Builds kernels for an instruction set that their caller may not assume.  Such a target is the
// caller's own with more extensions, so its tuning and its other flags still hold.
#include "compat.h"
#include "dispatch.h"
#include "nests.h"

namespace loopopt {
namespace {

#ifdef TARGET_AVX512VL
constexpr HOST_WIDE_INT AVX2_SET = OPTION_MASK_ISA_SSE3 | OPTION_MASK_ISA_SSSE3 |
                                   OPTION_MASK_ISA_SSE4_1 | OPTION_MASK_ISA_SSE4_2 |
                                   OPTION_MASK_ISA_AVX | OPTION_MASK_ISA_AVX2;
constexpr HOST_WIDE_INT AVX512_SET = AVX2_SET | OPTION_MASK_ISA_AVX512F | OPTION_MASK_ISA_AVX512CD |
                                     OPTION_MASK_ISA_AVX512VL | OPTION_MASK_ISA_AVX512BW |
                                     OPTION_MASK_ISA_AVX512DQ;
// A function whose target is written on it is already some version that the user chooses among.
// Without vzeroupper, the caller's SSE code would run slowly after a kernel.
bool may_dispatch() {
  tree attributes = DECL_ATTRIBUTES(current_function_decl);
  bool ordinary =
      ix86_cmodel != CM_KERNEL && ix86_cmodel != CM_LARGE && ix86_cmodel != CM_LARGE_PIC;
  return TARGET_64BIT && TARGET_SSE2 && ordinary && TARGET_VZEROUPPER &&
         flag_expensive_optimizations && prefer_vector_width_type != PVW_AVX128 &&
         !lookup_attribute("target", attributes) && !lookup_attribute("target_clones", attributes);
}

bool is_ruled_out(HOST_WIDE_INT extensions) {
  return ix86_isa_flags_explicit & ~ix86_isa_flags & extensions;
}

tree options_with(HOST_WIDE_INT extensions) {
  gcc_options options = global_options;
  options.x_ix86_isa_flags |= extensions;
#ifdef OPTION_MASK_ISA2_EVEX512
  options.x_ix86_isa_flags2 |= extensions & OPTION_MASK_ISA_AVX512F ? OPTION_MASK_ISA2_EVEX512 : 0;
#endif
  return build_target_option_node(&options, &global_options_set);
}
#endif

// Make GCC's tables those of DECL.
void answer_for(tree decl) {
  tree own = std::exchange(cfun->decl, decl);
  set_cfun(cfun, true);
  cfun->decl = own;
}

} // namespace

#ifdef TARGET_AVX512VL
std::vector<kernel_target> kernel_targets(unsigned wanted) {
  if (!wanted || !may_dispatch())
    return {kernel_target{}};
  bool avx512 = (wanted & LO_DISPATCH_AVX512) && !TARGET_AVX512F && !is_ruled_out(AVX512_SET);
  std::vector<kernel_target> targets;
  if ((wanted & LO_DISPATCH_AVX2) && !TARGET_AVX && !is_ruled_out(AVX2_SET))
    targets.push_back({LO_DISPATCH_AVX2, options_with(AVX2_SET)});
  else if (!avx512 || TARGET_AVX)
    targets.push_back({});
  if (avx512)
    targets.push_back({LO_DISPATCH_AVX512, options_with(AVX512_SET)});
  return targets;
}

#else
std::vector<kernel_target> kernel_targets(unsigned) {
  return {kernel_target{}};
}

#endif

void build_for(tree decl, kernel_target target) {
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl) =
      DECL_FUNCTION_SPECIFIC_OPTIMIZATION(current_function_decl);
  DECL_FUNCTION_SPECIFIC_TARGET(decl) =
      target.options ? target.options : DECL_FUNCTION_SPECIFIC_TARGET(current_function_decl);
  // AVX-512 brings fused multiply-adds, which round otherwise than the caller could.
  if (target.needs == LO_DISPATCH_AVX512 &&
      !direct_internal_fn_supported_p(IFN_FMA, double_type_node, OPTIMIZE_FOR_SPEED)) {
    gcc_options options = global_options;
    options.x_flag_fp_contract_mode = FP_CONTRACT_OFF;
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl) =
        build_optimization_node(&options, &global_options_set);
  }
}

target_scope *target_scope::innermost;

target_scope::target_scope(kernel_target target)
    : target(target), original(innermost ? innermost->original : describe_target()),
      outer(std::exchange(innermost, this)) {
  if (!target.options)
    return;
  stand_in = build_fn_decl("loopopt", build_function_type_list(void_type_node, NULL_TREE));
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION(stand_in) =
      DECL_FUNCTION_SPECIFIC_OPTIMIZATION(current_function_decl);
  DECL_FUNCTION_SPECIFIC_TARGET(stand_in) = target.options;
  answer_for(stand_in);
}

target_scope::~target_scope() {
  innermost = outer;
  if (stand_in)
    answer_for(outer && outer->stand_in ? outer->stand_in : cfun->decl);
}

} // namespace loopopt

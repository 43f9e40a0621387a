// Plans a loop again as if a remedy had been applied, to see whether it would then gain.
#include "compat.h"
#include "loop_reports.h"
#include "obstacles.h"

extern "C" {
#include "loopopt/remedy.h"
}

namespace loopopt {
namespace {

struct subject {
  const pass_context &context;
  class loop *loop;
};

// The parameter whose value REFERENCE is reached from, or null.
tree parameter_behind(tree reference) {
  enum { MAX_STEPS = 12 };
  tree base = get_base_address(reference);
  tree pointer = base && TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0) : NULL_TREE;
  for (int step = 0; pointer && TREE_CODE(pointer) == SSA_NAME && step < MAX_STEPS; step++) {
    gimple *definition = SSA_NAME_DEF_STMT(pointer);
    class loop *home = gimple_bb(definition) ? gimple_bb(definition)->loop_father : nullptr;
    if (SSA_NAME_IS_DEFAULT_DEF(pointer))
      return TREE_CODE(SSA_NAME_VAR(pointer)) == PARM_DECL ? SSA_NAME_VAR(pointer) : NULL_TREE;
    if (is_a<gphi *>(definition) && home->header == gimple_bb(definition))
      pointer = PHI_ARG_DEF_FROM_EDGE(as_a<gphi *>(definition), loop_preheader_edge(home));
    else if (is_gimple_assign(definition) && !gimple_vuse(definition))
      pointer = gimple_assign_rhs1(definition);
    else
      break;
  }
  return NULL_TREE;
}

// GCC heeds restrict on parameters, and hardly anywhere else.
const char *unrestricted_parameters(lo_arena *arena, class loop *loop) {
  std::set<tree> seen;
  const char *names = nullptr;
  for (gimple *statement : statements_of(loop)) {
    if (!reference_of(statement) || !gimple_store_p(statement))
      continue;
    tree parameter = parameter_behind(reference_of(statement));
    if (!parameter || !user_name(parameter))
      return nullptr;
    if (!TYPE_RESTRICT(TREE_TYPE(parameter)) && seen.insert(parameter).second)
      names =
          lo_format(arena, "%s%s'%s'", names ? names : "", names ? ", " : "", user_name(parameter));
  }
  return names;
}

lo_alias alias_with_restrict(const lo_region *region, const lo_value *a, const lo_value *b) {
  return parameter_behind(static_cast<tree>(a->handle)) !=
                 parameter_behind(static_cast<tree>(b->handle))
             ? LO_ALIAS_NEVER
             : alias_of(region, a, b);
}

bool gains_for(const subject &of, kernel_target target, lo_change change) {
  if (lo_out_of_work())
    return false;
  target_scope scope(target);
  lo_policy policy = policy_of(of.context.options);
  policy.ignore_cost = policy.checked = false;
  lifted_nest nest = {};
  lo_reason reason = LO_REASON_NONE;
  if (const lo_region *source = copy_region(nest, of.loop, false, policy.transforms, &reason)) {
    lo_region region = *source;
    region.target.may_reassociate |= change == LO_CHANGE_REASSOCIATE;
    region.target.finite_math |= change == LO_CHANGE_FINITE_MATH;
    region.alias = change == LO_CHANGE_RESTRICT ? alias_with_restrict : region.alias;
    lo_refusal refusal = {};
    const lo_nest *model = lo_lift(&nest.arena, &region, &refusal);
    reason = !model                      ? refusal.reason
             : can_afford_to_plan(model) ? lo_choose_plan(model, policy).reason
                                         : LO_REASON_QUOTA;
  }
  lo_arena_release(&nest.arena);
  // A loop is in good order if GCC is sure to vectorize it, which a kernel's target does not
  // change.
  return !reason || (reason == LO_REASON_IN_GOOD_ORDER && change != LO_CHANGE_AVX512);
}

bool would_gain(const subject &of, lo_change change) {
  unsigned given = of.context.options->dispatch;
  unsigned wider = change == LO_CHANGE_AVX2     ? LO_DISPATCH_AVX2
                   : change == LO_CHANGE_AVX512 ? LO_DISPATCH_AVX512
                                                : 0;
  if (!wider)
    return gains_for(of, kernel_targets(given).front(), change);
  kernel_target target = kernel_targets(wider).back();
  // A loop that gains as it is has been kept from it by something else.
  return target.needs == wider && kernel_targets(given).front().needs < wider &&
         gains_for(of, target, change) && !gains_for(of, kernel_targets(given).front(), change);
}

bool gains_with(const lo_build *build, lo_change change) {
  return would_gain(*static_cast<const subject *>(build->handle), change) && !lo_out_of_work();
}

} // namespace

const char *fit_remedy(const pass_context &context, class loop *loop, bool minor,
                       const lo_cause &cause) {
  subject of = {context, loop};
  lo_build build = {};
  build.fortran = lang_GNU_Fortran();
  build.associative_math = flag_associative_math;
  build.finite_math = flag_finite_math_only;
  build.signed_zeros = flag_signed_zeros;
  build.trapping_math = flag_trapping_math;
  build.cheap_cost_model = optimize < 3;
  build.minor = minor;
  if ((context.options->passes & LO_PASS_BIT(RESTRUCTURE)) && !forbidding_option(context.fn))
    build.transforms = context.options->transforms;
  if (cause.reason == LO_REASON_MAY_ALIAS && !build.fortran)
    build.unrestricted = unrestricted_parameters(context.report_arena, loop);
  build.gains_with = gains_with;
  build.handle = &of;
  return lo_fit_remedy(context.report_arena, &build, &cause);
}

} // namespace loopopt

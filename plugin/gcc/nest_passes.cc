// The passes `vectorize` and `restructure`: lift the largest nests that fit, then judge or plan
// them.
#include "compat.h"
#include "budget.h"
#include "leaps.h"

namespace loopopt {
namespace {

// Over the first version of a nest, for a wider one to be built too.
constexpr double LEAST_SECOND_GAIN = 1.02;

struct nest_deleter {
  void operator()(lifted_nest *nest) const {
    lo_arena_release(&nest->arena);
    delete nest;
  }
};
using owned_nest = std::unique_ptr<lifted_nest, nest_deleter>;

// Under verify=strict, a nest that breaks the model's invariants is an error.
void report_flaw(class loop *root, const char *flaw) {
  if (flaw)
    error_at(location_of(root), "loopopt: the model of this loop is malformed: %s", flaw);
}

owned_nest lift(class loop *root, bool described, bool checked, unsigned transforms,
                lo_reason *reason) {
  owned_nest nest(new lifted_nest());
  const lo_region *region = copy_region(*nest, root, described, transforms, reason);
  if (!region)
    return nullptr;
  lo_refusal refusal = {};
  nest->model = lo_lift(&nest->arena, region, &refusal);
  if (nest->model && checked && !lo_out_of_work())
    report_flaw(root, lo_check_nest(nest->model));
  *reason = refusal.loop > 0 && refusal.reason != LO_REASON_UNKNOWN_TRIP_COUNT
                ? LO_REASON_INNER_LOOP
            : refusal.loop > 0 ? LO_REASON_INNER_BOUNDS
                               : refusal.reason;
  return nest->model ? std::move(nest) : nullptr;
}

// The original is priced as a chain of branches and choices, but a switch that is well predicted
// takes as long as a chain for two targets, however many it has.
bool gains_over_switch(const lifted_nest &nest, double gain) {
  return gain >= nest.switch_targets / 2.0;
}

struct planned_nest {
  owned_nest nest;
  lo_outcome outcome;
  std::unique_ptr<planned_nest> wider; // a second version, which is tried first
};

class restructurer {
public:
  explicit restructurer(pass_context &context)
      : context(context), reports(context), policy(policy_of(context.options)),
        option(forbidding_option(context.fn)), shares(context.fn, policy),
        budget(context.fn, work_budget::FOR_CODE),
        leaps(context, reports, policy, lasting, budget) {}

  unsigned run() {
    function *fn = context.fn;
    if (option && !context.reporting)
      return 0;
    if (number_of_loops(fn) <= 1)
      return 0;
    std::vector<kernel_target> targets = kernel_targets(context.options->dispatch);
    std::vector<planned_nest> ready = plan_all(targets.front());
    if (targets.size() > 1)
      plan_again(ready, targets.back());
    if (context.trace)
      fprintf(context.trace, "loopopt: %" PRId64 " units of work\n", budget.spent());
    for (const planned_nest &next : ready)
      emit(next);
    if (!leaps.emit() && ready.empty())
      return 0;
    finish_emission(fn);
    return TODO_cleanup_cfg;
  }

private:
  pass_context &context;
  loop_reports reports;
  lo_policy policy;
  const char *option;
  time_shares shares;
  // By loop number: the obstacles that a report names, and those that the copier cannot get round.
  std::vector<obstacle> obstacles, lasting;
  std::vector<bool> directed;
  std::vector<planned_nest> chosen;
  work_budget budget;
  leaper leaps;

  // The nests that have code for TARGET.
  std::vector<planned_nest> plan_all(kernel_target target) {
    function *fn = context.fn;
    target_scope scope(target);
    lasting = screen_for_restructuring(fn, policy.transforms);
    obstacles = context.reporting ? screen_loops(fn) : lasting;
    if (!context.reporting && !could_be_worthwhile())
      return {};
    directed = find_directed_loops(fn);
    for (class loop *root : nests_by_heat(fn))
      if (!choose(root))
        walk_loops(root, [this](class loop *loop) { return !choose(loop); });
    double saved = 0;
    for (const planned_nest &next : chosen)
      saved += shares.of(next.nest->loops[0]) * (1 - 1 / next.outcome.choice.gain);
    bool worthwhile = shares.is_worth_saving(saved);
    // A plan that comes to nothing leaves the loops inside to be tried, which lengthens the list.
    std::vector<planned_nest> ready;
    for (size_t i = 0; i < chosen.size(); i++) {
      planned_nest next = std::move(chosen[i]);
      class loop *root = next.nest->loops[0];
      next.outcome.reason =
          worthwhile || shares.is_judged_alone(root) ? prepare(next) : LO_REASON_MINOR_PART;
      if (!conclude(next))
        walk_loops(root, [this](class loop *loop) { return !choose(loop); });
      else if (!next.outcome.reason)
        ready.push_back(std::move(next));
    }
    return ready;
  }

  // Give NESTS a second version for a wider TARGET, where that gains more.
  void plan_again(std::vector<planned_nest> &nests, kernel_target target) {
    target_scope scope(target);
    for (planned_nest &first : nests) {
      auto next = std::make_unique<planned_nest>(lift_and_plan(first.nest->loops[0], budget));
      bool gains = policy.ignore_cost ||
                   next->outcome.choice.gain >= LEAST_SECOND_GAIN * first.outcome.choice.gain;
      if (!next->outcome.reason && gains && !prepare(*next))
        first.wider = std::move(next);
    }
  }

  bool could_be_worthwhile() const {
    double open = 0;
    bool alone = false;
    walk_loops(context.fn, [&](class loop *loop) {
      if (lasting[loop->num].reason && !leaps.is_candidate(loop))
        return true;
      alone |= shares.is_judged_alone(loop);
      open += shares.is_minor(loop) ? 0 : shares.of(loop);
      return false;
    });
    return alone || shares.is_worth_saving(open);
  }

  // Whether the nest at LOOP is settled, so that the loops inside it need no plans of their own.
  bool choose(class loop *loop) {
    if (shares.is_minor(loop) && !context.reporting)
      return true;
    obstacle why = obstacles[loop->num];
    bool allowed = !option && !directed[loop->num] && optimize_loop_nest_for_speed_p(loop);
    // What a leap leaves to the original may be whole runs of the loops inside.
    if (allowed && leaps.choose(loop, shares))
      return false;
    if (allowed && !lasting[loop->num].reason)
      return plan(loop);
    if (why.reason)
      reports.refuse(loop, why);
    else if (option || directed[loop->num])
      reports.rule_out(loop, option ? LO_REASON_DISABLED_BY_FLAG : LO_REASON_DISABLED_IN_SOURCE,
                       option);
    else
      reports.rule_out(loop, LO_REASON_COLD, nullptr);
    return false;
  }

  planned_nest lift_and_plan(class loop *root, work_budget &payer) const {
    auto stint = payer.for_planning();
    planned_nest next = {};
    lo_outcome &outcome = next.outcome;
    if (!lo_out_of_work())
      next.nest = lift(root, context.reporting, policy.checked, policy.transforms, &outcome.reason);
    if (next.nest && can_afford_to_plan(next.nest->model)) {
      outcome.choice.reason = LO_REASON_EXCESS_PRECISION;
      if (!has_excess_precision(next.nest->model))
        outcome.choice = lo_choose_plan(next.nest->model, policy);
      outcome.reason = outcome.choice.reason;
    }
    if (lo_out_of_work())
      outcome.reason = LO_REASON_QUOTA;
    else
      report_flaw(root, outcome.choice.flaw);
    return next;
  }

  bool plan(class loop *root) {
    // A minor loop is planned only for the report, which must not change what becomes of others.
    planned_nest next = lift_and_plan(root, shares.is_minor(root) ? reports.trials() : budget);
    lo_outcome &outcome = next.outcome;
    if (!next.nest) {
      refuse(root, outcome.reason);
      return false;
    }
    if (!outcome.reason && !policy.ignore_cost &&
        !gains_over_switch(*next.nest, outcome.choice.gain))
      outcome.reason = LO_REASON_UNPROFITABLE;
    if (!outcome.reason && reads_unset_variable(next.nest->model->region))
      outcome.reason = LO_REASON_MAYBE_UNSET;
    if (!outcome.reason && shares.is_minor(root))
      outcome.reason = LO_REASON_MINOR_PART;
    if (outcome.reason)
      return conclude(next);
    chosen.push_back(std::move(next));
    return true;
  }

  // Validate the plan and generate its code.
  lo_reason prepare(planned_nest &next) {
    class loop *root = next.nest->loops[0];
    auto stint = budget.for_code();
    if (lo_out_of_work())
      return LO_REASON_QUOTA;
    next.outcome = lo_restructure(next.outcome.choice, context.options->fault == LO_FAULT_SCHEDULE);
    if (lo_out_of_work())
      return LO_REASON_QUOTA;
    budget.charge(next.outcome.code);
    if (context.trace && !next.outcome.reason)
      lo_print_code(context.trace, &next.outcome.code);
    if (next.outcome.reason == LO_REASON_PLAN_REJECTED)
      complain(root);
    if (!next.outcome.reason && !may_transform(context, "restructure", location_of(root)))
      return LO_REASON_BISECT_LIMIT;
    return next.outcome.reason;
  }

  // Record what becomes of a nest, and return whether it is settled.
  bool conclude(const planned_nest &next) {
    const lifted_nest &nest = *next.nest;
    lo_reason reason = next.outcome.reason;
    if (context.trace)
      fprintf(context.trace, "loopopt: nest at line %d: %d statements, estimated gain %.2f, %s\n",
              position_of(location_of(nest.loops[0])).line, nest.model->statement_count,
              next.outcome.choice.gain, reason ? lo_reason_name(reason) : "restructured");
    if (context.trace) {
      lo_print_nest(context.trace, nest.model);
      lo_print_choice(context.trace, &next.outcome.choice);
    }
    // What an inner loop reads may be invariant, or testable, in it though not in the whole nest.
    if (reason && reason != LO_REASON_IN_GOOD_ORDER && reason != LO_REASON_PLAN_REJECTED &&
        reason != LO_REASON_MINOR_PART) {
      // The limits of size are the lifter's.  From the planner, this means that it found no plan.
      refuse(nest.loops[0], reason == LO_REASON_TOO_LARGE ? LO_REASON_UNPROFITABLE : reason);
      return false;
    }
    for (int i = 0; reason && i < nest.model->loop_count; i++)
      if (reason == LO_REASON_IN_GOOD_ORDER)
        refuse(nest.loops[i], reason);
      else
        reports.refuse(nest.loops[i], {reason, nullptr});
    return true;
  }

  // Where an obstacle was got round in vain, it is the one to name.
  void refuse(class loop *root, lo_reason reason) const {
    obstacle why = obstacles[root->num];
    reports.refuse(root, why.reason ? why : obstacle{reason, nullptr});
  }

  void complain(class loop *root) {
    context.report->stats.plans_rejected++;
    if (context.options->strict)
      error_at(location_of(root), "loopopt: the validator rejected the plan for this loop");
  }

  guarded_call emit_version(const planned_nest &version) const {
    for (tree array : version.nest->local_arrays)
      gimple_add_tmp_var(array);
    return emit_nest(*version.nest, version.outcome.code, context.options->count_versions);
  }

  void emit(const planned_nest &next) {
    const lifted_nest &nest = *next.nest;
    pending_nest pending = {};
    pending.stake = next.outcome.choice.stake;
    pending.line = position_of(location_of(nest.loops[0])).line;
    for (int i = 0; i < nest.model->loop_count; i++)
      pending.loops.push_back(
          {nest.loops[i]->num, nest.loops[i]->inner ? 0 : location_of(nest.loops[i])});
    for (basic_block block : nest.blocks)
      for (auto at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
        pending.locations.insert(get_pure_location(gimple_location(gsi_stmt(at))));
    pending.reports = reports.replace(nest, next.outcome);
    if (next.wider) {
      reports.replace(*next.wider->nest, next.wider->outcome);
      pending.calls.push_back(emit_version(*next.wider));
    }
    pending.calls.push_back(emit_version(next));
    context.pending->push_back(pending);
  }
};

} // namespace

unsigned run_vectorize(pass_context &context) {
  if (!context.reporting)
    return 0;
  loop_reports reports(context);
  std::vector<obstacle> obstacles = screen_loops(context.fn);
  work_budget budget(context.fn, work_budget::FOR_REPORT);
  auto judge = [&](class loop *loop) {
    obstacle why = obstacles[loop->num];
    if (!why.reason) {
      auto stint = budget.for_planning();
      owned_nest nest =
          lo_out_of_work() ? nullptr : lift(loop, true, context.options->strict, 0, &why.reason);
      if (nest && reports.judge(*nest))
        return false;
      why.reason = lo_out_of_work() ? LO_REASON_QUOTA : why.reason;
    }
    reports.refuse(loop, why);
    return true;
  };
  for (class loop *root : nests_by_heat(context.fn))
    if (judge(root))
      walk_loops(root, judge);
  return 0;
}

unsigned run_restructure(pass_context &context) {
  return restructurer(context).run();
}

} // namespace loopopt

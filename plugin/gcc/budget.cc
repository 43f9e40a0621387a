// A function's budget is a fixed amount, and about what GCC itself spends on its statements.
#include "compat.h"
#include "budget.h"

namespace loopopt {
namespace {

constexpr int64_t FIXED_WORK = 850'000'000, STATEMENT_WORK = 300'000, NODE_WORK = 25'000,
                  INSTRUCTION_WORK = 60'000;

// This limits memory too, since a plan's is released only with its nest.
constexpr int64_t MOST_FOR_A_PLAN = 280'000'000;

constexpr int64_t REPORT_DIVISOR = 5;

// Counts differ by a few percent between loops that follow each other, which should not count.
int heat_of(class loop *root) {
  std::unique_ptr<basic_block[], decltype(&free)> body(get_loop_body(root), free);
  double most = 1;
  for (unsigned i = 0; i < root->num_nodes; i++)
    most = std::max(most,
                    body[i]->count.to_sreal_scale(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count).to_double());
  return floor_log2(static_cast<unsigned HOST_WIDE_INT>(std::min(most, 1e18))) / 2;
}

} // namespace

work_budget::work_budget(function *fn, purpose use) : use(use), whole(FIXED_WORK) {
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
      whole += is_a<glabel *>(gsi_stmt(at)) ? 0 : STATEMENT_WORK;
  whole /= use == FOR_REPORT ? REPORT_DIVISOR : 1;
  left = whole;
}

work_budget::stint::stint(work_budget &budget, int64_t allowance)
    : budget(budget), allowance(std::max<int64_t>(allowance, 0)),
      outside(lo_allow_work(this->allowance)) {}

work_budget::stint::~stint() {
  budget.left -= allowance - std::max<int64_t>(lo_allow_work(outside), 0);
}

work_budget::stint work_budget::for_planning() {
  return {*this, std::min(use == FOR_REPORT ? left / 2 : left - whole / 3, MOST_FOR_A_PLAN)};
}

work_budget::stint work_budget::for_code() {
  return {*this, left / 2};
}

void work_budget::charge(const lo_code &code) {
  left -= code.count * INSTRUCTION_WORK;
}

bool can_afford_to_plan(const lo_nest *nest) {
  for (int s = 0; s < nest->statement_count; s++)
    lo_spend_work(nest->statements[s].node_count * NODE_WORK);
  return !lo_out_of_work();
}

std::vector<class loop *> nests_by_heat(function *fn) {
  std::map<std::pair<int, int>, class loop *> ranked;
  for (class loop *root = loops_for_fn(fn)->tree_root->inner; root; root = root->next)
    ranked[{-heat_of(root), root->num}] = root;
  std::vector<class loop *> nests;
  nests.reserve(ranked.size());
  for (auto [rank, root] : ranked)
    nests.push_back(root);
  return nests;
}

} // namespace loopopt

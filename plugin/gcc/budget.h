// How much work (loopopt/work.h) the nests of one function may take.  Include compat.h first.
#ifndef LOOPOPT_BUDGET_H
#define LOOPOPT_BUDGET_H

#include "passes.h"

extern "C" {
#include "loopopt/work.h"
}

namespace loopopt {

class work_budget {
public:
  // What only a report needs has budgets of its own, so that it cannot change the code.
  enum purpose { FOR_CODE, FOR_REPORT };
  work_budget(function *fn, purpose use);

  // While it lasts, the core works at the budget's expense.
  class stint {
  public:
    stint(work_budget &budget, int64_t allowance);
    stint(const stint &) = delete;
    ~stint();

  private:
    work_budget &budget;
    int64_t allowance, outside;
  };

  // To lift and plan one nest.  It leaves something for the next, and for the code of those that
  // have their plans.
  stint for_planning();
  // To validate and emit one plan.
  stint for_code();
  // GCC is to compile CODE.
  void charge(const lo_code &code);
  int64_t spent() const {
    return whole - left;
  }

private:
  purpose use;
  int64_t whole, left;
};

// Pays ahead for the copies that planning makes of NEST, which are not counted one by one.
bool can_afford_to_plan(const lo_nest *nest);

// The outermost loops of FN, the hottest first, so that it is the coldest that find no work left.
std::vector<class loop *> nests_by_heat(function *fn);

} // namespace loopopt

#endif

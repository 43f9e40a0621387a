/* What a leap adds to the outline of its new code. */
#include "loopopt/leap.h"

void lo_describe_leap(const lo_leap_plan *plan, lo_arena *report_arena, lo_loop_report *report) {
  if (report->kernel_count > 1)
    return;
  const lo_leap *leap = plan->leap;
  const char **inside = report->after;
  int count = lo_statements_in(plan->outcome.choice.nest, 0) ? report->after_count : 0;
  report->after = NULL;
  report->after_count = 0;
  const char *head = "for the iterations before the first way out";
  if (plan->search)
    head =
        lo_format(report_arena, "after %d iterations, look ahead in vectors for one that leaves%s",
                  plan->first, count ? "; up to it" : "");
  else if (leap->applied & LO_TRANSFORM_BIT(SPLIT_WRAP))
    head = "for each stretch in which no index wraps around";
  *LO_APPEND(report_arena, report->after, report->after_count) = head;
  for (int i = 0; i < count; i++)
    *LO_APPEND(report_arena, report->after, report->after_count) =
        lo_format(report_arena, "  %s", inside[i]);
  if (plan->search)
    report->vectorized =
        count && report->vectorized != LO_VECTORIZED_YES ? LO_VECTORIZED_PARTLY : LO_VECTORIZED_YES;
}

/* A plan as text, a node to a line, with its estimated cycles.  Loops and statements have the names
   that lo_print_nest gives them.

       blocks of 256 in i0: 410 cycles
         sequence: 410 cycles
           vector kernel over i0, S0: 120 cycles
           scalar kernel over i0, S1 S2: 290 cycles */
#include <inttypes.h>

#include "loopopt/plan.h"

static const char *role_of(const lo_plan *kernel, int statement) {
  if (kernel->reductions >> statement & 1)
    return kernel->narrow_sums >> statement & 1 ? " (narrow sum)" : " (reduction)";
  return kernel->scans >> statement & 1 ? " (running sum)" : "";
}

static void print_block(FILE *out, const lo_register_block *block) {
  fputs("register block over", out);
  LO_EACH (loop, block->sums)
    fprintf(out, " i%d", loop);
  if (block->row_loop >= 0)
    fprintf(out, ", %d rows of i%d", block->rows, block->row_loop);
  if (block->column_loop >= 0)
    fprintf(out, ", %d vectors of i%d", block->vectors, block->column_loop);
  if (block->staged_bytes)
    fprintf(out, ", %" PRId64 " bytes staged", block->staged_bytes);
}

static void print_kernel(FILE *out, const lo_plan *kernel) {
  if (kernel->block)
    print_block(out, kernel->block);
  else if (kernel->loop < 0)
    fputs("once", out);
  else
    fprintf(out, "%s%s kernel over i%d", kernel->masked ? "masked " : "",
            kernel->peeled   ? "peeled"
            : kernel->vector ? "vector"
                             : "scalar",
            kernel->loop);
  for (int j = 0; j < kernel->jam_count; j++)
    fprintf(out, ", i%d jammed by %d", kernel->jams[j].loop, kernel->jams[j].factor);
  fputs(kernel->wavefront ? " in lanes" : "", out);
  fputs(kernel->vector && kernel->selection ? ", selecting from" : ",", out);
  for (int i = 0; i < kernel->statement_count; i++)
    fprintf(out, " S%d%s", kernel->order[i], role_of(kernel, kernel->order[i]));
}

static void print_head(FILE *out, const lo_plan *plan) {
  switch (plan->kind) {
  case LO_PLAN_KERNEL:
    print_kernel(out, plan);
    break;
  case LO_PLAN_LOOP:
    fprintf(out, "loop over i%d", plan->loop);
    break;
  case LO_PLAN_BLOCKS:
    fprintf(out, "blocks of %" PRId64 " in i%d", plan->size, plan->loop);
    break;
  case LO_PLAN_SEQUENCE:
    fputs("sequence", out);
    break;
  case LO_PLAN_PIECE:
    fputs("piece", out);
    break;
  case LO_PLAN_CORE:
  case LO_PLAN_FRINGE:
    fputs(plan->kind == LO_PLAN_CORE ? "core of " : "fringe of ", out);
    lo_print_poly(out, plan->cut);
    fputs(" >= 0", out);
    break;
  }
  lo_print_domain(out, plan->within);
}

/* The recursion is as deep as the plan, a few times the depth of the nest. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void print_plan(FILE *out, const lo_plan *plan, int indent) {
  fprintf(out, "%*s", indent, "");
  print_head(out, plan);
  fprintf(out, ": %.0f cycles\n", plan->cost);
  for (int c = 0; c < plan->child_count; c++)
    print_plan(out, plan->children[c], indent + 2);
}

static void print_buffer(FILE *out, const lo_choice *choice, int array) {
  bool any = false;
  LO_EACH (loop, choice->nest->arrays[array].private_in) {
    int64_t size = choice->storage[array].sizes[loop];
    if (size && !any)
      fprintf(out, "  buffer for A%d:", array);
    if (size)
      fprintf(out, " %" PRId64 " in i%d", size, loop);
    any |= size != 0;
  }
  if (any)
    fputc('\n', out);
}

void lo_print_choice(FILE *out, const lo_choice *choice) {
  if (!choice->plan)
    return;
  if (choice->nest != choice->source) {
    fputs("rewritten nest:\n", out);
    lo_print_nest(out, choice->nest);
  }
  fputs("plan:", out);
  LO_EACH (transform, choice->applied)
    fprintf(out, " %s", lo_transform_name((lo_transform)transform));
  fputc('\n', out);
  print_plan(out, choice->plan, 2);
  for (int a = 0; a < choice->nest->array_count; a++)
    print_buffer(out, choice, a);
  if (choice->sizes.trips.count) {
    fputs("  gains", out);
    lo_print_domain(out, (lo_domain){choice->sizes.trips.items, choice->sizes.trips.count});
    fputc('\n', out);
  }
  if (choice->sizes.least_iterations)
    fprintf(out, "  gains from %" PRId64 " iterations in all\n", choice->sizes.least_iterations);
}

/* The new nest and its run-time test, in the user's terms. */
#include <string.h>

#include "loopopt/code.h"

typedef struct describer {
  lo_arena *arena;
  const lo_nest *nest;

  lo_loop_report *report;
} describer;

static const char *loop_name(const describer *d, int loop) {
  const lo_region_loop *source = &d->nest->region->loops[loop];
  if (!source->index)
    return lo_format(d->arena, "step of the loop at line %d", source->line);
  /* Inlining can put a loop inside another whose counter has the same name. */
  for (int other = 0; other < d->nest->loop_count; other++) {
    const char *index = d->nest->region->loops[other].index;
    if (other != loop && index && strcmp(index, source->index) == 0 &&
        (lo_nest_around(d->nest, loop) >> other & 1 || lo_nest_around(d->nest, other) >> loop & 1))
      return lo_format(d->arena, "%s (line %d)", index, source->line);
  }
  return source->index;
}

static void add_line(describer *d, int depth, const char *text) {
  *LO_APPEND(d->arena, d->report->after, d->report->after_count) =
      lo_format(d->arena, "%*s%s", 2 * depth, "", text);
}

static int line_of(const lo_statement *statement) {
  const lo_node *store = lo_statement_store(statement);
  return store->source ? store->source->position.line : 0;
}

/* Whether KERNEL does more on LINE than compute a value with no name. */
static bool assigns_on(const describer *d, const lo_plan *kernel, int line) {
  for (int i = 0; i < kernel->statement_count; i++) {
    const lo_statement *statement = &d->nest->statements[kernel->order[i]];
    if (line_of(statement) == line &&
        d->nest->arrays[lo_statement_store(statement)->access->array].name)
      return true;
  }
  return false;
}

/* A variable that stands for an element has the name of its array. */
static bool holds_element(const describer *d, const lo_array *variable) {
  for (int a = 0; variable->name && a < d->nest->array_count; a++) {
    const lo_array *array = &d->nest->arrays[a];
    if (array->kind == LO_ARRAY_MEMORY && array->name && strcmp(array->name, variable->name) == 0)
      return true;
  }
  return false;
}

static void describe_statements(describer *d, const lo_plan *kernel, int depth) {
  const char *last = "";
  for (int i = 0; i < kernel->statement_count; i++) {
    const lo_statement *statement = &d->nest->statements[kernel->order[i]];
    const lo_node *store = lo_statement_store(statement);
    const lo_array *array = &d->nest->arrays[store->access->array];
    int line = line_of(statement);
    if (array->kind == LO_ARRAY_OUTPUT || (!array->name && (!line || assigns_on(d, kernel, line))))
      continue;
    const char *text = store->access->reference ? "store to memory" : "compute a value";
    if (!store->access->reference && holds_element(d, array))
      text = lo_format(d->arena, "keep an element of '%s' aside", array->name);
    else if (store->access->reference && store->access->reference->name)
      text = lo_format(d->arena, "store to '%s'", store->access->reference->name);
    else if (array->name)
      text = lo_format(d->arena, "%s '%s'", store->access->reference ? "store to" : "set",
                       array->name);
    if (line)
      text = lo_format(d->arena, "%s (line %d)", text, line);
    if (strcmp(text, last) != 0)
      add_line(d, depth, text);
    last = text;
  }
  if (!*last && kernel->kind == LO_PLAN_KERNEL && kernel->loop >= 0)
    add_line(d, depth, "compute a value");
}

/* The loops that a kernel stands for beside its own.  Returns the depth inside them. */
static int describe_unrolled(describer *d, const lo_plan *kernel, int depth) {
  lo_arena *arena = d->arena;
  const lo_register_block *block = kernel->block;
  for (int j = 0; j < kernel->jam_count; j++)
    add_line(d, depth++,
             lo_format(arena, "for each %s, %d at a time%s", loop_name(d, kernel->jams[j].loop),
                       kernel->jams[j].factor, kernel->wavefront ? ", in vectors" : ""));
  if (block && block->row_loop >= 0)
    add_line(
        d, depth++,
        lo_format(arena, "for each %s, %d at a time", loop_name(d, block->row_loop), block->rows));
  if (block && block->column_loop >= 0)
    add_line(d, depth++,
             lo_format(arena, "for each %s, %d vectors at a time", loop_name(d, block->column_loop),
                       block->vectors));
  LO_EACH (sum, block ? block->sums & ~LO_LOOP_BIT(kernel->loop) : 0)
    add_line(d, depth++, lo_format(arena, "for each %s", loop_name(d, sum)));
  return depth;
}

static const char *loop_heading(const describer *d, const lo_plan *plan) {
  const char *range = plan->peeled         ? " where the range is split"
                      : plan->within.count ? " in one part of its range"
                                           : "";
  const char *manner = plan->block       ? ", with the sums in registers"
                       : !plan->vector   ? ""
                       : plan->selection ? " that a search in vectors selects"
                                         : ", in vectors";
  return lo_format(d->arena, "for each %s%s%s", loop_name(d, plan->loop), range, manner);
}

/* NULL if PLAN only holds its children or its statements. */
static const char *heading(const describer *d, const lo_plan *plan) {
  switch (plan->kind) {
  case LO_PLAN_KERNEL:
  case LO_PLAN_LOOP:
    return plan->loop < 0 ? NULL : loop_heading(d, plan);
  case LO_PLAN_BLOCKS:
    return lo_format(d->arena, "for each block of %d values of %s", (int)plan->size,
                     loop_name(d, plan->loop));
  case LO_PLAN_PIECE:
    return !d->nest->renumbered                          ? NULL
           : plan->applied & LO_TRANSFORM_BIT(TIME_TILE) ? "if the data is larger than the cache"
                                                         : "if the data fits the cache";
  case LO_PLAN_CORE:
    return lo_format(d->arena, "where all of the block's %s have the same %s",
                     loop_name(d, plan->loop), loop_name(d, plan->cut_loop));
  case LO_PLAN_FRINGE:
    return "for the rest";
  default:
    return NULL;
  }
}

/* The recursion is as deep as the plan, a few times the depth of the nest. */
static void describe_plan(describer *d, const lo_plan *plan,
                          int depth) { /* NOLINT(misc-no-recursion) */
  depth = describe_unrolled(d, plan, depth);
  const char *text = heading(d, plan);
  if (text)
    add_line(d, depth++, text);
  describe_statements(d, plan, depth);
  for (int c = 0; c < plan->child_count; c++)
    describe_plan(d, plan->children[c], depth);
}

static const char *array_name(const describer *d, int index) {
  const lo_array *array = &d->nest->arrays[index];
  const char *name = array->name;
  if (!name && array->kind == LO_ARRAY_PINNED)
    name = d->nest->region->values[array->load].name;
  if (!name)
    return array->kind == LO_ARRAY_PINNED ? "a bound or pointer that the loop reads"
                                          : "the other memory that the loop uses";
  return lo_format(d->arena, "'%s'", name);
}

static void add_test(describer *d, const char *text) {
  *LO_APPEND(d->arena, d->report->tests, d->report->test_count) = text;
}

static void describe_tests(describer *d, const lo_outcome *outcome) {
  const lo_nest *nest = d->nest;
  const lo_size_tests *sizes = &outcome->choice.sizes;
  if (sizes->trips.count || sizes->least_iterations)
    add_test(d, "the loops are long enough to gain");
  if (sizes->most_iterations)
    add_test(d, "the data fits the cache, or its rows are long");
  for (int a = 0; a < nest->array_count; a++) {
    const char *others = NULL;
    for (int b = 0; nest->arrays[a].written && b < nest->array_count; b++) {
      lo_overlap overlap = lo_nest_overlap(nest, a, b);
      bool own_table = nest->arrays[a].table && nest->arrays[b].kind == LO_ARRAY_PINNED &&
                       nest->arrays[a].base == nest->arrays[b].base;
      const char *name = own_table ? "its table of rows" : array_name(d, b);
      if ((overlap == LO_OVERLAP_TESTED || overlap == LO_OVERLAP_TYPED) &&
          (b > a || !nest->arrays[b].written) && !(others && strstr(others, name)))
        others = others ? lo_format(d->arena, "%s or %s", others, name) : name;
    }
    if (others)
      add_test(d, lo_format(d->arena, "%s does not overlap %s", array_name(d, a), others));
    if (nest->arrays[a].kind == LO_ARRAY_MEMORY && nest->arrays[a].rank > 1 &&
        nest->assumptions.count)
      add_test(d,
               lo_format(d->arena, "the rows of %s do not overlap each other", array_name(d, a)));
  }
  if (nest->assumptions.count)
    add_test(d, "sizes and strides are in range, and no subscript wraps around");
}

static const char *isa_name(const lo_target *target) {
  static const char *const names[] = {[LO_ISA_SSE2] = "sse2",
                                      [LO_ISA_SSE4] = "sse4.1",
                                      [LO_ISA_AVX] = "avx",
                                      [LO_ISA_AVX512] = "avx512",
                                      [LO_ISA_NEON] = "neon"};
  bool wide_integers = target->mixed_vector_bytes > LO_LEAST_VECTOR_BYTES;
  return target->isa == LO_ISA_AVX && wide_integers ? "avx2" : names[target->isa];
}

static void describe_kernel(describer *d, const lo_choice *choice) {
  const lo_target *target = &d->nest->region->target;
  lo_kernel_report kernel = {
      .isa = isa_name(target), .dispatched = target->dispatched, .gain = choice->gain};
  lo_plan_list nodes = lo_plan_nodes(d->nest->arena, choice->plan);
  const lo_plan *costliest = NULL;
  for (int i = 0; i < nodes.count; i++) {
    const lo_plan *plan = nodes.items[i];
    int lanes = plan->wavefront ? plan->jams[0].factor : plan->vector ? plan->lanes : 0;
    kernel.lanes = lanes > kernel.lanes ? lanes : kernel.lanes;
    if (lanes && plan->kind == LO_PLAN_KERNEL && (!costliest || plan->cost > costliest->cost))
      costliest = plan;
  }
  /* A search is in vectors whatever the plan. */
  kernel.vector_bytes = costliest ? costliest->vector_bytes : target->vector_bytes;
  *LO_APPEND(d->arena, d->report->kernels, d->report->kernel_count) = kernel;
}

/* Whether CODE fills some vector with elements that it loads one by one. */
static bool loads_singly(lo_arena *scratch, const lo_code *code) {
  bool *loaded = LO_NEW(scratch, bool, code->register_count);
  for (const lo_instruction *at = code->instructions; at < code->instructions + code->count; at++) {
    if (at->op == LO_OP_LOAD)
      loaded[at->result] = at->source && !code->registers[at->result].type->lanes;
    else if (at->op == LO_OP_BUILD && loaded[at->lanes[0]] && at->lanes[0] != at->lanes[1])
      return true;
  }
  return false;
}

void lo_describe(const lo_outcome *outcome, lo_arena *report_arena, lo_loop_report *report) {
  describer d = {report_arena, outcome->choice.nest, report};
  describe_kernel(&d, &outcome->choice);
  /* The first kernel of a nest speaks for those of other instruction sets. */
  if (report->kernel_count > 1)
    return;
  describe_plan(&d, outcome->choice.plan, 0);
  describe_tests(&d, outcome);
  /* A packed or jammed nest does so only in passing, or at its edges. */
  if (!(outcome->choice.applied & (LO_TRANSFORM_BIT(PACK) | LO_TRANSFORM_BIT(JAM))) &&
      loads_singly(d.nest->arena, &outcome->code))
    lo_add_caveat(report_arena, report, LO_CAVEAT_SINGLE_LOADS);
}

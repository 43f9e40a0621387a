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

/* The recursion is as deep as the plan, a few times the depth of the nest. */
static void describe_plan(describer *d, const lo_plan *plan,
                          int depth) { /* NOLINT(misc-no-recursion) */
  lo_arena *arena = d->arena;
  for (int j = 0; j < plan->jam_count; j++)
    add_line(d, depth++,
             lo_format(arena, "for each %s, %d at a time", loop_name(d, plan->jams[j].loop),
                       plan->jams[j].factor));
  if (plan->kind == LO_PLAN_BLOCKS)
    add_line(d, depth++,
             lo_format(arena, "for each block of %d values of %s", (int)plan->size,
                       loop_name(d, plan->loop)));
  else if (plan->kind == LO_PLAN_LOOP || (plan->kind == LO_PLAN_KERNEL && plan->loop >= 0))
    add_line(d, depth++,
             lo_format(arena, "for each %s%s%s", loop_name(d, plan->loop),
                       plan->peeled         ? " where the range is split"
                       : plan->within.count ? " in one part of its range"
                                            : "",
                       !plan->vector     ? ""
                       : plan->selection ? " that a search in vectors selects"
                                         : ", in vectors"));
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
                                          : "another array";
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
  lo_kernel_report kernel = {isa_name(target), target->dispatched, 0, choice->gain};
  lo_plan_list nodes = lo_plan_nodes(d->arena, choice->plan);
  for (int i = 0; i < nodes.count; i++)
    if (nodes.items[i]->vector && nodes.items[i]->lanes > kernel.lanes)
      kernel.lanes = nodes.items[i]->lanes;
  *LO_APPEND(d->arena, d->report->kernels, d->report->kernel_count) = kernel;
}

void lo_describe(const lo_outcome *outcome, lo_arena *report_arena, lo_loop_report *report) {
  describer d = {report_arena, outcome->choice.nest, report};
  describe_kernel(&d, &outcome->choice);
  /* The first kernel of a nest speaks for those of other instruction sets. */
  if (report->kernel_count > 1)
    return;
  describe_plan(&d, outcome->choice.plan, 0);
  describe_tests(&d, outcome);
}

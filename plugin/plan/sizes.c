/* The sizes at which a plan gains, for the run-time test to ask for.

   Loops whose lengths differ by a constant are one dimension.  Both versions are priced with each
   dimension short and the others long, then with only one long, and last with all short.  That
   gives the least length of each, and the least number of iterations in all. */
#include <math.h>

#include "cycles.h"

/* What must be left of the gain at the least sizes. */
#define LEAST_GAIN_AT_EDGE 1.25
/* The most that the walks of tables of rows may take, of the original's time. */
#define TEST_SHARE 0.08

/* In a nest with more iterations than this, the costs that are paid once no longer matter. */
#define FEW_ITERATIONS 2048

enum { ALL_LENGTHS_UP_TO = 72, SHORT_ROW = 16, LEARNT_BRANCHES = 128, LONG = 1 << 20 };

typedef struct search {
  const lo_planner *p;
  const lo_original *original;
  const lo_choice *choice;
  lo_loop_set vectorized;
  const lo_poly *spans[LO_MAX_LOOPS]; /* of each dimension: its length, less one */
  int least[LO_MAX_LOOPS], usual[LO_MAX_LOOPS];
  int count;
  int dimensions[LO_MAX_LOOPS]; /* of each loop, or -1 */
  int64_t gaps[LO_MAX_LOOPS];   /* how much longer than that it is */
} search;

static const lo_poly *span_of(const lo_nest *nest, int loop) {
  return lo_poly_sub(nest->arena, nest->loops[loop].upper, nest->loops[loop].lower);
}

/* The most iterations that LOOP has, less one, where that is affine in the parameters. */
static const lo_poly *longest_span(const lo_nest *nest, int loop) {
  const lo_poly *span = span_of(nest, loop);
  for (int outer = nest->loops[loop].parent; span && outer >= 0;
       outer = nest->loops[outer].parent) {
    bool grows = lo_poly_at(span, LO_COUNTER(outer)) > 0;
    span = lo_poly_substitute(nest->arena, span, LO_COUNTER(outer),
                              grows ? nest->loops[outer].upper : nest->loops[outer].lower);
  }
  return span;
}

static void find_dimensions(search *s) {
  enum { NEAR = 8 };
  const lo_nest *nest = s->p->nest;
  for (int loop = 0; loop < nest->loop_count; loop++) {
    const lo_poly *span = longest_span(nest, loop);
    int d = 0;
    while (d < s->count && !(lo_poly_gap(span, s->spans[d], &s->gaps[loop]) &&
                             s->gaps[loop] >= -NEAR && s->gaps[loop] <= NEAR))
      d++;
    s->dimensions[loop] = !span || lo_poly_is_constant(span) ? -1 : d;
    if (s->dimensions[loop] == s->count) {
      s->gaps[loop] = 0;
      s->least[s->count] = 1;
      s->spans[s->count++] = span;
    }
    if (s->dimensions[loop] >= 0 && s->p->trips[loop] > s->usual[d])
      s->usual[d] = (int)fmin(s->p->trips[loop], LONG);
  }
}

static lo_race race_at(const search *s, const int *lengths) {
  const lo_nest *nest = s->p->nest;
  lo_sizes sizes = lo_usual_sizes(s->p);
  for (int loop = 0; loop < nest->loop_count; loop++) {
    int d = s->dimensions[loop];
    if (d < 0 || lengths[d] >= s->usual[d])
      continue;
    bool triangular = lo_poly_loops(span_of(nest, loop)) != 0;
    double length = fmax((double)(lengths[d] + s->gaps[loop]), 1);
    sizes.trips[loop] = fmin(sizes.trips[loop], triangular ? (length + 1) / 2 : length);
    sizes.exact |= triangular ? 0 : LO_LOOP_BIT(loop);
    sizes.short_loops |= length < SHORT_ROW ? LO_LOOP_BIT(loop) : 0;
  }
  return lo_run_race(s->original, s->choice, &sizes);
}

/* The dimensions in AT_USUAL have their usual length.  The others have their least, or LENGTH if
   that is more. */
static void set_lengths(const search *s, lo_loop_set at_usual, int length, int *lengths) {
  for (int d = 0; d < s->count; d++)
    lengths[d] = at_usual >> d & 1 ? s->usual[d] : length > s->least[d] ? length : s->least[d];
}

static double gain_at(const search *s, lo_loop_set at_usual, int length) {
  int lengths[LO_MAX_LOOPS];
  set_lengths(s, at_usual, length, lengths);
  lo_race race = race_at(s, lengths);
  return lo_gain(&race, s->vectorized);
}

static int next_length(int length) {
  return length + (length < ALL_LENGTHS_UP_TO ? 1 : length / 4);
}

static int longest_of(const search *s, lo_loop_set at_usual) {
  int most = 1;
  for (int d = 0; d < s->count; d++)
    most = !(at_usual >> d & 1) && s->usual[d] > most ? s->usual[d] : most;
  return most;
}

/* The least length from which the dimensions that are not AT_USUAL gain.  What is left over by
   vectors and blocks makes the gain rise and fall, so every short length is tried. */
static int least_length(const search *s, lo_loop_set at_usual) {
  int least = 1;
  for (int length = 1; length < longest_of(s, at_usual); length = next_length(length))
    if (gain_at(s, at_usual, length) < LEAST_GAIN_AT_EDGE)
      least = length + 1;
  return least;
}

/* Just past LO_CACHED_LINES, a column leaves the first cache only at unlucky strides.  A plan that
   loses while it is there waits for a column that takes half of that cache. */
static int least_alone(const search *s, int d) {
  const lo_target *target = &s->p->nest->region->target;
  int least = least_length(s, ~LO_LOOP_BIT(d));
  if (least == LO_CACHED_LINES + 1 && gain_at(s, ~LO_LOOP_BIT(d), LO_CACHED_LINES) < 1)
    return (int)fmax(least, fmin(s->usual[d], (double)target->l1_bytes / target->line_bytes / 2));
  return least;
}

/* With dimension D twice as long, or as long as the longest of the other short ones.  One that
   fills no vector may gain nothing until it does. */
static double gain_if_longer(search *s, int longest, int d) {
  int before = s->least[d], peer = 0;
  for (int other = 0; other < s->count; other++)
    peer = other != longest && s->least[other] > peer ? s->least[other] : peer;
  s->least[d] = 2 * before > peer ? 2 * before : peer;
  double gain = gain_at(s, LO_LOOP_BIT(longest), 1);
  s->least[d] = before;
  return gain;
}

/* Lengthen what helps most, until one long dimension is enough. */
static void allow_for_skinny(search *s, int longest) {
  for (bool raised = true; raised && gain_at(s, LO_LOOP_BIT(longest), 1) < LEAST_GAIN_AT_EDGE;) {
    int best = -1;
    double best_gain = 0;
    for (int d = 0; d < s->count; d++) {
      if (d == longest || s->least[d] >= s->usual[d])
        continue;
      double gain = gain_if_longer(s, longest, d);
      best = gain > best_gain ? d : best;
      best_gain = fmax(gain, best_gain);
    }
    raised = best >= 0;
    if (raised)
      s->least[best] += s->least[best] / 4 + 1;
  }
}

/* The innermost loop in which the original spends most. */
static int main_loop(const search *s) {
  const lo_race *race = &s->choice->stake.usual;
  int found = 0;
  LO_EACH (loop, s->original->innermost)
    found = !(s->original->innermost >> found & 1) || race->scalar[loop] > race->scalar[found]
                ? loop
                : found;
  return found;
}

/* Whether KERNEL keeps the order of sums that the compiler may regroup.  Each then takes as long
   however few there are, while the compiler's short sums overlap each other. */
static bool races_regrouped_sums(const search *s, const lo_plan *kernel) {
  int loop = main_loop(s);
  return (s->vectorized >> loop & 1) && s->original->prices[loop].combining > 0 &&
         !kernel->reductions && (kernel->block ? kernel->block->vectors > 2 : kernel->loop != loop);
}

/* Over a short loop the predictor learns even mixed branches, which only fast masks keep up with.
 */
static int least_to_fill(const search *s, const lo_plan *kernel) {
  if (races_regrouped_sums(s, kernel))
    return kernel->block ? kernel->lanes * kernel->block->vectors / 2 + 1 : 2 * kernel->lanes;
  if (kernel->block)
    return kernel->lanes * LO_LEAST_VECTOR_BYTES / kernel->vector_bytes;
  return kernel->masked && lo_has_slow_masks(s->p->nest->region)
             ? LEARNT_BRANCHES
             : kernel->lanes >> (kernel->price.stages - 1);
}

/* Where the costliest loop fills no vector, all that is left of its plan is overhead. */
static void fill_a_vector(search *s) {
  lo_plan_list plans = lo_plan_nodes(s->p->arena, s->choice->plan);
  const lo_plan *costliest = NULL;
  for (int i = 0; i < plans.count; i++)
    if (plans.items[i]->kind == LO_PLAN_KERNEL &&
        (!costliest || plans.items[i]->cost > costliest->cost))
      costliest = plans.items[i];
  if (!costliest || !costliest->vector)
    return;
  int loop = costliest->block ? costliest->block->column_loop : costliest->loop;
  int d = s->dimensions[loop];
  if (d >= 0 && !s->choice->nest->loops[loop].rolled)
    s->least[d] = (int)fmax(s->least[d], (double)(least_to_fill(s, costliest) - s->gaps[loop]));
}

/* The prefetcher follows one stream in a page.  Short rows that are read side by side defeat it,
   which matters where the original runs as fast as memory. */
static void mind_streams(const search *s, lo_size_tests *tests, double cycles_per_iteration) {
  const lo_nest *nest = s->choice->nest;
  lo_plan_list plans = lo_plan_nodes(nest->arena, s->choice->plan);
  for (int i = 0; i < plans.count; i++) {
    const lo_plan *kernel = plans.items[i];
    int bytes = kernel->price.streamed_bytes;
    /* A walk down the rows of a strip comes back to each for its next few columns. */
    if (kernel->price.strip >= LO_STREAMS && kernel->vector && kernel->jam_count) {
      bytes = kernel->vector_bytes / kernel->lanes;
      tests->most_iterations = LO_LAST_CACHE_BYTES / bytes;
      tests->long_rows =
          lo_poly_scale(nest->arena, longest_span(nest, kernel->jams[kernel->jam_count - 1].loop),
                        1, 1 - SHORT_ROW);
      continue;
    }
    if (kernel->price.streams < 2 || !bytes ||
        cycles_per_iteration > 2 * bytes / LO_MEMORY_BYTES_PER_CYCLE)
      continue;
    tests->most_iterations = LO_LAST_CACHE_BYTES / bytes;
    tests->long_rows =
        lo_poly_scale(nest->arena, longest_span(nest, kernel->loop), 1, 1 - LO_PAGE_BYTES / bytes);
  }
}

/* Of the main loop, in all. */
static double iterations_at(const search *s, const int *lengths) {
  const lo_nest *nest = s->p->nest;
  double count = 1;
  LO_EACH (loop, lo_nest_around(nest, main_loop(s))) {
    int d = s->dimensions[loop];
    if (longest_span(nest, loop))
      count *= d < 0 ? s->p->trips[loop] : fmax((double)(lengths[d] + s->gaps[loop]), 1);
  }
  return count;
}

/* The least length from which all the dimensions gain together.  A test of the iterations in all
   stands for it, which in a deep nest would soon turn away long rows for want of many.  So where
   those are not few, the dimension that helps most must be longer instead. */
static int least_common_length(search *s) {
  int least = 1, lengths[LO_MAX_LOOPS];
  for (int length = 1; length < longest_of(s, 0); length = next_length(length)) {
    if (gain_at(s, 0, length) >= LEAST_GAIN_AT_EDGE)
      continue;
    int best = -1;
    double best_gain = LEAST_GAIN_AT_EDGE;
    set_lengths(s, 0, length, lengths);
    for (int d = 0; iterations_at(s, lengths) > FEW_ITERATIONS && d < s->count; d++) {
      double gain = gain_at(s, LO_LOOP_BIT(d), length);
      best = gain >= best_gain ? d : best;
      best_gain = fmax(gain, best_gain);
    }
    if (best < 0)
      least = length + 1;
    else
      s->least[best] = lengths[best] + 1;
  }
  return least;
}

static void count_main_work(const search *s, const int *lengths, lo_size_tests *tests) {
  const lo_nest *nest = s->p->nest;
  int innermost = main_loop(s);
  double usual = 1;
  LO_EACH (loop, lo_nest_around(nest, innermost)) {
    const lo_poly *extent = lo_poly_scale(nest->arena, longest_span(nest, loop), 1, 1);
    if (!extent)
      continue;
    *LO_APPEND(nest->arena, tests->extents.items, tests->extents.count) = extent;
    usual *= s->p->trips[loop];
  }
  bool implied = true;
  for (int d = 0; d < s->count; d++)
    implied &= lengths[d] == s->least[d];
  tests->least_iterations = implied ? 0 : (int64_t)fmin(iterations_at(s, lengths), LONG);
  const lo_race *race = &s->choice->stake.usual;
  double each = lo_gain(race, s->vectorized) * race->new_nest / usual;
  tests->iterations_per_row = (int64_t)fmin(ceil(LO_ROW_CYCLES / TEST_SHARE / each), LONG);
  mind_streams(s, tests, each);
}

void lo_find_size_tests(const lo_planner *p, const lo_original *original, lo_loop_set vectorized,
                        lo_choice *choice) {
  search s = {.p = p, .original = original, .choice = choice, .vectorized = vectorized};
  find_dimensions(&s);
  for (int d = 0; d < s.count; d++)
    s.least[d] = least_alone(&s, d);
  fill_a_vector(&s);
  for (int d = 0; s.count > 2 && d < s.count; d++)
    allow_for_skinny(&s, d);
  int lengths[LO_MAX_LOOPS];
  set_lengths(&s, 0, s.count > 1 ? least_common_length(&s) : 1, lengths);
  choice->stake.least = race_at(&s, lengths);
  lo_size_tests *tests = &choice->sizes;
  for (int d = 0; d < s.count; d++) {
    const lo_poly *test = lo_poly_scale(p->arena, s.spans[d], 1, 1 - s.least[d]);
    if (s.least[d] > 1 && test && lo_domain_decide((lo_domain){0}, p->nest->facts, test) != LO_YES)
      *LO_APPEND(p->arena, tests->trips.items, tests->trips.count) = test;
  }
  count_main_work(&s, lengths, tests);
}

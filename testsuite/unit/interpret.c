/* Restructure random regions, and run each region and its new code in interpreters on the same
   inputs.  That checks the lifter, the rewrites, the run-time test and the emitter, which the
   validator trusts.  The parts are in testsuite/interpret.

       interpret [FIRST [COUNT]]      tries COUNT seeds from FIRST

   Without arguments it goes on until each transformation and vector instruction has been run, and
   corrupted code has been caught in each of the ways that there are.  It fails if that takes too
   many seeds. */
#include <sanitizer/common_interface_defs.h>

#include "../interpret/corrupt.h"
#include "../interpret/sample.h"
#include "seeded.h"

enum { LEAST_SEEDS = 400, MOST_SEEDS = 1600, INPUTS = 3, UNSUPPORTED = 77 };

static const char *const fault_names[FAULT_COUNT] = {
    "malformed code", "unset register", "poison",       "undefined arithmetic", "bad address",
    "early store",    "endless loop",   "wrong memory", "wrong output",         "extra write",
    "missing write",  "extra read",     "new exception"};

static const char *const transform_names[] = {
#define TRANSFORM(id, name, wording) name,
#include "loopopt/transforms.def"
#undef TRANSFORM
};

/* The random regions do not have the loops that these are for. */
static const unsigned not_bred = LO_TRANSFORM_BIT(SPLIT_SUBSCRIPTS) |
                                 LO_TRANSFORM_BIT(UNIT_STRIDE) | LO_TRANSFORM_BIT(FLATTEN) |
                                 LO_TRANSFORM_BIT(SPLIT_WRAP) | LO_TRANSFORM_BIT(SEARCH) |

                                 LO_TRANSFORM_BIT(INLINE_MATH) | LO_TRANSFORM_BIT(DIVERGE) |
                                 LO_TRANSFORM_BIT(SKEW) | LO_TRANSFORM_BIT(TIME_TILE);

typedef struct totals {
  int seeds, lifted, restructured, failed;
  int undefined, fell_back, committed, committed_together; /* inputs */
  int applied[LO_TRANSFORM_COUNT], executed[LO_OP_COUNT];  /* regions whose new code ran */
  int vector, masked_loads, masked_stores;                 /* likewise */
  unsigned uncaught;                                       /* set of fault */
} totals;

/* A region with its new code. */
typedef struct trial {
  lo_arena *arena;
  const sample *sample;
  const lo_choice *choice;
  const lo_code *code;
  bool *executed;
  bool committed, failed;
} trial;

static machine *run_and_compare(const trial *t, const lo_code *code, machine *source,
                                bool *executed) {
  enum { SLOWDOWN = 20, OVERHEAD = 100 * 1000 };
  machine *m = new_machine(t->arena, source->region, source->input, source->trapping_math);
  if (check_code(m, code))
    run_code(m, code, SLOWDOWN * source->steps + OVERHEAD, executed);
  if (!m->faults)
    compare_runs(source, m);
  return m;
}

static void report_failure(const trial *t, const machine *m, int number) {
  const uint64_t *externals = m->input->externals;
  fprintf(stderr, "seed %u, input %d: %s", current_seed, number, m->complaint);
  fprintf(stderr, m->at < 0 ? "\n" : ", at instruction %d\n", m->at);
  fprintf(stderr, "vectors of %d bytes; bounds %d %d %d, pitch %d, stride %d, offset %d; data %d\n",
          m->region->target.vector_bytes, (int)externals[INPUT_BOUND],
          (int)externals[INPUT_BOUND + 1], (int)externals[INPUT_BOUND + 2],
          (int)externals[INPUT_PITCH], (int)externals[INPUT_STRIDE], (int)externals[INPUT_OFFSET],
          m->input->data);
  print_region(stderr, m->region);
  lo_print_nest(stderr, t->choice->source);
  lo_print_choice(stderr, t->choice);
  lo_print_code(stderr, t->code);
}

static void try_corruptions(const trial *t, machine *source, totals *all) {
  enum { MOST_STEPS = 20 * 1000 };
  for (fault wanted = 0; wanted < FAULT_COUNT && source->steps < MOST_STEPS; wanted++) {
    if (!(all->uncaught & 1U << wanted))
      continue;
    lo_code spoilt = corrupt(t->arena, t->code, t->executed, wanted);
    if (spoilt.count)
      all->uncaught &=
          ~(run_and_compare(t, &spoilt, source, LO_NEW(t->arena, bool, spoilt.count))->faults &
            1U << wanted);
  }
}

/* Returns the run of the source, or NULL if its behaviour on IN is undefined. */
static machine *try_input(trial *t, input *in, int number, totals *all) {
  machine *source = run_source(t->arena, t->sample, in);
  all->undefined += !source;
  if (!source)
    return NULL;
  const machine *m = run_and_compare(t, t->code, source, t->executed);
  if (m->faults) {
    report_failure(t, m, number);
    t->failed = true;
    return source;
  }
  t->committed |= m->committed;
  all->fell_back += !m->committed;
  all->committed += m->committed;
  all->committed_together += m->committed && number % 2;
  /* A seed gives the same inputs whether or not anything is left to corrupt. */
  uint64_t numbers = random_state;
  try_corruptions(t, source, all);
  random_state = numbers;
  return source;
}

static void count_uses(const trial *t, unsigned applied, totals *all) {
  bool executed[LO_OP_COUNT] = {0}, masked[2] = {0}, vector = false;
  for (int i = 0; i < t->code->count; i++) {
    const lo_instruction *in = &t->code->instructions[i];
    if (!t->executed[i] || in->op == LO_OP_NONE)
      continue;
    executed[in->op] = true;
    vector |= in->result >= 0 && t->code->registers[in->result].type->lanes;
    if (in->op == LO_OP_LOAD || in->op == LO_OP_STORE)
      masked[in->op == LO_OP_STORE] |= in->args[2] >= 0;
  }
  for (int op = 0; op < LO_OP_COUNT; op++)
    all->executed[op] += executed[op];
  for (int i = 0; i < LO_TRANSFORM_COUNT; i++)
    all->applied[i] += applied >> i & 1;
  all->vector += vector;
  all->masked_loads += masked[0];
  all->masked_stores += masked[1];
}

static void try_seed(lo_arena *arena, totals *all) {
  sample *s = random_sample(arena);
  input inputs[INPUTS];
  for (int i = 0; i < INPUTS; i++)
    inputs[i] = random_input(s);
  fit_declared_arrays(arena, s, inputs, INPUTS);
  const lo_nest *nest = lo_lift(arena, s->region, &(lo_refusal){0});
  if (!nest)
    return;
  all->lifted++;
  const char *flaw = lo_check_nest(nest);
  lo_choice choice = flaw ? (lo_choice){.flaw = flaw} : lo_choose_plan(nest, s->policy);
  lo_outcome outcome = choice.plan ? lo_restructure(choice, false) : (lo_outcome){0};
  if (choice.flaw || outcome.reason == LO_REASON_PLAN_REJECTED) {
    fprintf(stderr, "seed %u: %s\n", current_seed,
            choice.flaw ? choice.flaw : "the validator rejected the plan");
    print_region(stderr, s->region);
    if (choice.plan) {
      lo_print_nest(stderr, nest);
      lo_print_choice(stderr, &choice);
    }
    all->failed++;
    return;
  }
  if (!choice.plan || outcome.reason)
    return;
  all->restructured++;
  trial t = {arena, s, &outcome.choice, &outcome.code,
             .executed = LO_NEW(arena, bool, outcome.code.count)};
  for (int i = 0; i < INPUTS && !t.failed; i++) {
    const machine *source = try_input(&t, &inputs[i], 2 * i, all);
    if (source && !t.failed && move_arrays_together(s, source, &inputs[i]))
      try_input(&t, &inputs[i], 2 * i + 1, all);
  }
  all->failed += t.failed;
  if (t.committed)
    count_uses(&t, outcome.choice.applied, all);
}

static bool lacks(FILE *out, const char *what, int count, int least) {
  if (out)
    fprintf(out, "%6d %s%s\n", count, what, count < least ? ": too few" : "");
  return count < least;
}

/* Whether too little has been tested.  The counts are printed if OUT is not NULL. */
static bool lacks_coverage(FILE *out, const totals *all) {
  enum { FEW = 2, SOME = 5 };
  int seeds = all->seeds;
  bool lacking = lacks(out, "regions lifted", all->lifted, seeds * 3 / 4);
  lacking |= lacks(out, "regions restructured", all->restructured, seeds / 3);
  lacking |= lacks(out, "regions ran vector code", all->vector, seeds / 5);
  lacking |= lacks(out, "inputs ran the new code", all->committed, seeds);
  lacking |= lacks(out, "of those had arrays moved together", all->committed_together, seeds / 20);
  lacking |= lacks(out, "inputs fell back on the original", all->fell_back, seeds / 10);
  lacks(out, "inputs were left out, since the source is undefined", all->undefined, 0);
  for (int i = 0; i < LO_TRANSFORM_COUNT; i++)
    lacking |= lacks(out, transform_names[i], all->applied[i], not_bred >> i & 1 ? 0 : FEW);
  lacking |= lacks(out, "instruction: masked load", all->masked_loads, SOME);
  lacking |= lacks(out, "instruction: masked store", all->masked_stores, SOME);
  for (lo_op op = LO_OP_SPLAT; op <= LO_OP_ALL; op++) {
    char what[64];
    snprintf(what, sizeof what, "instruction: %s", lo_op_name(op));
    lacking |= lacks(out, what, all->executed[op], SOME);
  }
  for (fault f = 0; out && f < FAULT_COUNT; f++)
    if (all->uncaught & 1U << f)
      fprintf(out, "no corrupted code was caught by: %s\n", fault_names[f]);
  return lacking || all->uncaught;
}

static void name_seed(void) {
  fprintf(stderr, "seed %u\n", current_seed);
}

int main(int argc, char **argv) {
#ifndef LOOPOPT_HAVE_ISL
  return UNSUPPORTED;
#endif
  bool given = argc > 1;
  unsigned first = given ? strtoul(argv[1], NULL, 10) : 1;
  int count = argc > 2 ? (int)strtol(argv[2], NULL, 10) : given ? 1 : LEAST_SEEDS;
  totals all = {.uncaught = given ? 0 : (1U << FAULT_COUNT) - 1};
  __sanitizer_set_death_callback(name_seed);
  while (all.seeds < count || (!given && all.seeds < MOST_SEEDS && lacks_coverage(NULL, &all))) {
    lo_arena arena = {0};
    start_seed(first + all.seeds++);
    try_seed(&arena, &all);
    lo_arena_release(&arena);
  }
  bool lacking = (!given || count >= LEAST_SEEDS) && lacks_coverage(stdout, &all);
  printf("%6d seeds of %d failed\n", all.failed, all.seeds);
  return all.failed || (lacking && !given);
}

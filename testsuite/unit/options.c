#include "loopopt/options.h"
#include "loopopt/report.h"

#include "expect_text.h"

static lo_arena arena;
static lo_options options;

static const char *set(const char *key, const char *value) {
  return lo_set_option(&arena, &options, key, value);
}

static void switches_apply_in_order(void) {
  options = lo_default_options();
  EXPECT(!set("only", "licm,verify") && !set("no-verify", NULL) && !set("vectorize", NULL));
  EXPECT(options.passes == (LO_PASS_BIT(LICM) | LO_PASS_BIT(VECTORIZE)));
  unsigned all = options.transforms;
  for (int i = 0; i < LO_TRANSFORM_COUNT; i++) {
    const char *name = lo_transform_name((lo_transform)i);
    EXPECT(!set(lo_format(&arena, "no-%s", name), NULL) && options.transforms == (all ^ 1U << i));
    EXPECT(!set(name, NULL) && options.transforms == all);
  }
}

static void values_are_stored(void) {
  options = lo_default_options();
  EXPECT(!set("report", "missed") && options.report == LO_REPORT_MISSED);
  EXPECT(!set("report", NULL) && options.report == LO_REPORT_ALL);
  EXPECT(!options.verbose && !set("report", "missed,verbose") && options.verbose &&
         options.report == LO_REPORT_MISSED);
  EXPECT(!set("report", "verbose") && options.verbose && options.report == LO_REPORT_ALL);
  EXPECT(!set("verify", "strict") && options.strict);
  EXPECT(!set("position", "ssa") && options.at_ssa);
  EXPECT(!set("inject-fault", "loops") && options.fault == LO_FAULT_LOOPS);
  EXPECT(!set("trace", "licm") && options.traced == LO_PASS_BIT(LICM));
  EXPECT(!set("limit", "0") && options.limit == 0);
  EXPECT(!set("licm-min-cost", "7") && options.licm_min_cost == 7);
  EXPECT(!set("licm-max-loop-size", "2147483647") && options.licm_max_loop_size == 2147483647);
  EXPECT(options.licm_heuristics && !options.ignore_cost && !options.listing && !options.stats);
  EXPECT(!set("no-licm-heuristics", NULL) && !options.licm_heuristics);
  EXPECT(!set("no-restructure-heuristics", NULL) && options.ignore_cost);
}

static void dispatch_names_instruction_sets(void) {
  options = lo_default_options();
  EXPECT(options.dispatch == LO_DISPATCH_AVX2);
  EXPECT(!set("no-dispatch", NULL) && !options.dispatch);
  EXPECT(!set("dispatch", NULL) && options.dispatch == LO_DISPATCH_AVX2);
  EXPECT(!set("dispatch", "avx512,avx2") &&
         options.dispatch == (LO_DISPATCH_AVX2 | LO_DISPATCH_AVX512));
  EXPECT(!set("dispatch", "avx512") && options.dispatch == LO_DISPATCH_AVX512);
  EXPECT_TEXT(set("dispatch", "avx2,neon"),
              "unknown instruction set 'neon'; expected 'avx2' or 'avx512'");
  EXPECT_PART(set("dispatch", "avx512f"), "did you mean 'avx512'?");
  EXPECT_PART(set("dispatch", ""), "needs a value");
  EXPECT_TEXT(set("no-dispatch", "avx2"), "'no-dispatch' takes no value");
  EXPECT(options.dispatch == LO_DISPATCH_AVX512);
}

static void mistakes_are_named(void) {
  options = lo_default_options();
  EXPECT_TEXT(set("reprot", NULL), "unknown option 'reprot'; did you mean 'report'?");
  EXPECT_PART(set("no-vectorise", NULL), "did you mean 'no-vectorize'?");
  EXPECT_PART(set("min-cost", "1"), "did you mean 'licm-min-cost'?");
  EXPECT_PART(set("JSON", "x"), "did you mean 'json'?");
  EXPECT_PART(set("qqqqqqqq", NULL), "-fplugin-arg-loopopt-help");
  EXPECT_PART(set("report", "mised"), "did you mean 'missed'?");
  EXPECT_PART(set("position", "early"), "expected 'loopinit' or 'ssa'");
  EXPECT_PART(set("only", "licm,"), "unknown pass ''");
  EXPECT_TEXT(set("json", NULL), "'json' needs a value: json=PATH");
  EXPECT_PART(set("dot", ""), "needs a value");
  EXPECT_PART(set("json", "a=b"), "cannot hold '='");
  EXPECT_TEXT(set("stats", "1"), "'stats' takes no value");
  EXPECT_TEXT(set("no-licm", ""), "'no-licm' takes no value");
  EXPECT_PART(set("function", "f,,g"), "empty pattern");
  const char *numbers[] = {"-1", "1x", " 1", "2147483648", "99999999999999999999999"};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    EXPECT_PART(set("limit", numbers[i]), "needs a number");
  EXPECT(options.passes == lo_default_options().passes && options.limit < 0 && !options.report &&
         !options.functions.only_count);
}

static void filters_choose_names(void) {
  options = lo_default_options();
  EXPECT(lo_filter_accepts(&options.functions, "f", "f"));
  EXPECT(!set("function", "mul*,add") && !set("function", "sub") && !set("skip-function", "*_8"));
  EXPECT(lo_filter_accepts(&options.functions, "mul_4", ""));
  EXPECT(lo_filter_accepts(&options.functions, "", "sub"));
  EXPECT(!lo_filter_accepts(&options.functions, "mul_8", ""));
  EXPECT(!lo_filter_accepts(&options.functions, "add2", "add2"));
  EXPECT(lo_filter_accepts(&options.files, "add2", "add2"));
}

static void the_attribute_only_turns_things_off(void) {
  options = lo_default_options();
  EXPECT(!lo_set_attribute(&arena, &options, "no-licm") && !(options.passes & LO_PASS_BIT(LICM)));
  EXPECT_PART(lo_set_attribute(&arena, &options, "licm"), "did you mean 'no-licm'?");
  EXPECT(options.passes && !lo_set_attribute(&arena, &options, "off") && !options.passes);
}

int main(void) {
  switches_apply_in_order();
  values_are_stored();
  dispatch_names_instruction_sets();
  mistakes_are_named();
  filters_choose_names();
  the_attribute_only_turns_things_off();
  lo_arena_release(&arena);
  return failures != 0;
}

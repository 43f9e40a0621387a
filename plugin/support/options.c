/* Parsing of the plugin's arguments.  They apply from left to right. */
#define _POSIX_C_SOURCE 200809L
#include "loopopt/options.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "loopopt/report.h"

typedef enum value_rule { NO_VALUE, OPTIONAL_VALUE, NEEDS_VALUE } value_rule;

/* KEY(identifier, name, rule, form of the value, summary) */
#define KEYS(KEY)                                                                                  \
  KEY(REPORT, "report", OPTIONAL_VALUE, "[=all|missed][,verbose]", "explain the loops in notes")   \
  KEY(LISTING, "listing", NO_VALUE, "", "print each loop with its statements in vector order")     \
  KEY(STATS, "stats", NO_VALUE, "", "print what each pass did, in numbers")                        \
  KEY(JSON, "json", NEEDS_VALUE, "=PATH", "write the report to a file, or into a directory")       \
  KEY(DOT, "dot", NEEDS_VALUE, "=DIR", "write control-flow and dependence graphs for Graphviz")    \
  KEY(TRACE, "trace", OPTIONAL_VALUE, "[=PASS,...]", "log each step")                              \
  KEY(HELP, "help", NO_VALUE, "", "print this text")                                               \
  KEY(ONLY, "only", NEEDS_VALUE, "=PASS,...", "run these passes and no others")                    \
  KEY(DISPATCH, "dispatch", OPTIONAL_VALUE, "[=avx2,avx512]",                                      \
      "build kernels for wider vectors, chosen at run time")                                       \
  KEY(NO_DISPATCH, "no-dispatch", NO_VALUE, "", "build kernels for the given target only")         \
  KEY(VERIFY, "verify", OPTIONAL_VALUE, "=strict", "make a failed self-check an error")            \
  KEY(POSITION, "position", NEEDS_VALUE, "=loopinit|ssa", "where the first four passes run")       \
  KEY(FUNCTION, "function", NEEDS_VALUE, "=PATTERN,...", "work on these functions only")           \
  KEY(SKIP_FUNCTION, "skip-function", NEEDS_VALUE, "=PATTERN,...", "leave these functions alone")  \
  KEY(FILE, "file", NEEDS_VALUE, "=PATTERN,...", "work on the functions of these files only")      \
  KEY(SKIP_FILE, "skip-file", NEEDS_VALUE, "=PATTERN,...", "leave these files' functions alone")   \
  KEY(LIMIT, "limit", NEEDS_VALUE, "=N", "make only the first N transformations")                  \
  KEY(MIN_COST, "licm-min-cost", NEEDS_VALUE, "=N", "move only what costs more than N")            \
  KEY(MAX_SIZE, "licm-max-loop-size", NEEDS_VALUE, "=N",                                           \
      "move only out of loops under N statements for each use")                                    \
  KEY(ANY_MOVE, "no-licm-heuristics", NO_VALUE, "", "move whatever may be moved")                  \
  KEY(ANY_PLAN, "no-restructure-heuristics", NO_VALUE, "", "restructure even if it does not pay")  \
  KEY(COUNT_VERSIONS, "count-versions", NO_VALUE, "",                                              \
      "for tests: count which nest each run-time test picks")                                      \
  KEY(FAULT, "inject-fault", NEEDS_VALUE, "=dominators|loops|schedule",                            \
      "for tests: corrupt an answer that is then checked")

#define KEY(id, name, rule, form, summary) KEY_##id,
typedef enum key_id { KEYS(KEY) KEY_COUNT } key_id;
#undef KEY

static const struct {
  const char *name;
  value_rule rule;
  const char *form, *summary;
} keys[] = {
#define KEY(id, name, rule, form, summary) {name, rule, form, summary},
    KEYS(KEY)
#undef KEY
};

/* The passes, then the transformations. */
static const struct {
  const char *on, *off, *summary;
} switches[] = {
#define PASS(id, name, movable, summary) {#name, "no-" #name, summary},
#include "loopopt/passes.def"
#undef PASS
#define TRANSFORM(id, name, wording) {name, "no-" name, wording},
#include "loopopt/transforms.def"
#undef TRANSFORM
};

enum {
  SWITCH_COUNT = LO_PASS_COUNT + LO_TRANSFORM_COUNT,
  ALL_PASSES = (1U << LO_PASS_COUNT) - 1,
  LONGEST_WORD = 40,
  DEFAULT_MIN_COST = 0,
  DEFAULT_MAX_LOOP_SIZE = 200
};

lo_options lo_default_options(void) {
  return (lo_options){.passes = ALL_PASSES,
                      .transforms = (1U << LO_TRANSFORM_COUNT) - 1,
                      .dispatch = LO_DISPATCH_AVX2,
                      .licm_heuristics = true,
                      .licm_min_cost = DEFAULT_MIN_COST,
                      .licm_max_loop_size = DEFAULT_MAX_LOOP_SIZE,
                      .limit = -1};
}

const char *lo_pass_name(lo_pass pass) {
  return switches[pass].on;
}

/* The search for the known word that is nearest to a wrong one. */
typedef struct suggestion {
  const char *wrong, *best;
  int distance;
} suggestion;

/* Edits that turn TEXT into WORD, which has at most LONGEST_WORD letters. */
static int edit_distance(const char *text, const char *word) {
  int row[LONGEST_WORD + 1] = {0};
  int length = (int)strnlen(word, LONGEST_WORD);
  for (int j = 0; j <= length; j++)
    row[j] = j;
  for (; *text; text++) {
    int diagonal = row[0]++;
    for (int j = 1; j <= length; j++) {
      int replace = diagonal + (tolower((unsigned char)*text) != word[j - 1]);
      int gap = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
      diagonal = row[j];
      row[j] = replace < gap ? replace : gap;
    }
  }
  return row[length];
}

static void consider(suggestion *search, const char *word) {
  int distance = edit_distance(search->wrong, word);
  if (distance > 2 && strlen(search->wrong) > 2 && strstr(word, search->wrong))
    distance = 2;
  if (2 * distance <= (int)strlen(word) && (!search->best || distance < search->distance)) {
    search->best = word;
    search->distance = distance;
  }
}

static const char *unknown(lo_arena *arena, const char *what, const suggestion *search,
                           const char *otherwise) {
  if (search->best)
    return lo_format(arena, "unknown %s '%s'; did you mean '%s'?", what, search->wrong,
                     search->best);
  return lo_format(arena, "unknown %s '%s'; %s", what, search->wrong, otherwise);
}

/* Set *INDEX to the place of VALUE among the COUNT WORDS. */
static const char *choose(lo_arena *arena, const char *what, const char *value,
                          const char *const *words, int count, int *index) {
  suggestion search = {.wrong = value};
  const char *all = "expected";
  for (*index = 0; *index < count; ++*index) {
    if (strcmp(value, words[*index]) == 0)
      return NULL;
    consider(&search, words[*index]);
    const char *joint = *index == count - 1 ? " or" : ",";
    all = lo_format(arena, "%s%s '%s'", all, *index ? joint : "", words[*index]);
  }
  return unknown(arena, what, &search, all);
}

#define CHOOSE(arena, what, value, index, ...)                                                     \
  choose(arena, what, value, (const char *[]){__VA_ARGS__},                                        \
         sizeof(const char *[]){__VA_ARGS__} / sizeof(const char *), index)

/* The next item of the comma-separated *LIST, which becomes NULL after the last. */
static const char *next_item(lo_arena *arena, const char **list) {
  int length = (int)strcspn(*list, ",");
  const char *item = lo_format(arena, "%.*s", length, *list);
  *list = (*list)[length] ? *list + length + 1 : NULL;
  return item;
}

static const char *parse_passes(lo_arena *arena, const char *list, unsigned *set) {
  const char *names[LO_PASS_COUNT];
  for (int i = 0; i < LO_PASS_COUNT; i++)
    names[i] = switches[i].on;
  while (list) {
    int pass = 0;
    const char *error = choose(arena, "pass", next_item(arena, &list), names, LO_PASS_COUNT, &pass);
    if (error)
      return error;
    *set |= 1U << pass;
  }
  return NULL;
}

static const char *parse_instruction_sets(lo_arena *arena, const char *list, unsigned *set) {
  for (*set = 0; list;) {
    int choice = 0;
    const char *error =
        CHOOSE(arena, "instruction set", next_item(arena, &list), &choice, "avx2", "avx512");
    if (error)
      return error;
    *set |= choice ? LO_DISPATCH_AVX512 : LO_DISPATCH_AVX2;
  }
  return NULL;
}

static const char *parse_report(lo_arena *arena, const char *list, lo_options *options) {
  enum { ALL, MISSED, VERBOSE };
  options->report = LO_REPORT_ALL;
  options->verbose = false;
  while (list) {
    int choice = ALL;
    const char *error = CHOOSE(arena, "kind of report", next_item(arena, &list), &choice, "all",
                               "missed", "verbose");
    if (error)
      return error;
    if (choice == VERBOSE)
      options->verbose = true;
    else
      options->report = choice == MISSED ? LO_REPORT_MISSED : LO_REPORT_ALL;
  }
  return NULL;
}

static const char *parse_patterns(lo_arena *arena, const char *list, const char ***patterns,
                                  int *count) {
  for (const char *rest = list; rest;) {
    const char *pattern = next_item(arena, &rest);
    if (!*pattern)
      return lo_format(arena, "'%s' holds an empty pattern", list);
    *LO_APPEND(arena, *patterns, *count) = pattern;
  }
  return NULL;
}

static const char *parse_number(lo_arena *arena, key_id key, const char *value, int *number) {
  char *end = NULL;
  long long parsed = strtoll(value, &end, 10);
  if (!isdigit((unsigned char)*value) || *end || parsed > INT_MAX)
    return lo_format(arena, "'%s' needs a number from 0 to %d, not '%s'", keys[key].name, INT_MAX,
                     value);
  *number = (int)parsed;
  return NULL;
}

static void set_flag(lo_options *options, key_id key) {
  options->listing |= key == KEY_LISTING;
  options->stats |= key == KEY_STATS;
  options->help |= key == KEY_HELP;
  options->ignore_cost |= key == KEY_ANY_PLAN;
  options->count_versions |= key == KEY_COUNT_VERSIONS;
  options->licm_heuristics &= key != KEY_ANY_MOVE;
  if (key == KEY_REPORT)
    options->report = LO_REPORT_ALL;
  if (key == KEY_DISPATCH || key == KEY_NO_DISPATCH)
    options->dispatch = key == KEY_DISPATCH ? LO_DISPATCH_AVX2 : 0;
  if (key == KEY_TRACE)
    options->traced = ALL_PASSES;
  if (key == KEY_VERIFY)
    options->passes |= LO_PASS_BIT(VERIFY);
}

static const char *set_value(lo_arena *arena, lo_options *options, key_id key, const char *value) {
  const char *error = NULL;
  int choice = 0;
  lo_filter *filter =
      key == KEY_FILE || key == KEY_SKIP_FILE ? &options->files : &options->functions;
  switch (key) {
  case KEY_REPORT:
    return parse_report(arena, value, options);
  case KEY_VERIFY:
    options->strict = true;
    return CHOOSE(arena, "kind of check", value, &choice, "strict");
  case KEY_POSITION:
    error = CHOOSE(arena, "position", value, &choice, "loopinit", "ssa");
    options->at_ssa = choice == 1;
    return error;
  case KEY_FAULT:
    error = CHOOSE(arena, "fault", value, &choice, "dominators", "loops", "schedule");
    options->fault = (lo_fault)(LO_FAULT_DOMINATORS + choice);
    return error;
  case KEY_JSON:
    options->json_path = lo_format(arena, "%s", value);
    return NULL;
  case KEY_DOT:
    options->dot_directory = lo_format(arena, "%s", value);
    return NULL;
  case KEY_TRACE:
    return parse_passes(arena, value, &options->traced);
  case KEY_DISPATCH:
    return parse_instruction_sets(arena, value, &options->dispatch);
  case KEY_ONLY:
    options->passes = 0;
    return parse_passes(arena, value, &options->passes);
  case KEY_FUNCTION:
  case KEY_FILE:
    return parse_patterns(arena, value, &filter->only, &filter->only_count);
  case KEY_SKIP_FUNCTION:
  case KEY_SKIP_FILE:
    return parse_patterns(arena, value, &filter->skip, &filter->skip_count);
  case KEY_LIMIT:
    return parse_number(arena, key, value, &options->limit);
  case KEY_MIN_COST:
    return parse_number(arena, key, value, &options->licm_min_cost);
  case KEY_MAX_SIZE:
    return parse_number(arena, key, value, &options->licm_max_loop_size);
  default:
    return lo_format(arena, "'%s' takes no value", keys[key].name);
  }
}

static const char *set_key(lo_arena *arena, lo_options *options, key_id key, const char *value) {
  if (!value && keys[key].rule != NEEDS_VALUE) {
    set_flag(options, key);
    return NULL;
  }
  if (keys[key].rule != NO_VALUE && (!value || !*value))
    return lo_format(arena, "'%s' needs a value: %s%s", keys[key].name, keys[key].name,
                     keys[key].form);
  if (strchr(value, '='))
    return lo_format(arena, "the value of '%s' cannot hold '=', because GCC may cut it short",
                     keys[key].name);
  lo_options changed = *options;
  const char *error = set_value(arena, &changed, key, value);
  if (!error)
    *options = changed;
  return error;
}

static void set_switch(lo_options *options, int index, bool on) {
  unsigned *set = index < LO_PASS_COUNT ? &options->passes : &options->transforms;
  unsigned bit = 1U << (index < LO_PASS_COUNT ? index : index - LO_PASS_COUNT);
  *set = on ? *set | bit : *set & ~bit;
}

const char *lo_set_option(lo_arena *arena, lo_options *options, const char *key,
                          const char *value) {
  for (int i = 0; i < KEY_COUNT; i++)
    if (strcmp(key, keys[i].name) == 0)
      return set_key(arena, options, (key_id)i, value);
  for (int i = 0; i < SWITCH_COUNT; i++) {
    bool on = strcmp(key, switches[i].on) == 0;
    if (!on && strcmp(key, switches[i].off) != 0)
      continue;
    if (value)
      return lo_format(arena, "'%s' takes no value", key);
    set_switch(options, i, on);
    return NULL;
  }
  suggestion search = {.wrong = key};
  for (int i = 0; i < KEY_COUNT; i++)
    consider(&search, keys[i].name);
  for (int i = 0; i < SWITCH_COUNT; i++) {
    consider(&search, switches[i].on);
    consider(&search, switches[i].off);
  }
  return unknown(arena, "option", &search, "-fplugin-arg-loopopt-help lists them all");
}

const char *lo_set_attribute(lo_arena *arena, lo_options *options, const char *word) {
  if (strcmp(word, "off") == 0) {
    options->passes = 0;
    return NULL;
  }
  suggestion search = {.wrong = word};
  consider(&search, "off");
  for (int i = 0; i < SWITCH_COUNT; i++) {
    if (strcmp(word, switches[i].off) == 0) {
      set_switch(options, i, false);
      return NULL;
    }
    consider(&search, switches[i].off);
  }
  return unknown(arena, "setting", &search,
                 "expected 'off', or 'no-' and the name of a pass or transformation");
}

static bool any_matches(const char *const *patterns, int count, const char *name,
                        const char *alias) {
  for (int i = 0; i < count; i++)
    if (fnmatch(patterns[i], name, 0) == 0 || fnmatch(patterns[i], alias, 0) == 0)
      return true;
  return false;
}

bool lo_filter_accepts(const lo_filter *filter, const char *name, const char *alias) {
  return (!filter->only_count || any_matches(filter->only, filter->only_count, name, alias)) &&
         !any_matches(filter->skip, filter->skip_count, name, alias);
}

static void print_row(FILE *out, const char *name, const char *form, const char *summary) {
  enum { SUMMARY_COLUMN = 28 };
  int width = fprintf(out, "  %s%s", name, form);
  if (width >= SUMMARY_COLUMN) {
    fputc('\n', out);
    width = 0;
  }
  fprintf(out, "%*s%s\n", SUMMARY_COLUMN - width, "", summary);
}

void lo_print_help(FILE *out) {
  fputs("Usage: gcc -O2 -fplugin=loopopt -fplugin-arg-loopopt-KEY[=VALUE]...\n\nKeys:\n", out);
  for (int i = 0; i < KEY_COUNT; i++)
    print_row(out, keys[i].name, keys[i].form, keys[i].summary);
  for (int i = 0; i < SWITCH_COUNT; i++) {
    if (i == 0)
      fputs("\nPasses (all on; no-NAME turns one off):\n", out);
    if (i == LO_PASS_COUNT)
      fputs("\nTransformations, as reports word them (all on; no-NAME turns one off):\n", out);
    print_row(out, switches[i].on, "", switches[i].summary);
  }
  fputs("\nIn the source:\n", out);
  print_row(out, "#pragma loopopt off", "", "leave the next loop, and those inside it, alone");
  print_row(out, "__attribute__((loopopt(\"off\")))", "",
            "leave a function alone; \"no-NAME\" turns off only that");
}

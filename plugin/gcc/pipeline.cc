// Puts the passes of passes.def into GCC's pipeline, and gives each its context.
#include "compat.h"
#include "unit.h"

namespace loopopt {
namespace {

struct pass_entry {
  const char *dump_name;
  bool movable;
  unsigned (*run)(pass_context &);
};

const pass_entry pass_table[] = {
#define PASS(id, name, movable, summary) {"loopopt-" #name, movable, run_##name},
#include "loopopt/passes.def"
#undef PASS
};

const optgroup_flags_t verdict_groups = OPTGROUP_LOOP | OPTGROUP_VEC;

struct function_state {
  lo_options options;
  lo_function_report report;
  int kept_at; // its place in the unit's report, or -1
  bool leave_alone;
  std::vector<pending_nest> pending;
  int loop_count; // after the last of our passes
};

// By DECL_UID: with position=ssa, other functions come between two passes over one.
std::map<unsigned, function_state> functions;
// Holds the report of one function at a time, where none is kept to the end.
lo_arena passing_arena;
long transformations;

bool keeps_reports() {
  return unit.options.json_path || unit.options.stats;
}

// The name in the source, without the suffix of a specialised or outlined copy.
const char *source_name(tree decl) {
  const char *name = lang_hooks.decl_printable_name(DECL_ORIGIN(decl), 1);
  bool suffixed =
      DECL_NAME(DECL_ORIGIN(decl)) && strchr(IDENTIFIER_POINTER(DECL_NAME(DECL_ORIGIN(decl))), '.');
  return lo_format(&unit.arena, "%.*s", int(strcspn(name, suffixed ? "." : "")), name);
}

function_state &state_of(function *fn) {
  auto [place, fresh] = functions.try_emplace(DECL_UID(fn->decl));
  function_state &state = place->second;
  if (!fresh)
    return state;
  lo_function_report &report = state.report;
  report.name = source_name(fn->decl);
  report.symbol = lo_format(&unit.arena, "%s", cgraph_node::get(fn->decl)->asm_name());
  report.position = position_of(DECL_SOURCE_LOCATION(fn->decl));
  state.kept_at = -1;
  state.options = unit.options;
  apply_attribute(fn->decl, &unit.arena, &state.options);
  const char *file = report.position.file ? report.position.file : "";
  if (!lo_filter_accepts(&unit.options.functions, report.name, report.symbol) ||
      !lo_filter_accepts(&unit.options.files, file, lbasename(file)))
    state.options.passes = 0;
  return state;
}

void keep_report(function_state &state) {
  lo_unit_report &all = unit.report;
  if (state.kept_at < 0) {
    state.kept_at = all.function_count;
    *LO_APPEND(&unit.arena, all.functions, all.function_count) = state.report;
  }
  all.functions[state.kept_at] = state.report;
}

// Call WORK with a context for FN, and charge the time to loopopt in -ftime-report.
template <typename Work> unsigned run_with_context(function *fn, bool traced, Work work) {
  if (g_timer)
    g_timer->push_client_item("loopopt");
  function_state &state = state_of(fn);
  const lo_options &options = state.options;
  lo_arena scratch = {};
  bool reporting = options.report || options.listing || options.json_path ||
                   options.dot_directory || dump_enabled_p();
  pass_context context = {fn,
                          &options,
                          &scratch,
                          keeps_reports() ? &unit.arena : &passing_arena,
                          &state.report,
                          reporting,
                          traced && !unit.silent ? stderr : nullptr,
                          state.leave_alone,
                          &state.pending};
  unsigned todo = work(context);
  state.leave_alone = context.leave_alone;
  state.loop_count = number_of_loops(fn);
  if (keeps_reports())
    keep_report(state);
  lo_arena_release(&scratch);
  if (g_timer)
    g_timer->pop_client_item();
  return todo;
}

class table_pass : public gimple_opt_pass {
public:
  explicit table_pass(lo_pass id)
      : gimple_opt_pass(describe_pass(pass_table[id].dump_name, PROP_ssa,
                                      pass_table[id].movable ? OPTGROUP_NONE : verdict_groups),
                        g),
        id(id) {}

  bool gate(function *) override {
    return unit.options.passes >> id & 1;
  }

  unsigned execute(function *fn) override {
    const function_state &state = state_of(fn);
    if (state.leave_alone || !(state.options.passes >> id & 1))
      return 0;
    return run_with_context(fn, unit.options.traced >> id & 1, [this](pass_context &context) {
      if (context.trace)
        fprintf(context.trace, "loopopt: %s in '%s'\n", lo_pass_name(id), context.report->name);
      return pass_table[id].run(context);
    });
  }

private:
  lo_pass id;
};

loop_copies copies_before_vectorizer;

// These two stand on either side of GCC's vectorizer.
class watch_pass : public gimple_opt_pass {
public:
  watch_pass() : gimple_opt_pass(describe_pass("loopopt-watch", PROP_ssa), g) {}

  unsigned execute(function *fn) override {
    if (state_of(fn).report.loop_count || !state_of(fn).pending.empty())
      copies_before_vectorizer = find_loop_copies(fn);
    return 0;
  }
};

class outcome_pass : public gimple_opt_pass {
public:
  outcome_pass() : gimple_opt_pass(describe_pass("loopopt-outcome", PROP_ssa, verdict_groups), g) {}

  unsigned execute(function *fn) override {
    unit.reached_loops = true;
    const function_state &state = state_of(fn);
    unsigned todo = 0;
    if (state.report.loop_count || !state.pending.empty())
      todo = run_with_context(fn, unit.options.traced >> LO_PASS_RESTRUCTURE & 1,
                              [&](pass_context &context) {
                                loop_fates fates(fn, copies_before_vectorizer, state.loop_count);
                                unsigned settled = settle_nests(context, fates);
                                if (context.report->loop_count) {
                                  record_outcome(context, fates);
                                  publish_function(context);
                                }
                                return settled;
                              });
    functions.erase(DECL_UID(fn->decl));
    lo_arena_release(&passing_arena);
    return todo;
  }
};

} // namespace

pass_data describe_pass(const char *name, unsigned needs, optgroup_flags_t groups) {
  return {GIMPLE_PASS, name, groups, TV_NONE, PROP_cfg | needs, 0, 0, 0, 0};
}

void insert_pass(opt_pass *pass, pass_positioning_ops where, const char *anchor) {
  register_pass_info info = {pass, anchor, 1, where};
  register_callback(unit.plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

void register_passes() {
  // Each goes straight after its anchor, so the last is inserted first.
  for (int id = LO_PASS_COUNT - 1; id >= 0; id--)
    insert_pass(new table_pass(lo_pass(id)), PASS_POS_INSERT_AFTER,
                pass_table[id].movable && unit.options.at_ssa ? "ssa" : "loopinit");
  insert_pass(new watch_pass, PASS_POS_INSERT_BEFORE, "vect");
  insert_pass(new outcome_pass, PASS_POS_INSERT_AFTER, "vect");
  register_late_stores_pass();
  register_kernel_passes();
}

bool may_transform(pass_context &context, const char *what, location_t location) {
  if (context.options->limit >= 0 && transformations >= context.options->limit)
    return false;
  transformations++;
  if (context.trace) {
    lo_position place = position_of(location);
    fprintf(context.trace, "loopopt: transformation %ld: %s", transformations, what);
    if (place.file)
      fprintf(context.trace, " at %s:%d", place.file, place.line);
    fputc('\n', context.trace);
  }
  return true;
}

} // namespace loopopt

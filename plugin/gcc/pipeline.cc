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

struct function_state {
  lo_function_report report;
  bool leave_alone;
};

std::map<unsigned, function_state> functions;
int transformations;

class table_pass : public gimple_opt_pass {
public:
  table_pass(const pass_data &data, lo_pass id) : gimple_opt_pass(data, g), id(id) {}

  bool gate(function *) override {
    return pass_table[id].run && (unit.options.passes >> id & 1);
  }

  unsigned execute(function *fn) override {
    function_state &state = functions[DECL_UID(fn->decl)];
    if (state.leave_alone)
      return 0;
    state.report.name = lo_format(&unit.arena, "%s", function_name(fn));
    lo_arena scratch = {};
    const lo_options &options = unit.options;
    pass_context context = {fn,
                            &options,
                            &scratch,
                            &unit.arena,
                            &state.report,
                            options.report || options.listing || options.json_path,
                            options.traced >> id & 1 ? stderr : nullptr,
                            false};
    unsigned todo = pass_table[id].run(context);
    state.leave_alone = context.leave_alone;
    lo_arena_release(&scratch);
    return todo;
  }

private:
  lo_pass id;
};

} // namespace

void register_passes() {
  // Each is put straight after its anchor, so the last comes first.
  for (int id = LO_PASS_COUNT - 1; id >= 0; id--) {
    const pass_entry &entry = pass_table[id];
    pass_data data = {GIMPLE_PASS,
                      entry.dump_name,
                      OPTGROUP_LOOP,
                      TV_PLUGIN_RUN,
                      PROP_cfg | PROP_ssa,
                      0,
                      0,
                      0,
                      0};
    register_pass_info info = {new table_pass(data, lo_pass(id)),
                               entry.movable &&unit.options.at_ssa ? "ssa" : "loopinit", 1,
                               PASS_POS_INSERT_AFTER};
    register_callback(unit.plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
  }
}

lo_position position_of(location_t location) {
  expanded_location place = expand_location(location);
  if (LOCATION_LOCUS(location) <= BUILTINS_LOCATION || !place.file)
    return {};
  return {place.file, place.line, place.column, LOCATION_LOCUS(location)};
}

bool loop_is_excluded(const class loop *loop) {
  return loop->safelen == 1 || loop->safelen == INT_MAX - 1;
}

bool may_transform(pass_context &context, const char *, location_t) {
  return context.options->limit < 0 || transformations++ < context.options->limit;
}

bool open_graph(pass_context &context, const char *kind, lo_output *output) {
  if (!context.options->dot_directory || unit.silent)
    return false;
  const char *label = lo_format(context.scratch, "%s.%s", function_name(context.fn), kind);
  const char *path =
      lo_unique_path(context.scratch, context.options->dot_directory, label, label, "dot");
  if (lo_output_open(context.scratch, output, path))
    return true;
  error_at(UNKNOWN_LOCATION, "loopopt: cannot write %qs: %m", path);
  return false;
}

void close_output(lo_output *output) {
  if (!lo_output_close(output))
    error_at(UNKNOWN_LOCATION, "loopopt: cannot write %qs: %m", output->path);
}

} // namespace loopopt

// The entry point: check the compiler, read the arguments, register the passes.
#include "compat.h"
#include "plugin-version.h"
#include "unit.h"

extern "C" {
#include "loopopt/isl_origin.h"
}

__attribute__((visibility("default"))) int plugin_is_GPL_compatible;

namespace loopopt {

unit_state unit;

constexpr char REBUILD[] = "loopopt: note: run 'make CC=<this compiler>' in loopopt's source "
                           "directory, and install it again\n";

// Uses nothing of GCC's, which may be any version.  The configure line is not compared, because
// some distributions rewrite it in the headers.
static bool built_for(const plugin_gcc_version &host, const char *path) {
  if (strcmp(host.basever, gcc_version.basever) == 0 &&
      strcmp(host.datestamp, gcc_version.datestamp) == 0)
    return true;
  fprintf(stderr, "loopopt: error: %s was built for GCC %s (%s), but this is GCC %s (%s)\n%s", path,
          gcc_version.basever, gcc_version.datestamp, host.basever, host.datestamp, REBUILD);
  return false;
}

static std::string target_of(const plugin_gcc_version &gcc) {
  for (const char *option : {"--target=", "--host=", "--build="})
    if (const char *found = strstr(gcc.configuration_arguments, option))
      return {found + strlen(option), strcspn(found + strlen(option), " ")};
  return "this machine";
}

// Each target has options of its own, and all of GCC's flags lie in one structure with them.
static bool targets_the_same(const plugin_gcc_version &host, const char *path) {
  if (cl_options_count == N_OPTS)
    return true;
  fprintf(stderr,
          "loopopt: error: %s was built for a GCC that compiles for %s, but this one is for %s\n%s",
          path, target_of(gcc_version).c_str(), target_of(host).c_str(), REBUILD);
  return false;
}

static void forgo_mixed_isl() {
#ifdef LOOPOPT_HAVE_ISL
  const char *one = nullptr, *other = nullptr;
  if (!(unit.options.passes & LO_PASS_BIT(RESTRUCTURE)) || !lo_isl_is_mixed(&one, &other))
    return;
  unit.options.passes &= ~LO_PASS_BIT(RESTRUCTURE);
  fprintf(stderr,
          "loopopt: note: no loop is restructured, since %s and %s each give a part of isl\n", one,
          other);
#endif
}

static bool read_arguments(const plugin_name_args &plugin) {
  bool valid = true;
  unit.options = lo_default_options();
  for (int i = 0; i < plugin.argc; i++) {
    const plugin_argument &argument = plugin.argv[i];
    if (const char *message =
            lo_set_option(&unit.arena, &unit.options, argument.key, argument.value)) {
      error_at(UNKNOWN_LOCATION, "loopopt: %s", message);
      valid = false;
    }
  }
  return valid;
}

} // namespace loopopt

__attribute__((visibility("default"))) int plugin_init(plugin_name_args *plugin,
                                                       plugin_gcc_version *host) {
  using namespace loopopt;
  if (!built_for(*host, plugin->full_name) || !targets_the_same(*host, plugin->full_name) ||
      !read_arguments(*plugin))
    return 1;
  forgo_mixed_isl();
  unit.plugin_name = plugin->base_name;
  unit.silent = flag_compare_debug;
  unit.report.compiler = gcc_version.basever;
  if (unit.options.help && !unit.silent && !flag_ltrans)
    lo_print_help(asm_file_name && strcmp(asm_file_name, "-") == 0 ? stderr : stdout);

  static plugin_info info = {nullptr, "-fplugin-arg-loopopt-help lists the options"};
  register_callback(unit.plugin_name, PLUGIN_INFO, nullptr, &info);
  register_callback(
      unit.plugin_name, PLUGIN_FINISH_UNIT, [](void *, void *) { publish_unit(); }, nullptr);
  register_marks();
  register_passes();
  return 0;
}

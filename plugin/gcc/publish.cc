// Sends the reports where the options say: GCC's notes, -fopt-info, the terminal and files.
#include "compat.h"
#include "unit.h"

extern "C" {
#include "loopopt/writers.h"
}

namespace loopopt {
namespace {

// At link time GCC knows no source file, but names each partition after the program.
const char *unit_name() {
  return in_lto_p ? dump_base_name : main_input_filename;
}

// Differs between any two compilations of a build, even of one source into two objects.
const char *unit_identity(lo_arena *arena) {
  return lo_format(arena, "%s\n%s\n%s\n%s", getpwd(), unit_name(),
                   dump_dir_name ? dump_dir_name : "", dump_base_name ? dump_base_name : "");
}

void report_failure(const lo_output &output) {
  error_at(UNKNOWN_LOCATION, "loopopt: cannot write %qs: %s", output.path, xstrerror(errno));
}

bool open_output(lo_arena *arena, const char *path, lo_output *output) {
  bool opened = lo_output_open(arena, output, path);
  if (!opened)
    report_failure(*output);
  return opened;
}

const char *json_path() {
  const char *path = unit.options.json_path;
  if (lo_is_directory(path))
    return lo_unique_path(&unit.arena, path, lbasename(unit_name()), unit_identity(&unit.arena),
                          "json");
  // The partitions of one link run side by side, so only the first may have the name itself.
  const char *partition = flag_ltrans ? strstr(lbasename(dump_base_name), "ltrans") : nullptr;
  long number = partition ? strtol(partition + strlen("ltrans"), nullptr, 10) : 0;
  return number ? lo_format(&unit.arena, "%s.%ld.json", path, number) : path;
}

// Why GCC never came to the loop passes, with the remedy; null if it did, or had no loop for them.
const char *why_skipped() {
  if (unit.reached_loops)
    return nullptr;
  if (!optimize)
    return "GCC runs no loop passes at -O0; compile with -O2";
  if (optimize_debug)
    return "GCC runs no loop passes at -Og; compile with -O2";
  if (!flag_tree_loop_optimize)
    return "GCC runs no loop passes under -fno-tree-loop-optimize; remove that option";
  if (flag_generate_lto && !flag_fat_lto_objects)
    return "with -flto the loop passes run at link time; give -fplugin and its arguments there too";
  return nullptr;
}

bool expects_loops(const lo_options &options) {
  if (options.report || options.listing)
    return true;
  return !options.at_ssa && (options.json_path || options.dot_directory || options.stats);
}

// The block that PLACE was in, unless GCC has since dropped it.
tree live_block_of(location_t place) {
  tree wanted = LOCATION_BLOCK(place);
  for (std::vector<tree> pending = {DECL_INITIAL(cfun->decl)}; wanted && !pending.empty();) {
    tree block = pending.back();
    pending.pop_back();
    if (block == wanted)
      return block;
    for (tree inner = BLOCK_SUBBLOCKS(block); inner; inner = BLOCK_CHAIN(inner))
      pending.push_back(inner);
  }
  return NULL_TREE;
}

void publish_loop(pass_context &context, int index) {
  const lo_loop_report &loop = context.report->loops[index];
  const lo_options &options = *context.options;
  auto locate = [&](lo_position position) -> location_t {
    return outside_macros(position.file ? position.handle : context.report->position.handle);
  };
  if (dump_enabled_p())
    dump_printf_loc(lo_loop_is_missed(&loop) ? MSG_MISSED_OPTIMIZATION : MSG_OPTIMIZED_LOCATIONS,
                    dump_user_location_t::from_location_t(locate(loop.position)), "%s\n",
                    lo_summarize_loop(context.scratch, &loop));
  if (loop.position.in_system_header && !warn_system_headers)
    return;
  if (options.report) {
    lo_notes notes = lo_explain_loop(context.scratch, context.report, index,
                                     {options.report == LO_REPORT_MISSED, options.verbose});
    // From the block, GCC heads the notes with the function that the loop is written in.
    tree block = loop.written_in ? live_block_of(loop.place) : NULL_TREE;
    for (int i = 0; i < notes.count; i++)
      inform(set_block(locate(notes.items[i].position), block), "%s", notes.items[i].text);
  }
  if (options.listing && loop.innermost)
    lo_write_listing(stderr, context.report, &loop);
}

} // namespace

bool open_graph(pass_context &context, const char *kind, lo_output *output) {
  if (!context.options->dot_directory || unit.silent || seen_error())
    return false;
  lo_arena *arena = context.scratch;
  const char *label =
      lo_format(arena, "%.30s.%.50s.%s", lbasename(unit_name()), context.report->name, kind);
  const char *identity = lo_format(arena, "%s\n%s\n%d", unit_identity(arena),
                                   context.report->symbol, context.fn->funcdef_no);
  return open_output(
      arena, lo_unique_path(arena, context.options->dot_directory, label, identity, "dot"), output);
}

void close_output(lo_output *output) {
  if (!lo_output_close(output))
    report_failure(*output);
}

void publish_function(pass_context &context) {
  if (unit.silent)
    return;
  const lo_options &options = *context.options;
  bool analysed = false;
  for (int i = 0; i < context.report->loop_count; i++) {
    lo_loop_report &loop = context.report->loops[i];
    analysed |= loop.statement_count > 0;
    if (options.report || options.listing || options.dot_directory)
      quote_source(context.report_arena, &loop);
    publish_loop(context, i);
  }
  lo_output output;
  if (analysed && open_graph(context, "dependences", &output)) {
    lo_write_dependence_graph(context.scratch, output.stream, context.report);
    close_output(&output);
  }
}

void publish_unit() {
  if (unit.silent || seen_error())
    return;
  lo_unit_report &report = unit.report;
  report.source = unit_name();
  report.directory = getpwd();
  report.skipped = why_skipped();
  if (report.skipped && expects_loops(unit.options))
    inform(UNKNOWN_LOCATION, "loopopt: no loop was analysed: %s", report.skipped);
  if (unit.options.stats)
    lo_write_stats(stderr, &report);
  lo_output output;
  if (unit.options.json_path && open_output(&unit.arena, json_path(), &output)) {
    lo_write_json(output.stream, &report);
    close_output(&output);
  }
}

} // namespace loopopt

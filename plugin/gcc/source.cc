// From GCC's locations to the user's source text.
#include "compat.h"
#include "obstacles.h"
#include "unit.h"

extern "C" {
#include "loopopt/writers.h"
}

namespace loopopt {
namespace {

// Past these a quotation would not be read; the limit on bytes keeps one-line files cheap.
constexpr int max_lines = 8;
constexpr size_t max_line_bytes = 4096;

using quoter = const char *(*)(lo_arena *, lo_excerpt);

bool in_order(const expanded_location &a, const expanded_location &b) {
  return a.file && b.file && strcmp(a.file, b.file) == 0 && b.line - a.line <= max_lines &&
         std::pair(a.line, a.column) <= std::pair(b.line, b.column);
}

// Apply QUOTE to the lines of POSITION's range, with BEFORE and AFTER more lines around them.
const char *quote_with(quoter quote, lo_arena *arena, lo_position position, int before, int after) {
  if (!position.file)
    return nullptr;
  location_t location = position.handle;
  expanded_location marks[] = {expand_location(outside_macros(get_start(location))),
                               expand_location(location),
                               expand_location(get_finish(outside_macros(get_finish(location))))};
  // The C++ compiler sometimes leaves an end of the range unset.
  if (!in_order(marks[0], marks[1]) || !in_order(marks[1], marks[2]))
    marks[0] = marks[2] = marks[1];
  std::string text;
  size_t offsets[3] = {};
  int found = 0;
  for (int line = std::max(1, marks[0].line - before); line <= marks[2].line + after; line++) {
    auto span = source_line(position.file, line);
    if (!span || span.length() > max_line_bytes || memchr(span.get_buffer(), 0, span.length()))
      break;
    for (int i = 0; i < 3; i++)
      if (marks[i].line == line && size_t(marks[i].column) - 1 < span.length()) {
        offsets[i] = text.size() + marks[i].column - 1;
        found++;
      }
    text.append(span.get_buffer(), span.length()) += '\n';
  }
  if (found < 3)
    return nullptr;
  size_t end = offsets[2] + (offsets[2] > offsets[0]);
  return quote(arena, {text.c_str(), offsets[0], offsets[1], end});
}

void quote_reference(lo_arena *arena, lo_reference_report &reference) {
  if (!from_macro_expansion_at(get_pure_location(reference.position.handle)))
    reference.text = quote_with(lo_quote_reference, arena, reference.position, 0, 0);
}

// In `v[i] *= v[i - 2]` on a class, GCC gives both loads the place of the assignment.  But `v[i]`
// is not the same element in two iterations.
bool is_misquoted(const lo_loop_report &loop, const lo_dependence_report &d) {
  return d.proved && d.carrier == loop.depth && loop.index && d.from.text && d.to.text &&
         strcmp(d.from.text, d.to.text) == 0 &&
         strstr(d.to.text, (std::string("[") + loop.index + "]").c_str());
}

// Statements that GCC merged are quoted one after the other.
void quote_statement(lo_arena *arena, lo_statement_report &statement) {
  for (int i = 0; i < statement.position_count; i++) {
    const char *text = quote_with(lo_quote_statement, arena, statement.positions[i], 1, 2);
    if (text && !(statement.text && strstr(statement.text, text)))
      statement.text = statement.text ? lo_format(arena, "%s %s", statement.text, text) : text;
  }
}

// GCC keeps no location for a loop's keyword, so one is made.
void point_at_keyword(lo_position &position) {
  location_t location = get_pure_location(position.handle);
  auto span = source_line(position.file, position.line);
  if (from_macro_expansion_at(location) || !span || span.length() > max_line_bytes ||
      size_t(position.column) - 1 >= span.length())
    return;
  std::string line(span.get_buffer(), span.length());
  size_t caret = position.column - 1;
  if (const char *keyword = lo_find_loop_keyword({line.c_str(), caret, caret, caret}))
    position.handle = linemap_position_for_line_and_column(
        line_table, linemap_check_ordinary(linemap_lookup(line_table, location)), position.line,
        unsigned(keyword - line.c_str()) + 1);
}

} // namespace

location_t outside_macros(location_t location) {
  if (!from_macro_expansion_at(location))
    return location; // with its range, which resolving would drop
  return linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, nullptr);
}

lo_position position_of(location_t location) {
  if (LOCATION_LOCUS(location) <= BUILTINS_LOCATION)
    return {};
  expanded_location place = expand_location(location);
  // The range is kept but not the block, which may be collected before the report is printed.
  return {place.file, place.line, place.column, set_block(location, NULL_TREE), place.sysp};
}

tree inlined_scope_of(tree block) {
  while (block && TREE_CODE(block) == BLOCK && !inlined_function_outer_scope_p(block))
    block = BLOCK_SUPERCONTEXT(block);
  return block && TREE_CODE(block) == BLOCK ? block : NULL_TREE;
}

location_t user_location(const gimple *statement, tree *called) {
  location_t location = gimple_location(statement);
  for (tree scope = inlined_scope_of(gimple_block(statement));
       scope && position_of(location).in_system_header;
       scope = inlined_scope_of(BLOCK_SUPERCONTEXT(scope))) {
    location = BLOCK_SOURCE_LOCATION(scope);
    if (tree origin = block_ultimate_origin(scope); called && origin && DECL_P(origin))
      *called = origin;
  }
  return location;
}

bool line_lacks(lo_position position, const char *word) {
  if (!position.file || from_macro_expansion_at(get_pure_location(position.handle)))
    return false;
  auto span = source_line(position.file, position.line);
  return span && std::string(span.get_buffer(), span.length()).find(word) == std::string::npos;
}

void find_extent(lo_arena *arena, class loop *loop, lo_loop_report *report) {
  tree home = inlined_scope_of(LOCATION_BLOCK(location_of(loop)));
  if (tree origin = home ? block_ultimate_origin(home) : NULL_TREE; origin && DECL_P(origin)) {
    const char *name = lang_hooks.decl_printable_name(DECL_ORIGIN(origin), 1);
    report->written_in = lo_format(arena, "%.*s", int(strcspn(name, ".")), name);
  }
  report->first_line = report->last_line = report->position.line;
  for (gimple *statement : statements_of(loop)) {
    location_t location = gimple_location(statement);
    tree scope = inlined_scope_of(gimple_block(statement));
    for (; scope && scope != home; scope = inlined_scope_of(BLOCK_SUPERCONTEXT(scope)))
      location = BLOCK_SOURCE_LOCATION(scope);
    lo_position place = position_of(location);
    if (scope != home || !place.file || !report->position.file ||
        strcmp(place.file, report->position.file) != 0 ||
        LOCATION_LOCUS(location) == LOCATION_LOCUS(DECL_SOURCE_LOCATION(cfun->decl)))
      continue;
    report->first_line = std::min(report->first_line, place.line);
    report->last_line = std::max(report->last_line, place.line);
  }
}

lo_position position_of_loop(lo_arena *scratch, class loop *loop) {
  lo_position usual = position_of(location_of(loop)), first = {};
  if (single_exit(loop))
    return usual;
  for (edge exit : get_loop_exit_edges(loop)) {
    gimple *test = gsi_stmt(gsi_last_nondebug_bb(exit->src));
    lo_position place = position_of(test ? gimple_location(test) : UNKNOWN_LOCATION);
    if (exit->src->loop_father == loop && quote_with(lo_quote_loop, scratch, place, 0, 3) &&
        (!first.file || place.line < first.line))
      first = place;
  }
  if (first.file || location_of(loop) != DECL_SOURCE_LOCATION(cfun->decl))
    return first.file ? first : usual;
  // Neither its head nor its end has a place.
  for (gimple *statement : statements_of(loop))
    if (lo_position place = position_of(gimple_location(statement)); place.file)
      return place;
  return usual;
}

void quote_source(lo_arena *arena, lo_loop_report *loop) {
  loop->text = quote_with(lo_quote_loop, arena, loop->position, 0, 3);
  if (loop->text)
    point_at_keyword(loop->position);
  for (int i = 0; i < loop->statement_count; i++)
    quote_statement(arena, loop->statements[i]);
  for (int i = 0; i < loop->dependence_count; i++) {
    if (loop->dependences[i].scalar)
      continue;
    quote_reference(arena, loop->dependences[i].from);
    quote_reference(arena, loop->dependences[i].to);
    if (is_misquoted(*loop, loop->dependences[i]))
      loop->dependences[i].to.text = nullptr;
  }
}

} // namespace loopopt

// Control from the source: __attribute__((loopopt("off"))) and #pragma loopopt off.
//
// A loop's mark must be copied by inlining and written out by LTO, which only GCC's own fields are.
// So it lives in `safelen`, as one of two values that GCC never sets and that mean to GCC what the
// value they replace meant: 1 promises as little as 0, and INT_MAX - 1 as much as ivdep's INT_MAX.
#include "compat.h"
#include "c-family/c-pragma.h"
#include "unit.h"

// Only the C and C++ compilers have these.
void c_register_pragma(const char *, const char *, pragma_handler_1arg) __attribute__((weak));
cpp_ttype pragma_lex(tree *, location_t *) __attribute__((weak));

namespace loopopt {
namespace {

constexpr int plain_mark = 1;
constexpr int ivdep_mark = INT_MAX - 1;

// A pragma waits in trees, under a name that no user can spell, so that GCC stores it with the
// function.  A precompiled header keeps the list that hangs from the identifier.  A module keeps
// only the function's attribute, which an instance lacks if it was declared before its template
// was defined.
constexpr char pragma_name[] = "loopopt pragma";

location_t place_of(tree function_decl) {
  return get_pure_location(DECL_SOURCE_LOCATION(function_decl));
}

void keep_pragma(location_t location) {
  tree name = get_identifier(pragma_name), function = current_function_decl;
  tree marker = build1_loc(location, NOP_EXPR, integer_type_node, integer_zero_node);
  TREE_TYPE(name) = tree_cons(size_int(place_of(function)), marker, TREE_TYPE(name));
  DECL_ATTRIBUTES(function) =
      tree_cons(name, build_tree_list(NULL_TREE, marker), DECL_ATTRIBUTES(function));
}

// A template's instances have its place.
std::set<location_t> pragmas_in(tree function) {
  std::set<location_t> found;
  for (tree item = TREE_TYPE(get_identifier(pragma_name)); item; item = TREE_CHAIN(item))
    if (tree_to_uhwi(TREE_PURPOSE(item)) == place_of(function))
      found.insert(EXPR_LOCATION(TREE_VALUE(item)));
  for (tree item = lookup_attribute(pragma_name, DECL_ATTRIBUTES(function)); item;
       item = lookup_attribute(pragma_name, TREE_CHAIN(item)))
    found.insert(EXPR_LOCATION(TREE_VALUE(TREE_VALUE(item))));
  return found;
}

bool precedes(location_t a, location_t b) {
  return linemap_compare_locations(line_table, a, b) > 0;
}

tree check_attribute(tree *node, tree, tree arguments, int, bool *refuse) {
  const char *message = nullptr;
  if (TREE_CODE(*node) != FUNCTION_DECL)
    message = "it applies to functions only; for a loop, write '#pragma loopopt off'";
  for (tree rest = arguments; rest && !message; rest = TREE_CHAIN(rest)) {
    lo_options unused = {};
    tree word = TREE_VALUE(rest);
    message = TREE_CODE(word) == STRING_CST
                  ? lo_set_attribute(&unit.arena, &unused, TREE_STRING_POINTER(word))
                  : "its arguments must be strings, such as \"off\"";
  }
  if (message) {
    error("attribute %<loopopt%>: %s", message);
    *refuse = true;
  }
  return NULL_TREE;
}

void read_pragma(cpp_reader *) {
  tree word = NULL_TREE;
  location_t location = UNKNOWN_LOCATION;
  location_t end = UNKNOWN_LOCATION;
  if (pragma_lex(&word, &location) != CPP_NAME || !id_equal(word, "off") ||
      pragma_lex(&word, &end) != CPP_EOF)
    error_at(location, "expected %<#pragma loopopt off%>");
  else if (!current_function_decl)
    error_at(location, "%<#pragma loopopt off%> must stand before a loop; for a whole function, "
                       "write %<__attribute__((loopopt(\"off\")))%>");
  else
    keep_pragma(location);
}

// By loop number, the place of each loop's first test.  Other statements may carry the place of a
// declaration, as the use of a lambda's capture does.
std::vector<location_t> find_loop_starts(function *fn) {
  std::vector<location_t> starts(number_of_loops(fn), UNKNOWN_LOCATION);
  basic_block block;
  FOR_EACH_BB_FN (block, fn) {
    gimple *test = gsi_stmt(gsi_last_nondebug_bb(block));
    if (!test || !is_a<gcond *>(test))
      continue;
    location_t location = get_pure_location(gimple_location(test));
    if (location <= BUILTINS_LOCATION || precedes(location, place_of(fn->decl)))
      continue;
    for (class loop *loop = block->loop_father; loop_outer(loop); loop = loop_outer(loop))
      if (!starts[loop->num] || precedes(location, starts[loop->num]))
        starts[loop->num] = location;
  }
  return starts;
}

void mark_next_loop(function *fn, const std::vector<location_t> &starts, location_t pragma) {
  class loop *next = nullptr;
  for (class loop *loop : *get_loops(fn)) {
    if (!loop || !starts[loop->num] || precedes(starts[loop->num], pragma))
      continue;
    if (!next || precedes(starts[loop->num], starts[next->num]) || flow_loop_nested_p(loop, next))
      next = loop;
  }
  if (!next) {
    inform(pragma, "loopopt: no loop follows this pragma");
    return;
  }
  // The inner loops need their own marks, for GCC may unroll the outer one away.
  for (class loop *loop : *get_loops(fn))
    if (loop && (loop == next || flow_loop_nested_p(next, loop)))
      loop->safelen = loop->safelen >= ivdep_mark ? ivdep_mark : plain_mark;
}

// Runs as soon as there are loops, before any inlining.
class marks_pass : public gimple_opt_pass {
public:
  marks_pass() : gimple_opt_pass(describe_pass("loopopt-marks", PROP_loops), g) {}

  unsigned execute(function *fn) override {
    note_source_exits(fn);
    // Inlined, the function's loops would be out of the attribute's reach.
    tree attributes = DECL_ATTRIBUTES(fn->decl);
    if (lookup_attribute("loopopt", attributes) && !lookup_attribute("always_inline", attributes))
      DECL_UNINLINABLE(fn->decl) = true;
    std::set<location_t> pragmas = pragmas_in(fn->decl);
    if (pragmas.empty())
      return 0;
    std::vector<location_t> starts = find_loop_starts(fn);
    for (location_t pragma : pragmas)
      mark_next_loop(fn, starts, pragma);
    return 0;
  }
};

} // namespace

void register_marks() {
  auto add_attribute = [](void *, void *) {
    static const attribute_spec spec = {"loopopt",       1,      -1, true, false, false, false,
                                        check_attribute, nullptr};
    register_attribute(&spec);
  };
  auto add_pragma = [](void *, void *) { c_register_pragma(nullptr, "loopopt", read_pragma); };
  register_callback(unit.plugin_name, PLUGIN_ATTRIBUTES, add_attribute, nullptr);
  register_callback(unit.plugin_name, PLUGIN_PRAGMAS, add_pragma, nullptr);
  insert_pass(new marks_pass, PASS_POS_INSERT_AFTER, "cfg");
}

void apply_attribute(tree function_decl, lo_arena *arena, lo_options *options) {
  for (tree found = lookup_attribute("loopopt", DECL_ATTRIBUTES(function_decl)); found;
       found = lookup_attribute("loopopt", TREE_CHAIN(found)))
    for (tree rest = TREE_VALUE(found); rest; rest = TREE_CHAIN(rest))
      if (TREE_CODE(TREE_VALUE(rest)) == STRING_CST)
        lo_set_attribute(arena, options, TREE_STRING_POINTER(TREE_VALUE(rest)));
}

bool loop_is_excluded(const class loop *loop) {
  for (; loop; loop = loop_outer(loop))
    if (loop->safelen == plain_mark || loop->safelen == ivdep_mark)
      return true;
  return false;
}

} // namespace loopopt

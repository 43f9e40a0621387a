/* Dependence graphs for Graphviz.  A cycle is boxed, and an assumed dependence is dashed. */
#include <inttypes.h>

#include "loopopt/output.h"
#include "loopopt/writers.h"

static void put_component(lo_arena *arena, FILE *out, const lo_loop_report *loop, int loop_id,
                          int index) {
  static const char *const colours[] = {[LO_VERDICT_VECTOR] = "palegreen",
                                        [LO_VERDICT_SEQUENTIAL] = "mistyrose",
                                        [LO_VERDICT_REDUCTION] = "lightblue",
                                        [LO_VERDICT_ASSUMED] = "lightyellow"};
  const lo_component_report *component = &loop->components[index];
  if (component->reason)
    fprintf(out, "    subgraph cluster_%d_%d {\n    label=\"%s\"; color=%s;\n", loop_id, index,
            lo_reason_name(component->reason),
            component->verdict == LO_VERDICT_SEQUENTIAL ? "red" : "gray");
  for (int i = 0; i < component->statement_count; i++) {
    int id = component->statements[i] + 1;
    const lo_statement_report *statement = &loop->statements[id - 1];
    fprintf(out, "    L%d_S%d [fillcolor=%s, label=", loop_id, id, colours[component->verdict]);
    lo_put_dot_string(out,
                      lo_format(arena, "S%d, line %d: %s%s%s", id, statement->positions[0].line,
                                lo_verdict_name(component->verdict), statement->text ? "\n" : "",
                                statement->text ? statement->text : ""));
    fputs("];\n", out);
  }
  if (component->reason)
    fputs("    }\n", out);
}

static void put_dependence(lo_arena *arena, FILE *out, const lo_dependence_report *dependence,
                           int loop_id) {
  const char *label = lo_dependence_name(dependence->kind);
  if (dependence->to.name)
    label = lo_format(arena, "%s: %s", dependence->to.name, label);
  if (dependence->has_distance)
    label = lo_format(arena, "%s, distance %" PRId64, label, dependence->distance);
  if (dependence->directions && *dependence->directions)
    label = lo_format(arena, "%s (%s)", label, dependence->directions);
  fprintf(out, "    L%d_S%d -> L%d_S%d [style=%s, label=", loop_id, dependence->from.statement + 1,
          loop_id, dependence->to.statement + 1, dependence->proved ? "solid" : "dashed");
  lo_put_dot_string(out, label);
  fputs("];\n", out);
}

void lo_write_dependence_graph(lo_arena *arena, FILE *out, const lo_function_report *function) {
  fputs("digraph dependences {\n  node [shape=box, style=filled];\n  label=", out);
  lo_put_dot_string(out, function->name);
  fputs(";\n", out);
  for (int id = 0; id < function->loop_count; id++) {
    const lo_loop_report *loop = &function->loops[id];
    if (!loop->statement_count)
      continue;
    fprintf(out, "  subgraph cluster_%d {\n    label=", id);
    lo_put_dot_string(out, lo_format(arena, "loop at %s:%d, depth %d",
                                     loop->position.file ? loop->position.file : "?",
                                     loop->position.line, loop->depth));
    fputs(";\n", out);
    for (int i = 0; i < loop->component_count; i++)
      put_component(arena, out, loop, id, i);
    for (int i = 0; i < loop->dependence_count; i++)
      put_dependence(arena, out, &loop->dependences[i], id);
    fputs("  }\n", out);
  }
  fputs("}\n", out);
}

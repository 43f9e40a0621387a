/* The machine-readable report: docs/report-format.md.  It names things but quotes no source. */
#include <inttypes.h>
#include <math.h>

#include "loopopt/output.h"
#include "loopopt/writers.h"

enum { FORMAT = 1 };

typedef struct writer {
  FILE *out;
  lo_arena arena;
  bool needs_comma;
  bool reason_used[LO_REASON_COUNT];
  unsigned transforms_used;
} writer;

/* Start a member called KEY or, with a null KEY, an element. */
static void begin(writer *json, const char *key) {
  if (json->needs_comma)
    fputs(", ", json->out);
  if (key)
    fprintf(json->out, "\"%s\": ", key);
  json->needs_comma = true;
}

/* BRACKET may start with a new line, if there is no KEY. */
static void open_group(writer *json, const char *key, const char *bracket) {
  if (*bracket != '\n')
    begin(json, key);
  else if (json->needs_comma)
    fputc(',', json->out);
  fputs(bracket, json->out);
  json->needs_comma = false;
}

static void close_group(writer *json, const char *bracket) {
  fputs(bracket, json->out);
  json->needs_comma = true;
}

static void put_string(writer *json, const char *key, const char *text) {
  begin(json, key);
  if (text)
    lo_put_json_string(json->out, text);
  else
    fputs("null", json->out);
}

static void put_null(writer *json, const char *key) {
  put_string(json, key, NULL);
}

static void put_integer(writer *json, const char *key, int64_t value) {
  begin(json, key);
  fprintf(json->out, "%" PRId64, value);
}

static void put_boolean(writer *json, const char *key, bool value) {
  begin(json, key);
  fputs(value ? "true" : "false", json->out);
}

static void put_strings(writer *json, const char *key, const char *const *texts, int count) {
  open_group(json, key, "[");
  for (int i = 0; i < count; i++)
    put_string(json, NULL, texts[i]);
  close_group(json, "]");
}

static void put_id(writer *json, const char *key, int statement) {
  begin(json, key);
  fprintf(json->out, "\"S%d\"", statement + 1);
}

static void put_reason(writer *json, const char *key, lo_reason reason) {
  json->reason_used[reason] = true;
  put_string(json, key, lo_reason_name(reason));
}

static void put_position_members(writer *json, lo_position position) {
  put_string(json, "file", position.file);
  put_integer(json, "line", position.line);
  put_integer(json, "column", position.column);
}

static void put_position(writer *json, const char *key, lo_position position) {
  open_group(json, key, "{");
  put_position_members(json, position);
  close_group(json, "}");
}

static void put_statement(writer *json, const lo_statement_report *statement, int index) {
  open_group(json, NULL, "\n      {");
  put_id(json, "id", index);
  put_position_members(json, statement->positions[0]);
  open_group(json, "positions", "[");
  for (int i = 0; i < statement->position_count; i++)
    put_position(json, NULL, statement->positions[i]);
  close_group(json, "]}");
}

static void put_reference(writer *json, const char *key, const lo_reference_report *reference) {
  open_group(json, key, "{");
  put_string(json, "name", reference->name);
  put_position_members(json, reference->position);
  close_group(json, "}");
}

static void put_dependence(writer *json, const lo_dependence_report *dependence) {
  open_group(json, NULL, "\n      {");
  put_id(json, "from", dependence->from.statement);
  put_id(json, "to", dependence->to.statement);
  put_string(json, "kind", lo_dependence_name(dependence->kind));
  if (dependence->has_distance)
    put_integer(json, "distance", dependence->distance);
  else
    put_null(json, "distance");
  put_boolean(json, "proved", dependence->proved);
  put_reason(json, "doubt", dependence->doubt);
  put_boolean(json, "scalar", dependence->scalar);
  put_integer(json, "carrier", dependence->carrier);
  put_string(json, "directions", dependence->directions);
  put_reference(json, "from_reference", &dependence->from);
  put_reference(json, "to_reference", &dependence->to);
  close_group(json, "}");
}

static void put_component(writer *json, const lo_component_report *component) {
  open_group(json, NULL, "\n      {");
  open_group(json, "statements", "[");
  for (int i = 0; i < component->statement_count; i++)
    put_id(json, NULL, component->statements[i]);
  close_group(json, "]");
  put_string(json, "verdict", lo_verdict_name(component->verdict));
  if (component->reason)
    put_reason(json, "reason", component->reason);
  close_group(json, "}");
}

static void put_analysis(writer *json, const lo_loop_report *loop) {
  open_group(json, "statements", "[");
  for (int i = 0; i < loop->statement_count; i++)
    put_statement(json, &loop->statements[i], i);
  close_group(json, "]");
  open_group(json, "dependences", "[");
  for (int i = 0; i < loop->dependence_count; i++)
    put_dependence(json, &loop->dependences[i]);
  close_group(json, "]");
  open_group(json, "components", "[");
  for (int i = 0; i < loop->component_count; i++)
    put_component(json, &loop->components[i]);
  close_group(json, "]");
}

static void put_kernels(writer *json, const lo_loop_report *loop) {
  open_group(json, "kernels", "[");
  for (int i = 0; i < loop->kernel_count; i++) {
    const lo_kernel_report *kernel = &loop->kernels[i];
    open_group(json, NULL, "{");
    put_string(json, "isa", kernel->isa);
    put_boolean(json, "dispatched", kernel->dispatched);
    put_integer(json, "lanes", kernel->lanes);
    begin(json, "gain");
    fprintf(json->out, "%.3g", isfinite(kernel->gain) ? kernel->gain : 0);
    close_group(json, "}");
  }
  close_group(json, "]");
}

static void put_parent(writer *json, const lo_function_report *function, int index) {
  int parent = index - 1;
  while (parent >= 0 && function->loops[parent].depth >= function->loops[index].depth)
    parent--;
  if (parent < 0)
    put_null(json, "parent");
  else
    put_integer(json, "parent", parent);
}

static void put_outcome(writer *json, const lo_loop_report *loop) {
  put_string(json, "vectorized", lo_vectorized_name(loop->vectorized));
  put_integer(json, "vector_bytes", loop->vector_bytes);
  put_string(json, "outcome", lo_word_outcome(&json->arena, loop));
  put_string(json, "wording", lo_word_reason(&json->arena, loop));
  put_string(json, "remedy", loop->remedy);
  put_strings(json, "caveats", loop->caveats, loop->caveat_count);
}

static void put_loop(writer *json, const lo_function_report *function, int index) {
  const lo_loop_report *loop = &function->loops[index];
  open_group(json, NULL, "\n    {");
  put_position_members(json, loop->position);
  put_boolean(json, "system_header", loop->position.in_system_header);
  put_integer(json, "first_line", loop->first_line);
  put_integer(json, "last_line", loop->last_line);
  put_string(json, "written_in", loop->written_in ? loop->written_in : function->name);
  put_parent(json, function, index);
  put_integer(json, "depth", loop->depth);
  put_boolean(json, "innermost", loop->innermost);
  put_string(json, "index", loop->index);
  begin(json, "weight");
  fprintf(json->out, "%.15g", isfinite(loop->weight) ? loop->weight : 0);
  put_boolean(json, "profiled", loop->profiled);
  open_group(json, "applied", "[");
  for (int i = 0; i < LO_TRANSFORM_COUNT; i++)
    if (loop->applied >> i & 1)
      put_string(json, NULL, lo_transform_name((lo_transform)i));
  json->transforms_used |= loop->applied;
  close_group(json, "]");
  put_strings(json, "after", loop->after, loop->after_count);
  put_strings(json, "tests", loop->tests, loop->test_count);
  put_kernels(json, loop);
  put_reason(json, "reason", loop->reason);
  put_string(json, "detail", loop->detail);
  if (loop->reason_position.file)
    put_position(json, "reason_position", loop->reason_position);
  else
    put_null(json, "reason_position");
  put_outcome(json, loop);
  put_analysis(json, loop);
  close_group(json, "}");
}

static void put_function(writer *json, const lo_function_report *function) {
  open_group(json, NULL, "\n  {");
  put_string(json, "name", function->name);
  put_string(json, "symbol", function->symbol);
  put_position_members(json, function->position);
  open_group(json, "stats", "{");
  for (int i = 0; i < LO_COUNTER_COUNT; i++)
    put_integer(json, lo_counter_name(i), lo_counter_value(&function->stats, i));
  close_group(json, "}");
  open_group(json, "loops", "[");
  for (int i = 0; i < function->loop_count; i++)
    put_loop(json, function, i);
  close_group(json, "]}");
}

/* The words for the names used above, so that a reader needs no table of its own. */
static void put_glossary(writer *json) {
  open_group(json, "reasons", "{");
  for (int i = LO_REASON_NONE + 1; i < LO_REASON_COUNT; i++) {
    if (!json->reason_used[i])
      continue;
    open_group(json, lo_reason_name((lo_reason)i), "{");
    put_string(json, "wording", lo_reason_wording((lo_reason)i));
    put_string(json, "remedy", lo_reason_remedy((lo_reason)i));
    close_group(json, "}");
  }
  close_group(json, "}");
  open_group(json, "transforms", "{");
  for (int i = 0; i < LO_TRANSFORM_COUNT; i++)
    if (json->transforms_used >> i & 1)
      put_string(json, lo_transform_name((lo_transform)i), lo_transform_wording((lo_transform)i));
  close_group(json, "}");
}

void lo_write_json(FILE *out, const lo_unit_report *unit) {
  writer json = {.out = out};
  open_group(&json, NULL, "{");
  put_integer(&json, "format", FORMAT);
  put_string(&json, "source", unit->source);
  put_string(&json, "directory", unit->directory);
  put_string(&json, "compiler", unit->compiler);
  put_string(&json, "skipped", unit->skipped);
  open_group(&json, "functions", "[");
  for (int i = 0; i < unit->function_count; i++)
    put_function(&json, &unit->functions[i]);
  close_group(&json, "]");
  put_glossary(&json);
  close_group(&json, "}\n");
  lo_arena_release(&json.arena);
}

/* The plain-text outputs: the annotated loop and the counters. */
#include "loopopt/writers.h"

static void put_statement(FILE *out, const lo_loop_report *loop,
                          const lo_component_report *component, int index) {
  const lo_statement_report *statement = &loop->statements[index];
  fprintf(out, "    S%d: ", index + 1);
  if (statement->text)
    fputs(statement->text, out);
  else
    fprintf(out, "(line %d)", statement->positions[0].line);
  if (component->verdict == LO_VERDICT_VECTOR)
    fputs(" /* vector statement */\n", out);
  else if (component->reason && component->verdict != LO_VERDICT_REDUCTION)
    fprintf(out, " /* %s: %s */\n", lo_verdict_name(component->verdict),
            lo_reason_name(component->reason));
  else
    fprintf(out, " /* %s */\n", lo_verdict_name(component->verdict));
}

void lo_write_listing(FILE *out, const lo_function_report *function, const lo_loop_report *loop) {
  lo_position place = loop->position.file ? loop->position : function->position;
  fprintf(out, "%s:%d: loop in '%s'\n", place.file ? place.file : "?", place.line, function->name);
  fprintf(out, "  %s {\n", loop->text ? loop->text : "loop");
  if (!loop->statement_count && loop->reason)
    fprintf(out, "    /* not analysed: %s */\n", lo_reason_wording(loop->reason));
  for (int i = 0; i < loop->component_count; i++)
    for (int j = 0; j < loop->components[i].statement_count; j++)
      put_statement(out, loop, &loop->components[i], loop->components[i].statements[j]);
  fputs("  }\n", out);
}

void lo_write_stats(FILE *out, const lo_unit_report *unit) {
  long totals[LO_COUNTER_COUNT] = {0};
  for (int i = 0; i < unit->function_count; i++) {
    const lo_function_report *function = &unit->functions[i];
    bool started = false;
    for (int counter = 0; counter < LO_COUNTER_COUNT; counter++) {
      int value = lo_counter_value(&function->stats, counter);
      if (!value)
        continue;
      if (!started)
        fprintf(out, "loopopt: function '%s':", function->name);
      started = true;
      fprintf(out, " %s=%d", lo_counter_name(counter), value);
      totals[counter] += value;
    }
    if (started)
      fputc('\n', out);
  }
  fprintf(out, "loopopt: total for %s:", unit->source);
  for (int counter = 0; counter < LO_COUNTER_COUNT; counter++)
    fprintf(out, " %s=%ld", lo_counter_name(counter), totals[counter]);
  fputc('\n', out);
}

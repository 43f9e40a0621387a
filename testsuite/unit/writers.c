#define _POSIX_C_SOURCE 200809L
#include "loopopt/writers.h"

#include <stdlib.h>

#include "expect_text.h"
#include "loopopt/output.h"

static lo_arena arena;
static char *buffer;
static size_t buffer_size;
static FILE *out;

/* What was written to OUT since the last call. */
static const char *written(void) {
  fflush(out);
  const char *text = lo_format(&arena, "%.*s", (int)buffer_size, buffer);
  rewind(out);
  return text;
}

static const char *notes_at(lo_loop_report *loop, bool verbose) {
  lo_function_report function = {.loops = loop, .loop_count = 1};
  lo_notes notes = lo_explain_loop(&arena, &function, 0, (lo_note_level){.verbose = verbose});
  for (int i = 0; i < notes.count; i++)
    fprintf(out, "%d:%d: %s\n", notes.items[i].position.line, notes.items[i].position.column,
            notes.items[i].text);
  return written();
}

static const char *notes_of(lo_loop_report *loop) {
  return notes_at(loop, true);
}

static lo_position at(int line, int column) {
  return (lo_position){.file = "k.c", .line = line, .column = column};
}

static void add_statement(lo_loop_report *loop, const char *text) {
  lo_position position = at(5 + loop->statement_count, 10);
  *LO_APPEND(&arena, loop->statements, loop->statement_count) =
      (lo_statement_report){lo_copy(&arena, &position, 1, sizeof position), 1, text};
}

/* x[i]=y[i-1]+z[i-1]+7; y[i]=(z[i]+y[i+1])/4; z[i]=x[i]+2; with one edge of each sort. */
static lo_loop_report example(void) {
  static int first[] = {1};
  static int cycle[] = {0, 2};
  lo_loop_report loop = {.position = at(4, 3),
                         .depth = 1,
                         .innermost = true,
                         .index = "i",
                         .text = "for (i=1;i<199;i++)",
                         .reason = LO_REASON_RECURRENCE,
                         .place = 1,
                         .vectorized = LO_VECTORIZED_NO};
  add_statement(&loop, "x[i]=y[i-1]+z[i-1]+7;");
  add_statement(&loop, "y[i]=(z[i]+y[i+1])/4;");
  add_statement(&loop, NULL);
  const lo_dependence_report dependences[] = {
      {.from = {2, at(7, 10), "z", "z[i]"},
       .to = {0, at(5, 19), "z", "z[i-1]"},
       .carrier = 1,
       .has_distance = true,
       .distance = 1,
       .proved = true},
      {.to = {.statement = 2}, .scalar = true, .has_distance = true, .proved = true},
      {.from = {.statement = 1}, .to = {.statement = 2}, .kind = LO_DEPENDENCE_ANTI}};
  const lo_component_report components[] = {
      {first, 1, LO_VERDICT_VECTOR, LO_REASON_NONE},
      {cycle, 2, LO_VERDICT_SEQUENTIAL, LO_REASON_RECURRENCE}};
  loop.dependences = lo_copy(&arena, dependences, loop.dependence_count = 3, sizeof *dependences);
  loop.components = lo_copy(&arena, components, loop.component_count = 2, sizeof *components);
  return loop;
}

static void a_cycle_is_explained(void) {
  lo_loop_report loop = example();
  EXPECT_TEXT(
      notes_at(&loop, false),
      "4:3: loopopt: not vectorized: each iteration depends on an earlier one [recurrence]\n"
      "4:3: 1 of 3 statements can be vectorized; order S2, {S1, S3}\n"
      "6:10: S2 is a vector statement\n"
      "5:10: S1 and S3 form a recurrence [recurrence]\n"
      "5:19: S1 reads 'z[i-1]', written by S3 1 iteration earlier\n");
  EXPECT_PART(notes_of(&loop), "7:10: S3 uses the value of S1 from the same iteration\n");
  EXPECT(lo_loop_is_missed(&loop));

  lo_dependence_report *edge = &loop.dependences[0];
  edge->proved = edge->has_distance = false;
  edge->doubt = LO_REASON_MAY_ALIAS;
  edge->to.text = NULL;
  EXPECT_PART(notes_of(&loop), "S1 reads 'z', which S3 may have written as 'z[i]' in an earlier "
                               "iteration [may-alias]\n");
  lo_dependence_report many[20];
  for (int i = 0; i < 20; i++)
    many[i] = *edge;
  loop.dependences = many;
  loop.dependence_count = 20;
  EXPECT_PART(notes_of(&loop), "and 12 more");
}

/* With every other kind of note there, the components share one. */
static void six_notes_are_the_most(void) {
  lo_loop_report loop = example();
  loop.applied = LO_TRANSFORM_BIT(DISTRIBUTE);
  loop.kernels = &(lo_kernel_report){"sse2", false, 4, 16, 2};
  loop.kernel_count = 1;
  loop.remedy = "try this";
  lo_add_caveat(&arena, &loop, LO_CAVEAT_SINGLE_LOADS);
  lo_add_caveat(&arena, &loop, LO_CAVEAT_FUSED);
  lo_function_report function = {.loops = &loop, .loop_count = 1};
  for (int i = 0; i < 2; i++) {
    loop.reason = i ? LO_REASON_SCATTERED_ACCESS : LO_REASON_RECURRENCE;
    EXPECT(lo_explain_loop(&arena, &function, 0, (lo_note_level){0}).count == 6);
    EXPECT_PART(notes_at(&loop, false), "{S1, S3}\n    line 6: S2 is a vector statement\n"
                                        "    line 5: S1 and S3 form a recurrence [recurrence]\n");
  }
}

static void a_nest_is_explained(void) {
  lo_loop_report loop = example();
  loop.innermost = false;
  loop.dependences[0].directions = "<>";
  loop.applied = LO_TRANSFORM_BIT(DISTRIBUTE) | LO_TRANSFORM_BIT(INTERCHANGE);
  loop.after = (const char *[]){"for j", "  for i: S2"};
  loop.tests = (const char *[]){"x and y do not overlap"};
  loop.kernels = &(lo_kernel_report){"avx2", true, 8, 32, 2.54};
  loop.kernel_count = 1;
  loop.after_count = 2;
  loop.test_count = 1;
  loop.reason = LO_REASON_NONE;
  loop.vectorized = LO_VECTORIZED_PARTLY;
  const char *notes = notes_of(&loop);
  EXPECT_PART(notes,
              "4:3: loopopt: partly vectorized in 32-byte vectors for avx2, estimated speed-up "
              "2.5; other processors run the original\n"
              "4:3: the 'i' loop carries 1 dependence\n"
              "5:19: S1 reads 'z[i-1]', written by S3 1 iteration of the 'i' loop earlier; "
              "directions (<>)\n4:3: loopopt ");
  EXPECT_PART(notes, " [distribute, interchange]\n"
                     "4:3: the new code is:\n    for j\n      for i: S2\n"
                     "4:3: tested at run time: x and y do not overlap\n");
  notes = notes_at(&loop, false);
  EXPECT_PART(notes, "original\n4:3: the new code [distribute, interchange] is:\n    for j\n");
  EXPECT(!strstr(notes, "tested") && !strstr(notes, "directions"));
  EXPECT(!lo_loop_is_missed(&loop) && !strchr(lo_summarize_loop(&arena, &loop), '\n'));
}

static void a_refusal_is_explained(void) {
  lo_loop_report loop = {.position = at(4, 3),
                         .depth = 1,
                         .innermost = true,
                         .reason = LO_REASON_CALL,
                         .detail = "puts",
                         .remedy = "inline it",
                         .reason_position = at(6, 5)};
  EXPECT_PART(notes_of(&loop),
              "4:3: loopopt: not vectorized: the loop calls a function (puts) [call]\n"
              "6:5: remedy: inline it\n");
  loop.remedy = NULL;
  EXPECT_PART(notes_of(&loop), "[call]\n6:5: the cause is here\n");
}

static void the_other_forms_agree(void) {
  lo_loop_report loop = example();
  lo_function_report function = {.name = "f", .loops = &loop, .loop_count = 1, .stats.hoisted = 2};
  lo_function_report functions[] = {function, {.name = "idle"}, function};
  lo_unit_report unit = {.source = "k.c", .functions = functions, .function_count = 3};
  lo_write_listing(out, &function, &loop);
  EXPECT_TEXT(written(), "k.c:4: loop in 'f'\n"
                         "  for (i=1;i<199;i++) {\n"
                         "    S2: y[i]=(z[i]+y[i+1])/4; /* vector statement */\n"
                         "    S1: x[i]=y[i-1]+z[i-1]+7; /* sequential: recurrence */\n"
                         "    S3: (line 7) /* sequential: recurrence */\n"
                         "  }\n");
  lo_write_stats(out, &unit);
  const char *text = written();
  EXPECT_PART(text, "loopopt: function 'f': hoisted=2\nloopopt: total for k.c: preheaders=0 ");
  EXPECT_PART(text, " hoisted=4 reused=0 ");
  lo_write_dependence_graph(&arena, out, &function);
  text = written();
  EXPECT_PART(text, "L0_S3 -> L0_S1 [style=solid, label=\"z: true, distance 1\"];");
  EXPECT_PART(text, "L0_S2 -> L0_S3 [style=dashed, label=\"anti\"];");
  lo_write_json(out, &unit);
  text = written();
  EXPECT_PART(text, "{\"from\": \"S3\", \"to\": \"S1\", \"kind\": \"true\", \"distance\": 1, ");
  EXPECT_PART(text, "\"kind\": \"anti\", \"distance\": null, \"proved\": false");
  EXPECT_PART(text, "\"recurrence\": {\"wording\": ");
  EXPECT(!strstr(text, "z[i") && !strstr(text, "may-alias"));
}

static void text_stays_text(void) {
  lo_put_json_string(out, "a\"\\\n\té€😀&");
  EXPECT_TEXT(written(), "\"a\\\"\\\\\\n\\u0009é€😀&\"");
  /* Latin-1, overlong, a surrogate, past U+10FFFF, cut short. */
  lo_put_json_string(out, "\xe9 \xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82");
  EXPECT_TEXT(written(), "\"\ufffd \ufffd\ufffd \ufffd\ufffd\ufffd \ufffd\ufffd\ufffd\ufffd "
                         "\ufffd\ufffd\"");
  lo_put_dot_string(out, "\\N\"\t&lt;\n");
  EXPECT_TEXT(written(), "\"\\\\N\\\" &amp;lt;\\n\"");
  const char *path = lo_unique_path(&arena, "out", "../operator<", "a", "dot");
  EXPECT_PART(path, "out/_._operator_-");
  EXPECT(strcmp(path, lo_unique_path(&arena, "out", "../operator<", "b", "dot")) != 0);
}

int main(void) {
  out = open_memstream(&buffer, &buffer_size);
  a_cycle_is_explained();
  six_notes_are_the_most();
  a_nest_is_explained();
  a_refusal_is_explained();
  the_other_forms_agree();
  text_stays_text();
  fclose(out);
  free(buffer);
  lo_arena_release(&arena);
  return failures != 0;
}

/* Small plans that are right, and each with one thing wrong.  The validator must name that thing.
 */
#include <limits.h>

#include "loopopt/schedule.h"
#include "random_nest.h"

#ifdef LOOPOPT_HAVE_ISL

/* The nest is  for (i < 10) for (j < WIDTH)  around statements that each copy one word to another.
 */
enum { I, J, ROW = 100, WIDTH = 40 };

static lo_arena arena;

typedef struct subject {
  lo_nest *nest;
  lo_plan *kernel;
  const lo_plan *plan;
  lo_storage *storage;
  lo_schedule schedule;
} subject;

/* Word [ROWS * i + DOWN][COLUMNS * j + RIGHT] of an array. */
static reference word(int array, int rows, int down, int columns, int right) {
  return (reference){.array = array,
                     .words = 1,
                     .column = {down * ROW + right, {[I] = rows * ROW, [J] = columns}}};
}

static reference a(int down, int right) {
  return word(0, 1, down, 1, right);
}

static reference b(int right) {
  return word(1, 1, 0, 1, right);
}

static statement assign(reference to, reference from) {
  return (statement){.loop = J, .references = {from, to}};
}

static lo_nest *nest_of(int count, const statement *statements) {
  program *p = LO_NEW(&arena, program, 1);
  *p = (program){.depth = 2,
                 .statement_count = count,
                 .ends = {{.constant = 10}, {.constant = WIDTH}},
                 .steps = {1, 1}};
  for (int s = 0; s < count; s++)
    p->statements[s] = statements[s];
  lo_refusal refusal;
  lo_nest *nest = lo_lift(&arena, region_of(&arena, p), &refusal);
  CHECK(nest && nest->statement_count == count);
  return nest;
}

static lo_plan *around(lo_plan_kind kind, int loop, int64_t size, const lo_plan *first,
                       const lo_plan *second) {
  lo_plan plan = {.kind = kind,
                  .statements = first->statements | (second ? second->statements : 0),
                  .loop = loop,
                  .size = size,
                  .children =
                      lo_copy(&arena, (const lo_plan *[]){first, second}, 2, sizeof(lo_plan *)),
                  .child_count = second ? 2 : 1};
  return lo_copy(&arena, &plan, 1, sizeof plan);
}

static lo_plan *kernel_of(const lo_nest *nest, lo_statement_set statements, int loop, int jam) {
  lo_plan *kernel = LO_NEW(&arena, lo_plan, 1);
  int *order = LO_NEW(&arena, int, STATEMENTS), other = I + J - loop;
  *kernel = (lo_plan){.statements = statements,
                      .loop = loop,
                      .order = order,
                      .jams = {{other, jam}},
                      .jam_count = jam > 1};
  LO_EACH (s, statements)
    order[kernel->statement_count++] = s;
  kernel->graph = lo_find_dependences(
      nest, (lo_graph_scope){.statements = statements, .fixed = jam > 1 ? 0 : LO_LOOP_BIT(other)});
  return kernel;
}

static lo_choice choice_of(const subject *s) {
  return (lo_choice){.nest = s->nest, .plan = s->plan, .storage = s->storage};
}

static subject planned(lo_nest *nest, lo_plan *kernel, const lo_plan *plan) {
  subject s = {nest, kernel, plan, .storage = LO_NEW(&arena, lo_storage, nest->array_count)};
  lo_choice choice = choice_of(&s);
  s.schedule = lo_schedule_plan(&choice, nest->facts);
  CHECK(s.schedule.root);
  return s;
}

/* All of NEST in one kernel over LOOP, with the other loop jammed JAM times. */
static subject fused(lo_nest *nest, int loop, int jam) {
  lo_plan *kernel = kernel_of(nest, lo_statements_in(nest, -1), loop, jam);
  return planned(nest, kernel,
                 jam > 1 ? kernel : around(LO_PLAN_LOOP, I + J - loop, 0, kernel, NULL));
}

static subject one(statement only, int jam) {
  return fused(nest_of(1, &only), J, jam);
}

static subject two(statement first, statement second, int jam) {
  return fused(nest_of(2, (statement[]){first, second}), J, jam);
}

static lo_flaw flaw_of(subject s) {
  lo_choice choice = choice_of(&s);
  return lo_validate(&choice, &s.schedule, s.nest->facts);
}

static lo_flaw in_lanes(subject s, int lanes, lo_statement_set reductions) {
  s.kernel->vector = true;
  s.kernel->safe_lanes = lanes;
  s.kernel->reductions = reductions;
  return flaw_of(s);
}

static lo_step *first_step(const subject *s, lo_step_kind kind) {
  lo_step *step = s->schedule.root;
  while (step->kind != kind) {
    CHECK(step->child_count);
    step = step->children[0];
  }
  return step;
}

/* The list of the first kernel, to be changed. */
static lo_jam_copy *copies_of(const subject *s) {
  lo_kernel_part *part = &first_step(s, LO_STEP_KERNEL)->part;
  lo_jam_copy *copies = lo_copy(&arena, part->copies, part->copy_count, sizeof *copies);
  part->copies = copies;
  return copies;
}

static subject swapped(subject s, int p, int q) {
  lo_jam_copy *copies = copies_of(&s), kept = copies[p];
  copies[p] = copies[q];
  copies[q] = kept;
  return s;
}

static subject shifted(subject s, lo_step_kind kind, const lo_poly *by) {
  lo_domain *bounds = &first_step(&s, kind)->bounds;
  bounds->bounds = lo_copy(&arena, bounds->bounds, bounds->count, sizeof(lo_poly *));
  bounds->bounds[0] = lo_poly_add(&arena, bounds->bounds[0], by);
  return s;
}

static void test_instances(void) {
  statement copy = assign(a(0, 0), b(0));
  const lo_poly *more = lo_poly_constant(&arena, 1), *less = lo_poly_constant(&arena, -1);
  CHECK(flaw_of(one(copy, 4)) == LO_FLAW_NONE);
  CHECK(flaw_of(shifted(one(copy, 4), LO_STEP_KERNEL, more)) == LO_FLAW_STRAY);
  CHECK(flaw_of(shifted(one(copy, 4), LO_STEP_KERNEL, less)) == LO_FLAW_MISSED);
  CHECK(flaw_of(shifted(one(copy, 4), LO_STEP_IF, more)) == LO_FLAW_STRAY);
  /* An unrolled loop has no counter. */
  CHECK(flaw_of(shifted(one(copy, 4), LO_STEP_KERNEL, lo_poly_symbol(&arena, LO_COUNTER(I)))) ==
        LO_FLAW_MALFORMED);

  subject s = one(copy, 4);
  first_step(&s, LO_STEP_KERNEL)->part.copy_count--;
  CHECK(flaw_of(s) == LO_FLAW_MISSED);
  s = one(copy, 4);
  copies_of(&s)[3].offsets[0] = 2;
  CHECK(flaw_of(s) == LO_FLAW_REPEATED);
  copies_of(&s)[3].offsets[0] = 4;
  CHECK(flaw_of(s) == LO_FLAW_STRAY);

  s = one(copy, 1);
  CHECK(flaw_of(planned(s.nest, NULL, around(LO_PLAN_SEQUENCE, -1, 0, s.plan, s.plan))) ==
        LO_FLAW_REPEATED);
  CHECK(flaw_of(planned(s.nest, NULL, s.kernel)) == LO_FLAW_MALFORMED);
  /* The emitter folds the tests that the kernel's range decides. */
  s.kernel->within = lo_domain_with(
      &arena, (lo_domain){0}, lo_poly_scale(&arena, lo_poly_symbol(&arena, LO_COUNTER(J)), 1, -1));
  CHECK(flaw_of(s) == LO_FLAW_STRAY);

  /* Each block runs the whole loop. */
  s = one(copy, 1);
  s = planned(s.nest, s.kernel, around(LO_PLAN_BLOCKS, J, 8, s.plan, NULL));
  CHECK(flaw_of(s) == LO_FLAW_NONE);
  subject whole = one(copy, 1);
  first_step(&s, LO_STEP_KERNEL)->bounds = first_step(&whole, LO_STEP_KERNEL)->bounds;
  CHECK(flaw_of(s) == LO_FLAW_STRAY);
}

/* ONLY as a register block whose rows are counts of i, and whose sums run over j. */
static lo_flaw in_registers(statement only, int64_t staged_bytes, int64_t tile) {
  lo_nest *nest = nest_of(1, &only);
  lo_plan *kernel = kernel_of(nest, 1, J, 1);
  lo_register_block block = {.row_loop = I,
                             .rows = 6,
                             .column_loop = -1,
                             .sums = LO_LOOP_BIT(J),
                             .depth = 16,
                             .staged_bytes = staged_bytes};
  kernel->block = &block;
  return flaw_of(
      planned(nest, kernel, tile ? around(LO_PLAN_BLOCKS, J, tile, kernel, NULL) : kernel));
}

static void test_register_blocks(void) {
  reference of_row = word(0, 1, 1, 0, 0), of_all = word(0, 0, 0, 0, 0);
  CHECK(in_registers(assign(of_row, b(0)), 0, 0) == LO_FLAW_NONE);
  CHECK(in_registers(assign(a(0, 0), b(0)), 0, 0) == LO_FLAW_REDUCTION);
  CHECK(in_registers(assign(of_all, b(0)), 0, 0) == LO_FLAW_LANES);
  /* The row before has not stored its sum yet. */
  CHECK(in_registers(assign(of_row, a(0, 0)), 0, 0) == LO_FLAW_REDUCTION);
  CHECK(in_registers(assign(of_row, b(0)), 1, 16) == LO_FLAW_NONE);
  CHECK(in_registers(assign(of_row, b(0)), 1, 32) == LO_FLAW_STORAGE);
}

static void test_order(void) {
  statement down = assign(a(1, 0), a(0, 0)), skewed = assign(a(1, 0), a(0, 1));
  CHECK(flaw_of(one(down, 4)) == LO_FLAW_NONE);
  CHECK(flaw_of(swapped(one(down, 4), 1, 2)) == LO_FLAW_ORDER);
  CHECK(flaw_of(swapped(one(assign(a(0, 0), b(0)), 4), 1, 2)) == LO_FLAW_NONE);
  CHECK(flaw_of(one(skewed, 1)) == LO_FLAW_NONE);
  CHECK(flaw_of(one(skewed, 4)) == LO_FLAW_ORDER);
  CHECK(flaw_of(fused(nest_of(1, &skewed), I, 1)) == LO_FLAW_ORDER);
  subject s = one(skewed, 1);
  CHECK(flaw_of(planned(s.nest, NULL, around(LO_PLAN_BLOCKS, J, 8, s.plan, NULL))) ==
        LO_FLAW_ORDER);

  s = two(assign(a(0, 0), b(0)), assign(b(1), a(0, 0)), 1);
  CHECK(flaw_of(s) == LO_FLAW_NONE);
  const lo_plan *apart =
      around(LO_PLAN_SEQUENCE, -1, 0, kernel_of(s.nest, 1, J, 1), kernel_of(s.nest, 2, J, 1));
  CHECK(flaw_of(planned(s.nest, NULL, around(LO_PLAN_LOOP, I, 0, apart, NULL))) == LO_FLAW_ORDER);
  CHECK(flaw_of(swapped(s, 0, 1)) == LO_FLAW_ORDER);
}

static void test_edges(void) {
  for (int jam = 1; jam <= 2; jam++) {
    /* With the jam, the conflict is between copies. */
    subject s = one(assign(a(jam - 1, 2 - jam), a(0, 0)), jam);
    CHECK(s.kernel->graph.count == 1 && flaw_of(s) == LO_FLAW_NONE);
    s.kernel->graph.count = 0;
    CHECK(flaw_of(s) == LO_FLAW_MISSING_EDGE);
  }
  subject far = one(assign(a(2, 0), a(0, 0)), 2);
  far.kernel->graph.count = 0;
  CHECK(flaw_of(far) == LO_FLAW_NONE);
}

static void test_lanes(void) {
  subject s = one(assign(a(0, 4), a(0, 0)), 1);
  CHECK(in_lanes(s, 4, 0) == LO_FLAW_NONE);
  CHECK(in_lanes(s, 5, 0) == LO_FLAW_LANES);
  CHECK(in_lanes(s, INT_MAX, 0) == LO_FLAW_LANES);
  CHECK(in_lanes(one(assign(a(0, 0), a(0, 1)), 1), INT_MAX, 0) == LO_FLAW_NONE);

  s = two(assign(b(0), a(0, 0)), assign(a(0, 1), word(1, 1, 0, 1, WIDTH)), 1);
  CHECK(in_lanes(s, 2, 0) == LO_FLAW_LANES);
  CHECK(in_lanes(swapped(s, 0, 1), INT_MAX, 0) == LO_FLAW_NONE);

  /* Swapped copies are in order one count at a time, but not in vectors. */
  s = one(assign(a(1, 1), a(0, 0)), 2);
  CHECK(in_lanes(s, INT_MAX, 0) == LO_FLAW_NONE);
  CHECK(in_lanes(swapped(s, 0, 1), 1, 0) == LO_FLAW_NONE);
  CHECK(in_lanes(s, 2, 0) == LO_FLAW_LANES);
}

static void test_fixed_places(void) {
  reference total = word(0, 1, 0, 0, WIDTH - 1), shared = word(0, 0, 0, 0, 0);
  for (int jam = 1; jam <= 2; jam++) {
    CHECK(in_lanes(one(assign(total, total), jam), 4, 1) == LO_FLAW_NONE);
    CHECK(in_lanes(one(assign(total, total), jam), 4, 0) == LO_FLAW_LANES);
    CHECK(in_lanes(one(assign(total, b(0)), jam), 4, 0) == LO_FLAW_NONE);
  }
  /* A reduction is no licence to jam. */
  CHECK(in_lanes(one(assign(shared, shared), 1), 4, 1) == LO_FLAW_NONE);
  CHECK(in_lanes(one(assign(shared, shared), 2), 4, 1) == LO_FLAW_ORDER);
  CHECK(in_lanes(one(assign(a(0, 4), a(0, 0)), 1), 4, 1) == LO_FLAW_REDUCTION);
  CHECK(in_lanes(one(assign(a(0, 0), a(0, 0)), 1), 4, 1) == LO_FLAW_REDUCTION);
  CHECK(in_lanes(one(assign(total, b(0)), 1), 4, 1) == LO_FLAW_REDUCTION);
  /* The place is read in the last iteration only, which is in order but for the register. */
  CHECK(in_lanes(two(assign(total, total), assign(b(0), a(0, 0)), 1), 4, 1) == LO_FLAW_REDUCTION);
  CHECK(in_lanes(two(assign(total, b(0)), assign(total, b(1)), 1), 4, 0) == LO_FLAW_LANES);

  subject s = one(assign(total, b(0)), 1);
  lo_statement *only = &s.nest->statements[0];
  only->nodes[only->node_count - 1].when = 0;
  CHECK(in_lanes(s, 4, 0) == LO_FLAW_LANES);

  /* The places of two copies overlap by half. */
  reference wide = {.words = 2, .column = {.at = {[I] = 1}}};
  CHECK(in_lanes(one(assign(wide, b(0)), 1), 4, 0) == LO_FLAW_NONE);
  wide.column.at[I] = 2;
  CHECK(in_lanes(one(assign(wide, b(0)), 2), 4, 0) == LO_FLAW_NONE);
  wide.column.at[I] = 1;
  CHECK(in_lanes(one(assign(wide, wide), 2), 4, 1) == LO_FLAW_REDUCTION);
}

/* t = b[i][j]; a[i][j] = t;  where t is the last array, and is fresh in each iteration of LOOP. */
static lo_nest *through_variable(int loop) {
  lo_nest *nest =
      lo_nest_copy(nest_of(2, (statement[]){assign(a(0, WIDTH), b(0)), assign(a(0, 0), b(1))}));
  const lo_access *t =
      lo_nest_add_variable(nest, loop, lo_statement_store(&nest->statements[0])->type, "t");
  nest->statements[0].nodes[nest->statements[0].node_count - 1].access = t;
  for (int n = 0; n < nest->statements[1].node_count; n++)
    if (nest->statements[1].nodes[n].op == LO_OP_LOAD)
      nest->statements[1].nodes[n].access = t;
  return nest;
}

static lo_flaw with_buffer(subject s, int loop, int64_t size) {
  s.storage[s.nest->array_count - 1].sizes[loop] = size;
  return flaw_of(s);
}

static void test_storage(void) {
  lo_nest *nest = through_variable(J);
  const lo_plan *apart =
      around(LO_PLAN_SEQUENCE, -1, 0, kernel_of(nest, 1, J, 1), kernel_of(nest, 2, J, 1));
  subject s = planned(nest, NULL,
                      around(LO_PLAN_LOOP, I, 0, around(LO_PLAN_BLOCKS, J, 8, apart, NULL), NULL));
  CHECK(with_buffer(s, J, 8) == LO_FLAW_NONE);
  CHECK(with_buffer(s, J, 4) == LO_FLAW_STORAGE);
  CHECK(with_buffer(s, J, 0) == LO_FLAW_STORAGE);
  CHECK(with_buffer(fused(nest, J, 1), J, 8) == LO_FLAW_STORAGE);

  CHECK(flaw_of(fused(nest, J, 2)) == LO_FLAW_NONE);
  s = swapped(fused(nest, J, 2), 1, 2);
  CHECK(with_buffer(s, I, 0) == LO_FLAW_STORAGE);
  CHECK(with_buffer(s, I, 2) == LO_FLAW_NONE);

  s = fused(through_variable(I), J, 2);
  CHECK(with_buffer(s, I, 0) == LO_FLAW_STORAGE);
  CHECK(with_buffer(s, I, 2) == LO_FLAW_NONE);
}

int main(void) {
  test_instances();
  test_order();
  test_register_blocks();
  test_edges();
  test_lanes();
  test_fixed_places();
  test_storage();
  lo_arena_release(&arena);
  return 0;
}

#else

int main(void) {
  puts("built without isl");
  return 77;
}

#endif

/* Emit the full blocks of a skewed loop with each row in a lane (wavefront.h).

   One pass of the loop makes several steps.  A load with a link takes a value of an earlier step,
   moved by a lane if need be; what it needs from the pass before waits in variables, which are
   filled from memory ahead of the loop.  A store with a link is left out, but for the lane that has
   no neighbour, and for the last few steps, which are stored after the loop.  The other accesses
   take a vector of consecutive elements for each row, and are transposed.

   Where a value takes several vectors, the rows are dealt out to them in turn.  Then only one of
   them is shuffled to reach the next row. */
#include "wavefront.h"

#include "loopopt/wavefront.h"
#include "shuffles.h"

enum { MAX_STEPS = LO_MAX_TRANSPOSED };
_Static_assert((int)LO_MAX_LINK_STEPS <= (int)MAX_STEPS, "a link reaches back one pass at most");

typedef struct track {
  int values[MAX_STEPS];                 /* of an access, in each step of the pass */
  const int *waiting[LO_MAX_LINK_STEPS]; /* the variables of its link */
} track;

typedef struct front {
  lo_writer *w;
  lo_emitter *e;
  const lo_run *runs; /* the statements of the first row, then of the second... */
  const lo_wavefront *wave;
  track *tracks; /* for each access */
  int rows, steps;
  int groups; /* how many vectors the narrowest values take */
} front;

static bool is_store(const lo_wave_access *access) {
  return access->node->op == LO_OP_STORE;
}

static const lo_type *lane_type(const front *f, const lo_type *type) {
  return lo_is_widened_in_lanes(type) ? lo_integer_type(f->e, LO_LEAST_WAVE_LANE_BYTES, true)
                                      : type;
}

static int row_in(const front *f, int lane) {
  int in_group = f->rows / f->groups;
  return lane % in_group * f->groups + lane / in_group;
}

static int lane_of(const front *f, int row) {
  return row % f->groups * (f->rows / f->groups) + row / f->groups;
}

static const lo_place *place_of(const front *f, const lo_wave_access *access, int row) {
  const lo_run *run = &f->runs[row * f->w->kernel->statement_count + access->position];
  return &f->w->places.items[run->places[access->number]];
}

static lo_instruction in_memory(const front *f, const lo_wave_access *access, int row, int step) {
  lo_request request = {.place = place_of(f, access, row), .node = access->node, .address = -1};
  return lo_access_in_lane(f->w, &request, access->node->op, step);
}

static int load_element(const front *f, lo_stream *stream, const lo_wave_access *access, int row,
                        int step) {
  const lo_type *type = access->node->type;
  int element = access->moves ? lo_append(f->e, stream, in_memory(f, access, row, step), type)
                              : lo_read_fixed_place(f->w, place_of(f, access, row));
  return lo_convert(f->e, lane_type(f, type), element);
}

static void store_element(const front *f, lo_stream *stream, const lo_wave_access *access, int row,
                          int step, int value) {
  int kept_in = place_of(f, access, row)->kept_in, element = lo_lane(f->e, value, lane_of(f, row));
  if (kept_in >= 0) {
    lo_assign(f->e, stream, kept_in, element);
    return;
  }
  lo_instruction store = in_memory(f, access, row, step);
  store.args[1] = element;
  lo_append(f->e, stream, store, NULL);
}

/* What LOAD reads in STEP, each row's element in the place of the row MOVED further on.  One lane
 * may be unused. */
static int gather(const front *f, lo_stream *stream, const lo_wave_access *load, int step,
                  int moved) {
  const lo_type *type = lane_type(f, load->node->type);
  int *lanes = LO_NEW(f->e->arena, int, f->rows);
  for (int lane = 0; lane < f->rows; lane++) {
    int row = row_in(f, lane) - moved;
    lanes[lane] = row >= 0 && row < f->rows ? load_element(f, stream, load, row, step)
                                            : lo_constant(f->e, type, 0);
  }
  return lo_of_vectors(f->e, type, lo_vectors(f->e, lo_of_lanes(f->e, type, lanes)));
}

static int width_of(const front *f, const lo_wave_access *access) {
  return f->e->vector_bytes / access->node->type->size;
}

/* The step whose element is number I in the vector of the steps from FIRST on. */
static int step_at(const front *f, const lo_wave_access *access, int first, int i) {
  return first + (access->direction > 0 ? i : width_of(f, access) - 1 - i);
}

static void load_transposed(const front *f, int a, int first) {
  lo_emitter *e = f->e;
  const lo_wave_access *load = &f->wave->accesses[a];
  const lo_type *vector = lo_vector_type(e, load->node->type);
  int width = vector->lanes, count = f->rows / width, square[MAX_STEPS];
  int *columns = LO_NEW(e->arena, int, width *count);
  for (int v = 0; v < count; v++) {
    for (int i = 0; i < width; i++)
      square[i] = lo_append(
          e, &e->inside, in_memory(f, load, row_in(f, v * width + i), step_at(f, load, first, 0)),
          vector);
    lo_transpose(e, square);
    for (int i = 0; i < width; i++)
      columns[i * count + v] = square[i];
  }
  for (int i = 0; i < width; i++, columns += count)
    f->tracks[a].values[step_at(f, load, first, i)] = lo_of_vectors(e, load->node->type, columns);
}

static void store_transposed(const front *f, int a, int first) {
  lo_emitter *e = f->e;
  const lo_wave_access *access = &f->wave->accesses[a];
  int width = width_of(f, access), square[MAX_STEPS];
  for (int v = 0; v < f->rows / width; v++) {
    for (int i = 0; i < width; i++)
      square[i] = lo_vectors(e, f->tracks[a].values[step_at(f, access, first, i)])[v];
    lo_transpose(e, square);
    for (int i = 0; i < width; i++) {
      lo_instruction store =
          in_memory(f, access, row_in(f, v * width + i), step_at(f, access, first, 0));
      store.args[1] = square[i];
      lo_append(e, &e->inside, store, NULL);
    }
  }
}

static int follow_link(const front *f, int a, int step) {
  lo_emitter *e = f->e;
  const lo_wave_access *load = &f->wave->accesses[a];
  lo_link link = load->link;
  int value = step >= link.steps ? f->tracks[link.access].values[step - link.steps]
                                 : lo_wide_value_of(e, &e->inside, f->tracks[a].waiting[step],
                                                    lane_type(f, load->node->type));
  if (!link.lanes)
    return value;
  return lo_shift_lanes(e, value, f->groups, load_element(f, &e->inside, load, 0, step));
}

static int emit_load(const front *f, int a, int step) {
  const lo_wave_access *load = &f->wave->accesses[a];
  int *values = f->tracks[a].values;
  if (load->link.access >= 0)
    values[step] = follow_link(f, a, step);
  else if (!load->moves)
    values[step] = values[0];
  else if (!load->direction)
    values[step] = gather(f, &f->e->inside, load, step, 0);
  else if (step % width_of(f, load) == 0)
    load_transposed(f, a, step);
  return values[step];
}

static void emit_store(const front *f, int a, int step, int value) {
  const lo_wave_access *store = &f->wave->accesses[a];
  f->tracks[a].values[step] = value;
  if (store->temporary)
    return;
  if (store->link.lanes)
    store_element(f, &f->e->inside, store, f->rows - 1, step, value);
  else if (store->link.access < 0 && (step + 1) % width_of(f, store) == 0)
    store_transposed(f, a, step + 1 - width_of(f, store));
}

/* The statement whose accesses start with number A; returns the number after its last. */
static int emit_statement(const front *f, int a, int step) {
  const lo_run *run = &f->runs[f->wave->accesses[a].position];
  const lo_node *nodes = run->statement->nodes;
  int count = run->statement->node_count, *registers = LO_NEW(f->e->arena, int, count);
  bool *constants = LO_NEW(f->e->arena, bool, count), *others = LO_NEW(f->e->arena, bool, count);
  for (int n = 0; n < count; n++) {
    constants[n] = nodes[n].op == LO_OP_CONSTANT || nodes[n].op == LO_OP_EXTERNAL;
    others[n] = !constants[n] && !nodes[n].access;
  }
  lo_emit_more(f->w, run, registers, constants, NULL);
  for (int n = 0; n < count; n++)
    if (constants[n])
      registers[n] = lo_convert(f->e, lane_type(f, nodes[n].type), registers[n]);
  for (; !is_store(&f->wave->accesses[a]); a++)
    registers[f->wave->accesses[a].number] = emit_load(f, a, step);
  lo_emit_more(f->w, run, registers, others, NULL);
  if (!f->e->failed)
    emit_store(f, a, step, registers[nodes[count - 1].args[1]]);
  return a + 1;
}

static void fill_links(const front *f) {
  lo_emitter *e = f->e;
  for (int a = 0; a < f->wave->count; a++) {
    const lo_wave_access *access = &f->wave->accesses[a];
    for (int step = 0; step < access->link.steps; step++)
      f->tracks[a].waiting[step] = lo_wide_variable(
          e, &e->outside,
          is_store(access) ? lo_constant(e, access->node->type, 0)
                           : gather(f, &e->outside, access, step, access->link.lanes));
    if (!is_store(access) && access->link.access < 0 && !access->moves)
      f->tracks[a].values[0] = gather(f, &e->outside, access, 0, 0);
  }
}

static void pass_links_on(const front *f) {
  for (int a = 0; a < f->wave->count; a++) {
    const lo_wave_access *access = &f->wave->accesses[a];
    for (int i = 0; i < access->link.steps; i++) {
      const track *from = &f->tracks[is_store(access) ? a : access->link.access];
      lo_wide_assign(f->e, &f->e->inside, f->tracks[a].waiting[i],
                     from->values[f->steps - access->link.steps + i]);
    }
  }
}

/* The counter is that of the last pass. */
static void empty_links(const front *f) {
  lo_emitter *e = f->e;
  for (int a = 0; a < f->wave->count; a++) {
    const lo_wave_access *store = &f->wave->accesses[a];
    for (int i = 0; is_store(store) && i < store->link.steps; i++) {
      int value = lo_wide_value_of(e, &e->outside, f->tracks[a].waiting[i], store->node->type);
      for (int row = 0; row < f->rows; row++)
        store_element(f, &e->outside, store, row, f->steps - store->link.steps + i, value);
    }
  }
}

static void emit_passes(const front *f, int next, int last_start) {
  lo_emitter *e = f->e;
  int *counter = &e->symbols[f->w->counter];
  int steps = lo_constant(e, e->nest->region->index_type, f->steps);
  *counter = lo_value_of(e, &e->outside, next);
  fill_links(f);
  lo_append(e, &e->inside, lo_control(LO_OP_LOOP, -1, LO_MANY_TRIPS), NULL);
  *counter = lo_value_of(e, &e->inside, next);
  for (int step = 0; step < f->steps; step++)
    for (int a = 0; a < f->wave->count && !e->failed;)
      a = emit_statement(f, a, step);
  if (e->failed)
    return;
  pass_links_on(f);
  int after = lo_binary(e, LO_OP_ADD, *counter, steps);
  lo_assign(e, &e->inside, next, after);
  lo_append(e, &e->inside,
            lo_instruction_of(LO_OP_END_LOOP, lo_binary(e, LO_OP_LE, after, last_start), -1), NULL);
  lo_flush_inside(e);
  *counter = lo_binary(e, LO_OP_SUB, lo_value_of(e, &e->outside, next), steps);
  empty_links(f);
}

static const lo_wavefront *wave_of(const lo_writer *w) {
  return lo_find_wavefront(w->e->nest, w->kernel->statements, w->kernel->loop, w->kernel->graph);
}

static int plus(lo_emitter *e, int count, int constant) {
  return lo_binary(e, LO_OP_ADD, count, lo_constant(e, e->nest->region->index_type, constant));
}

int lo_last_before_wavefront(lo_writer *w, int next, int last) {
  lo_emitter *e = w->e;
  int steps = wave_of(w)->lead_in;
  return steps
             ? lo_binary(e, LO_OP_MIN, last, plus(e, lo_value_of(e, &e->outside, next), steps - 1))
             : -1;
}

/* CONDITION, and that the first and the last row of the block may run in lanes. */
static int with_safe_rows(const front *f, int condition) {
  lo_emitter *e = f->e;
  const lo_type *index = e->nest->region->index_type;
  for (int i = 0; i < f->wave->rows.count; i++)
    for (int row = 0; row < f->rows; row += f->rows - 1) {
      const lo_call *call = &f->runs[row * f->w->kernel->statement_count].call;
      int room = lo_evaluate(e, index, lo_for_call(e, f->wave->rows.bounds[i], call));
      condition = lo_binary(e, LO_OP_AND, condition,
                            lo_binary(e, LO_OP_GE, room, lo_constant(e, index, 0)));
    }
  return condition;
}

void lo_emit_wavefront(lo_writer *w, const lo_run *runs, int next, int last) {
  lo_emitter *e = w->e;
  front f = {w, e, runs, wave_of(w), .rows = w->kernel->jams[0].factor};
  f.tracks = LO_NEW(e->arena, track, f.wave->count);
  f.steps = w->kernel->vector_bytes / f.wave->narrowest;
  f.groups = f.rows / f.steps;
  f.steps = f.steps < LO_MAX_LINK_STEPS ? LO_MAX_LINK_STEPS : f.steps;
  int last_start = plus(e, last, 1 - f.steps - f.wave->lead_out);
  int has_pass = lo_binary(e, LO_OP_LE, lo_value_of(e, &e->outside, next), last_start);
  lo_scope_mark scope = lo_open_if(e, with_safe_rows(&f, has_pass));
  lo_use_lanes(e, f.rows, w->kernel->vector_bytes);
  emit_passes(&f, next, last_start);
  lo_use_lanes(e, 0, 0);
  lo_close_if(e, scope);
}

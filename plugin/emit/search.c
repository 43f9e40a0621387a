/* Look ahead for the first iteration that might stop a leap (leap.h).

   The source reads the first element that has not been looked at, and so the rest of its aligned
   vector may be read.  Scalar iterations go up to a boundary of the first stream, and then each
   vector of it is aligned.  A second stream has other boundaries.  So each window ends at a
   boundary of one of the two, and begins among elements that have been looked at already:

       first    |-------|-------|-------|
       second      |-------|-------|
       windows     [=======]               and so on, in turn
                        [=======]

   The loads for one stop are made only once those before it have not been met in the window. */
#include "leap.h"
#include "writer.h"

typedef struct scanner {
  lo_writer w;
  const lo_search *search;
  lo_run runs[LO_MAX_STATEMENTS];
  int next; /* the variable that says how many iterations do not stop */
} scanner;

static int index_constant(lo_emitter *e, int64_t value) {
  return lo_constant(e, e->nest->region->index_type, value);
}

/* Leave the loop if an iteration of the window from START on stops. */
static void look_at(scanner *s, int start) {
  lo_emitter *e = s->w.e;
  e->symbols[s->w.counter] = start;
  lo_forget_places(&s->w);
  for (int r = 0; r < s->search->count && !e->failed; r++) {
    const int *registers = lo_emit_nodes(&s->w, &s->runs[r], NULL);
    if (!e->failed && (s->search->deciding >> s->search->order[r] & 1)) {
      int stops = lo_any_lane(e, registers[lo_statement_store(s->runs[r].statement)->args[1]]);
      lo_append(e, &e->inside, lo_control(LO_OP_BREAK, stops, LO_FEW_TRIPS), NULL);
    }
  }
}

/* While a whole step fits before END, look at the windows that end ENDS after the next iteration.
 */
static void scan(scanner *s, int end, int lanes, const int *ends, int window_count) {
  lo_emitter *e = s->w.e;
  int step = index_constant(e, lanes), last = lo_binary(e, LO_OP_SUB, end, step);
  lo_scope_mark scope =
      lo_open_if(e, lo_binary(e, LO_OP_LE, lo_value_of(e, &e->outside, s->next), last));
  lo_use_lanes(e, lanes > 1 ? lanes : 0, lanes > 1 ? s->search->vector_bytes : 0);
  lo_append(e, &e->inside, lo_control(LO_OP_LOOP, -1, LO_MANY_TRIPS), NULL);
  int now = lo_value_of(e, &e->inside, s->next);
  for (int i = 0; i < window_count; i++) {
    look_at(s, lo_binary(e, LO_OP_ADD, now, lo_binary(e, LO_OP_SUB, ends[i], step)));
    lo_assign(e, &e->inside, s->next, lo_binary(e, LO_OP_ADD, now, ends[i]));
  }
  int again = lo_binary(e, LO_OP_LE, lo_binary(e, LO_OP_ADD, now, step), last);
  lo_append(e, &e->inside, lo_instruction_of(LO_OP_END_LOOP, again, -1), NULL);
  lo_flush_inside(e);
  lo_use_lanes(e, 0, 0);
  lo_close_if(e, scope);
}

/* How many iterations STREAM takes from count FROM to the edge of a vector, if it is not at one.
   ALIGNED learns whether its elements are, without which it never gets there. */
static int distance_to_edge(scanner *s, const lo_node *stream, int from, int *aligned) {
  lo_emitter *e = s->w.e;
  const lo_type *index = e->nest->region->index_type;
  int64_t stride = 0, size = stream->type->size;
  lo_has_constant_stride(e->nest, stream->access, 0, &stride);
  const lo_poly *offset =
      lo_poly_substitute(e->arena, stream->access->offset, LO_COUNTER(0), lo_bind(e, from));
  int address = lo_convert(e, index->wrapping,
                           lo_value_ahead(e, e->nest->arrays[stream->access->array].base));
  address = lo_binary(e, LO_OP_ADD, address, lo_evaluate(e, index->wrapping, offset));
  int bytes = stride > 0 ? lo_binary(e, LO_OP_SUB, lo_constant(e, index->wrapping, 0), address)
                         : lo_binary(e, LO_OP_ADD, address, lo_constant(e, index->wrapping, size));
  bytes = lo_binary(e, LO_OP_AND, lo_convert(e, index, bytes),
                    index_constant(e, s->search->vector_bytes - 1));
  int whole = lo_binary(e, LO_OP_EQ, lo_binary(e, LO_OP_AND, bytes, index_constant(e, size - 1)),
                        index_constant(e, 0));
  *aligned = *aligned < 0 ? whole : lo_binary(e, LO_OP_AND, *aligned, whole);
  return lo_binary(e, LO_OP_DIVIDE, bytes, index_constant(e, size));
}

int lo_emit_search(lo_emitter *e, const lo_search *search, int count) {
  const lo_plan kernel = {.kind = LO_PLAN_KERNEL, .statements = search->statements};
  int zero = index_constant(e, 0), one = index_constant(e, 1),
      lanes = index_constant(e, search->lanes);
  scanner s = {.w = {.e = e, .kernel = &kernel, .body = &e->inside},
               .search = search,
               .next = lo_variable(e, &e->outside, zero)};
  int aligned = -1, lead = distance_to_edge(&s, search->streams[0], zero, &aligned),
      ends[] = {lanes, lanes};
  if (search->stream_count > 1) {
    lead = lo_binary(e, LO_OP_ADD, lead, lanes);
    ends[0] = distance_to_edge(&s, search->streams[1], lead, &aligned);
  }
  s.w.counter = LO_FIRST_SCRATCH + e->symbol_count;
  const lo_poly *counter = lo_bind(e, s.next);
  for (int r = 0; r < search->count; r++)
    s.runs[r] = (lo_run){.call = {search->order[r], {counter}},
                         .statement = &e->nest->statements[search->order[r]]};
  if (counter)
    s.w.places = lo_find_places(e, &kernel, s.runs, search->count, s.w.counter,
                                lo_poly_constant(e->arena, 0));
  if (e->failed)
    return zero;
  scan(&s, lo_binary(e, LO_OP_MIN, lead, count), 1, &one, 1);
  int reached = lo_binary(e, LO_OP_EQ, lo_value_of(e, &e->outside, s.next), lead);
  lo_scope_mark scope = lo_open_if(e, lo_binary(e, LO_OP_AND, aligned, reached));
  scan(&s, count, search->lanes, ends, search->stream_count > 1 ? 2 : 1);
  lo_close_if(e, scope);
  return lo_value_of(e, &e->outside, s.next);
}

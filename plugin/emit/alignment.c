/* Find the iterations that come before a vector loop's last store is aligned.  A store across two
   cache lines takes twice as long, and so do the loads of the same column of a grid. */
#include "alignment.h"

int lo_last_unaligned(lo_writer *w, const lo_run *run, int next, int last) {
  lo_emitter *e = w->e;
  const lo_type *index = e->nest->region->index_type, *address = index->wrapping;
  const lo_node *store = lo_statement_store(run->statement);
  int first = e->symbols[w->counter] = lo_value_of(e, &e->outside, next);
  lo_request request = {.place = lo_stored_place(w, run), .node = store, .address = -1};
  lo_instruction access = lo_access_in_lane(w, &request, LO_OP_STORE, 0);
  int to_boundary = lo_binary(e, LO_OP_SUB, lo_constant(e, address, -access.constant),
                              lo_convert(e, address, access.args[0]));
  int bytes =
      lo_binary(e, LO_OP_AND, to_boundary, lo_constant(e, address, w->kernel->vector_bytes - 1));
  int counts = lo_binary(e, LO_OP_DIVIDE, lo_convert(e, index, bytes),
                         lo_constant(e, index, store->type->size));
  int before = lo_binary(e, LO_OP_SUB, first, lo_constant(e, index, 1));
  return lo_binary(e, LO_OP_MIN, last, lo_binary(e, LO_OP_ADD, before, counts));
}

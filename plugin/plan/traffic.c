/* What the accesses of an innermost loop ask of the caches. */
#include <stdlib.h>

#include "tally.h"

/* Whether an access on the same cache line has been counted. */
static bool shares_line(const lo_tally *t, const lo_node *node) {
  int64_t gap = 0;
  for (int i = 0; i < t->seen_count - 1; i++) {
    const lo_node *old = t->seen[i];
    if (old->op == node->op && old->access->array == node->access->array &&
        lo_poly_gap(old->access->offset, node->access->offset, &gap) &&
        llabs(gap) < t->p->nest->region->target.line_bytes)
      return true;
  }
  return false;
}

double lo_copies_of(const lo_tally *t, lo_loop_set loops) {
  double copies = 1;
  for (int j = 0; j < t->kernel->jam_count; j++)
    copies *= loops & LO_LOOP_BIT(t->kernel->jams[j].loop) ? t->kernel->jams[j].factor : 1;
  return copies;
}

int64_t lo_stride_in(const lo_tally *t, const lo_node *node, int loop) {
  int line = t->p->nest->region->target.line_bytes;
  if (!node->access->reference) {
    lo_loop_set along = t->scope.along & t->p->nest->arrays[node->access->array].private_in;
    return !along || (along & LO_LOOP_BIT(loop)) ? node->type->size : line;
  }
  int64_t bytes = 0;
  return lo_has_constant_stride(t->p->nest, node->access, loop, &bytes) && llabs(bytes) < line
             ? bytes
             : line;
}

int lo_lines_that_stay(const lo_nest *nest, const lo_access *access, int loop, bool wary) {
  int64_t stride = 0;
  if (!lo_has_constant_stride(nest, access, loop, &stride))
    return wary ? LO_CACHE_WAYS : LO_CACHED_LINES;
  int64_t lines = LO_CACHE_WAYS * (LO_PAGE_BYTES / lo_gcd(stride, LO_PAGE_BYTES));
  return lines < LO_CACHED_LINES ? (int)lines : LO_CACHED_LINES;
}

void lo_count_traffic(lo_tally *t, const lo_node *node, lo_loop_set loops) {
  int line = t->p->nest->region->target.line_bytes;
  int64_t stride = llabs(lo_stride_in(t, node, t->kernel->loop));
  if (!node->access->reference || !node->access->offset || shares_line(t, node))
    return;
  bool streams = stride < line && !(lo_nest_around(t->p->nest, node->loop) & ~loops);
  /* The few lines of a short loop are still in the first cache when it runs again. */
  bool cached =
      t->tiled || t->p->trips[t->kernel->loop] <=
                      lo_lines_that_stay(t->p->nest, node->access, t->kernel->loop, false);
  double each = stride < line ? (double)stride / LO_BYTES_PER_CYCLE
                : cached      ? LO_TILED_MISS_CYCLES
                              : LO_MISS_CYCLES;
  for (int j = 0; j < t->kernel->jam_count; j++)
    if (llabs(lo_stride_in(t, node, t->kernel->jams[j].loop)) < line / 4)
      loops &= ~LO_LOOP_BIT(t->kernel->jams[j].loop);
  t->price.traffic += each * lo_copies_of(t, loops);
  if (streams && lo_copies_of(t, loops) > t->price.streams) {
    t->price.streams = (int)lo_copies_of(t, loops);
    t->price.streamed_bytes = (int)stride;
  }
}

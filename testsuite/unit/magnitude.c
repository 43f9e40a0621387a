/* The limits of the parameters follow the bounds of the schedule, not only those of the source. */
#include "../../plugin/emit/magnitude.h"
#include "seeded.h"

enum { I = LO_COUNTER(0), N = LO_FIRST_PARAMETER, BLOCK = LO_BLOCK_SYMBOL(0) };

static lo_arena arena;
static const lo_type index_type = {.bits = 32};
static const lo_region region = {.index_type = &index_type};

/* SYMBOL runs from 0 to FACTOR * n. */
static lo_step loop_to(int symbol, int64_t factor) {
  const lo_poly *counter = lo_poly_symbol(&arena, symbol);
  lo_domain bounds = lo_domain_with(&arena, (lo_domain){0}, counter);
  bounds =
      lo_domain_with(&arena, bounds, lo_poly_sub(&arena, lo_poly_term(&arena, N, factor), counter));
  return (lo_step){.kind = LO_STEP_LOOP, .symbol = symbol, .bounds = bounds};
}

/* For a source loop to n, which is at most 2^20, and an offset of STRIDE times its counter. */
static bool fits(lo_step *root, int64_t block_size, int64_t stride) {
  lo_nest nest = {.arena = &arena, .region = &region, .loop_count = 1, .parameter_count = 1};
  nest.loops[0].lower = lo_poly_constant(&arena, 0);
  nest.loops[0].upper = lo_poly_symbol(&arena, N);
  lo_schedule schedule = {root, {{0, block_size}}, 1};
  const lo_poly *offset = lo_poly_term(&arena, I, stride);
  return lo_cannot_overflow(&nest, root ? &schedule : NULL, (lo_poly_list){&offset, 1},
                            (const double[]){1 << 20});
}

int main(void) {
  CHECK(fits(NULL, 1, 512));
  CHECK(!fits(NULL, 1, 1024));

  lo_step plain = loop_to(I, 1), long_loop = loop_to(I, 4), huge_bound = loop_to(I, 1024);
  CHECK(fits(&plain, 1, 512));
  CHECK(fits(&long_loop, 1, 128));
  CHECK(!fits(&long_loop, 1, 512));
  CHECK(!fits(&huge_bound, 1, 1));

  lo_step blocks = loop_to(BLOCK, 1);
  CHECK(fits(&blocks, 16, 32));
  CHECK(!fits(&blocks, 64, 32));

  lo_step test = {.kind = LO_STEP_IF};
  test.bounds = lo_domain_with(&arena, test.bounds, lo_poly_term(&arena, N, 2048));
  lo_step *inside = &test;
  plain.children = &inside;
  plain.child_count = 1;
  CHECK(!fits(&plain, 1, 1));
  lo_arena_release(&arena);
  return 0;
}

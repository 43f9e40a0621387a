/* Loop bodies that look for the least or greatest value and its place, in many spellings.  Some are
   a little off, so that no single iteration gives their result. */
#include "generator.h"

enum { FIRST_PAYLOAD = SCALARS / 2 };

static bool strays(const generator *g) {
  return g->with[WITH_NEAR_MISSES] && one_in(4);
}

/* Whether X is better than KEY; with a tie and a NaN counted either way. */
static int beats(generator *g, int x, int key, bool greatest) {
  builder *b = &g->b;
  bool swapped = one_in(2), negated = one_in(4);
  lo_op op = (greatest ^ swapped ^ negated ? LO_OP_GT : LO_OP_LT) + below(2);
  bool quiet =
      type_of_value(b, x)->kind == LO_TYPE_REAL && !b->region->target.finite_math && one_in(8);
  int test = add_operation(b, op, quiet ? CODE_UNORDERED : (int)op, &b->types->boolean,
                           swapped ? key : x, swapped ? x : key, -1);
  return negated ? add_simple(b, LO_OP_NOT, test, -1) : test;
}

static void set_payload(generator *g, int scalar) {
  builder *b = &g->b;
  const lo_type *type = type_of_value(b, b->variables[scalar]);
  int value = strays(g)   ? convert(g, type, b->variables[below(SCALARS)])
              : one_in(3) ? random_value(g, type, below(2))
                          : convert(g, type, counter_at(g, g->depth - 1));
  if (one_in(5))
    store_to(g, place_at(g, 0, (pattern){-1, 0, -1, .stride = 1, .offset = scalar}),
             convert(g, g->sample->arrays[0].element, value));
  else
    b->variables[scalar] = value;
}

/* Leaves open the IF in which KEY is won. */
static construct challenge(generator *g, int key, int x, bool greatest) {
  builder *b = &g->b;
  int old = b->variables[key];
  bool apart = one_in(4);
  if (apart)
    b->variables[key] = one_in(2) ? combine(g, greatest ? LO_OP_MAX : LO_OP_MIN, x, old)
                                  : add_select(b, beats(g, x, old, greatest), x, old);
  construct won = open_if(b, beats(g, x, old, greatest ^ strays(g)));
  if (!apart)
    b->variables[key] = strays(g) ? random_value(g, type_of_value(b, x), 0) : x;
  if (!one_in(3))
    set_payload(g, FIRST_PAYLOAD + (strays(g) ? !key : key));
  return won;
}

static void add_challenges(generator *g) {
  builder *b = &g->b;
  const lo_type *type = type_of_value(b, b->variables[0]),
                *other = type_of_value(b, b->variables[1]);
  if (type->kind == LO_TYPE_BOOLEAN || one_in(8)) {
    set_payload(g, FIRST_PAYLOAD);
    return;
  }
  bool greatest = one_in(2), two = other->kind != LO_TYPE_BOOLEAN && one_in(3);
  int x = random_value(g, type, below(2));
  construct won = challenge(g, 0, x, greatest);
  bool otherwise = two && one_in(2);
  otherwise ? open_else(b, &won) : close_if(b, &won);
  if (two) {
    x = other == type && !one_in(4) ? x : random_value(g, other, 0);
    construct second = challenge(g, 1, x, greatest == one_in(6));
    close_if(b, &second);
  }
  if (otherwise)
    close_if(b, &won);
}

void add_selection(generator *g) {
  builder *b = &g->b;
  bool guarded = one_in(3);
  construct guard = guarded ? open_if(b, random_condition(g, 1)) : (construct){0};
  add_challenges(g);
  if (guarded)
    close_if(b, &guard);
  if (one_in(8))
    store_to(g, place_at(g, 0, (pattern){-1, 0, -1, .stride = 1}),
             convert(g, g->sample->arrays[0].element, b->variables[0]));
}

/* Check that two lives of a variable that are given the same cell are never alive together.

   A life is one value of each counter that subscripts the variable.  Such a loop is settled at a
   step if its counter is set further out, or is within a block that the buffer holds.  Where all
   are settled, lives have different cells.  Until then each step must run a life all in one
   iteration or one child, and a list of copies must finish it before it reuses the cell. */
#include "validator.h"

typedef struct variable {
  lo_validator *v;
  lo_loop_set private_in;
  const int64_t *sizes;
  lo_statement_set users;
} variable;

static lo_statement_set users_of(const lo_nest *nest, int array) {
  lo_statement_set users = 0;
  for (int s = 0; s < nest->statement_count; s++)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_node *node = &nest->statements[s].nodes[n];
      users |= lo_is_access(node) && node->access->array == array ? LO_STATEMENT_BIT(s) : 0;
    }
  return users;
}

static lo_blocking blocking_of(const lo_validator *v, int symbol) {
  return symbol >= LO_BLOCK_SYMBOL(0) ? v->schedule->blockings[symbol - LO_BLOCK_SYMBOL(0)]
                                      : (lo_blocking){symbol - LO_COUNTER(0), 1};
}

static void check_loop(const variable *x, const lo_step *step) {
  lo_validator *v = x->v;
  LO_EACH (a, step->statements & x->users)
    LO_EACH (b, step->statements & x->users) {
      lo_extent saved = lo_save(v);
      lo_suppose_all(v->supposed, LO_FIRST, v->nest->statements[a].domain);
      lo_suppose_all(v->supposed, LO_SECOND, v->nest->statements[b].domain);
      lo_suppose_advance(v->supposed, step->symbol, 1, LO_UNLIMITED);
      lo_rule_out(v, saved, LO_FLAW_STORAGE);
    }
}

static void check_sequence(const variable *x, const lo_step *step) {
  for (int i = 0; i < step->child_count; i++)
    for (int j = 0; j < i; j++)
      LO_EACH (a, step->children[i]->statements & x->users)
        LO_EACH (b, step->children[j]->statements & x->users)
          lo_require(x->v, lo_never_between(x->v, a, step->children[i], b, step->children[j]),
                     LO_FLAW_STORAGE);
}

static lo_loop_set differing_loops(const lo_kernel_part *part, int p, int q) {
  lo_loop_set loops = 0;
  for (int j = 0; j < part->kernel->jam_count; j++)
    if (part->copies[p].offsets[j] != part->copies[q].offsets[j])
      loops |= LO_LOOP_BIT(part->kernel->jams[j].loop);
  return loops;
}

static void check_copies(const variable *x, const lo_kernel_part *part, lo_loop_set unsettled) {
  for (int p = 0; p < part->copy_count; p++) {
    bool reused = false;
    for (int q = p + 1; (x->users >> part->copies[p].statement & 1) && q < part->copy_count; q++)
      if (x->users >> part->copies[q].statement & 1) {
        lo_loop_set differing = differing_loops(part, p, q);
        lo_require(x->v, !reused || (differing & x->private_in), LO_FLAW_STORAGE);
        reused |= (differing & unsettled) != 0;
      }
  }
}

/* The two instances are supposed to be in one life, and in one run of STEP. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as a route */
static void walk(const variable *x, const lo_step *step, lo_loop_set unsettled) {
  lo_validator *v = x->v;
  if (v->flaw || !unsettled || !(step->statements & x->users))
    return;
  lo_extent saved = lo_save(v);
  if (step->symbol) {
    lo_blocking blocking = blocking_of(v, step->symbol);
    if (!(x->private_in & LO_LOOP_BIT(blocking.loop)))
      check_loop(x, step);
    else if (blocking.size == 1 || blocking.size <= x->sizes[blocking.loop])
      unsettled &= ~LO_LOOP_BIT(blocking.loop);
    lo_suppose_advance(v->supposed, step->symbol, 0, 0);
  }
  if (step->kind == LO_STEP_SEQUENCE)
    check_sequence(x, step);
  if (step->kind == LO_STEP_KERNEL)
    check_copies(x, &step->part, unsettled);
  for (int c = 0; c < step->child_count; c++)
    walk(x, step->children[c], unsettled);
  lo_restore(v, saved);
}

/* A kernel's loop moves through a buffer without wrapping round.  A register block has a check of
   its own, since its temporaries use no buffer. */
static bool stays_in_buffer(const variable *x, const lo_route *route) {
  int loop = route->step->part.kernel->loop;
  if (loop < 0 || !(route->step->statements & x->users) || !(x->private_in & LO_LOOP_BIT(loop)) ||
      !x->sizes[loop] || route->step->part.kernel->block)
    return true;
  LO_EACH (b, route->blocked) {
    lo_blocking blocking = x->v->schedule->blockings[b];
    if (blocking.loop == loop && x->sizes[loop] % blocking.size == 0)
      return true;
  }
  return false;
}

void lo_check_storage(lo_validator *v, int array, const lo_storage *storage) {
  variable x = {v, v->nest->arrays[array].private_in, storage->sizes, users_of(v->nest, array)};
  lo_extent saved = lo_save(v);
  LO_EACH (loop, x.private_in)
    lo_suppose_advance(v->supposed, LO_COUNTER(loop), 0, 0);
  walk(&x, v->schedule->root, x.private_in);
  lo_restore(v, saved);
  for (int r = 0; r < v->route_count; r++)
    lo_require(v, stays_in_buffer(&x, v->routes[r]), LO_FLAW_STORAGE);
}

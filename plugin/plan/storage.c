/* Which variables a plan must keep in buffers, and how large those are. */
#include "planner.h"

typedef struct frame {
  const lo_plan *plan;
  lo_loop_set done;
  lo_storage blocks;
} frame;

static bool lies_inside(const lo_storage *storage, int loop, int other) {
  if ((storage->along >> loop & 1) != (storage->along >> other & 1))
    return storage->along >> loop & 1;
  return storage->sizes[loop] != storage->sizes[other]
             ? storage->sizes[loop] > storage->sizes[other]
             : loop > other;
}

int64_t lo_buffer_step(const lo_array *variable, const lo_storage *storage, int loop) {
  int64_t cells = 1, padding = variable->is_panel ? LO_PANEL_PADDING / variable->type->size : 0;
  LO_EACH (other, variable->private_in)
    if (storage->sizes[other] && (loop < 0 || lies_inside(storage, other, loop)))
      cells *= storage->sizes[other] + (storage->along >> other & 1 ? padding : 0);
  return cells;
}

static void keep_block(lo_storage *storage, const lo_storage *blocks, int loop) {
  int64_t size = blocks->sizes[loop];
  storage->sizes[loop] = size > 1 ? INT64_C(2) << (63 - __builtin_clzll((uint64_t)size - 1)) : size;
  storage->along |= blocks->along & LO_LOOP_BIT(loop);
}

/* A variable whose users a sequence separates keeps a block's worth of values.  NULL if they would
   not fit the stack. */
lo_storage *lo_assign_storage(const lo_planner *p, const lo_plan *plan) {
  const lo_nest *nest = p->nest;
  lo_storage *storage = LO_NEW(p->arena, lo_storage, nest->array_count);
  frame *frames = NULL;
  int count = 0;
  int64_t total = 0;
  *LO_APPEND(p->arena, frames, count) = (frame){.plan = plan};
  for (int i = 0; i < count; i++) {
    frame f = frames[i];
    const lo_plan *node = f.plan;
    f.done |= node->kind == LO_PLAN_LOOP ? LO_LOOP_BIT(node->loop) : 0;
    if (node->kind == LO_PLAN_BLOCKS)
      f.blocks.sizes[node->loop] = node->size;
    f.blocks.along |= node->along ? LO_LOOP_BIT(node->loop) : 0;
    total += node->block ? node->block->staged_bytes : 0;
    for (int c = 0; c < node->child_count; c++) {
      f.plan = node->children[c];
      *LO_APPEND(p->arena, frames, count) = f;
      for (int a = 0; a < nest->array_count; a++)
        if ((p->users[a] & f.plan->statements) &&
            (p->users[a] & node->statements & ~f.plan->statements))
          LO_EACH (loop, nest->arrays[a].private_in & ~f.done)
            keep_block(&storage[a], &f.blocks, loop);
    }
  }
  for (int a = 0; a < nest->array_count; a++) {
    int64_t cells = lo_buffer_step(&nest->arrays[a], &storage[a], -1);
    total += cells > 1 ? cells * nest->arrays[a].type->size : 0;
  }
  return total <= (p->policy.buffer_bytes ? p->policy.buffer_bytes : LO_MAX_STACK_BYTES) ? storage
                                                                                         : NULL;
}

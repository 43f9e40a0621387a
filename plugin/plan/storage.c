/* Which variables a plan must keep in buffers, and how large those are. */
#include "planner.h"

typedef struct frame {
  const lo_plan *plan;
  lo_loop_set done;
  lo_storage blocks;
} frame;

/* A variable whose users a sequence separates keeps a block's worth of values.  NULL if they would
   not fit the stack. */
lo_storage *lo_assign_storage(const lo_planner *p, const lo_plan *plan) {
  const lo_nest *nest = p->nest;
  lo_storage *storage = LO_NEW(p->arena, lo_storage, nest->array_count);
  frame *frames = NULL;
  int count = 0;
  *LO_APPEND(p->arena, frames, count) = (frame){.plan = plan};
  for (int i = 0; i < count; i++) {
    frame f = frames[i];
    const lo_plan *node = f.plan;
    f.done |= node->kind == LO_PLAN_LOOP ? LO_LOOP_BIT(node->loop) : 0;
    if (node->kind == LO_PLAN_BLOCKS)
      f.blocks.sizes[node->loop] = node->size;
    for (int c = 0; c < node->child_count; c++) {
      f.plan = node->children[c];
      *LO_APPEND(p->arena, frames, count) = f;
      for (int a = 0; a < nest->array_count; a++)
        if ((p->users[a] & f.plan->statements) &&
            (p->users[a] & node->statements & ~f.plan->statements))
          LO_EACH (loop, nest->arrays[a].private_in & ~f.done)
            storage[a].sizes[loop] = f.blocks.sizes[loop];
    }
  }
  int64_t total = 0;
  for (int a = 0; a < nest->array_count; a++) {
    int64_t cells = 1;
    LO_EACH (loop, nest->arrays[a].private_in)
      cells *= storage[a].sizes[loop] ? storage[a].sizes[loop] : 1;
    total += cells > 1 ? cells * nest->arrays[a].type->size : 0;
  }
  return total <= (p->policy.buffer_bytes ? p->policy.buffer_bytes : LO_MAX_STACK_BYTES) ? storage
                                                                                         : NULL;
}

/* Memory that is released all at once.  Allocation never returns NULL. */
#ifndef LOOPOPT_ARENA_H
#define LOOPOPT_ARENA_H

#include <stddef.h>

typedef struct lo_chunk lo_chunk;

/* A zeroed arena is empty and ready for use. */
typedef struct lo_arena {
  lo_chunk *chunks;
  size_t left; /* bytes unused in the newest chunk */
  size_t used; /* bytes handed out, in all */
} lo_arena;

/* Zeroed room for COUNT objects of SIZE bytes. */
void *lo_alloc(lo_arena *arena, size_t count, size_t size);
void *lo_copy(lo_arena *arena, const void *items, size_t count, size_t size);
char *lo_format(lo_arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
void lo_arena_release(lo_arena *arena);

/* ITEMS with room for one more than COUNT.  The capacity is implied by the count, so ITEMS must be
   NULL or come from this function. */
void *lo_grow(lo_arena *arena, void *items, size_t count, size_t size);

#define LO_NEW(arena, type, count) ((type *)lo_alloc(arena, (size_t)(count), sizeof(type)))

/* Add one element to the array ITEMS of COUNT elements, and yield its address.  The array may
   move.  The element is zeroed unless COUNT was lowered before. */
#define LO_APPEND(arena, items, count)                                                             \
  ((items) = (__typeof__(items))lo_grow(arena, (void *)(items), (size_t)(count),                   \
                                        sizeof(__typeof__(*(items)))),                             \
   &(items)[(count)++])

#endif

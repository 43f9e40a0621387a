#include "loopopt/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 16 * 1024, FIRST_CAPACITY = 4 };

struct lo_chunk {
  lo_chunk *next;
  alignas(max_align_t) char bytes[];
};

static _Noreturn void out_of_memory(void) {
  fputs("loopopt: out of memory\n", stderr);
  exit(EXIT_FAILURE);
}

void *lo_alloc(lo_arena *arena, size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > (size_t)-1 / 2)
    out_of_memory();
  bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
  if (!arena->chunks || bytes > arena->left) {
    size_t room = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    lo_chunk *chunk = malloc(sizeof *chunk + room);
    if (!chunk)
      out_of_memory();
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->left = room;
  }
  arena->left -= bytes;
  arena->used += bytes;
  return memset(arena->chunks->bytes + arena->left, 0, bytes);
}

void *lo_copy(lo_arena *arena, const void *items, size_t count, size_t size) {
  void *copy = lo_alloc(arena, count, size);
  return count ? memcpy(copy, items, count * size) : copy;
}

void *lo_grow(lo_arena *arena, void *items, size_t count, size_t size) {
  if (!items)
    return lo_alloc(arena, FIRST_CAPACITY, size);
  if (count < FIRST_CAPACITY || (count & (count - 1)) != 0)
    return items;
  return memcpy(lo_alloc(arena, 2 * count, size), items, count * size);
}

char *lo_format(lo_arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = lo_alloc(arena, size, 1);
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

void lo_arena_release(lo_arena *arena) {
  while (arena->chunks) {
    lo_chunk *next = arena->chunks->next;
    free(arena->chunks);
    arena->chunks = next;
  }
  arena->left = arena->used = 0;
}

/* Memory as pages that are made when first touched, so that no array needs a size.  Each byte has
   marks that say how it was used.  Arrays come first in the address space and buffers after them,
   each in a window of its own. */
#include <stdlib.h>

#include "machine.h"

enum { WINDOW_BITS = 32, ROWS_OFFSET = 1 << 28, LONGEST_GAP_STRIDE = 128 };

machine *new_machine(lo_arena *arena, const lo_region *region, const input *input,
                     bool trapping_math) {
  machine *m = LO_NEW(arena, machine, 1);
  m->arena = arena;
  m->region = region;
  m->input = input;
  m->trapping_math = trapping_math;
  m->at = -1;
  return m;
}

void complain(machine *m, fault kind, const char *complaint) {
  m->complaint = m->faults ? m->complaint : complaint;
  m->faults |= 1U << kind;
}

uint64_t window_origin(int array) {
  return (uint64_t)(2 * array + 3) << (WINDOW_BITS - 1);
}

uint64_t window_of(uint64_t address) {
  return (address >> WINDOW_BITS) - 1;
}

uint64_t new_buffer(machine *m, int64_t bytes) {
  if (m->buffer_count == MAX_BUFFERS) {
    complain(m, FAULT_ADDRESS, "too many buffers");
    return 0;
  }
  m->buffer_bytes[m->buffer_count] = bytes;
  return window_origin(MAX_ARRAYS + m->buffer_count++);
}

static void fill(const machine *m, page *p) {
  if (window_of(p->address) >= MAX_ARRAYS) {
    for (int i = 0; i < PAGE_BYTES; i++)
      p->marks[i] = MARK_POISON;
    return;
  }
  const window *w = &m->input->windows[window_of(p->address)];
  uint64_t origin = window_origin((int)window_of(p->address));
  bool table = w->row_bytes && p->address < origin + ROWS_OFFSET / 2;
  int size = table ? m->region->pointer_type->size : w->element->size;
  for (int at = 0; at < PAGE_BYTES; at += size) {
    uint64_t bits =
        table ? origin + ROWS_OFFSET + (int64_t)(p->address + at - origin) / size * w->row_bytes
              : datum(&m->region->target, w->element, m->input->data,
                      m->input->seed + p->address + at);
    for (int i = 0; i < size; i++)
      p->bytes[at + i] = (uint8_t)(bits >> 8 * i);
  }
}

page *page_at(machine *m, uint64_t address) {
  address -= address % PAGE_BYTES;
  page **bucket = &m->buckets[(address / PAGE_BYTES + 101 * window_of(address)) % PAGE_BUCKETS];
  for (page *p = *bucket; p; p = p->next_in_bucket)
    if (p->address == address)
      return p;
  page *p = LO_NEW(m->arena, page, 1);
  p->address = address;
  p->next_in_bucket = *bucket;
  p->next = m->pages;
  fill(m, p);
  return m->pages = *bucket = p;
}

static bool is_valid(const machine *m, uint64_t address, int size) {
  uint64_t at = window_of(address);
  if (address % size || at >= (uint64_t)MAX_ARRAYS + m->buffer_count)
    return false;
  if (at < MAX_ARRAYS && !m->input->windows[at].extent)
    return m->input->windows[at].element;
  int64_t offset = (int64_t)(address - window_origin((int)at));
  return offset >= 0 && offset + size <= (at < MAX_ARRAYS ? m->input->windows[at].extent
                                                          : m->buffer_bytes[at - MAX_ARRAYS]);
}

static page *page_for(machine *m, uint64_t address, int size) {
  if (is_valid(m, address, size))
    return page_at(m, address);
  complain(m, FAULT_ADDRESS, "an access is misaligned, or outside every array and buffer");
  return NULL;
}

number load(machine *m, const lo_type *type, uint64_t address) {
  page *p = page_for(m, address, type->size);
  number value = {.origin = address};
  for (int i = 0, at = address % PAGE_BYTES; p && i < type->size; i++, at++) {
    value.bits |= (uint64_t)p->bytes[at] << 8 * i;
    value.poison |= (p->marks[at] & MARK_POISON) != 0;
    p->marks[at] |= MARK_READ;
  }
  value.bits = extend(type, value.bits);
  return value;
}

void store(machine *m, const lo_type *type, uint64_t address, number value) {
  page *p = page_for(m, address, type->size);
  if (value.poison && window_of(address) < MAX_ARRAYS)
    complain(m, FAULT_POISON, "poison is stored");
  int marks = MARK_WRITTEN | (value.origin != address ? MARK_UPDATED : 0) |
              (value.poison ? MARK_POISON : 0);
  for (int i = 0, at = address % PAGE_BYTES; p && i < type->size; i++, at++) {
    p->bytes[at] = (uint8_t)(value.bits >> 8 * i);
    p->marks[at] = (p->marks[at] & ~MARK_POISON) | marks;
  }
}

static uint8_t *marks_at(machine *m, uint64_t address) {
  return &page_at(m, address)->marks[address % PAGE_BYTES];
}

void mark_gaps(machine *m, const lo_value *reference, uint64_t address) {
  const reference_facts *facts = reference->handle;
  for (int i = 0; i < MAX_STRIDES && !m->faults; i++) {
    int64_t stride = llabs(facts->strides[i]);
    if (stride <= reference->type->size || stride > LONGEST_GAP_STRIDE)
      continue;
    for (uint64_t low = address - stride; low <= address; low += stride) {
      uint64_t other = low == address ? low + stride : low;
      if (!is_valid(m, other, 1) || !(*marks_at(m, other) & (MARK_READ | MARK_WRITTEN)))
        continue;
      for (uint64_t at = low + reference->type->size; at < low + stride; at++)
        *marks_at(m, at) |= MARK_GAP;
    }
  }
}

/* Compare a run of generated code with the run of its source.

   The code must leave the same bits in memory and in the outputs, and write the same bytes, except
   that it need not store a value back where it was loaded.  It may
   read what the source accesses, the gaps between elements that the source accesses a short
   constant stride apart, and a declared object.  It may raise only exceptions that the source does.
   Code that falls back on the original is held to the last two rules. */
#include "machine.h"

static void complain_at(machine *m, fault kind, const char *what, uint64_t address) {
  if (m->faults & 1U << kind)
    return;
  int array = (int)window_of(address);
  complain(m, kind,
           lo_format(m->arena, "byte %lld of array %d %s",
                     (long long)(address - window_origin(array)), array, what));
}

static bool is_in_object(const input *input, uint64_t address) {
  int array = (int)window_of(address);
  return address - window_origin(array) < (uint64_t)input->windows[array].extent;
}

static void compare_pages(machine *m, const page *source, const page *new) {
  for (int i = 0; i < PAGE_BYTES; i++) {
    uint64_t address = source->address + i;
    if (new->marks[i] & MARK_READ && !source->marks[i] && !is_in_object(m->input, address))
      complain_at(m, FAULT_EXTRA_READ, "is read, but not by the source", address);
    if (!m->committed)
      continue;
    if (new->marks[i] & ~source->marks[i] & MARK_WRITTEN)
      complain_at(m, FAULT_EXTRA_WRITE, "is written, but not by the source", address);
    if (source->marks[i] & MARK_UPDATED && !(new->marks[i] & MARK_WRITTEN))
      complain_at(m, FAULT_MISSING_WRITE, "is written only by the source", address);
    if (source->bytes[i] != new->bytes[i])
      complain_at(m, FAULT_CONTENTS, "differs", address);
  }
}

void compare_runs(machine *source, machine *new) {
  for (const page *p = new->pages; p; p = p->next)
    if (window_of(p->address) < MAX_ARRAYS)
      page_at(source, p->address);
  for (const page *p = source->pages; p; p = p->next)
    compare_pages(new, p, page_at(new, p->address));
  for (int i = 0; new->committed &&i < MAX_OUTPUTS; i++)
    if (source->has_output[i] != new->has_output[i] || new->outputs[i].poison ||
        source->outputs[i].bits != new->outputs[i].bits)
      complain(new, FAULT_OUTPUT,
               lo_format(new->arena, "output %d is %#llx%s, not %#llx", i,
                         (unsigned long long)new->outputs[i].bits,
                         new->has_output[i] && !new->outputs[i].poison ? "" : " (unset or poison)",
                         (unsigned long long)source->outputs[i].bits));
  if (new->trapping_math &&new->exceptions & ~source->exceptions)
    complain(new, FAULT_EXCEPTION,
             lo_format(new->arena, "the floating-point exceptions are %#x, not %#x",
                       new->exceptions, source->exceptions));
}

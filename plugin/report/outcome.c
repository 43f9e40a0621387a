/* What became of a loop, in one sentence: its vectors and its gain, or the one thing that stops it.
 */
#include "loopopt/writers.h"

const char *lo_word_reason(lo_arena *arena, const lo_loop_report *loop) {
  if (!loop->reason || loop->wording)
    return loop->wording;
  return lo_format(arena, "%s%s", lo_reason_wording(loop->reason),
                   loop->detail ? lo_format(arena, " (%s)", loop->detail) : "");
}

static const char *with_reason(lo_arena *arena, const char *head, const lo_loop_report *loop) {
  if (!loop->reason)
    return head;
  return lo_format(arena, "%s: %s [%s]", head, lo_word_reason(arena, loop),
                   lo_reason_name(loop->reason));
}

static const char *new_code_text(lo_arena *arena, const lo_loop_report *loop) {
  bool vector = loop->vectorized == LO_VECTORIZED_YES || loop->vectorized == LO_VECTORIZED_PARTLY;
  bool fallback = true;
  const char *text = !vector                                 ? "restructured in scalar code"
                     : loop->vectorized == LO_VECTORIZED_YES ? "vectorized"
                                                             : "partly vectorized";
  for (int i = 0; i < loop->kernel_count; i++) {
    const lo_kernel_report *kernel = &loop->kernels[i];
    const char *width = vector ? lo_format(arena, " in %d-byte vectors", kernel->vector_bytes) : "";
    text = lo_format(arena, "%s%s%s for %s, estimated speed-up %.1f", text, i ? ";" : "", width,
                     kernel->isa, kernel->gain);
    fallback &= kernel->dispatched;
  }
  return fallback ? lo_format(arena, "%s; other processors run the original", text) : text;
}

static const char *inner_text(lo_arena *arena, const lo_loop_report *loop) {
  switch (loop->vectorized) {
  case LO_VECTORIZED_YES:
    return "vectorized with the nest around it";
  case LO_VECTORIZED_PARTLY:
    return with_reason(arena, "partly vectorized with the nest around it", loop);
  default:
    return with_reason(arena, "restructured with the nest around it, in scalar code", loop);
  }
}

static const char *original_text(lo_arena *arena, const lo_loop_report *loop) {
  const char *width =
      loop->vector_bytes ? lo_format(arena, " in %d-byte vectors", loop->vector_bytes) : "";
  if (loop->vectorized == LO_VECTORIZED_YES)
    return with_reason(arena, lo_format(arena, "vectorized by GCC%s", width), loop);
  if (loop->versions_differ)
    return with_reason(arena, "partly vectorized, as only some of GCC's versions of it are", loop);
  if (loop->vectorized == LO_VECTORIZED_PARTLY)
    return with_reason(arena, "partly vectorized, as GCC adds the terms one at a time", loop);
  if (loop->vectorized == LO_VECTORIZED_UNKNOWN && loop->place)
    return "GCC replaced the loop, as it does with a copy, a fill or a count";
  return with_reason(
      arena, loop->reason == LO_REASON_ALREADY_VECTOR ? "left as it is" : "not vectorized", loop);
}

const char *lo_word_outcome(lo_arena *arena, const lo_loop_report *loop) {
  if (loop->kernel_count)
    return new_code_text(arena, loop);
  if (loop->applied)
    return inner_text(arena, loop);
  if (loop->innermost)
    return original_text(arena, loop);
  return with_reason(arena, "outer loop left as it is", loop);
}

bool lo_loop_is_missed(const lo_loop_report *loop) {
  if (loop->innermost)
    return loop->vectorized == LO_VECTORIZED_NO || loop->vectorized == LO_VECTORIZED_PARTLY;
  return loop->reason != LO_REASON_NONE && loop->reason != LO_REASON_IN_GOOD_ORDER &&
         loop->reason != LO_REASON_INNER_LOOP && loop->vectorized != LO_VECTORIZED_YES;
}

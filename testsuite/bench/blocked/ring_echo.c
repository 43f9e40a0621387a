/* An echo from a ring buffer whose size is a power of two. */
struct ring {
  float *slots;
  unsigned mask, head;
};

void ring_echo(struct ring *ring, float *out, const float *in, int frames, unsigned delay,
               float wet) {
  unsigned head = ring->head;
  while (frames-- > 0) {
    float dry = *in++;
    *out++ = dry + wet * ring->slots[(head - delay) & ring->mask];
    ring->slots[head] = dry;
    head = (head + 1) & ring->mask;
  }
  ring->head = head;
}

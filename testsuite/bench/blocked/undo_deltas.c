/* A running sum of 16-bit differences, in place and through memory. */
void undo_deltas(unsigned short *samples, int count) {
  for (int i = 1; i < count; i++)
    samples[i] += samples[i - 1];
}

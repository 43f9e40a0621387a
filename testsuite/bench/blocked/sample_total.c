/* Sums shorts in 64 bits. */
long long sample_total(const short *pcm, int count) {
  long long total = 0;
  for (int i = 0; i < count; i++)
    total += pcm[i];
  return total;
}

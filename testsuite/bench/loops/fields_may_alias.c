/* The bound, the base and the factor live in a struct that the stores might overwrite. */
struct track {
  int *samples;
  int length, gain;
};

void fields_may_alias(struct track *track, const int *in) {
  for (int i = 0; i < track->length; i++)
    track->samples[i] = in[i] * track->gain;
}

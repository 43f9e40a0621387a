/* An ordered sum for each output, with one pointer that walks all the weights. */
struct layer {
  unsigned inputs, outputs;
  const float *weights, *bias;
};

void dense_layer(const struct layer *layer, const float *restrict in, float *restrict out) {
  const float *w = layer->weights;
  for (unsigned o = 0; o < layer->outputs; o++) {
    float sum = layer->bias[o];
    for (unsigned i = 0; i < layer->inputs; i++)
      sum += *w++ * in[i];
    out[o] = sum > 0 ? sum : 0;
  }
}

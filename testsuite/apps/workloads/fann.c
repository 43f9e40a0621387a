/* Trains a network with two hidden layers, sample by sample and then in batches. */
#include "driver.h"

#include <floatfann.h>

enum { INPUTS = 100, OUTPUTS = 10, SAMPLES = 150 };

static void make_sample(unsigned index, unsigned inputs, unsigned outputs, fann_type *input,
                        fann_type *wanted) {
  for (unsigned i = 0; i < inputs; i++)
    input[i] = random_below(2000) / 1000.0f - 1;
  for (unsigned i = 0; i < outputs; i++)
    wanted[i] = input[i] + input[i + outputs] > 0;
}

void step(void) {
  struct fann_train_data *data =
      fann_create_train_from_callback(SAMPLES, INPUTS, OUTPUTS, make_sample);
  struct fann *network = fann_create_standard(4, INPUTS, 120, 50, OUTPUTS);
  require(data && network, "starting");
  fann_set_activation_function_hidden(network, FANN_SIGMOID_SYMMETRIC);
  for (int epoch = 0; epoch < 4; epoch++) {
    fann_set_training_algorithm(network, epoch < 2 ? FANN_TRAIN_INCREMENTAL : FANN_TRAIN_RPROP);
    fann_train_epoch(network, data);
  }
  output(network->weights, network->total_connections * sizeof(fann_type));
  fann_destroy(network);
  fann_destroy_train(data);
}

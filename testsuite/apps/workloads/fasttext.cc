// Trains word vectors with negative sampling and a classifier with softmax, and then predicts.
#include "driver.h"

#include <densematrix.h>
#include <loss.h>
#include <model.h>

namespace {
using namespace fasttext;

constexpr int dimensions = 100, words = 1000, labels = 30;

std::shared_ptr<Matrix> random_matrix(int rows) {
  auto matrix = std::make_shared<DenseMatrix>(rows, dimensions);
  for (int i = 0; i < rows * dimensions; i++)
    matrix->data()[i] = random_below(2000) * 1e-4f - 0.1f;
  return matrix;
}

std::vector<int32_t> random_text(int length) {
  std::vector<int32_t> text(length);
  for (int32_t &word : text)
    word = random_below(1 + random_below(words));
  return text;
}

void train(Model &model, int classes, int length, int examples) {
  Model::State state(dimensions, classes, 1);
  for (int i = 0; i < examples; i++) {
    std::vector<int32_t> text = random_text(length);
    model.update(text, {text[0] % classes}, 0, 0.05f, state);
  }
  for (int i = 0; i < 20; i++) {
    Predictions best;
    model.predict(random_text(length), 3, 0, best, state);
    output(best.data(), best.size() * sizeof best[0]);
  }
}
} // namespace

void step() {
  static std::shared_ptr<Matrix> input = random_matrix(words), contexts = random_matrix(words),
                                 classes = random_matrix(labels);
  static Model skipgram(
      input, contexts,
      std::make_shared<NegativeSamplingLoss>(contexts, 5, std::vector<int64_t>(words, 1)), false);
  static Model classifier(input, classes, std::make_shared<SoftmaxLoss>(classes), true);
  train(skipgram, words, 10, 3000);
  train(classifier, labels, 30, 1200);
  output(static_cast<DenseMatrix &>(*input).data(), words * dimensions * sizeof(real));
}

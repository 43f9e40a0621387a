/* A matrix product, three factorizations, an eigenproblem, and Fourier and wavelet transforms. */
#include "driver.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_fft_complex.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_wavelet.h>

enum { N = 190, SMALL = 90, POINTS = 21600, SAMPLES = 1 << 16 };

static gsl_matrix *random_matrix(size_t n) {
  gsl_matrix *matrix = gsl_matrix_alloc(n, n);
  random_doubles(matrix->data, n * n);
  return matrix;
}

static void finish(gsl_matrix *matrix) {
  output(matrix->data, matrix->size1 * matrix->size2 * sizeof(double));
  gsl_matrix_free(matrix);
}

static void factorize(void) {
  gsl_matrix *a = random_matrix(N), *b = random_matrix(N), *square = random_matrix(N);
  gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, a, a, 0, square);
  gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, square, a, 1, b);
  gsl_linalg_cholesky_decomp1(square);

  gsl_permutation *order = gsl_permutation_alloc(N);
  int sign;
  gsl_linalg_LU_decomp(a, order, &sign);
  gsl_permutation_free(order);

  gsl_vector *tau = gsl_vector_alloc(N);
  gsl_linalg_QR_decomp(b, tau);
  gsl_vector_free(tau);
  finish(a);
  finish(b);
  finish(square);
}

static void diagonalize(void) {
  gsl_matrix *a = random_matrix(SMALL), *vectors = gsl_matrix_alloc(SMALL, SMALL);
  gsl_vector *values = gsl_vector_alloc(SMALL);
  gsl_eigen_symmv_workspace *work = gsl_eigen_symmv_alloc(SMALL);
  gsl_eigen_symmv(a, values, vectors, work);
  output(values->data, SMALL * sizeof(double));
  finish(vectors);
  gsl_eigen_symmv_free(work);
  gsl_vector_free(values);
  gsl_matrix_free(a);
}

static void transform(void) {
  static double data[SAMPLES];
  random_doubles(data, SAMPLES);
  gsl_fft_complex_wavetable *table = gsl_fft_complex_wavetable_alloc(POINTS);
  gsl_fft_complex_workspace *work = gsl_fft_complex_workspace_alloc(POINTS);
  for (int i = 0; i < 4; i++) {
    gsl_fft_complex_forward(data, 1, POINTS, table, work);
    gsl_fft_complex_inverse(data, 1, POINTS, table, work);
  }
  gsl_fft_complex_workspace_free(work);
  gsl_fft_complex_wavetable_free(table);

  gsl_wavelet *wavelet = gsl_wavelet_alloc(gsl_wavelet_daubechies, 12);
  gsl_wavelet_workspace *scratch = gsl_wavelet_workspace_alloc(SAMPLES);
  gsl_wavelet_transform_forward(wavelet, data, 1, SAMPLES, scratch);
  gsl_wavelet_transform_inverse(wavelet, data, 1, SAMPLES, scratch);
  gsl_wavelet_workspace_free(scratch);
  gsl_wavelet_free(wavelet);
  output(data, sizeof data);
}

void step(void) {
  factorize();
  diagonalize();
  transform();
}

#include <warploom/algorithms/gemv.cuh>

using namespace warploom::blas;

#define KERNELS(SUFFIX, T)                                                                                       \
  extern "C" __global__ void gemv_##SUFFIX(Matrices<const T> a, Vector<const T> x, Vector<T> y, ProductShape shape, \
                                           unsigned slices, Factor<T> alpha, Factor<T> beta) {                   \
    multiplyVector(a, x, y, shape, slices, alpha, beta);                                                         \
  }                                                                                                              \
  WARPLOOM_ADD_MATRICES(add_matrices_##SUFFIX, T)

KERNELS(f32, float)
KERNELS(f64, double)

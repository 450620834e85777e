#include <warploom/algorithms/vector_sums.cuh>

using namespace warploom::blas;

#define FOR_EACH_ELEMENT(NAME, T, ...)                                                               \
  extern "C" __global__ void NAME(Vector<T> x, Vector<T> y, int n, Factor<T> first, Factor<T> second) { \
    const int i = blockIdx.x * BLOCK + threadIdx.x;                                                  \
    if (i >= n) return;                                                                              \
    __VA_ARGS__;                                                                                     \
  }

#define GATHER(NAME, T, Result, ...)                                                                           \
  extern "C" __global__ void NAME(Vector<const T> x, Vector<const T> y, int n, __VA_ARGS__* parts, int partCount, \
                                  Result* output, int firstIndex) {                                            \
    gather(x, y, n, parts, partCount, output, firstIndex);                                                     \
  }

// Copies go as integers, which keep every bit on every device.
#define KERNELS(SUFFIX, T, Bits)                                                                      \
  FOR_EACH_ELEMENT(axpy_##SUFFIX, T, const T alpha = first.get(); if (alpha != 0) y[i] += alpha * x[i]) \
  FOR_EACH_ELEMENT(scal_##SUFFIX, T, x[i] *= first.get())                                             \
  FOR_EACH_ELEMENT(copy_##SUFFIX, Bits, y[i] = x[i])                                                  \
  FOR_EACH_ELEMENT(swap_##SUFFIX, Bits, const Bits old = x[i]; x[i] = y[i]; y[i] = old)               \
  FOR_EACH_ELEMENT(rot_##SUFFIX, T, const T c = first.get(), s = second.get(), u = x[i], v = y[i];    \
                   x[i] = c * u + s * v; y[i] = c * v - s * u)                                        \
  GATHER(dot_##SUFFIX, T, T, Dot<T>)                                                                  \
  GATHER(asum_##SUFFIX, T, T, AbsoluteSum<T>)                                                         \
  GATHER(nrm2_##SUFFIX, T, T, Norm<T>)                                                                \
  GATHER(iamax_##SUFFIX, T, int, Extremum<T, true>)                                                   \
  GATHER(iamin_##SUFFIX, T, int, Extremum<T, false>)

KERNELS(f32, float, unsigned)
KERNELS(f64, double, unsigned long long)

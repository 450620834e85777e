// What the linear algebra kernels share: their arguments, and the last step of a product whose sums were split.
#pragma once

namespace warploom::blas {

constexpr unsigned BLOCK = 256;

template <class T> struct ArithmeticOf {
  using Type = float;
};
template <> struct ArithmeticOf<double> {
  using Type = double;
};
template <class T> using Arithmetic = typename ArithmeticOf<T>::Type;

// A factor that the host knows, or that lies on the device. `at` is a valid pointer either way.
template <class T> struct Factor {
  const T* at;
  T value;
  int isOnDevice;

  // `value` is then zero. Adding it keeps the compiler from reading through a choice of two addresses.
  __device__ T get() const { return isOnDevice ? *at + value : value; }
};

// The elements of one or more matrices. Any stride may be zero or negative.
template <class T> struct Matrices {
  T* data;
  int rowStride, columnStride, batchStride;

  __device__ T& at(int batch, int row, int column) const {
    return data[batch * batchStride + row * rowStride + column * columnStride];
  }
};

template <class T> struct Vector {
  T* data;
  // A negative increment starts from the far end, as in BLAS.
  int first, increment;

  __device__ T& operator[](int index) const { return data[first + index * increment]; }
};

// `m` by `n` sums of `k` terms. A long sum is split: the result then has a matrix for each of `splits` parts.
struct ProductShape {
  int m, n, k, splits, termsPerSplit;
};

// As in BLAS, a zero `beta` means that the old value is not read, so it may be NaN.
template <class T, class Real> __device__ void blend(T& target, Real product, Real beta) {
  target = T(beta == 0 ? product : product + beta * Real(target));
}

// c = alpha (the sum of `parts` matrices of a) + beta b, for `count` elements in matrices of `m` by `n`.
template <class T, class Real>
__device__ __forceinline__ void addMatrices(Matrices<const Real> a, Matrices<const T> b, Matrices<T> c, unsigned m,
                                            unsigned n, unsigned count, int parts, Factor<Real> alphaFactor,
                                            Factor<Real> betaFactor) {
  const unsigned index = blockIdx.x * BLOCK + threadIdx.x;
  if (index >= count) return;
  const int column = index % n, row = index / n % m, batch = index / n / m;
  const Real alpha = alphaFactor.get(), beta = betaFactor.get();
  Real sum = 0;
  if (alpha != 0)
    for (int part = 0; part < parts; part++) sum += a.at(batch * parts + part, row, column);
  sum *= alpha;
  if (beta != 0) sum += beta * Real(b.at(batch, row, column));
  c.at(batch, row, column) = T(sum);
}

#define WARPLOOM_ADD_MATRICES(NAME, T)                                                                              \
  extern "C" __global__ void NAME(Matrices<const Arithmetic<T>> a, Matrices<const T> b, Matrices<T> c, unsigned m,  \
                                  unsigned n, unsigned count, int parts, Factor<Arithmetic<T>> alpha,               \
                                  Factor<Arithmetic<T>> beta) {                                                     \
    addMatrices(a, b, c, m, n, count, parts, alpha, beta);                                                          \
  }

}  // namespace warploom::blas

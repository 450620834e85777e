// The product of a matrix and a vector.
#pragma once

#include "blas_common.cuh"

namespace warploom::blas {

// y = alpha a x + beta y. Each sum is shared by `slices` threads, a power of two, and neighbouring threads read
// neighbouring elements of `a` whichever way it lies. Part `blockIdx.y` of a split sum goes to that stretch of `y`.
template <class T>
__device__ __forceinline__ void multiplyVector(Matrices<const T> a, Vector<const T> x, Vector<T> y, ProductShape shape,
                                               unsigned slices, Factor<T> alpha, Factor<T> beta) {
  __shared__ T sums[BLOCK];
  const unsigned rows = BLOCK / slices;
  const bool isAlongTerms = a.columnStride == 1;
  const unsigned slice = isAlongTerms ? threadIdx.x % slices : threadIdx.x / rows;
  const int row = blockIdx.x * rows + (isAlongTerms ? threadIdx.x / slices : threadIdx.x % rows);
  const int firstTerm = blockIdx.y * shape.termsPerSplit, endTerm = min(firstTerm + shape.termsPerSplit, shape.k);
  T sum = 0;
  if (row < shape.m) {
#pragma unroll 4
    for (int term = firstTerm + slice; term < endTerm; term += slices) sum += a.at(0, row, term) * x[term];
  }
#pragma unroll 1
  for (unsigned half = slices / 2; half > 0; half /= 2) {
    if (slice < 2 * half) sums[threadIdx.x] = sum;
    __syncthreads();
    if (slice < half) sum += sums[threadIdx.x + half * (isAlongTerms ? 1 : rows)];
  }
  if (slice == 0 && row < shape.m) blend(y[blockIdx.y * shape.m + row], alpha.get() * sum, beta.get());
}

}  // namespace warploom::blas

// Dot products, norms and extrema of vectors. Each is a type that gathers elements, and others of its type.
#pragma once

#include "blas_common.cuh"

namespace warploom::blas {

template <class T> struct Dot {
  T sum;

  __device__ void take(Vector<const T> x, Vector<const T> y, int index) { sum += x[index] * y[index]; }
  __device__ void merge(Dot other) { sum += other.sum; }
  __device__ T result(int) const { return sum; }
};

template <class T> struct AbsoluteSum {
  T sum;

  __device__ void take(Vector<const T> x, Vector<const T>, int index) { sum += fabs(x[index]); }
  __device__ void merge(AbsoluteSum other) { sum += other.sum; }
  __device__ T result(int) const { return sum; }
};

// Blue's method: very large and very small elements are scaled and summed apart, so that no square leaves the range.
template <class T> struct Norm {
  static constexpr T THRESHOLD = T(sizeof(T) == 4 ? 0x1p40 : 0x1p340), SCALE = THRESHOLD * THRESHOLD;
  T small, medium, large;

  __device__ void take(Vector<const T> x, Vector<const T>, int index) {
    const T size = fabs(x[index]);
    const bool isLarge = size > THRESHOLD, isSmall = size < 1 / THRESHOLD;
    const T scaled = size * (isLarge ? 1 / SCALE : isSmall ? SCALE : 1), square = scaled * scaled;
    if (isLarge) large += square;
    else if (isSmall) small += square;
    else medium += square;
  }
  __device__ void merge(Norm other) { small += other.small, medium += other.medium, large += other.large; }
  __device__ T result(int) const {
    if (large == 0 && medium == 0) return sqrt(small) * (1 / SCALE);
    const T lesser = sqrt(large > 0 ? medium : small) * (1 / SCALE);
    return sqrt((large > 0 ? large : medium) + lesser * lesser) * (large > 0 ? SCALE : 1);
  }
};

// The first element of the largest or the smallest magnitude. NaNs count only if there is nothing else.
template <class T, bool LARGEST> struct Extremum {
  T size;
  // Counted from 1, so that zero is none.
  int place;

  __device__ void take(Vector<const T> x, Vector<const T>, int index) { merge({fabs(x[index]), index + 1}); }
  __device__ void merge(Extremum other) {
    const bool isEarlier = other.place < place;
    const bool isBetter = size != size ? other.size == other.size || isEarlier
                          : other.size == size ? isEarlier : LARGEST ? other.size > size : other.size < size;
    if (other.place != 0 && (place == 0 || isBetter)) *this = other;
  }
  __device__ int result(int firstIndex) const { return place - 1 + firstIndex; }
};

// A grid of several blocks leaves one of `parts` for each. A single block, given `partCount`, then merges them.
template <class Sum, class T, class Result>
__device__ __forceinline__ void gather(Vector<const T> x, Vector<const T> y, int n, Sum* parts, int partCount,
                                       Result* output, int firstIndex) {
  __shared__ Sum sums[BLOCK];
  Sum sum = {};
#pragma unroll(sizeof(T) == 4 ? 4 : 1)
  for (int index = blockIdx.x * BLOCK + threadIdx.x; index < n; index += gridDim.x * BLOCK) sum.take(x, y, index);
#pragma unroll 1
  for (int part = threadIdx.x; part < partCount; part += BLOCK) sum.merge(parts[part]);
#pragma unroll 1
  for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
    if (threadIdx.x < 2 * half) sums[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x < half) sum.merge(sums[threadIdx.x + half]);
  }
  if (threadIdx.x != 0) return;
  if (gridDim.x > 1) parts[blockIdx.x] = sum;
  else *output = sum.result(firstIndex);
}

}  // namespace warploom::blas

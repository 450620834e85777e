// A radix sort of each segment of an array. A segment has one block, which takes its tiles in turn.
#pragma once

#include "radix_sort.cuh"

namespace warploom::algorithms {
namespace radix {

// How many of the keys have this thread's digit.
template <class Key, class DigitOf>
__device__ __forceinline__ unsigned countOwnDigit(unsigned *seen, const Key *keys, unsigned count, DigitOf digitOf) {
  __syncthreads();
  seen[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += kThreads) atomicAdd(&seen[digitOf(keys[i])], 1u);
  __syncthreads();
  return seen[threadIdx.x];
}

template <class Key, class Value, class DigitOf, class Begins, class Ends>
__global__ void __launch_bounds__(kThreads) scatterSegments(Items<Key, Value> in, Items<Key, Value> out, DigitOf digitOf, Begins begins, Ends ends) {
  __shared__ Sorter sorter;
  const unsigned begin = begins[blockIdx.x], end = ends[blockIdx.x];
  if (begin >= end) return;
  unsigned next = begin + sumBefore(sorter.ranking.sums, countOwnDigit(sorter.shiftOf, in.keys + begin, end - begin, digitOf));
  for (unsigned first = begin; first < end; first += kSize) {
    const unsigned count = smaller(end - first, kSize), inTile = countOwnDigit(sorter.shiftOf, in.keys + first, count, digitOf);
    sortTile(sorter, in, out, first, count, digitOf, [&] { return next - sumBefore(sorter.ranking.sums, inTile); });
    next += inTile;
  }
}

// The passes of a sort of segments. Segment `s` is the items from `begins[s]` up to `ends[s]`.
template <class Begins, class Ends> struct Segments {
  unsigned count;
  Begins begins;
  Ends ends;

  template <class Key, class Value, class DigitOf>
  void operator()(Items<Key, Value> in, Items<Key, Value> out, DigitOf digitOf, cudaStream_t stream) const {
    if (count > 0) scatterSegments<<<count, kThreads, 0, stream>>>(in, out, digitOf, begins, ends);
  }
};

} // namespace radix
} // namespace warploom::algorithms

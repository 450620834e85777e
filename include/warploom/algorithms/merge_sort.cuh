// A stable sort by comparisons. Each pass merges neighbouring runs, and each thread writes a stretch of a merged run,
// whose start in the two runs it finds by bisection. Threads share nothing, so one small kernel serves every device.
#pragma once

#include "common.cuh"

namespace warploom::algorithms {
namespace merging {

struct NoValue {};

template <class Key, class Value> struct Items {
  Key *keys;
  Value *values;
};

// Writes at most `count` items from `begin` on, all of one merged run. Runs have `width` items, a power of two.
template <class Key, class Value, class Less>
__host__ __device__ __forceinline__ void mergeStretch(Items<Key, Value> in, Items<Key, Value> out, unsigned n, unsigned width,
                                                      unsigned begin, unsigned count, Less &less) {
  const unsigned first = begin & -(2 * width), middle = first + smaller(width, n - first), last = middle + smaller(width, n - middle);
  const unsigned merged = begin - first;
  unsigned left = first + merged - smaller(merged, last - middle);
#pragma unroll 1
  for (unsigned most = smaller(begin, middle); left < most;) {
    const unsigned probe = left + (most - left) / 2;
    if (less(in.keys[middle + (begin - 1 - probe)], in.keys[probe])) most = probe;
    else left = probe + 1;
  }
#pragma unroll 1
  for (unsigned to = begin, end = begin + smaller(count, last - begin); to < end; ++to) {
    const unsigned right = middle + (to - left);
    const bool takesRight = left == middle || (right < last && less(in.keys[right], in.keys[left]));
    const unsigned from = takesRight ? right : left++;
    out.keys[to] = static_cast<Key &&>(in.keys[from]);
    if constexpr (!std::is_same_v<Value, NoValue>) out.values[to] = static_cast<Value &&>(in.values[from]);
  }
}

#ifdef __CUDACC__
constexpr unsigned kThreads = 256, kStretch = 8;

template <class Key, class Value, class Less>
__global__ void __launch_bounds__(kThreads) mergeRuns(Items<Key, Value> in, Items<Key, Value> out, unsigned n, unsigned width, Less less) {
  const unsigned count = width < kStretch ? 2 * width : kStretch, begin = (blockIdx.x * kThreads + threadIdx.x) * count;
  if (begin < n) mergeStretch(in, out, n, width, begin, count, less);
}
#endif

} // namespace merging

#ifdef __CUDACC__
// Sorts in place.
template <class Key, class Value, class Less>
cudaError_t mergeSort(void *memory, size_t &bytes, Key *keys, Value *values, size_t n, Less less, cudaStream_t stream) {
  using namespace merging;
  constexpr bool hasValues = !std::is_same_v<Value, NoValue>;
  Scratch scratch(memory, bytes);
  Items<Key, Value> in{keys, values}, out{scratch.take<Key>(n), hasValues ? scratch.take<Value>(n) : nullptr};
  if (cudaError_t status; !scratch.isReady(n, status)) return status;
  for (size_t width = 1; width < n; width *= 2) {
    const unsigned blocks = divideUp(n, kThreads * smaller<size_t>(2 * width, kStretch));
    mergeRuns<<<blocks, kThreads, 0, stream>>>(in, out, n, width, less);
    const Items<Key, Value> merged = out;
    out = in, in = merged;
  }
  if (in.keys != keys) {
    cudaMemcpyAsync(keys, in.keys, n * sizeof(Key), cudaMemcpyDeviceToDevice, stream);
    if (hasValues) cudaMemcpyAsync(values, in.values, n * sizeof(Value), cudaMemcpyDeviceToDevice, stream);
  }
  return cudaPeekAtLastError();
}

template <class Key, class Less>
cudaError_t mergeSort(void *memory, size_t &bytes, Key *keys, size_t n, Less less, cudaStream_t stream) {
  return algorithms::mergeSort(memory, bytes, keys, static_cast<merging::NoValue *>(nullptr), n, less, stream);
}
#endif

} // namespace warploom::algorithms

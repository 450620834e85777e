// Histograms. `binOf(i)` gives the bin of sample `i`, or a number past the last bin to leave the sample out.
#pragma once

#include "tile.cuh"

namespace warploom::algorithms {

constexpr unsigned kHistogramThreads = 256, kSamplesAtOnce = 8, kMostHistogramBlocks = 1024;
// A block counts up to this many bins in shared memory first.
constexpr unsigned kSharedBins = 4096;

template <class Counter> __device__ __forceinline__ void addToCounter(Counter *counter, unsigned amount) {
  if constexpr (std::is_integral_v<Counter> && sizeof(Counter) == 8) atomicAdd((unsigned long long *)counter, amount);
  else atomicAdd(counter, Counter(amount));
}

// Calls `count(bin)` for each of this thread's samples that has a bin.
template <class BinOf, class Count> __device__ __forceinline__ void forEachSample(BinOf binOf, unsigned n, unsigned bins, Count count) {
  constexpr unsigned share = kHistogramThreads * kSamplesAtOnce;
  for (unsigned part = blockIdx.x; part < divideUp(n, share); part += gridDim.x) {
    WARPLOOM_ROLLED
    for (unsigned stripe = 0; stripe < kSamplesAtOnce; ++stripe) {
      const unsigned i = part * share + stripe * kHistogramThreads + threadIdx.x, bin = binOf(smaller(i, n - 1));
      if (i < n && bin < bins) count(bin);
    }
  }
}

template <class BinOf, class Counter>
__device__ __forceinline__ void countSamples(BinOf binOf, unsigned n, Counter *counts, unsigned bins) {
  if (bins > kSharedBins) return forEachSample(binOf, n, bins, [&](unsigned bin) { addToCounter(&counts[bin], 1); });
  __shared__ unsigned own[kSharedBins];
  WARPLOOM_ROLLED
  for (unsigned bin = threadIdx.x; bin < bins; bin += kHistogramThreads) own[bin] = 0;
  __syncthreads();
  forEachSample(binOf, n, bins, [&](unsigned bin) { atomicAdd(&own[bin], 1u); });
  __syncthreads();
  WARPLOOM_ROLLED
  for (unsigned bin = threadIdx.x; bin < bins; bin += kHistogramThreads)
    if (const unsigned count = own[bin]) addToCounter(&counts[bin], count);
}

template <class BinOf, class Counter>
__global__ void __launch_bounds__(kHistogramThreads) countIntoBins(BinOf binOf, unsigned n, Counter *counts, unsigned bins) {
  countSamples(binOf, n, counts, bins);
}

template <class BinOf, class Counter>
cudaError_t histogram(void *memory, size_t &bytes, BinOf binOf, size_t n, Counter *counts, unsigned bins, cudaStream_t stream) {
  if (cudaError_t status; !Scratch(memory, bytes).isReady(n, status)) return status;
  if (cudaError_t status = cudaMemsetAsync(counts, 0, bins * sizeof(Counter), stream)) return status;
  const unsigned blocks = smaller(divideUp(n, kHistogramThreads * kSamplesAtOnce), kMostHistogramBlocks);
  if (n > 0) countIntoBins<<<blocks, kHistogramThreads, 0, stream>>>(binOf, unsigned(n), counts, bins);
  return cudaPeekAtLastError();
}

constexpr unsigned kNoBin = ~0u;

// Equal bins over at most 2^32 integers. It multiplies, as dividing would take longer than all the rest.
struct EvenScale {
  // The greatest offset that has a bin, and the bins to a unit, rounded up to 64 binary places.
  unsigned greatest, whole, high, low;

  static EvenScale of(unsigned long long width, unsigned bins) {
    const unsigned long long first = bins % width << 32, second = first % width << 32;
    return {unsigned(width - 1), unsigned(bins / width), unsigned(first / width), unsigned((second + width - 1) / width)};
  }

  __device__ __forceinline__ unsigned binOf(unsigned long long offset) const {
    const unsigned units = offset;
    const unsigned bin = units * whole + unsigned((1ull * units * high + (1ull * units * low >> 32)) >> 32);
    return offset <= greatest ? bin : kNoBin;
  }
};

} // namespace warploom::algorithms

// Histograms. `binOf(i)` gives the bin of sample `i`, or a number past the last bin to leave the sample out.
#pragma once

#include "tile.cuh"

namespace warploom::algorithms {

constexpr unsigned kHistogramThreads = 256, kSamplesAtOnce = 8, kMostHistogramBlocks = 1024;
// A block counts the first bins in shared memory, and any others straight into the result.
constexpr unsigned kSharedBins = 4096;

template <class Counter> __device__ __forceinline__ void addToCounter(Counter *counter, unsigned amount) {
  if constexpr (std::is_integral_v<Counter> && sizeof(Counter) == 8) atomicAdd((unsigned long long *)counter, amount);
  else atomicAdd(counter, Counter(amount));
}

template <class BinOf, class Counter>
__device__ __forceinline__ void countSamples(BinOf binOf, unsigned n, Counter *counts, unsigned bins) {
  __shared__ unsigned own[kSharedBins];
  const unsigned ownBins = smaller(bins, kSharedBins);
  WARPLOOM_ROLLED
  for (unsigned bin = threadIdx.x; bin < ownBins; bin += kHistogramThreads) own[bin] = 0;
  __syncthreads();
  constexpr unsigned share = kHistogramThreads * kSamplesAtOnce;
  for (unsigned part = blockIdx.x; part < divideUp(n, share); part += gridDim.x) {
    WARPLOOM_ROLLED
    for (unsigned stripe = 0; stripe < kSamplesAtOnce; ++stripe) {
      const unsigned i = part * share + stripe * kHistogramThreads + threadIdx.x, bin = binOf(smaller(i, n - 1));
      if (i < n && bin < ownBins) atomicAdd(&own[bin], 1u);
      else if (i < n && bin < bins) addToCounter(&counts[bin], 1);
    }
  }
  __syncthreads();
  WARPLOOM_ROLLED
  for (unsigned bin = threadIdx.x; bin < ownBins; bin += kHistogramThreads)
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

// The bin of `offset` when `bins` equal bins cover the integers from 0 to `greatest`.
__device__ __forceinline__ unsigned evenBin(unsigned long long offset, unsigned long long greatest, unsigned bins) {
  // Dividing 64-bit integers takes a loop.
  if (greatest < ~0u / bins) return unsigned(offset) * bins / (unsigned(greatest) + 1);
  return offset * bins / (greatest + 1);
}

} // namespace warploom::algorithms

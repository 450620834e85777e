// Counts a tile's items, each of which is the number of its bin.
#pragma once

#include "../detail/teams.cuh"

namespace cub {

// Both are done with atomics.
enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };

template <class T, int X, int N, int kBins, BlockHistogramAlgorithm = BLOCK_HISTO_SORT, int Y = 1, int Z = 1, int = 0>
struct BlockHistogram : detail::Collective<detail::Block<X, Y, Z>, NullType> {
  using BlockHistogram::Collective::Collective;

  template <class Counter> WARPLOOM_DEVICE void InitHistogram(Counter *counts) {
    for (int bin = this->team.thread; bin < kBins; bin += X * Y * Z) counts[bin] = 0;
  }

  template <class Counter> WARPLOOM_DEVICE void Composite(T (&items)[N], Counter *counts) {
    // The sorting algorithm has barriers, which programs count on after `InitHistogram`.
    __syncthreads();
    WARPLOOM_EACH(k, N) atomicAdd(&counts[items[k]], Counter(1));
    __syncthreads();
  }

  template <class Counter> WARPLOOM_DEVICE void Histogram(T (&items)[N], Counter *counts) {
    InitHistogram(counts);
    Composite(items, counts);
  }
};

} // namespace cub

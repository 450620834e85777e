// A comparison sort of a warp's tile.
#pragma once

#include "../detail/merge_sorter.cuh"

namespace cub {

template <class Key, int N, int kLanes = 32, class Value = NullType, int = 0>
struct WarpMergeSort : detail::MergeSorter<Key, Value, N, detail::Warp<kLanes>> {
  using WarpMergeSort::MergeSorter::MergeSorter;
};

} // namespace cub

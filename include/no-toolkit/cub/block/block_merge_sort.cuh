// A comparison sort of a block's tile.
#pragma once

#include "../detail/merge_sorter.cuh"

namespace cub {

template <class Key, int X, int N, class Value = NullType, int Y = 1, int Z = 1>
struct BlockMergeSort : detail::MergeSorter<Key, Value, N, detail::Block<X, Y, Z>> {
  using BlockMergeSort::MergeSorter::MergeSorter;
};

} // namespace cub

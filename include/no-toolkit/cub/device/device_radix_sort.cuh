// Stable sorts of numbers, alone or with values.
#pragma once

#include "../detail/radix_sorts.cuh"

namespace cub {

struct DeviceRadixSort {
#define WARPLOOM_SORTS(Keys, Pairs, descending) \
  WARPLOOM_RADIX_SORTS(Keys, Pairs, (class = void), (int beginBit = 0, int endBit = 8 * sizeof(Key)), \
                       (detail::wholeArray(n), {descending, beginBit, endBit}))
  WARPLOOM_SORTS(SortKeys, SortPairs, false)
  WARPLOOM_SORTS(SortKeysDescending, SortPairsDescending, true)
#undef WARPLOOM_SORTS
};

} // namespace cub

// Stable sorts of each segment of an array, by a range of the keys' bits.
#pragma once

#include "../detail/radix_sorts.cuh"

namespace cub {

struct DeviceSegmentedRadixSort {
#define WARPLOOM_SORTS(Keys, Pairs, descending) \
  WARPLOOM_RADIX_SORTS(Keys, Pairs, (class Begins, class Ends), \
                       (size_t segments, Begins begins, Ends ends, int beginBit = 0, int endBit = 8 * sizeof(Key)), \
                       (detail::inSegments(segments, begins, ends), {descending, beginBit, endBit}))
  WARPLOOM_SORTS(SortKeys, SortPairs, false)
  WARPLOOM_SORTS(SortKeysDescending, SortPairsDescending, true)
#undef WARPLOOM_SORTS
};

} // namespace cub

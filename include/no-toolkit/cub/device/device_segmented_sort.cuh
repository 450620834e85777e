// Sorts of each segment of an array. All of them are stable.
#pragma once

#include "../detail/radix_sorts.cuh"

namespace cub {

struct DeviceSegmentedSort {
#define WARPLOOM_SORTS(Keys, Pairs, descending) \
  WARPLOOM_RADIX_SORTS(Keys, Pairs, (class Begins, class Ends), (size_t segments, Begins begins, Ends ends), \
                       (detail::inSegments(segments, begins, ends), {descending, 0, 8 * sizeof(Key)}))
  WARPLOOM_SORTS(SortKeys, SortPairs, false)
  WARPLOOM_SORTS(SortKeysDescending, SortPairsDescending, true)
  WARPLOOM_SORTS(StableSortKeys, StableSortPairs, false)
  WARPLOOM_SORTS(StableSortKeysDescending, StableSortPairsDescending, true)
#undef WARPLOOM_SORTS
};

} // namespace cub

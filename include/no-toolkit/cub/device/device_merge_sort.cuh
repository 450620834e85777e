// Sorts by a comparison. All of them are stable.
#pragma once

#include <warploom/algorithms/merge_sort.cuh>

#include "../detail/device_calls.cuh"

namespace cub {

struct DeviceMergeSort {
  template <class Keys, class KeysOut, class Less> WARPLOOM_CUB_CALL(SortKeysCopy, Keys keys, KeysOut keysOut, size_t n, Less less) {
    return throughCopy(scratch, bytes, keys, keysOut, n, [&](void *scratch, size_t &bytes, auto keys) {
      return detail::algorithms::mergeSort(scratch, bytes, keys, n, less, stream);
    }, stream);
  }

  template <class Keys, class Values, class KeysOut, class ValuesOut, class Less>
  WARPLOOM_CUB_CALL(SortPairsCopy, Keys keys, Values values, KeysOut keysOut, ValuesOut valuesOut, size_t n, Less less) {
    return throughCopy(scratch, bytes, keys, keysOut, n, [&](void *scratch, size_t &bytes, auto keys) {
      return throughCopy(scratch, bytes, values, valuesOut, n, [&](void *scratch, size_t &bytes, auto values) {
        return detail::algorithms::mergeSort(scratch, bytes, keys, values, n, less, stream);
      }, stream);
    }, stream);
  }

  template <class Keys, class KeysOut, class Less> WARPLOOM_CUB_CALL(StableSortKeysCopy, Keys keys, KeysOut keysOut, size_t n, Less less) {
    return SortKeysCopy(scratch, bytes, keys, keysOut, n, less, stream);
  }

#define WARPLOOM_SORTS(SortKeys, SortPairs) \
  template <class Keys, class Less> WARPLOOM_CUB_CALL(SortKeys, Keys keys, size_t n, Less less) { \
    return SortKeysCopy(scratch, bytes, keys, keys, n, less, stream); \
  } \
  template <class Keys, class Values, class Less> WARPLOOM_CUB_CALL(SortPairs, Keys keys, Values values, size_t n, Less less) { \
    return SortPairsCopy(scratch, bytes, keys, values, keys, values, n, less, stream); \
  }
  WARPLOOM_SORTS(SortKeys, SortPairs)
  WARPLOOM_SORTS(StableSortKeys, StableSortPairs)
#undef WARPLOOM_SORTS

private:
  // The sort works in place on a pointer, and these may be any iterators.
  template <class In, class Out, class Sort> WARPLOOM_CUB_CALL(throughCopy, In in, Out out, size_t n, Sort sort) {
    return detail::withCopyOf(scratch, bytes, in, n, stream, [&](void *scratch, size_t &bytes, auto copy) {
      const cudaError_t status = sort(scratch, bytes, copy);
      return status || !scratch ? status : detail::copyItems(copy, out, n, stream);
    });
  }
};

} // namespace cub

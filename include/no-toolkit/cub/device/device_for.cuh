// Calls a function for each index or item.
#pragma once

#include "../detail/device_calls.cuh"

namespace cub {
namespace detail {
template <class Items, class Function> struct WithItem {
  Items items;
  Function function;
  WARPLOOM_DEVICE void operator()(unsigned i) { function(items[i]); }
};
} // namespace detail

struct DeviceFor {
  template <class Function> static cudaError_t Bulk(size_t n, Function function, cudaStream_t stream = 0) {
    return detail::launchForEach(n, function, stream);
  }
  template <class Items, class Function> static cudaError_t ForEachN(Items items, size_t n, Function function, cudaStream_t stream = 0) {
    return Bulk(n, detail::WithItem<Items, Function>{items, function}, stream);
  }
  template <class Items, class Function> static cudaError_t ForEach(Items first, Items last, Function function, cudaStream_t stream = 0) {
    return ForEachN(first, last - first, function, stream);
  }

  template <class Function> WARPLOOM_CUB_CALL(Bulk, size_t n, Function function) {
    return detail::launchForEach(scratch, bytes, n, function, stream);
  }
  template <class Items, class Function> WARPLOOM_CUB_CALL(ForEachN, Items items, size_t n, Function function) {
    return Bulk(scratch, bytes, n, detail::WithItem<Items, Function>{items, function}, stream);
  }
  template <class Items, class Function> WARPLOOM_CUB_CALL(ForEach, Items first, Items last, Function function) {
    return ForEachN(scratch, bytes, first, last - first, function, stream);
  }
};

} // namespace cub

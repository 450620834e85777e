// Binary searches by one thread.
#pragma once

#include "../config.cuh"

namespace cub {
namespace detail {
// The first offset that `isBefore` rejects.
template <class Offset, class IsBefore> WARPLOOM_DEVICE Offset partitionPoint(Offset low, Offset high, IsBefore isBefore) {
  while (low < high) {
    const Offset middle = low + (high - low) / 2;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
} // namespace detail

template <class In, class Offset, class T> WARPLOOM_DEVICE Offset LowerBound(In in, Offset n, T value) {
  return detail::partitionPoint(Offset(0), n, [&](Offset i) { return in[i] < value; });
}

template <class In, class Offset, class T> WARPLOOM_DEVICE Offset UpperBound(In in, Offset n, T value) {
  return detail::partitionPoint(Offset(0), n, [&](Offset i) { return !(value < in[i]); });
}

} // namespace cub

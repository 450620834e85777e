// Counts up from a first value.
#pragma once

#include "../detail/indexed.cuh"

namespace cub {

template <class T, class Offset = ptrdiff_t> struct CountingInputIterator : detail::Indexed<CountingInputIterator<T, Offset>, T, Offset> {
  T first;

  WARPLOOM_BOTH CountingInputIterator(const T &first) : first(first) {}
  WARPLOOM_BOTH T at(Offset i) const { return first + T(i); }
  WARPLOOM_BOTH Offset origin() const { return Offset(first); }
};

} // namespace cub

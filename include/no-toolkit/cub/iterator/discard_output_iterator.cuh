// An output that keeps nothing.
#pragma once

#include "../detail/indexed.cuh"

namespace cub {

namespace detail {
struct Discarded {
  template <class T> WARPLOOM_BOTH void operator=(const T &) const {}
};
} // namespace detail

template <class Offset = ptrdiff_t>
struct DiscardOutputIterator : detail::Indexed<DiscardOutputIterator<Offset>, void, Offset, detail::Discarded> {
  WARPLOOM_BOTH DiscardOutputIterator(Offset index = 0) { this->index = index; }
  WARPLOOM_BOTH detail::Discarded at(Offset) const { return {}; }
  WARPLOOM_BOTH Offset origin() const { return 0; }
};

} // namespace cub

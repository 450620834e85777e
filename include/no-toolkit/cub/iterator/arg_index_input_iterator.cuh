// Pairs each item of another iterator with its index.
#pragma once

#include "../detail/indexed.cuh"

namespace cub {

template <class In, class Offset = ptrdiff_t, class T = warploom::algorithms::ValueOf<In>>
struct ArgIndexInputIterator : detail::Indexed<ArgIndexInputIterator<In, Offset, T>, KeyValuePair<Offset, T>, Offset> {
  In in;

  WARPLOOM_BOTH ArgIndexInputIterator(In in, Offset index = 0) : in(in) { this->index = index; }
  WARPLOOM_BOTH KeyValuePair<Offset, T> at(Offset i) const { return {i, T(in[i])}; }
  WARPLOOM_BOTH In origin() const { return in; }
};

} // namespace cub

// Applies a function to each item of another iterator.
#pragma once

#include "../detail/indexed.cuh"

namespace cub {

template <class T, class Function, class In, class Offset = ptrdiff_t>
struct TransformInputIterator : detail::Indexed<TransformInputIterator<T, Function, In, Offset>, T, Offset> {
  In in;
  Function function;

  WARPLOOM_BOTH TransformInputIterator(In in, Function function) : in(in), function(function) {}
  WARPLOOM_BOTH T at(Offset i) const { return function(in[i]); }
  WARPLOOM_BOTH In origin() const { return in; }
};

} // namespace cub

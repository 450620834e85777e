// Repeats one value.
#pragma once

#include "../detail/indexed.cuh"

namespace cub {

template <class T, class Offset = ptrdiff_t> struct ConstantInputIterator : detail::Indexed<ConstantInputIterator<T, Offset>, T, Offset> {
  T value;

  WARPLOOM_BOTH ConstantInputIterator(T value, Offset index = 0) : value(value) { this->index = index; }
  WARPLOOM_BOTH T at(Offset) const { return value; }
  WARPLOOM_BOTH Offset origin() const { return 0; }
};

} // namespace cub

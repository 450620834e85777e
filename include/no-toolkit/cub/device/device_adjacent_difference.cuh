// Combines each item with a neighbour. The one that has none is copied.
#pragma once

#include "../detail/device_calls.cuh"

namespace cub {
namespace detail {
template <class In, class Out, class Op> struct Subtract {
  In in;
  Out out;
  Op op;
  unsigned n;
  int side;
  WARPLOOM_DEVICE void operator()(unsigned i) {
    const ValueOf<In> item = in[i];
    if (i + side < n) out[i] = op(item, ValueOf<In>(in[i + side]));
    else out[i] = item;
  }
};
} // namespace detail

struct DeviceAdjacentDifference {
#define WARPLOOM_SUBTRACTIONS(Name, side) \
  template <class In, class Out, class Op = Difference> WARPLOOM_CUB_CALL(Name##Copy, In in, Out out, size_t n, Op op = {}) { \
    return detail::launchForEach(scratch, bytes, n, detail::Subtract<In, Out, Op>{in, out, op, unsigned(n), side}, stream); \
  } \
  template <class Items, class Op = Difference> WARPLOOM_CUB_CALL(Name, Items items, size_t n, Op op = {}) { \
    return detail::withCopyOf(scratch, bytes, items, n, stream, [&](void *scratch, size_t &bytes, auto in) { \
      return Name##Copy(scratch, bytes, in, items, n, op, stream); \
    }); \
  }
  WARPLOOM_SUBTRACTIONS(SubtractLeft, -1)
  WARPLOOM_SUBTRACTIONS(SubtractRight, 1)
#undef WARPLOOM_SUBTRACTIONS
};

} // namespace cub

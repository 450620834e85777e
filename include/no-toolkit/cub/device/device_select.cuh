// Copies the items that pass a test, in order.
#pragma once

#include "../detail/selection.cuh"
#include "device_reduce.cuh"

namespace cub {
namespace detail {
struct First {
  template <class T> WARPLOOM_DEVICE T operator()(const T &first, const T &) const { return first; }
};
} // namespace detail

struct DeviceSelect {
  template <class In, class Flags, class Out, class Count, class Test>
  WARPLOOM_CUB_CALL(FlaggedIf, In in, Flags flags, Out out, Count count, size_t n, Test test) {
    return detail::withInputApart(scratch, bytes, in, out, n, stream, [&](void *scratch, size_t &bytes, auto in) {
      return detail::withInputApart(scratch, bytes, flags, out, n, stream, [&](void *scratch, size_t &bytes, auto flags) {
        return detail::algorithms::select(scratch, bytes, in, out, count, n, detail::passes(flags, test), stream);
      });
    });
  }
  template <class In, class Flags, class Out, class Count> WARPLOOM_CUB_CALL(Flagged, In in, Flags flags, Out out, Count count, size_t n) {
    return FlaggedIf(scratch, bytes, in, flags, out, count, n, CastOp<bool>(), stream);
  }
  template <class In, class Out, class Count, class Test> WARPLOOM_CUB_CALL(If, In in, Out out, Count count, size_t n, Test test) {
    return detail::withInputApart(scratch, bytes, in, out, n, stream, [&](void *scratch, size_t &bytes, auto in) {
      return detail::algorithms::select(scratch, bytes, in, out, count, n, detail::passes(in, test), stream);
    });
  }
  template <class In, class Out, class Count> WARPLOOM_CUB_CALL(Unique, In in, Out out, Count count, size_t n) {
    return detail::withInputApart(scratch, bytes, in, out, n, stream, [&](void *scratch, size_t &bytes, auto in) {
      return detail::algorithms::select(scratch, bytes, in, out, count, n, detail::StartsRun<decltype(in)>{in}, stream);
    });
  }
  template <class Keys, class Values, class KeysOut, class ValuesOut, class Count>
  WARPLOOM_CUB_CALL(UniqueByKey, Keys keys, Values values, KeysOut keysOut, ValuesOut valuesOut, Count count, size_t n) {
    return DeviceReduce::ReduceByKey(scratch, bytes, keys, keysOut, values, valuesOut, count, detail::First(), n, stream);
  }

  template <class Items, class Flags, class Count> WARPLOOM_CUB_CALL(Flagged, Items items, Flags flags, Count count, size_t n) {
    return detail::withCopyOf(scratch, bytes, items, n, stream, [&](void *scratch, size_t &bytes, auto in) {
      return Flagged(scratch, bytes, in, flags, items, count, n, stream);
    });
  }
  template <class Items, class Count, class Test> WARPLOOM_CUB_CALL(If, Items items, Count count, size_t n, Test test) {
    return detail::withCopyOf(scratch, bytes, items, n, stream, [&](void *scratch, size_t &bytes, auto in) {
      return If(scratch, bytes, in, items, count, n, test, stream);
    });
  }
};

} // namespace cub

// Splits items by a test. With one output, the items that fail fill it from the end, in reverse.
#pragma once

#include "../detail/selection.cuh"
#include "../iterator/discard_output_iterator.cuh"

namespace cub {
namespace detail {
template <class Out> struct FromEnd {
  Out out;
  unsigned last;
  WARPLOOM_DEVICE decltype(auto) operator[](unsigned i) { return out[last - i]; }
};

// Whether an item belongs to one of three parts.
template <class First, class Second> struct InPart {
  First isFirst;
  Second isSecond;
  int part;
  template <class T> WARPLOOM_DEVICE bool operator()(T &item) { return part == (isFirst(item) ? 0 : isSecond(item) ? 1 : 2); }
};
} // namespace detail

struct DevicePartition {
  template <class In, class Flags, class Out, class Count> WARPLOOM_CUB_CALL(Flagged, In in, Flags flags, Out out, Count count, size_t n) {
    return split(scratch, bytes, in, out, count, n, detail::passes(flags, CastOp<bool>()), stream);
  }
  template <class In, class Out, class Count, class Test> WARPLOOM_CUB_CALL(If, In in, Out out, Count count, size_t n, Test test) {
    return split(scratch, bytes, in, out, count, n, detail::passes(in, test), stream);
  }

  template <class In, class Firsts, class Seconds, class Others, class Counts, class First, class Second>
  WARPLOOM_CUB_CALL(If, In in, Firsts firsts, Seconds seconds, Others others, Counts counts, size_t n, First isFirst, Second isSecond) {
    const auto select = [&](int part, auto out, auto count) {
      const detail::InPart<First, Second> test{isFirst, isSecond, part};
      return detail::algorithms::select(scratch, bytes, in, out, count, n, detail::passes(in, test), stream);
    };
    if (cudaError_t status = select(0, firsts, counts)) return status;
    if (cudaError_t status = select(1, seconds, counts + 1)) return status;
    return select(2, others, DiscardOutputIterator<>());
  }

private:
  template <class In, class Out, class Count, class Keep> WARPLOOM_CUB_CALL(split, In in, Out out, Count count, size_t n, Keep keep) {
    return detail::algorithms::partition(scratch, bytes, in, out, detail::FromEnd<Out>{out, unsigned(n - 1)}, count, n, keep, stream);
  }
};

} // namespace cub

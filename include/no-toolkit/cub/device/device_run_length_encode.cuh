// Describes the runs of equal items.
#pragma once

#include "../detail/selection.cuh"
#include "device_reduce.cuh"

namespace cub {
namespace detail {
// The load, the operator and the store of a scan that finds the runs of two or more.
template <class In, class Offsets, class Lengths, class Count> struct LongRuns {
  struct Seen {
    unsigned ended, lastStart;
  };
  StartsRun<In> starts;
  Offsets offsets;
  Lengths lengths;
  Count count;
  unsigned last;

  WARPLOOM_DEVICE Seen operator()(unsigned i) { return starts(i) ? Seen{0, i} : Seen{i == last || starts(i + 1), 0}; }
  WARPLOOM_DEVICE Seen operator()(Seen a, Seen b) const { return {a.ended + b.ended, max(a.lastStart, b.lastStart)}; }
  WARPLOOM_DEVICE void operator()(unsigned i, Seen before, Seen through) {
    if (i > 0 && before.ended != through.ended) {
      offsets[before.ended] = through.lastStart;
      lengths[before.ended] = i + 1 - through.lastStart;
    }
    if (i == last) count[0u] = through.ended;
  }
};
} // namespace detail

struct DeviceRunLengthEncode {
  template <class In, class Out, class Lengths, class Count> WARPLOOM_CUB_CALL(Encode, In in, Out out, Lengths lengths, Count runs, size_t n) {
    return DeviceReduce::ReduceByKey(scratch, bytes, in, out, ConstantInputIterator<int>(1), lengths, runs, Sum(), n, stream);
  }

  template <class In, class Offsets, class Lengths, class Count>
  WARPLOOM_CUB_CALL(NonTrivialRuns, In in, Offsets offsets, Lengths lengths, Count runs, size_t n) {
    using Steps = detail::LongRuns<In, Offsets, Lengths, Count>;
    const Steps steps{{in}, offsets, lengths, runs, unsigned(n - 1)};
    if (scratch && n == 0) detail::algorithms::storeOne<<<1, 1, 0, stream>>>(runs, 0u);
    return detail::algorithms::scanWith<typename Steps::Seen>(scratch, bytes, steps, steps, n, steps, stream);
  }
};

} // namespace cub

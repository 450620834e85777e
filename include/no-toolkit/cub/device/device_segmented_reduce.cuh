// Reductions of the segments of an array. Segment `s` is the items from `begins[s]` up to `ends[s]`.
#pragma once

#include <warploom/algorithms/reduce.cuh>

#include "../detail/arg_extremes.cuh"

namespace cub {

struct DeviceSegmentedReduce {
  template <class In, class Out, class Begins, class Ends, class Op, class T>
  WARPLOOM_CUB_CALL(Reduce, In in, Out out, size_t segments, Begins begins, Ends ends, Op op, T initial) {
    using Total = detail::AccumulatorOf<Op, T, In>;
    return detail::algorithms::segmentedReduce(scratch, bytes, in, out, segments, begins, ends, op, Total(initial), stream);
  }

#define WARPLOOM_SEGMENTED(Name) \
  template <class In, class Out, class Begins, class Ends> WARPLOOM_CUB_CALL(Name, In in, Out out, size_t segments, Begins begins, Ends ends)
  WARPLOOM_SEGMENTED(Sum) { return Reduce(scratch, bytes, in, out, segments, begins, ends, cub::Sum(), detail::OutputOf<Out, In>{}, stream); }
  WARPLOOM_SEGMENTED(Min) { return Reduce(scratch, bytes, in, out, segments, begins, ends, cub::Min(), Traits<detail::ValueOf<In>>::Max(), stream); }
  WARPLOOM_SEGMENTED(Max) { return Reduce(scratch, bytes, in, out, segments, begins, ends, cub::Max(), Traits<detail::ValueOf<In>>::Lowest(), stream); }
  WARPLOOM_SEGMENTED(ArgMin) { return extreme<cub::ArgMin>(scratch, bytes, in, out, segments, begins, ends, stream); }
  WARPLOOM_SEGMENTED(ArgMax) { return extreme<cub::ArgMax>(scratch, bytes, in, out, segments, begins, ends, stream); }
#undef WARPLOOM_SEGMENTED

private:
  template <class Choose, class In, class Out, class Begins, class Ends>
  WARPLOOM_CUB_CALL(extreme, In in, Out out, size_t segments, Begins begins, Ends ends) {
    using T = detail::ValueOf<In>;
    const detail::ExtremeOutput<detail::StorePair<Out, Begins, T>> pairs{{out, begins}};
    return detail::algorithms::segmentedReduce(scratch, bytes, ArgIndexInputIterator<In, int>(in), pairs, segments, begins, ends,
                                               detail::ArgExtreme<Choose>(), detail::noExtreme<Choose, T>(), stream);
  }
};

} // namespace cub

// Reductions within a warp. The result is in the first lane of the warp, or of each segment.
#pragma once

#include "../detail/teams.cuh"
#include "../thread/thread_reduce.cuh"

namespace cub {

template <class T, int kLanes = 32, int = 0> struct WarpReduce : detail::Collective<detail::Warp<kLanes>, NullType> {
  using WarpReduce::Collective::Collective;

  template <class Op> WARPLOOM_DEVICE T Reduce(T input, Op op) { return this->team.reduce(input, op); }
  template <class Op> WARPLOOM_DEVICE T Reduce(T input, Op op, int valid) { return this->team.reduce(input, op, min(valid, kLanes) - 1); }
  template <int N, class Op> WARPLOOM_DEVICE T Reduce(const T (&items)[N], Op op) { return Reduce(ThreadReduce(items, op), op); }

#define WARPLOOM_REDUCTION(Name) \
  WARPLOOM_DEVICE T Name(T input) { return Reduce(input, cub::Name()); } \
  WARPLOOM_DEVICE T Name(T input, int valid) { return Reduce(input, cub::Name(), valid); } \
  template <int N> WARPLOOM_DEVICE T Name(const T (&items)[N]) { return Reduce(items, cub::Name()); }
  WARPLOOM_REDUCTION(Sum)
  WARPLOOM_REDUCTION(Min)
  WARPLOOM_REDUCTION(Max)
#undef WARPLOOM_REDUCTION

  template <class Op, class Flag> WARPLOOM_DEVICE T HeadSegmentedReduce(T input, Flag isHead, Op op) { return upToTail(input, op, lanesWith(isHead) >> 1); }
  template <class Op, class Flag> WARPLOOM_DEVICE T TailSegmentedReduce(T input, Flag isTail, Op op) { return upToTail(input, op, lanesWith(isTail)); }
  template <class Flag> WARPLOOM_DEVICE T HeadSegmentedSum(T input, Flag isHead) { return HeadSegmentedReduce(input, isHead, cub::Sum()); }
  template <class Flag> WARPLOOM_DEVICE T TailSegmentedSum(T input, Flag isTail) { return TailSegmentedReduce(input, isTail, cub::Sum()); }

private:
  // Bit 0 is the logical warp's first lane.
  WARPLOOM_DEVICE unsigned lanesWith(bool flag) {
    return (__ballot_sync(this->team.mask, flag) & this->team.mask) >> (LaneId() - this->team.thread);
  }

  template <class Op> WARPLOOM_DEVICE T upToTail(T input, Op op, unsigned tails) {
    const int lane = this->team.thread;
    return this->team.reduce(input, op, lane + __ffs((tails | 1u << (kLanes - 1)) >> lane) - 1);
  }
};

} // namespace cub

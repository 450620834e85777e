// Reductions within a block. The result is in thread 0.
#pragma once

#include "../warp/warp_reduce.cuh"

namespace cub {

// Each of them is done by warp reductions.
enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1, int = 0>
struct BlockReduce : detail::Collective<detail::Block<X, Y, Z>, detail::Slots<T, (X * Y * Z + 31) / 32>> {
  using BlockReduce::Collective::Collective;

  template <class Op> WARPLOOM_DEVICE T Reduce(T input, Op op) {
    if constexpr (kThreads % 32 != 0) return Reduce(input, op, kThreads);
    else return joinWarps(warp().reduce(input, op), op, kThreads);
  }
  template <class Op> WARPLOOM_DEVICE T Reduce(T input, Op op, int valid) {
    valid = min(valid, kThreads);
    return joinWarps(warp().reduce(input, op, min(valid - this->team.thread / 32 * 32, 32) - 1), op, valid);
  }
  template <int N, class Op> WARPLOOM_DEVICE T Reduce(T (&items)[N], Op op) { return Reduce(ThreadReduce(items, op), op); }

  WARPLOOM_DEVICE T Sum(T input) { return Reduce(input, cub::Sum()); }
  WARPLOOM_DEVICE T Sum(T input, int valid) { return Reduce(input, cub::Sum(), valid); }
  template <int N> WARPLOOM_DEVICE T Sum(T (&items)[N]) { return Reduce(items, cub::Sum()); }

private:
  static constexpr int kThreads = X * Y * Z;

  WARPLOOM_DEVICE auto warp() const { return detail::warpOf<kThreads>(this->team.thread); }

  template <class Op> WARPLOOM_DEVICE T joinWarps(T total, Op op, int valid) {
    const unsigned thread = this->team.thread;
    if (thread % 32 == 0) this->storage.set(thread / 32, total);
    __syncthreads();
    if (thread == 0) {
      WARPLOOM_EACH(k, (kThreads - 1) / 32) {
        if (32 * (k + 1) < valid) total = op(total, this->storage.get(k + 1));
      }
    }
    return total;
  }
};

} // namespace cub

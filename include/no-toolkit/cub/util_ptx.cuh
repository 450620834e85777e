// A thread's place in its warp, and shuffles of any type.
#pragma once

#include <warploom/algorithms/tile.cuh>

#include "util_type.cuh"

namespace cub {

#define WARPLOOM_SPECIAL_REGISTER(function, name) \
  WARPLOOM_DEVICE unsigned function() { \
    unsigned value; \
    asm("mov.u32 %0, %%" #name ";" : "=r"(value)); \
    return value; \
  }
WARPLOOM_SPECIAL_REGISTER(LaneId, laneid)
WARPLOOM_SPECIAL_REGISTER(WarpId, warpid)
WARPLOOM_SPECIAL_REGISTER(LaneMaskLt, lanemask_lt)
WARPLOOM_SPECIAL_REGISTER(LaneMaskLe, lanemask_le)
WARPLOOM_SPECIAL_REGISTER(LaneMaskGt, lanemask_gt)
WARPLOOM_SPECIAL_REGISTER(LaneMaskGe, lanemask_ge)
#undef WARPLOOM_SPECIAL_REGISTER

WARPLOOM_DEVICE void CTA_SYNC() { __syncthreads(); }
WARPLOOM_DEVICE void WARP_SYNC(unsigned mask) { __syncwarp(mask); }

WARPLOOM_DEVICE int RowMajorTid(int x, int y, int z) {
  return (z == 1 ? 0 : threadIdx.z * x * y) + (y == 1 ? 0 : threadIdx.y * x) + threadIdx.x;
}

// The lanes of a logical warp. Unless its size is a power of two, a warp has only one.
template <int kLanes, int = 0> WARPLOOM_BOTH unsigned WarpMask(unsigned logicalWarp) {
  constexpr unsigned first = ~0u >> (32 - kLanes);
  return PowerOfTwo<kLanes>::VALUE && kLanes < 32 ? first << logicalWarp * kLanes : first;
}

namespace detail {
using warploom::algorithms::Cell;

template <class T, class Shuffle> WARPLOOM_DEVICE T shuffleWords(const T &value, Shuffle shuffle) {
  Cell<T> cell;
  cell.set(value);
  WARPLOOM_EACH(word, int(Cell<T>::kWords)) cell.words[word] = shuffle(cell.words[word]);
  return cell.get();
}
} // namespace detail

template <int kLanes, class T> WARPLOOM_DEVICE T ShuffleIndex(T value, int source, unsigned mask) {
  return detail::shuffleWords(value, [=](unsigned word) { return __shfl_sync(mask, word, source, kLanes); });
}

// In these two, a lane whose source lies beyond the first or the last keeps its own value.
template <int kLanes, class T> WARPLOOM_DEVICE T ShuffleUp(T value, int offset, int first, unsigned mask) {
  const int bounds = (32 - kLanes) << 8 | first;
  return detail::shuffleWords(value, [=](int word) { return __nvvm_shfl_sync_up_i32(mask, word, offset, bounds); });
}

template <int kLanes, class T> WARPLOOM_DEVICE T ShuffleDown(T value, int offset, int last, unsigned mask) {
  const int bounds = (32 - kLanes) << 8 | last;
  return detail::shuffleWords(value, [=](int word) { return __nvvm_shfl_sync_down_i32(mask, word, offset, bounds); });
}

} // namespace cub

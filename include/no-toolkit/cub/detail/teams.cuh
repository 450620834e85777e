// The threads that share a collective: a block, or a logical warp.
#pragma once

#include "../thread/thread_operators.cuh"
#include "../util_ptx.cuh"

namespace cub::detail {

template <int X, int Y, int Z> struct Block {
  static constexpr int kThreads = X * Y * Z;
  int thread;

  WARPLOOM_DEVICE Block() : thread(RowMajorTid(X, Y, Z)) {}
  WARPLOOM_DEVICE void sync() const { __syncthreads(); }
};

template <int kLanes> struct Warp {
  static_assert(kLanes >= 1 && kLanes <= 32, "a logical warp has 1 to 32 threads");
  static constexpr int kThreads = kLanes;
  static constexpr int kWidth = PowerOfTwo<kLanes>::VALUE ? kLanes : 32;
  int thread;
  unsigned mask;

  WARPLOOM_DEVICE Warp() : thread(LaneId() % kWidth), mask(WarpMask<kLanes>(LaneId() / kWidth)) {}
  WARPLOOM_DEVICE Warp(int thread, unsigned mask) : thread(thread), mask(mask) {}
  WARPLOOM_DEVICE void sync() const { __syncwarp(mask); }

  template <class T> WARPLOOM_DEVICE T from(int lane, const T &value) const { return ShuffleIndex<kWidth>(value, lane, mask); }
  template <class T> WARPLOOM_DEVICE T fromBelow(int offset, const T &value) const { return ShuffleUp<kWidth>(value, offset, 0, mask); }

  // Each lane gets the total from itself up to lane `last`. The tree is CUB's, so that float sums have the same bits.
  template <class T, class Op> WARPLOOM_DEVICE T reduce(T value, Op op, int last) const {
    WARPLOOM_EACH(step, Log2<kLanes>::VALUE) {
      const T above = ShuffleDown<kWidth>(value, 1 << step, mask == ~0u ? 31 : lastMember(), mask);
      if (thread + (1 << step) <= last) value = op(value, above);
    }
    return value;
  }

  template <class T, class Op> WARPLOOM_DEVICE T reduce(T value, Op op) const {
#if __CUDA_ARCH__ >= 800
    if constexpr (kLanes == 32 && (std::is_same_v<T, int> || std::is_same_v<T, unsigned>)) {
      if constexpr (std::is_same_v<Op, Sum>) return __reduce_add_sync(mask, value);
      if constexpr (std::is_same_v<Op, Min>) return __reduce_min_sync(mask, value);
      if constexpr (std::is_same_v<Op, Max>) return __reduce_max_sync(mask, value);
    }
#endif
    return reduce(value, op, kLanes - 1);
  }

  template <class T, class Op> WARPLOOM_DEVICE T inclusiveScan(T value, Op op) const {
    WARPLOOM_EACH(step, Log2<kLanes>::VALUE) {
      const T below = fromBelow(1 << step, value);
      if (thread >= 1 << step) value = op(below, value);
    }
    return value;
  }

private:
  WARPLOOM_DEVICE int lastMember() const { return kLanes < 32 ? kLanes - 1 : __popc(mask) - 1; }
};

// A thread's warp in a block, whose last warp may be short.
template <int kThreads> WARPLOOM_DEVICE Warp<(kThreads < 32 ? kThreads : 32)> warpOf(int thread) {
  constexpr unsigned shortMask = (1u << kThreads % 32) - 1;
  return {int(unsigned(thread) % 32), shortMask != 0 && thread >= kThreads / 32 * 32 ? shortMask : ~0u};
}

// Items in shared memory. Every 33rd is padding, so that both runs and stripes fall in different banks.
template <class T, int N, bool kAsWords = (sizeof(T) % 4 == 0 || N * sizeof(Cell<T>) <= 8192)> struct Slots {
  static constexpr bool kIsPadded = N > 32 && N * sizeof(T) < 32768;
  std::conditional_t<kAsWords, Cell<T>, Uninitialized<T>> slots[kIsPadded ? N + N / 32 : N];

  WARPLOOM_DEVICE void set(unsigned i, const T &value) {
    if constexpr (kAsWords) at(i).set(value);
    else at(i).Alias() = value;
  }
  WARPLOOM_DEVICE T get(unsigned i) {
    if constexpr (kAsWords) return at(i).get();
    else return at(i).Alias();
  }

private:
  WARPLOOM_DEVICE auto &at(unsigned i) { return slots[kIsPadded ? i + i / 32 : i]; }
};

// Holds a collective's team and its shared memory, which is its own unless the caller gives it some.
template <class Team, class Storage> class Collective {
public:
  struct TempStorage : Storage {};

  WARPLOOM_DEVICE Collective() : storage(ownStorage()) {}
  WARPLOOM_DEVICE Collective(TempStorage &storage) : storage(storage) {}

protected:
  Storage &storage;
  Team team;

private:
  static WARPLOOM_DEVICE Storage &ownStorage() {
    __shared__ Storage own;
    return own;
  }
};

} // namespace cub::detail

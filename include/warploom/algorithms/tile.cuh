// A block's share of a reduction or a scan. Threads meet only in shared memory: many WebGPU devices have no warps, and
// there a shuffle costs a barrier. Operators must be associative, but need not commute or have an identity.
#pragma once

#include "common.cuh"

#include <string.h>

// Drivers unroll these loops themselves, and rolled ones make less PTX, sooner.
#define WARPLOOM_ROLLED _Pragma("unroll 1")

namespace warploom::algorithms {

// A value as whole words, since WGSL cannot store less, and without its constructors.
template <class T> struct Cell {
  static constexpr unsigned kWords = (sizeof(T) + 3) / 4;
  unsigned words[kWords];

  __device__ __forceinline__ void set(const T &value) {
    unsigned copy[kWords] = {};
    memcpy(copy, (const void *)&value, sizeof(T));
#pragma unroll
    for (unsigned word = 0; word < kWords; ++word) words[word] = copy[word];
  }

  __device__ __forceinline__ T get() const {
    alignas(T) alignas(unsigned) unsigned copy[kWords];
#pragma unroll
    for (unsigned word = 0; word < kWords; ++word) copy[word] = words[word];
    return *(const T *)copy;
  }
};

// What a scan starts from, unless it is the first of all.
template <class T> struct Carry {
  Cell<T> cell;
  bool exists;

  template <class Op> __device__ __forceinline__ T then(const T &next, Op &op) const {
    if (exists) return op(cell.get(), next);
    return next;
  }
  static __device__ __forceinline__ Carry of(const T &value) {
    Carry carry{{}, true};
    carry.cell.set(value);
    return carry;
  }
};

enum Work { kReduce, kScan };

// One thread gives the total of `count` cells, from 1 to `kMost`. A scan also leaves the running totals in them.
template <Work kWork, unsigned kMost, class T, class Op>
__device__ __forceinline__ T walk(Cell<T> *cells, unsigned count, Op &op, const Carry<T> &carry = {}) {
  T running = carry.then(cells[0].get(), op);
  const auto pass = [&](unsigned k, const Cell<T> &cell) {
    running = op(running, cell.get());
    if (kWork == kScan) cells[k].set(running);
  };
  if (kWork == kScan) cells[0].set(running);
  if (count != kMost) {
    WARPLOOM_ROLLED
    for (unsigned k = 1; k < count; ++k) pass(k, cells[k]);
  } else if constexpr (kWork == kScan && sizeof(T) <= 4 && std::is_empty_v<Op>) {
    // The rest of the block waits meanwhile, and a driver cannot move a load above the store before it.
    // Unrolling is kept to what is likely to be one instruction.
    Cell<T> loaded[kMost];
#pragma unroll
    for (unsigned k = 1; k < kMost; ++k) loaded[k] = cells[k];
#pragma unroll
    for (unsigned k = 1; k < kMost; ++k) pass(k, loaded[k]);
  } else {
    WARPLOOM_ROLLED
    for (unsigned k = 1; k < kMost; ++k) pass(k, cells[k]);
  }
  return running;
}

// Combines one value for each thread. They form a square: a thread walks each row, and then one walks the rows' totals.
template <class T, unsigned kSide> struct Square {
  Cell<T> cells[kSide][kSide + 1];
  // The carry, and the total through each row.
  Cell<T> beforeRow[kSide + 1];

  __device__ __forceinline__ void put(const T &value) { cells[threadIdx.x / kSide][threadIdx.x % kSide].set(value); }

  // Combines what the first `threads` threads have put, and calls `finish(total)` in thread 0, whose carry counts.
  template <Work kWork, class Op, class Finish>
  __device__ __forceinline__ void combine(unsigned threads, Op &op, const Carry<T> &carry, Finish finish) {
    __syncthreads();
    if (const unsigned row = threadIdx.x % kSide; threadIdx.x * kSide < threads)
      beforeRow[row + 1].set(walk<kWork, kSide>(cells[row], smaller(threads - row * kSide, kSide), op));
    __syncthreads();
    if (threadIdx.x == 0) {
      if (kWork == kScan) beforeRow[0] = carry.cell;
      finish(walk<kWork, kSide>(beforeRow + 1, divideUp(threads, kSide), op, carry));
    }
  }

  // Gives all that precedes this thread's value, if it has put one.
  template <class Op> __device__ __forceinline__ Carry<T> scan(unsigned threads, Op &op, const Carry<T> &carry) {
    combine<kScan>(threads, op, carry, [](const T &) {});
    __syncthreads();
    if (threadIdx.x >= threads) return {};
    const unsigned row = threadIdx.x / kSide, column = threadIdx.x % kSide;
    const Carry<T> ofRow{beforeRow[row], row > 0 || carry.exists};
    return column == 0 ? ofRow : Carry<T>::of(ofRow.then(cells[row][column - 1].get(), op));
  }
};

// Consecutive items in shared memory. Global memory is reached in stripes, and each thread combines a run.
template <class T, int kLongestRun = 13> struct Tile {
  static constexpr unsigned kSide = sizeof(T) <= 12 ? 16 : sizeof(T) <= 100 ? 8 : 4;
  static constexpr unsigned kThreads = kSide * kSide;
  // WebGPU promises 16 KB of shared memory. Runs of odd length start in different banks.
  static constexpr int kRoom = (int(16384 / sizeof(Cell<T>)) - int(kThreads + 2 * kSide + 1)) / int(kThreads);
  static constexpr unsigned kRun = (smaller(larger(kRoom, 1), kLongestRun) - 1) | 1;
  static constexpr unsigned kSize = kThreads * kRun;

  Cell<T> items[kSize];
  Square<T, kSide> square;

  template <class Visit> static __device__ __forceinline__ void forEachItem(unsigned count, Visit visit) {
    // A loop of known length lets the driver have all its loads in flight at once.
    if (count == kSize) {
      WARPLOOM_ROLLED
      for (unsigned stripe = 0; stripe < kRun; ++stripe) visit(stripe * kThreads + threadIdx.x);
    } else {
      WARPLOOM_ROLLED
      for (unsigned item = threadIdx.x; item < count; item += kThreads) visit(item);
    }
  }

  template <class Load> __device__ __forceinline__ void fill(Load &load, unsigned first, unsigned count) {
    forEachItem(count, [&](unsigned item) { items[item].set(load(first + item)); });
  }

  // Calls `finish(total)` in thread 0. There must be an item.
  template <class Op, class Finish> __device__ __forceinline__ void reduce(unsigned count, Op &op, const Carry<T> &carry, Finish finish) {
    totalRuns(count, op);
    square.template combine<kReduce>(divideUp(count, kRun), op, carry, finish);
  }

  // Replaces each item with the total up to and including it.
  template <class Op> __device__ __forceinline__ void scan(unsigned count, Op &op, const Carry<T> &carry) {
    totalRuns(count, op);
    const Carry<T> ofRun = square.scan(divideUp(count, kRun), op, carry);
    if (const unsigned start = threadIdx.x * kRun; start < count) walk<kScan, kRun>(items + start, smaller(count - start, kRun), op, ofRun);
    __syncthreads();
  }

  // After a scan, the total before an item.
  __device__ __forceinline__ T before(unsigned item) const { return (item > 0 ? items[item - 1] : square.beforeRow[0]).get(); }

private:
  template <class Op> __device__ __forceinline__ void totalRuns(unsigned count, Op &op) {
    __syncthreads();
    if (const unsigned start = threadIdx.x * kRun; start < count) square.put(walk<kReduce, kRun>(items + start, smaller(count - start, kRun), op));
  }
};

// Where a launch starts, if others have the earlier tiles.
struct Start {
  unsigned item, tile;
};

// Calls `store(tile, total)` with the total of this block's tile of `load(0)` to `load(n - 1)`.
template <class T, class Load, class Store, class Op>
__device__ __forceinline__ void reduceTile(Load load, Store store, unsigned n, Op op, Start start = {}) {
  __shared__ Tile<T> tile;
  const unsigned first = start.item + blockIdx.x * tile.kSize, count = smaller(n - first, Tile<T>::kSize);
  tile.fill(load, first, count);
  tile.reduce(count, op, {}, [&](const T &total) { store(start.tile + blockIdx.x, total); });
}

// Calls `store(i, before, through)` for each item of this block's tile, with the totals without and with it. `before`
// is undefined for item 0. `carries` holds the total through each tile.
template <class T, class Load, class Store, class Op>
__device__ __forceinline__ void scanTile(Load load, Store store, unsigned n, Op op, const Cell<T> *carries, Start start = {}) {
  __shared__ Tile<T> tile;
  const unsigned first = start.item + blockIdx.x * tile.kSize, count = smaller(n - first, Tile<T>::kSize);
  Carry<T> carry{{}, first > 0};
  if (carry.exists) carry.cell = carries[start.tile + blockIdx.x - 1];
  tile.fill(load, first, count);
  tile.scan(count, op, carry);
  tile.forEachItem(count, [&](unsigned item) { store(first + item, tile.before(item), tile.items[item].get()); });
}

template <class T, class Iterator> struct LoadItem {
  Iterator items;
  __device__ __forceinline__ T operator()(unsigned i) { return static_cast<T>(items[i]); }
};

// Loads and stores the totals of tiles, which the next level reduces or scans.
template <class T> struct Totals {
  Cell<T> *cells;
  __device__ __forceinline__ T operator()(unsigned i) const { return cells[i].get(); }
  __device__ __forceinline__ void operator()(unsigned i, const T &total) const { cells[i].set(total); }
  __device__ __forceinline__ void operator()(unsigned i, const T &, const T &through) const { cells[i].set(through); }
};

template <class T, class Load, class Store, class Op>
__global__ void __launch_bounds__(Tile<T>::kThreads) reduceTiles(Load load, Store store, unsigned n, Op op) {
  reduceTile<T>(load, store, n, op);
}

template <class T, class Load, class Store, class Op>
__global__ void __launch_bounds__(Tile<T>::kThreads) scanTiles(Load load, Store store, unsigned n, Op op, const Cell<T> *carries) {
  scanTile<T>(load, store, n, op, carries);
}

// How many totals `n` items have, on all levels.
template <class T> constexpr size_t totalsOf(size_t n) {
  const size_t tiles = (n + Tile<T>::kSize - 1) / Tile<T>::kSize;
  return tiles <= 1 ? 1 : tiles + totalsOf<T>(tiles);
}

struct Add {
  template <class T> __host__ __device__ __forceinline__ T operator()(const T &a, const T &b) const { return a + b; }
};

} // namespace warploom::algorithms

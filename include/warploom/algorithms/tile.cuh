// A block's share of a reduction or a scan. Threads meet only in shared memory: many WebGPU devices have no warps, and
// there a shuffle costs a barrier. Operators must be associative, but need not commute or have an identity.
#pragma once

#include "common.cuh"

#include <string.h>

// Drivers unroll these loops themselves, and rolled ones make less PTX, sooner.
#ifndef WARPLOOM_ROLLED
#define WARPLOOM_ROLLED _Pragma("unroll 1")
#endif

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

// Scans one value for each thread. They form a square: a thread runs along each row, then one down the rows' totals.
template <class T, unsigned kSide> struct Square {
  Cell<T> cells[kSide][kSide + 1];
  Cell<T> beforeRow[kSide];
  Cell<T> total;

  __device__ __forceinline__ void put(const T &value) { cells[threadIdx.x / kSide][threadIdx.x % kSide].set(value); }

  // Combines what the first `threads` threads have put, after `carry` if there is one.
  template <class Op> __device__ __forceinline__ void combine(unsigned threads, Op op, bool hasCarry, const Cell<T> &carry) {
    __syncthreads();
    if (const unsigned row = threadIdx.x; row < kSide && row * kSide < threads) {
      T running = cells[row][0].get();
      WARPLOOM_ROLLED
      for (unsigned column = 1; column < kSide; ++column) {
        if (row * kSide + column < threads) running = op(running, cells[row][column].get());
        cells[row][column].set(running);
      }
    }
    __syncthreads();
    if (threadIdx.x == 0) {
      T running = cells[0][kSide - 1].get();
      if (hasCarry) {
        beforeRow[0] = carry;
        running = op(beforeRow[0].get(), running);
      }
      WARPLOOM_ROLLED
      for (unsigned row = 1; row < kSide; ++row) {
        beforeRow[row].set(running);
        if (row * kSide < threads) running = op(running, cells[row][kSide - 1].get());
      }
      total.set(running);
    }
    __syncthreads();
  }

  // All that precedes this thread's value. For thread 0 that is the carry, and undefined without one.
  template <class Op> __device__ __forceinline__ T before(Op op, bool hasCarry) const {
    const unsigned row = threadIdx.x / kSide, column = threadIdx.x % kSide;
    if (column == 0) return beforeRow[row].get();
    const T inRow = cells[row][column - 1].get();
    if (row == 0 && !hasCarry) return inRow;
    return op(beforeRow[row].get(), inRow);
  }
};

// Consecutive items in shared memory. Global memory is reached in stripes, and each thread combines a run.
template <class T> struct Tile {
  static constexpr unsigned kSide = sizeof(T) <= 12 ? 16 : sizeof(T) <= 100 ? 8 : 4;
  static constexpr unsigned kThreads = kSide * kSide;
  // WebGPU promises 16 KB of shared memory. Runs of odd length start in different banks.
  static constexpr int kRoom = (int(16384 / sizeof(Cell<T>)) - int(kThreads + 2 * kSide + 1)) / int(kThreads);
  static constexpr unsigned kRun = (smaller(larger(kRoom, 1), 13) - 1) | 1;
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

  // Loads `count` items, at least one, and leaves their total in `square`.
  template <class Load, class Op>
  __device__ __forceinline__ void reduce(Load &load, unsigned first, unsigned count, Op op, bool hasCarry, const Cell<T> &carry) {
    forEachItem(count, [&](unsigned item) { items[item].set(load(first + item)); });
    __syncthreads();
    if (const unsigned start = threadIdx.x * kRun; start < count) {
      T running = items[start].get();
      WARPLOOM_ROLLED
      for (unsigned step = 1; step < kRun; ++step)
        if (start + step < count) running = op(running, items[start + step].get());
      square.put(running);
    }
    square.combine(divideUp(count, kRun), op, hasCarry, carry);
  }

  // After `reduce`, replaces each item with the total up to and including it.
  template <class Op> __device__ __forceinline__ void scan(unsigned count, Op op, bool hasCarry) {
    if (const unsigned start = threadIdx.x * kRun; start < count) {
      T running = items[start].get();
      if (hasCarry || start > 0) running = op(square.before(op, hasCarry), running);
      items[start].set(running);
      WARPLOOM_ROLLED
      for (unsigned step = 1; step < kRun; ++step) {
        if (start + step < count) running = op(running, items[start + step].get());
        items[start + step].set(running);
      }
    }
    __syncthreads();
  }
};

// Calls `store(block, total)` with the total of this block's tile of `load(0)` to `load(n - 1)`.
template <class T, class Load, class Store, class Op>
__device__ __forceinline__ void reduceTile(Load load, Store store, unsigned n, Op op) {
  __shared__ Tile<T> tile;
  const unsigned first = blockIdx.x * tile.kSize;
  tile.reduce(load, first, smaller(n - first, Tile<T>::kSize), op, false, tile.square.total);
  if (threadIdx.x == 0) store(blockIdx.x, tile.square.total.get());
}

// Calls `store(i, before, through)` for each item of this block's tile, with the totals without and with it. `before`
// is undefined for item 0. `carries` holds the total through each tile.
template <class T, class Load, class Store, class Op>
__device__ __forceinline__ void scanTile(Load load, Store store, unsigned n, Op op, const Cell<T> *carries) {
  __shared__ Tile<T> tile;
  const unsigned first = blockIdx.x * tile.kSize, count = smaller(n - first, Tile<T>::kSize);
  const bool hasCarry = blockIdx.x > 0;
  tile.reduce(load, first, count, op, hasCarry, carries[blockIdx.x - hasCarry]);
  tile.scan(count, op, hasCarry);
  tile.forEachItem(count, [&](unsigned item) {
    const Cell<T> &before = item > 0 ? tile.items[item - 1] : tile.square.beforeRow[0];
    store(first + item, before.get(), tile.items[item].get());
  });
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

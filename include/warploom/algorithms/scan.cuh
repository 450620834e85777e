// Prefix scans: reduce each tile, scan the totals, then scan each tile from its carry. The input is read twice, which
// is the price of never having one block wait for another.
#pragma once

#include "tile.cuh"

namespace warploom::algorithms {

template <class T, class Load, class Store, class Op>
void launchScan(Cell<T> *totals, Load load, Store store, unsigned n, Op op, cudaStream_t stream) {
  constexpr unsigned threads = Tile<T>::kThreads;
  const unsigned tiles = divideUp(n, Tile<T>::kSize);
  if (tiles > 1) {
    const Totals<T> level{totals};
    reduceTiles<T><<<tiles, threads, 0, stream>>>(load, level, n, op);
    launchScan(totals + tiles, level, level, tiles, op, stream);
  }
  scanTiles<T><<<tiles, threads, 0, stream>>>(load, store, n, op, totals);
}

// Scans `load(0)` to `load(n - 1)`, and calls `store` as `scanTile` does. Selection and the keyed forms build on it.
template <class T, class Load, class Store, class Op>
cudaError_t scanWith(void *memory, size_t &bytes, Load load, Store store, size_t n, Op op, cudaStream_t stream) {
  Scratch scratch(memory, bytes);
  Cell<T> *totals = scratch.take<Cell<T>>(totalsOf<T>(n));
  if (cudaError_t status; !scratch.isReady(n, status)) return status;
  if (n > 0) launchScan(totals, load, store, n, op, stream);
  return cudaPeekAtLastError();
}

template <class T, class Out> struct StoreInclusive {
  Out out;
  __device__ __forceinline__ void operator()(unsigned i, const T &, const T &through) { out[i] = through; }
};

template <class T, class Out, class Op> struct StoreAfterInitial {
  Out out;
  Op op;
  T initial;
  unsigned isExclusive;
  __device__ __forceinline__ void operator()(unsigned i, const T &before, const T &through) {
    T result = initial;
    if (i > 0 || !isExclusive) result = op(initial, isExclusive ? before : through);
    out[i] = result;
  }
};

// The type that a call accumulates in: the one that its caller names, or else that of its items.
template <class Named, class In> using Accumulator = std::conditional_t<std::is_void_v<Named>, ValueOf<In>, Named>;

template <class Named = void, class In, class Out, class Op>
cudaError_t inclusiveScan(void *memory, size_t &bytes, In in, Out out, size_t n, Op op, cudaStream_t stream) {
  using T = Accumulator<Named, In>;
  return scanWith<T>(memory, bytes, LoadItem<T, In>{in}, StoreInclusive<T, Out>{out}, n, op, stream);
}

template <class In, class Out, class Op, class T>
cudaError_t inclusiveScan(void *memory, size_t &bytes, In in, Out out, size_t n, Op op, T initial, cudaStream_t stream) {
  const StoreAfterInitial<T, Out, Op> store{out, op, initial, false};
  return scanWith<T>(memory, bytes, LoadItem<T, In>{in}, store, n, op, stream);
}

template <class In, class Out, class Op, class T>
cudaError_t exclusiveScan(void *memory, size_t &bytes, In in, Out out, size_t n, Op op, T initial, cudaStream_t stream) {
  const StoreAfterInitial<T, Out, Op> store{out, op, initial, true};
  return scanWith<T>(memory, bytes, LoadItem<T, In>{in}, store, n, op, stream);
}

} // namespace warploom::algorithms

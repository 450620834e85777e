// Reductions. Each launch turns tiles into their totals, so the order of operations depends only on the length.
#pragma once

#include "tile.cuh"

namespace warploom::algorithms {

template <class T, class Out, class Op> struct StoreResult {
  Out out;
  Op op;
  T initial;
  __device__ __forceinline__ void operator()(unsigned i, const T &total) { out[i] = static_cast<T>(op(initial, total)); }
};

template <class Out, class T> __global__ void storeOne(Out out, T value) { out[0u] = value; }

// Calls `store(0, total)` with the total of `load(0)` to `load(n - 1)`. There must be an item.
template <class T, class Load, class Store, class Op>
void launchReduce(Cell<T> *totals, Load load, Store store, unsigned n, Op op, cudaStream_t stream) {
  constexpr unsigned threads = Tile<T>::kThreads;
  const unsigned tiles = divideUp(n, Tile<T>::kSize);
  if (tiles == 1) {
    reduceTiles<T><<<1, threads, 0, stream>>>(load, store, n, op);
    return;
  }
  reduceTiles<T><<<tiles, threads, 0, stream>>>(load, Totals<T>{totals}, n, op);
  launchReduce(totals + tiles, Totals<T>{totals}, store, tiles, op, stream);
}

template <class In, class Out, class Op, class T>
cudaError_t reduce(void *memory, size_t &bytes, In in, Out out, size_t n, Op op, T initial, cudaStream_t stream) {
  Scratch scratch(memory, bytes);
  Cell<T> *totals = scratch.take<Cell<T>>(totalsOf<T>(n));
  if (cudaError_t status; !scratch.isReady(n, status)) return status;
  if (n == 0) storeOne<<<1, 1, 0, stream>>>(out, initial);
  else launchReduce(totals, LoadItem<T, In>{in}, StoreResult<T, Out, Op>{out, op, initial}, n, op, stream);
  return cudaPeekAtLastError();
}

template <class In, class Out, class Begins, class Ends, class Op, class T>
__global__ void __launch_bounds__(Tile<T>::kThreads) reduceSegments(In in, Out out, Begins begins, Ends ends, Op op, T initial) {
  __shared__ Tile<T> tile;
  LoadItem<T, In> load{in};
  const unsigned begin = begins[blockIdx.x], end = ends[blockIdx.x];
  Carry<T> carry = Carry<T>::of(initial);
  for (unsigned first = begin; first < end; first += tile.kSize) {
    const unsigned count = smaller(end - first, Tile<T>::kSize);
    tile.fill(load, first, count);
    tile.reduce(count, op, carry, [&](const T &total) { carry.cell.set(total); });
  }
  if (threadIdx.x == 0) out[blockIdx.x] = carry.cell.get();
}

// Segment `s` is the items from `begins[s]` up to `ends[s]`, and has a block to itself.
template <class In, class Out, class Begins, class Ends, class Op, class T>
cudaError_t segmentedReduce(void *memory, size_t &bytes, In in, Out out, size_t segments, Begins begins, Ends ends, Op op,
                            T initial, cudaStream_t stream) {
  if (cudaError_t status; !Scratch(memory, bytes).isReady(segments, status)) return status;
  if (segments > 0) reduceSegments<<<segments, Tile<T>::kThreads, 0, stream>>>(in, out, begins, ends, op, initial);
  return cudaPeekAtLastError();
}

} // namespace warploom::algorithms

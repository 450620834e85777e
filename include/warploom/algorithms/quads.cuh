// Faster tiles for arrays of words that are aligned to 16 bytes, and an operator that commutes. WebGPU checks the bounds
// of every access, so four words at a time save most of the instructions, and only their totals go to shared memory.
// These take whole tiles. The kernels of tile.cuh take the rest, from a `Start`.
#pragma once

#include "tile.cuh"

namespace warploom::algorithms {

template <class T> using QuadTile = Tile<T, 5>;
constexpr unsigned kQuadThreads = QuadTile<unsigned>::kThreads, kQuadTileItems = 4 * QuadTile<unsigned>::kSize;

template <class T> struct alignas(16) Quad {
  static_assert(sizeof(T) == 4);
  T a, b, c, d;

  template <class Op> __device__ __forceinline__ T total(Op &op) const { return op(op(op(a, b), c), d); }
};

template <class T> struct OwnQuads {
  static constexpr unsigned kCount = QuadTile<T>::kRun;
  Quad<T> at[kCount];

  static __device__ __forceinline__ unsigned inTile(unsigned k) { return k * kQuadThreads + threadIdx.x; }
  static __device__ __forceinline__ unsigned inArray(unsigned k) { return blockIdx.x * QuadTile<T>::kSize + inTile(k); }

  __device__ __forceinline__ OwnQuads(const T *in) {
#pragma unroll
    for (unsigned k = 0; k < kCount; ++k) at[k] = ((const Quad<T> *)in)[inArray(k)];
  }
};

template <class T, class Op> __device__ __forceinline__ void reduceQuads(const T *in, Cell<T> *totals, Op op) {
  __shared__ Square<T, QuadTile<T>::kSide> square;
  const OwnQuads<T> quads(in);
  T own = quads.at[0].total(op);
#pragma unroll
  for (unsigned k = 1; k < quads.kCount; ++k) own = op(own, quads.at[k].total(op));
  square.put(own);
  square.template combine<kReduce>(kQuadThreads, op, {}, [&](const T &total) { totals[blockIdx.x].set(total); });
}

template <class T, class Op>
__device__ __forceinline__ void scanQuads(const T *in, T *out, Op op, const Cell<T> *carries, T initial, bool isExclusive) {
  __shared__ QuadTile<T> tile;
  const OwnQuads<T> quads(in);
  const T carry = op(initial, carries[blockIdx.x - (blockIdx.x > 0)].get());
#pragma unroll
  for (unsigned k = 0; k < quads.kCount; ++k) tile.items[quads.inTile(k)].set(quads.at[k].total(op));
  tile.scan(tile.kSize, op, Carry<T>::of(blockIdx.x > 0 ? carry : initial));
#pragma unroll
  for (unsigned k = 0; k < quads.kCount; ++k) {
    const Quad<T> &quad = quads.at[k];
    const T before = tile.before(quads.inTile(k)), a = op(before, quad.a), b = op(a, quad.b), c = op(b, quad.c), d = op(c, quad.d);
    ((Quad<T> *)out)[quads.inArray(k)] = {isExclusive ? before : a, isExclusive ? a : b, isExclusive ? b : c, isExclusive ? c : d};
  }
}

} // namespace warploom::algorithms

#include "numbers.cuh"
#include <warploom/algorithms/quads.cuh>
#include <warploom/algorithms/scan.cuh>

// tiles.ts plans launches by this size.
static_assert(kQuadTileItems == 5120);

// Reductions, and scans, which begin as reductions do.
#define KERNELS(name, T, Op) \
  KERNEL(Tile<T>::kThreads) reduce_##name(const T *in, T *out, u32 n, Op op, Start start, T initial, u32 isLast) { \
    const auto store = [=](u32 tile, T total) { out[tile] = isLast ? op(initial, total) : total; }; \
    reduceTile<T>(LoadItem<T, const T *>{in}, store, n, op, start); \
  } \
  KERNEL(Tile<T>::kThreads) scan_##name(const T *in, T *out, u32 n, Op op, Start start, const Cell<T> *carries, T initial, u32 isExclusive) { \
    scanTile<T>(LoadItem<T, const T *>{in}, StoreAfterInitial<T, T *, Op>{out, op, initial, isExclusive}, n, op, carries, start); \
  }
FOR_EACH_OPERATOR(KERNELS)

#define QUAD_KERNELS(name, T, Op) \
  KERNEL(kQuadThreads) reduce_quads_##name(const T *in, Cell<T> *totals, Op op) { reduceQuads(in, totals, op); } \
  KERNEL(kQuadThreads) scan_quads_##name(const T *in, T *out, Op op, const Cell<T> *carries, T initial, u32 isExclusive) { \
    scanQuads(in, out, op, carries, initial, isExclusive); \
  }
FOR_EACH_WORD_OPERATOR(QUAD_KERNELS)

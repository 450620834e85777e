#include "numbers.cuh"
#include <warploom/algorithms/scan.cuh>

// Reductions, and scans, which begin as reductions do.
#define KERNELS(name, T, Op) \
  KERNEL(Tile<T>::kThreads) reduce_##name(const T *in, T *out, u32 n, Op op, T initial, u32 isLast) { \
    const auto store = [=](u32 tile, T total) { out[tile] = isLast ? op(initial, total) : total; }; \
    reduceTile<T>(LoadItem<T, const T *>{in}, store, n, op); \
  } \
  KERNEL(Tile<T>::kThreads) scan_##name(const T *in, T *out, u32 n, Op op, const Cell<T> *carries, T initial, u32 isExclusive) { \
    scanTile<T>(LoadItem<T, const T *>{in}, StoreAfterInitial<T, T *, Op>{out, op, initial, isExclusive}, n, op, carries); \
  }
FOR_EACH_OPERATOR(KERNELS)

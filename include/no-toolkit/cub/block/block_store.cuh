// Stores of a tile by a block.
#pragma once

#include "block_exchange.cuh"

namespace cub {

#define WARPLOOM_DIRECT_STORES(Name, Arrangement, ...) \
  template <__VA_ARGS__, int N, class Out> WARPLOOM_DEVICE void Name(int thread, Out out, T (&items)[N]) { \
    detail::store<detail::Arrangement>(thread, out, items, detail::All()); \
  } \
  template <__VA_ARGS__, int N, class Out> WARPLOOM_DEVICE void Name(int thread, Out out, T (&items)[N], int valid) { \
    detail::store<detail::Arrangement>(thread, out, items, valid); \
  }
WARPLOOM_DIRECT_STORES(StoreDirectBlocked, Blocked<N>, class T)
WARPLOOM_DIRECT_STORES(StoreDirectStriped, Striped<kThreads>, int kThreads, class T)
WARPLOOM_DIRECT_STORES(StoreDirectWarpStriped, WarpStriped<N>, class T)
#undef WARPLOOM_DIRECT_STORES

template <class T, int N> WARPLOOM_DEVICE void StoreDirectBlockedVectorized(int thread, T *out, T (&items)[N]) {
  StoreDirectBlocked(thread, out, items);
}

enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

template <class T, int X, int N, BlockStoreAlgorithm kAlgorithm = BLOCK_STORE_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockStore : detail::Storer<detail::kTransfers[kAlgorithm], T, N, detail::Block<X, Y, Z>> {
  using BlockStore::Storer::Storer;
};

} // namespace cub

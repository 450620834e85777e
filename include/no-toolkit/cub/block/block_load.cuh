// Loads of a tile by a block. Items past the valid ones keep their values, or get a default.
#pragma once

#include "block_exchange.cuh"

namespace cub {

#define WARPLOOM_DIRECT_LOADS(Name, Arrangement, ...) \
  template <__VA_ARGS__, int N, class In> WARPLOOM_DEVICE void Name(int thread, In in, T (&items)[N]) { \
    detail::load<detail::Arrangement>(thread, in, items, detail::All()); \
  } \
  template <__VA_ARGS__, int N, class In> WARPLOOM_DEVICE void Name(int thread, In in, T (&items)[N], int valid) { \
    detail::load<detail::Arrangement>(thread, in, items, valid); \
  } \
  template <__VA_ARGS__, class Default, int N, class In> WARPLOOM_DEVICE void Name(int thread, In in, T (&items)[N], int valid, Default otherwise) { \
    detail::fill(items, otherwise); \
    detail::load<detail::Arrangement>(thread, in, items, valid); \
  }
WARPLOOM_DIRECT_LOADS(LoadDirectBlocked, Blocked<N>, class T)
WARPLOOM_DIRECT_LOADS(LoadDirectStriped, Striped<kThreads>, int kThreads, class T)
WARPLOOM_DIRECT_LOADS(LoadDirectWarpStriped, WarpStriped<N>, class T)
#undef WARPLOOM_DIRECT_LOADS

template <class T, int N> WARPLOOM_DEVICE void LoadDirectBlockedVectorized(int thread, const T *in, T (&items)[N]) {
  LoadDirectBlocked(thread, in, items);
}

enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};

template <class T, int X, int N, BlockLoadAlgorithm kAlgorithm = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockLoad : detail::Loader<detail::kTransfers[kAlgorithm], T, N, detail::Block<X, Y, Z>> {
  using BlockLoad::Loader::Loader;
};

} // namespace cub

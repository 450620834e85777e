// Stores of a tile by a warp.
#pragma once

#include "../block/block_store.cuh"
#include "warp_exchange.cuh"

namespace cub {

enum WarpStoreAlgorithm { WARP_STORE_DIRECT, WARP_STORE_STRIPED, WARP_STORE_VECTORIZE, WARP_STORE_TRANSPOSE };

template <class T, int N, WarpStoreAlgorithm kAlgorithm = WARP_STORE_DIRECT, int kLanes = 32, int = 0>
struct WarpStore : detail::Storer<detail::kTransfers[kAlgorithm], T, N, detail::Warp<kLanes>> {
  using WarpStore::Storer::Storer;
};

} // namespace cub

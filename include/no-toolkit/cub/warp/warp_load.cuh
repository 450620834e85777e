// Loads of a tile by a warp.
#pragma once

#include "../block/block_load.cuh"
#include "warp_exchange.cuh"

namespace cub {

enum WarpLoadAlgorithm { WARP_LOAD_DIRECT, WARP_LOAD_STRIPED, WARP_LOAD_VECTORIZE, WARP_LOAD_TRANSPOSE };

template <class T, int N, WarpLoadAlgorithm kAlgorithm = WARP_LOAD_DIRECT, int kLanes = 32, int = 0>
struct WarpLoad : detail::Loader<detail::kTransfers[kAlgorithm], T, N, detail::Warp<kLanes>> {
  using WarpLoad::Loader::Loader;
};

} // namespace cub

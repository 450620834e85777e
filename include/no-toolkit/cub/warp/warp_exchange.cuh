// Changes how a warp's threads hold a tile.
#pragma once

#include "../detail/arrangements.cuh"

namespace cub {

enum WarpExchangeAlgorithm { WARP_EXCHANGE_SMEM, WARP_EXCHANGE_SHUFFLE };

template <class T, int N, int kLanes = 32, int = 0, WarpExchangeAlgorithm = WARP_EXCHANGE_SMEM>
struct WarpExchange : detail::Collective<detail::Warp<kLanes>, detail::Slots<T, kLanes * N>> {
  using WarpExchange::Collective::Collective;

  template <class U> WARPLOOM_DEVICE void BlockedToStriped(const T (&in)[N], U (&out)[N]) {
    detail::rearrange<detail::Blocked<N>, detail::Striped<kLanes>>(this->storage, this->team.thread, this->team, in, out);
  }
  template <class U> WARPLOOM_DEVICE void StripedToBlocked(const T (&in)[N], U (&out)[N]) {
    detail::rearrange<detail::Striped<kLanes>, detail::Blocked<N>>(this->storage, this->team.thread, this->team, in, out);
  }
  template <class U, class Rank> WARPLOOM_DEVICE void ScatterToStriped(const T (&in)[N], U (&out)[N], Rank (&ranks)[N]) {
    detail::scatter<detail::Striped<kLanes>>(this->storage, this->team, in, out, ranks);
  }
  template <class Rank> WARPLOOM_DEVICE void ScatterToStriped(T (&items)[N], Rank (&ranks)[N]) { ScatterToStriped(items, items, ranks); }
};

} // namespace cub

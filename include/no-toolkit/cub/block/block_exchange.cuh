// Changes how a block's threads hold a tile.
#pragma once

#include "../detail/arrangements.cuh"

namespace cub {

template <class T, int X, int N, bool /* warp time slicing */ = false, int Y = 1, int Z = 1, int = 0>
class BlockExchange : public detail::Collective<detail::Block<X, Y, Z>, detail::Slots<T, X * Y * Z * N>> {
  static constexpr int kThreads = X * Y * Z;
  using Blocked = detail::Blocked<N>;
  using Striped = detail::Striped<kThreads>;
  using WarpStriped = detail::WarpStriped<N, (kThreads < 32 ? kThreads : 32)>;

  WARPLOOM_DEVICE auto warp() const { return detail::warpOf<kThreads>(this->team.thread); }

public:
  using BlockExchange::Collective::Collective;

#define WARPLOOM_EXCHANGE(From, To_, peers) \
  template <class U> WARPLOOM_DEVICE void From##To##To_(const T (&in)[N], U (&out)[N]) { \
    detail::rearrange<From, To_>(this->storage, this->team.thread, peers, in, out); \
  } \
  WARPLOOM_DEVICE void From##To##To_(T (&items)[N]) { From##To##To_(items, items); }
  WARPLOOM_EXCHANGE(Striped, Blocked, this->team)
  WARPLOOM_EXCHANGE(Blocked, Striped, this->team)
  WARPLOOM_EXCHANGE(WarpStriped, Blocked, warp())
  WARPLOOM_EXCHANGE(Blocked, WarpStriped, warp())
#undef WARPLOOM_EXCHANGE

#define WARPLOOM_SCATTER(Name, To, isMoved) \
  template <class U, class Rank> WARPLOOM_DEVICE void Name(const T (&in)[N], U (&out)[N], Rank (&ranks)[N]) { \
    detail::scatter<To>(this->storage, this->team, in, out, ranks, [&](int k) { return isMoved; }); \
  } \
  template <class Rank> WARPLOOM_DEVICE void Name(T (&items)[N], Rank (&ranks)[N]) { Name(items, items, ranks); }
  WARPLOOM_SCATTER(ScatterToBlocked, Blocked, true)
  WARPLOOM_SCATTER(ScatterToStriped, Striped, true)
  WARPLOOM_SCATTER(ScatterToStripedGuarded, Striped, ranks[k] >= 0)
#undef WARPLOOM_SCATTER

  template <class U, class Rank, class Flag>
  WARPLOOM_DEVICE void ScatterToStripedFlagged(const T (&in)[N], U (&out)[N], Rank (&ranks)[N], Flag (&isValid)[N]) {
    detail::scatter<Striped>(this->storage, this->team, in, out, ranks, [&](int k) { return isValid[k]; });
  }
  template <class Rank, class Flag> WARPLOOM_DEVICE void ScatterToStripedFlagged(T (&items)[N], Rank (&ranks)[N], Flag (&isValid)[N]) {
    ScatterToStripedFlagged(items, items, ranks, isValid);
  }
};

} // namespace cub

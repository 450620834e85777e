// Flags the items of a tile that start or end a run.
#pragma once

#include "../detail/neighbours.cuh"

namespace cub {

template <class T, int X, int Y = 1, int Z = 1, int = 0> class BlockDiscontinuity : public detail::Neighbours<T, X, Y, Z> {
  // An operator may also take the place of the second item.
  template <class Op> static WARPLOOM_DEVICE auto differ(Op &op, const T &a, const T &b, int place) -> decltype(op(a, b, place)) {
    return op(a, b, place);
  }
  template <class Op> static WARPLOOM_DEVICE bool differ(Op &op, const T &a, const T &b, long) { return op(a, b); }

  template <int N, class Flag, class Op> WARPLOOM_DEVICE void heads(Flag (&flags)[N], T (&in)[N], Op op, const T *beforeTile) {
    this->withLeft(in, beforeTile, [&](int k, const T &item, const T &left, bool exists) {
      flags[k] = !exists || differ(op, left, item, this->team.thread * N + k);
    });
  }

  template <int N, class Flag, class Op> WARPLOOM_DEVICE void tails(Flag (&flags)[N], T (&in)[N], Op op, const T *afterTile) {
    this->withRight(in, afterTile, [&](int k, const T &item, const T &right, bool exists) {
      flags[k] = !exists || differ(op, item, right, this->team.thread * N + k + 1);
    });
  }

public:
  using BlockDiscontinuity::Neighbours::Neighbours;

#define WARPLOOM_FLAGS template <int N, class Flag, class Op> WARPLOOM_DEVICE void
  WARPLOOM_FLAGS FlagHeads(Flag (&flags)[N], T (&in)[N], Op op) { heads(flags, in, op, nullptr); }
  WARPLOOM_FLAGS FlagHeads(Flag (&flags)[N], T (&in)[N], Op op, T before) { heads(flags, in, op, &before); }
  WARPLOOM_FLAGS FlagTails(Flag (&flags)[N], T (&in)[N], Op op) { tails(flags, in, op, nullptr); }
  WARPLOOM_FLAGS FlagTails(Flag (&flags)[N], T (&in)[N], Op op, T after) { tails(flags, in, op, &after); }

  WARPLOOM_FLAGS FlagHeadsAndTails(Flag (&head)[N], Flag (&tail)[N], T (&in)[N], Op op) {
    FlagHeads(head, in, op), FlagTails(tail, in, op);
  }
  WARPLOOM_FLAGS FlagHeadsAndTails(Flag (&head)[N], Flag (&tail)[N], T after, T (&in)[N], Op op) {
    FlagHeads(head, in, op), FlagTails(tail, in, op, after);
  }
  WARPLOOM_FLAGS FlagHeadsAndTails(Flag (&head)[N], T before, Flag (&tail)[N], T (&in)[N], Op op) {
    FlagHeads(head, in, op, before), FlagTails(tail, in, op);
  }
  WARPLOOM_FLAGS FlagHeadsAndTails(Flag (&head)[N], T before, Flag (&tail)[N], T after, T (&in)[N], Op op) {
    FlagHeads(head, in, op, before), FlagTails(tail, in, op, after);
  }
#undef WARPLOOM_FLAGS
};

} // namespace cub

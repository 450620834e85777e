// Combines each item of a tile with a neighbour. One that has none, or is not valid, is copied.
#pragma once

#include "../detail/neighbours.cuh"

namespace cub {

template <class T, int X, int Y = 1, int Z = 1, int = 0> class BlockAdjacentDifference : public detail::Neighbours<T, X, Y, Z> {
  static constexpr int kAll = std::numeric_limits<int>::max();

  template <int N, class U, class Op> WARPLOOM_DEVICE auto subtracting(U (&out)[N], Op &op, int combined) {
    return [&out, &op, combined, first = this->team.thread * N](int k, const T &item, const T &neighbour, bool exists) {
      if (exists && (combined == kAll || first + k < combined)) out[k] = op(item, neighbour);
      else out[k] = item;
    };
  }

public:
  using BlockAdjacentDifference::Neighbours::Neighbours;

#define WARPLOOM_SUBTRACT(Name, ...) template <int N, class U, class Op> WARPLOOM_DEVICE void Name(T (&in)[N], U (&out)[N], __VA_ARGS__)
  WARPLOOM_SUBTRACT(SubtractLeft, Op op) { this->withLeft(in, nullptr, subtracting(out, op, kAll)); }
  WARPLOOM_SUBTRACT(SubtractLeft, Op op, T before) { this->withLeft(in, &before, subtracting(out, op, kAll)); }
  WARPLOOM_SUBTRACT(SubtractLeftPartialTile, Op op, int valid) { this->withLeft(in, nullptr, subtracting(out, op, valid)); }
  WARPLOOM_SUBTRACT(SubtractLeftPartialTile, Op op, int valid, T before) { this->withLeft(in, &before, subtracting(out, op, valid)); }
  WARPLOOM_SUBTRACT(SubtractRight, Op op) { this->withRight(in, nullptr, subtracting(out, op, kAll)); }
  WARPLOOM_SUBTRACT(SubtractRight, Op op, T after) { this->withRight(in, &after, subtracting(out, op, kAll)); }
  WARPLOOM_SUBTRACT(SubtractRightPartialTile, Op op, int valid) { this->withRight(in, nullptr, subtracting(out, op, valid - 1)); }
#undef WARPLOOM_SUBTRACT
};

} // namespace cub

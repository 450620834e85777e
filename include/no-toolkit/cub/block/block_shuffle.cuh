// Shifts items between a block's threads. An item with no source is left as it is.
#pragma once

#include "../detail/neighbours.cuh"

namespace cub {

template <class T, int X, int Y = 1, int Z = 1, int = 0> class BlockShuffle : public detail::Neighbours<T, X, Y, Z> {
  static constexpr unsigned kThreads = X * Y * Z;

  WARPLOOM_DEVICE void take(const T &input, T &output, unsigned source) {
    this->storage.firsts.set(this->team.thread, input);
    __syncthreads();
    if (source < kThreads) output = this->storage.firsts.get(source);
  }

  template <int N> static WARPLOOM_DEVICE auto copyingTo(T (&out)[N]) {
    return [&out](int k, const T &, const T &neighbour, bool exists) {
      if (exists) out[k] = neighbour;
    };
  }

public:
  using BlockShuffle::Neighbours::Neighbours;

  WARPLOOM_DEVICE void Offset(T input, T &output, int distance = 1) { take(input, output, this->team.thread + distance); }
  WARPLOOM_DEVICE void Rotate(T input, T &output, unsigned distance = 1) { take(input, output, (this->team.thread + distance) % kThreads); }

  template <int N> WARPLOOM_DEVICE void Up(T (&in)[N], T (&out)[N]) { this->withLeft(in, nullptr, copyingTo(out)); }
  template <int N> WARPLOOM_DEVICE void Down(T (&in)[N], T (&out)[N]) { this->withRight(in, nullptr, copyingTo(out)); }
  template <int N> WARPLOOM_DEVICE void Up(T (&in)[N], T (&out)[N], T &lastOfTile) {
    Up(in, out);
    lastOfTile = this->storage.lasts.get(kThreads - 1);
  }
  template <int N> WARPLOOM_DEVICE void Down(T (&in)[N], T (&out)[N], T &firstOfTile) {
    Down(in, out);
    firstOfTile = this->storage.firsts.get(0);
  }
};

} // namespace cub

// The items on either side of a thread's run.
#pragma once

#include "teams.cuh"

namespace cub::detail {

template <class T, int kThreads> struct Ends {
  Slots<T, kThreads> firsts, lasts;
};

template <class T, int X, int Y, int Z> class Neighbours : public Collective<Block<X, Y, Z>, Ends<T, X * Y * Z>> {
public:
  using Neighbours::Collective::Collective;

protected:
  static constexpr int kThreads = X * Y * Z;

  // Calls `visit(k, item, left, hasLeft)` for each item. `beforeTile` is to the left of the first, unless it is null.
  template <int N, class Visit> WARPLOOM_DEVICE void withLeft(const T (&items)[N], const T *beforeTile, Visit visit) {
    const int thread = this->team.thread;
    this->storage.lasts.set(thread, items[N - 1]);
    __syncthreads();
    T left = thread > 0 ? this->storage.lasts.get(thread - 1) : beforeTile ? *beforeTile : items[0];
    WARPLOOM_EACH(k, N) {
      const T item = items[k];
      visit(k, item, left, k > 0 || thread > 0 || beforeTile);
      left = item;
    }
  }

  template <int N, class Visit> WARPLOOM_DEVICE void withRight(const T (&items)[N], const T *afterTile, Visit visit) {
    const int thread = this->team.thread;
    this->storage.firsts.set(thread, items[0]);
    __syncthreads();
    const bool isLast = thread == kThreads - 1;
    const T after = !isLast ? this->storage.firsts.get(thread + 1) : afterTile ? *afterTile : items[N - 1];
    WARPLOOM_EACH(k, N) visit(k, T(items[k]), k < N - 1 ? T(items[k + 1]) : after, k < N - 1 || !isLast || afterTile);
  }
};

} // namespace cub::detail

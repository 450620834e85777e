// A reduction of one thread's items.
#pragma once

#include "thread_operators.cuh"

namespace cub {

template <class T, int N, class Op> WARPLOOM_DEVICE std::remove_cv_t<T> ThreadReduce(T (&items)[N], Op op) {
  std::remove_cv_t<T> total = items[0];
  WARPLOOM_EACH(k, N - 1) total = op(total, items[k + 1]);
  return total;
}

template <class T, int N, class Op, class Prefix> WARPLOOM_DEVICE auto ThreadReduce(T (&items)[N], Op op, Prefix prefix) {
  std::decay_t<decltype(op(prefix, items[0]))> total = prefix;
  WARPLOOM_EACH(k, N) total = op(total, items[k]);
  return total;
}

} // namespace cub

// Prefix sums, and the like, over a tile or a coalesced group.
#pragma once

#include "../cooperative_groups.h"
#include "details/operators.h"

namespace cooperative_groups {
namespace details {

template <typename Group, typename T, typename Operation>
WARPLOOM_DEVICE T scan(const Lanes<Group>& lanes, T value, Operation& operation) {
  const Group& group = static_cast<const Group&>(lanes);
#pragma unroll
  for (unsigned delta = 1; delta < 32 && delta < group.size(); delta *= 2) {
    const T before = group.shfl_up(value, delta);
    if (delta <= group.thread_rank()) value = operation(value, before);
  }
  return value;
}

template <unsigned threads, typename T, typename Operation>
WARPLOOM_DEVICE T scan(const WideTile<threads>& tile, T value, Operation& operation) {
  value = scan(WarpTile<32>({0, 1}), value, operation);
  return tile.exchange(value, 31, [&](auto ofWarp) {
    for (unsigned warp = tile.thread_rank() / 32; warp-- > 0;) value = operation(value, ofWarp(warp));
    return value;
  });
}

template <typename Group, typename T>
WARPLOOM_DEVICE T previous(const Lanes<Group>& lanes, T value) { return static_cast<const Group&>(lanes).shfl_up(value, 1); }

template <unsigned threads, typename T>
WARPLOOM_DEVICE T previous(const WideTile<threads>& tile, T value) {
  const T inWarp = WarpTile<32>({0, 1}).shfl_up(value, 1);
  return tile.exchange(value, 31, [&](auto ofWarp) {
    return lane() == 0 && tile.thread_rank() != 0 ? ofWarp(tile.thread_rank() / 32 - 1) : inWarp;
  });
}

// Applies the group's total to the atomic, and gives every thread what it held before.
template <typename Group, typename Atomic, typename T, typename Operation>
WARPLOOM_DEVICE T claim(const Group& group, Atomic& atomic, T inclusive, Operation& operation) {
  const unsigned last = group.size() - 1;
  return group.shfl(group.thread_rank() == last ? operation.update(atomic, inclusive) : inclusive, last);
}

}  // namespace details

template <typename Group, typename T, typename Operation = plus<T>>
WARPLOOM_DEVICE T inclusive_scan(const Group& group, T value, Operation operation = {}) {
  return details::scan(group, value, operation);
}

// The first thread gets T(), whatever the operation.
template <typename Group, typename T, typename Operation = plus<T>>
WARPLOOM_DEVICE T exclusive_scan(const Group& group, T value, Operation operation = {}) {
  const T before = details::previous(group, details::scan(group, value, operation));
  return group.thread_rank() == 0 ? T() : before;
}

template <typename Group, typename Atomic, typename T, typename Operation = plus<T>>
WARPLOOM_DEVICE T inclusive_scan_update(const Group& group, Atomic&& atomic, T value, Operation operation = {}) {
  const T inclusive = details::scan(group, value, operation);
  return operation(details::claim(group, atomic, inclusive, operation), inclusive);
}

template <typename Group, typename Atomic, typename T, typename Operation = plus<T>>
WARPLOOM_DEVICE T exclusive_scan_update(const Group& group, Atomic&& atomic, T value, Operation operation = {}) {
  const T inclusive = details::scan(group, value, operation);
  const T old = details::claim(group, atomic, inclusive, operation), before = details::previous(group, inclusive);
  return group.thread_rank() == 0 ? old : operation(old, before);
}

}  // namespace cooperative_groups

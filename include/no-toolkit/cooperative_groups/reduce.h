// Reductions over a tile or a coalesced group.
#pragma once

#include "scan.h"

namespace cooperative_groups {
namespace details {

// The widest step comes first, as on NVIDIA's, so that floats round alike.
template <unsigned threads, typename T, typename Operation>
WARPLOOM_DEVICE T combine(const WarpTile<threads>& tile, T value, Operation& operation) {
#pragma unroll
  for (unsigned bit = threads / 2; bit > 0; bit /= 2) value = operation(value, tile.shfl_xor(value, bit));
  return value;
}

template <unsigned threads, typename T, typename Operation>
WARPLOOM_DEVICE T combine(const WideTile<threads>& tile, T value, Operation& operation) {
  return tile.fold(combine(WarpTile<32>({0, 1}), value, operation), operation);
}

template <typename T, typename Operation>
WARPLOOM_DEVICE T combine(const Lanes<coalesced_group>& lanes, T value, Operation& operation) {
  const auto& group = static_cast<const coalesced_group&>(lanes);
  if (group.size() == 32) return combine(WarpTile<32>({0, 1}), value, operation);
  return group.shfl(scan(group, value, operation), group.size() - 1);
}

}  // namespace details

template <typename Group, typename T, typename Operation>
WARPLOOM_DEVICE auto reduce(const Group& group, T value, Operation&& operation) {
  return details::combine(group, ::std::decay_t<decltype(operation(value, value))>(value), operation);
}

template <typename Group, typename Atomic, typename T, typename Operation>
WARPLOOM_DEVICE void reduce_update_async(const Group& group, Atomic&& atomic, T value, Operation&& operation) {
  const auto total = reduce(group, value, operation);
  if (group.thread_rank() == 0) operation.update(atomic, total);
}

template <typename Group, typename Destination, typename T, typename Operation>
WARPLOOM_DEVICE void reduce_store_async(const Group& group, Destination&& destination, T value, Operation&& operation) {
  const auto total = reduce(group, value, operation);
  if (group.thread_rank() != 0) return;
  if constexpr (::std::is_pointer<::std::decay_t<Destination>>::value) *destination = total;
  else destination.store(total, destination.__relaxed);
}

}  // namespace cooperative_groups

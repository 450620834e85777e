// Cooperative groups: the grid, blocks, tiles and coalesced groups, and the ways to partition them.
#pragma once
#define _COOPERATIVE_GROUPS_H_

// NVIDIA's header brings this along.
#include <cfloat>

#ifdef __CUDA__
#include "cooperative_groups/details/groups.h"
#include "cooperative_groups/details/partitions.h"

namespace cooperative_groups {

template <typename Group> WARPLOOM_DEVICE void sync(const Group& group) { group.sync(); }
template <typename Group> WARPLOOM_DEVICE void synchronize(const Group& group) { group.sync(); }
template <typename Group> WARPLOOM_DEVICE auto thread_rank(const Group& group) { return group.thread_rank(); }
template <typename Group> WARPLOOM_DEVICE auto group_size(const Group& group) { return group.size(); }

template <typename Group, typename Function, typename... Arguments>
WARPLOOM_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <typename Group, typename Function, typename... Arguments>
WARPLOOM_DEVICE auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) {
  using Result = ::std::decay_t<decltype(function(static_cast<Arguments&&>(arguments)...))>;
  details::Bytes<Result> result = {};
  if (group.thread_rank() == 0) result = __builtin_bit_cast(details::Bytes<Result>, function(static_cast<Arguments&&>(arguments)...));
  return __builtin_bit_cast(Result, group.shfl(result, 0));
}

}  // namespace cooperative_groups
#endif

// Copies that a group shares.
#pragma once

#include "../cooperative_groups.h"
#include "../warploom/shared_copy.h"

namespace cooperative_groups {

template <typename Group, typename T, typename Size>
WARPLOOM_DEVICE void memcpy_async(const Group& group, T* to, const T* from, Size bytes) {
  __warploom::copy_share(to, from, bytes, group.thread_rank(), group.size());
}

// These sizes count elements.
template <typename Group, typename T>
WARPLOOM_DEVICE void memcpy_async(const Group& group, T* to, size_t room, const T* from, size_t count) {
  memcpy_async(group, to, from, min(room, count) * sizeof(T));
}

template <typename Group> WARPLOOM_DEVICE void wait(const Group& group) { group.sync(); }
template <unsigned stages, typename Group> WARPLOOM_DEVICE void wait_prior(const Group& group) { group.sync(); }

}  // namespace cooperative_groups

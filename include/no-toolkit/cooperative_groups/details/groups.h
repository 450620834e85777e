// The groups that a launch makes, and the handle that stands for any group.
#pragma once

#include "../../warploom/phases.h"

namespace cooperative_groups {
namespace details {

WARPLOOM_DEVICE unsigned rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
WARPLOOM_DEVICE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
WARPLOOM_DEVICE unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
WARPLOOM_DEVICE unsigned rank_among(unsigned lanes) { return __popc(lanes & __nvvm_read_ptx_sreg_lanemask_lt()); }

// The grid's counter, which only a cooperative launch has.
WARPLOOM_DEVICE unsigned* grid_workspace() {
  unsigned* address;
  asm("{ .reg .b32 low, high; mov.u32 low, %%envreg2; mov.u32 high, %%envreg1; mov.b64 %0, {low, high}; }" : "=l"(address));
  return address;
}

}  // namespace details

// Where a group has a name of today's and an older one, both are here.
#define WARPLOOM_STATIC static WARPLOOM_DEVICE

class thread_block;
class grid_group;

class thread_group {
 public:
  WARPLOOM_DEVICE void sync() const;
  WARPLOOM_DEVICE unsigned long long thread_rank() const;
  WARPLOOM_DEVICE unsigned long long num_threads() const;
  WARPLOOM_DEVICE unsigned long long size() const { return num_threads(); }

  enum class Kind { lanes, block, grid };
  WARPLOOM_DEVICE thread_group(Kind kind, unsigned lanes) : __kind(kind), __lanes(lanes) {}

  Kind __kind;
  unsigned __lanes;
};

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  WARPLOOM_DEVICE thread_block() : thread_group(Kind::block, 0) {}

  WARPLOOM_STATIC void sync() { __syncthreads(); }
  WARPLOOM_STATIC arrival_token barrier_arrive() { return {}; }
  WARPLOOM_STATIC void barrier_wait(arrival_token&&) { sync(); }

  WARPLOOM_STATIC unsigned thread_rank() { return details::rank_in_block(); }
  WARPLOOM_STATIC unsigned num_threads() { return details::block_size(); }
  WARPLOOM_STATIC unsigned size() { return num_threads(); }
  WARPLOOM_STATIC dim3 thread_index() { return threadIdx; }
  WARPLOOM_STATIC dim3 group_index() { return blockIdx; }
  WARPLOOM_STATIC dim3 dim_threads() { return blockDim; }
  WARPLOOM_STATIC dim3 group_dim() { return blockDim; }
};

class grid_group : public thread_group {
 public:
  using arrival_token = unsigned;

  WARPLOOM_DEVICE grid_group() : thread_group(Kind::grid, 0) {}

  WARPLOOM_STATIC bool is_valid() { return details::grid_workspace(); }
  WARPLOOM_STATIC void sync() { barrier_wait(barrier_arrive()); }

  // One thread arrives, and waits, for its block.
  WARPLOOM_STATIC arrival_token barrier_arrive() {
    if (!is_valid()) __trap();
    __syncthreads();
    if (details::rank_in_block() != 0) return 0;
    return __warploom::arrive<false>(details::grid_workspace() + 1, block_rank() == 0, num_blocks());
  }
  WARPLOOM_STATIC void barrier_wait(arrival_token token) {
    if (details::rank_in_block() == 0) __warploom::wait<false>(details::grid_workspace() + 1, token);
    __syncthreads();
  }

  WARPLOOM_STATIC unsigned long long block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  WARPLOOM_STATIC unsigned long long num_blocks() { return (unsigned long long)gridDim.x * (gridDim.y * gridDim.z); }
  WARPLOOM_STATIC unsigned long long thread_rank() { return block_rank() * details::block_size() + details::rank_in_block(); }
  WARPLOOM_STATIC unsigned long long num_threads() { return num_blocks() * details::block_size(); }
  WARPLOOM_STATIC unsigned long long size() { return num_threads(); }
  WARPLOOM_STATIC dim3 block_index() { return blockIdx; }
  WARPLOOM_STATIC dim3 dim_blocks() { return gridDim; }
  WARPLOOM_STATIC dim3 group_dim() { return gridDim; }
  WARPLOOM_STATIC dim3 dim_threads() { return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z}; }
  WARPLOOM_STATIC dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.z * blockDim.z + threadIdx.z};
  }
};

#undef WARPLOOM_STATIC

WARPLOOM_DEVICE void thread_group::sync() const {
  if (__kind == Kind::lanes) __syncwarp(__lanes);
  else if (__kind == Kind::block) thread_block::sync();
  else grid_group::sync();
}
WARPLOOM_DEVICE unsigned long long thread_group::thread_rank() const {
  if (__kind == Kind::lanes) return details::rank_among(__lanes);
  return __kind == Kind::block ? thread_block::thread_rank() : grid_group::thread_rank();
}
WARPLOOM_DEVICE unsigned long long thread_group::num_threads() const {
  if (__kind == Kind::lanes) return __popc(__lanes);
  return __kind == Kind::block ? thread_block::num_threads() : grid_group::num_threads();
}

// Tiles of several warps bring their own memory, so this needs none.
template <unsigned maxBlockSize = 1024>
struct block_tile_memory {};

WARPLOOM_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned maxBlockSize>
WARPLOOM_DEVICE thread_block this_thread_block(block_tile_memory<maxBlockSize>&) { return {}; }
WARPLOOM_DEVICE grid_group this_grid() { return {}; }

}  // namespace cooperative_groups

// Cooperative groups, and the atomics, barriers and pipelines that go with them.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>

#include "probe.cuh"

namespace cg = cooperative_groups;

struct Triple { int a, b, c; };

#define COLLECTIVES(group) \
  NOTE(group.thread_rank()), NOTE(group.size()), NOTE(group.any(a % 40 == 0)), NOTE(group.all(a % 40)), NOTE(group.shfl(a, 0)), \
  NOTE(cg::reduce(group, a, cg::plus<unsigned>())), NOTE(cg::reduce(group, (int)a, cg::less<int>())), \
  NOTE(cg::reduce(group, a / 4.0, cg::greater<double>())), NOTE(cg::reduce(group, a, [](unsigned x, unsigned y) { return x ^ y; })), \
  NOTE(cg::inclusive_scan(group, a)), NOTE(cg::exclusive_scan(group, a)), NOTE(cg::inclusive_scan(group, a, cg::greater<unsigned>())), \
  NOTE(cg::invoke_one_broadcast(group, [](int n) { return n + 1; }, 4))
#define IN_A_WARP(group) \
  COLLECTIVES(group), NOTE(group.ballot(a % 2)), NOTE(group.match_any(a % 3)), NOTE(group.shfl(Triple{1, (int)a, 3}, group.size() - 1)), \
  NOTE(group.shfl_up(a, 1)), NOTE(group.shfl_down(a, 2))
#define PLACE(group) NOTE(group.meta_group_rank()), NOTE(group.meta_group_size())

__device__ unsigned sumOf(cg::thread_group group, unsigned* room, unsigned value) {
  room[group.thread_rank()] = value;
  group.sync();
  for (unsigned i = 0; i < group.size(); ++i) value += room[i];
  group.sync();
  return value;
}

__device__ unsigned everyones[THREADS], total;
__shared__ __align__(16) unsigned shared[128];

__device__ void groups(Probe& probe) {
  const unsigned a = probe.random(0);
  const cg::thread_block block = cg::this_thread_block();
  const cg::grid_group grid = cg::this_grid();
  NOTE(block.thread_rank()), NOTE(block.num_threads()), NOTE(block.thread_index()), NOTE(block.group_index()), NOTE(block.group_dim());
  NOTE(grid.thread_rank()), NOTE(grid.size()), NOTE(grid.block_rank()), NOTE(grid.num_blocks()), NOTE(grid.dim_blocks()), NOTE(grid.is_valid());
  for (unsigned round = 1; round < 4; ++round) {
    everyones[grid.thread_rank()] = a * round;
    grid.sync();
    NOTE(everyones[(grid.thread_rank() + 129 * round) % THREADS]);
    cg::sync(grid);
  }

  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  const auto eight = cg::tiled_partition<8>(warp);
  const auto wide = cg::tiled_partition<64>(block);
  IN_A_WARP(warp), PLACE(warp), NOTE(warp.shfl_xor(a, 9)), IN_A_WARP(eight), PLACE(eight), COLLECTIVES(wide), PLACE(wide);
  // The order of a sum decides how floats round.
  NOTE(cg::reduce(warp, a / 7.f, cg::plus<float>())), NOTE(cg::inclusive_scan(eight, a / 7.f));
  NOTE(sumOf(block, shared, a)), NOTE(sumOf(cg::tiled_partition(block, 16), shared + block.thread_rank() / 16 * 16, a));
  NOTE(sumOf(eight, shared + block.thread_rank() / 8 * 8, a)), NOTE(cg::this_thread().size());

  const cg::coalesced_group labeled = cg::labeled_partition(warp, a % 3), binary = cg::binary_partition(eight, a % 4 == 0);
  IN_A_WARP(labeled), PLACE(labeled), IN_A_WARP(binary), PLACE(binary);
  const cg::coalesced_group four = cg::tiled_partition(labeled, 4);
  NOTE(four.size()), NOTE(four.shfl(a, 0)), PLACE(four);
  warp.sync();
  unsigned active = 0;
  if (a % 5 == 0) active = cg::coalesced_threads().size() * 100 + cg::coalesced_threads().thread_rank();
  NOTE(active);

  cg::reduce_update_async(warp, cuda::atomic_ref<unsigned, cuda::thread_scope_device>(total), a, cg::plus<unsigned>());
  grid.sync();
  NOTE(total);
}

#define ATOMIC(T, ...) { \
  cuda::atomic_ref<T, cuda::thread_scope_device> cell(*(T*)(cells + probe.thread())); \
  T expected = b; \
  cell.store(a); \
  NOTE(cell.__VA_ARGS__), NOTE(make_double2(cell.load(cuda::memory_order_acquire), expected)); \
}

__device__ Cell cells[THREADS];

__device__ void atomics(Probe& probe) {
  const int a = probe.word(0), b = probe.word(1);
  ATOMIC(int, fetch_sub(b)) ATOMIC(int, fetch_min(b)) ATOMIC(Cell, fetch_max(b)) ATOMIC(unsigned, fetch_xor(b, cuda::memory_order_relaxed))
  ATOMIC(float, fetch_add(b)) ATOMIC(double, fetch_max(b)) ATOMIC(long long, exchange(b)) ATOMIC(int, compare_exchange_strong(expected, 7))
  ATOMIC(short, fetch_add(b)) ATOMIC(unsigned char, fetch_or(b)) ATOMIC(unsigned, operator++())
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);
__device__ cuda::latch<cuda::thread_scope_device> latch(THREADS);
__device__ unsigned guarded;

__device__ void waits(Probe& probe) {
  if (probe.thread() % 50 == 0) lock.acquire(), guarded += probe.thread(), lock.release();
  latch.arrive_and_wait();
  NOTE(guarded), NOTE(latch.try_wait());
}

__device__ void copies(Probe& probe) {
  const cg::thread_block block = cg::this_thread_block();
  const unsigned rank = block.thread_rank();
  cg::memcpy_async(block, shared, everyones + 3, sizeof shared);
  cg::wait(block);
  NOTE(shared[127 - rank]);
  block.sync();
  __pipeline_memcpy_async(shared + rank, everyones + 2 * rank, 4);
  __pipeline_commit(), __pipeline_wait_prior(0);
  NOTE(shared[rank]);

  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (rank == 0) init(&barrier, block.size());
  block.sync();
  for (unsigned round = 0; round < 3; ++round) {
    cuda::memcpy_async(block, shared, everyones + 4 * round, sizeof shared, barrier);
    barrier.arrive_and_wait();
    NOTE(shared[rank ^ 77]);
    barrier.wait(barrier.arrive());
  }

  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto pipeline = cuda::make_pipeline(block, &state);
  for (unsigned step = 0; step < 5; ++step) {
    if (step < 4) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, shared + step % 2 * 64, everyones + step * 64, sizeof shared / 2, pipeline);
      pipeline.producer_commit();
    }
    if (step == 0) continue;
    pipeline.consumer_wait();
    NOTE(shared[(step - 1) % 2 * 64 + rank * 7 % 64]);
    pipeline.consumer_release();
  }
}

extern "C" __global__ void check(Probe probe) { groups(probe), atomics(probe), waits(probe), copies(probe); }

// Cooperative groups: aggregated atomics in coalesced and labelled groups, tile scans, and tiles of two warps.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

__device__ int reserve(int* counter) {
  cg::coalesced_group active = cg::coalesced_threads();
  int first;
  if (active.thread_rank() == 0) first = atomicAdd(counter, active.size());
  return active.shfl(first, 0) + active.thread_rank();
}

__device__ int total(cg::thread_group group, int* scratch, int value) {
  int rank = group.thread_rank();
  for (int half = group.size() / 2; half > 0; half /= 2) {
    scratch[rank] = value;
    group.sync();
    if (rank < half) value += scratch[rank + half];
    group.sync();
  }
  return value;
}

extern "C" __global__ void groups(const int* in, int* kept, int* count, int* buckets, int4* out) {
  __shared__ int scratch[128];
  cg::thread_block block = cg::this_thread_block();
  int i = cg::this_grid().thread_rank(), value = in[i];
  if (value % 3 == 0) kept[reserve(count)] = value;
  auto warp = cg::tiled_partition<32>(block);
  auto same = cg::labeled_partition(warp, value & 3);
  int sum = cg::reduce(same, value, cg::plus<int>());
  if (same.thread_rank() == 0) atomicAdd(buckets + (value & 3), sum);
  int4 result;
  result.x = cg::exclusive_scan(cg::tiled_partition<8>(warp), value);
  result.y = cg::inclusive_scan(cg::binary_partition(warp, value > 500), value);
  result.z = cg::reduce(cg::tiled_partition<64>(block), value, cg::greater<int>());
  result.w = total(cg::tiled_partition(block, 16), scratch + (threadIdx.x & ~15), value);
  block.sync();
  result.w += total(block, scratch, value);
  out[i] = result;
}

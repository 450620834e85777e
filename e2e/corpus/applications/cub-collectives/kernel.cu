// CUB's transposing loads, merge sort, head flags, histogram, and segmented and partial warp collectives.
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

extern "C" __global__ void collectives(const short* in, int n, short* sorted, unsigned* bins, int* segments, double* sums) {
  using Load = cub::BlockLoad<short, 96, 3, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<short, 96, 3, cub::BLOCK_STORE_TRANSPOSE>;
  using Heads = cub::BlockDiscontinuity<short, 96>;
  using Histogram = cub::BlockHistogram<short, 96, 3, 40, cub::BLOCK_HISTO_ATOMIC>;
  __shared__ union { Load::TempStorage load; Store::TempStorage store; Heads::TempStorage heads; Histogram::TempStorage histogram; } temp;
  __shared__ cub::WarpReduce<int>::TempStorage reduce[3];
  __shared__ cub::WarpScan<double, 16>::TempStorage scan[6];
  __shared__ unsigned counts[40];
  short items[3];
  int heads[3], t = threadIdx.x;
  Load(temp.load).Load(in, items, n, 39);
  __syncthreads();
  Heads(temp.heads).FlagHeads(heads, items, [](short a, short b) { return a / 20 != b / 20; });
  __syncthreads();
  Histogram(temp.histogram).Histogram(items, counts);
  __syncthreads();
  if (t < 40) bins[t] = counts[t];
  int segment = cub::WarpReduce<int>(reduce[t / 32]).HeadSegmentedSum(items[0] + items[2], heads[0]);
  if (heads[0]) segments[t] = segment;
  cub::WarpScan<double, 16>(scan[t / 16]).InclusiveSum(items[1] * 0.25, sums[t]);
  Store(temp.store).Store(sorted, items, n);
}

extern "C" __global__ void sort(short* keys, int n) {
  using Sort = cub::BlockMergeSort<short, 64, 5>;
  __shared__ Sort::TempStorage temp;
  short items[5];
  cub::LoadDirectBlocked(threadIdx.x, keys, items, n, -1);
  Sort(temp).Sort(items, [](short a, short b) { return a > b; });
  cub::StoreDirectBlocked(threadIdx.x, keys, items, n);
}

// Cub::BlockRadixSort of 8192 tiles of 1024 keys.
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_store.cuh>

constexpr int THREADS = 128, ITEMS = 8;

extern "C" __global__ void __launch_bounds__(THREADS) sort_tiles(const unsigned* in, unsigned* out) {
  using Load = cub::BlockLoad<unsigned, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<unsigned, THREADS, ITEMS>;
  __shared__ union {
    Load::TempStorage load;
    Sort::TempStorage sort;
  } storage;
  unsigned keys[ITEMS];
  Load(storage.load).Load(in + blockIdx.x * THREADS * ITEMS, keys);
  __syncthreads();
  Sort(storage.sort).SortBlockedToStriped(keys);
  cub::StoreDirectStriped<THREADS>(threadIdx.x, out + blockIdx.x * THREADS * ITEMS, keys);
}

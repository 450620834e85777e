// CUB's decoupled look-back. A tile's descriptor is 8 bytes for an int and 16 for a long long, and must be read whole.
#include <cub/agent/single_pass_scan_operators.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>

constexpr int THREADS = 128, ITEMS = 8;

template <class T> __device__ cub::ScanTileState<T> stateAt(void* descriptors) {
  cub::ScanTileState<T> state;
  state.d_tile_descriptors = static_cast<typename cub::ScanTileState<T>::TxnWord*>(descriptors);
  return state;
}

// Adds a digest of each tile's prefix sums to one of 64 cells.
template <class T> __device__ void scan(const int* in, unsigned* digests, void* descriptors) {
  using Load = cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<T, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
  using Prefix = cub::TilePrefixCallbackOp<T, cuda::std::plus<>, cub::ScanTileState<T>>;
  __shared__ typename Load::TempStorage forLoad;
  __shared__ typename Scan::TempStorage forScan;
  __shared__ typename Prefix::TempStorage forPrefix;
  auto state = stateAt<T>(descriptors);
  int loaded[ITEMS];
  T items[ITEMS], total;
  Load(forLoad).Load(in + blockIdx.x * THREADS * ITEMS, loaded);
  for (int i = 0; i < ITEMS; i++) items[i] = T(loaded[i]) << (4 * sizeof(T) - 16);
  if (blockIdx.x == 0) {
    Scan(forScan).ExclusiveSum(items, items, total);
    if (threadIdx.x == 0) state.SetInclusive(0, total);
  } else {
    Prefix prefix(state, forPrefix, {}, blockIdx.x);
    Scan(forScan).ExclusiveSum(items, items, prefix);
  }
  unsigned digest = 0;
  for (T item : items) digest = 31 * digest + unsigned(item) + unsigned(item >> (4 * sizeof(T)));
  digest = __reduce_xor_sync(~0u, digest);
  if (threadIdx.x % 32 == 0) atomicAdd(&digests[blockIdx.x % 64], digest);
}

extern "C" __global__ void reset(void* narrow, void* wide, int tiles) {
  stateAt<int>(narrow).InitializeStatus(tiles);
  stateAt<long long>(wide).InitializeStatus(tiles);
}

extern "C" __global__ void scan_int(const int* in, unsigned* digests, void* tiles) { scan<int>(in, digests, tiles); }
extern "C" __global__ void scan_long(const int* in, unsigned* digests, void* tiles) { scan<long long>(in, digests, tiles); }

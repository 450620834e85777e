// CUB's collectives of warps and blocks. A block is 16 x 8 threads.
#include <cub/block/block_shuffle.cuh>
#include <cub/cub.cuh>

#include "probe.cuh"

constexpr int X = 16, Y = 8, BLOCK = X * Y;

// x -> a * x + b. Composing them does not commute.
struct Map {
  unsigned a, b;
};
struct Compose {
  __device__ Map operator()(const Map &f, const Map &g) const { return {f.a * g.a, f.b * g.a + g.b}; }
};
struct Minus {
  __device__ int operator()(int a, int b) const { return a - b; }
};
struct Differ {
  __device__ bool operator()(int a, int b) const { return a != b; }
};
struct DifferOrTenth {
  __device__ bool operator()(const int &a, const int &b, int place) const { return a != b || place % 10 == 0; }
};
struct ByLowBits {
  __device__ bool operator()(int a, int b) const { return (a & 31) < (b & 31); }
};
struct Running {
  int total;
  __device__ int operator()(int aggregate) { return (total += aggregate) - aggregate; }
};

template <class T, int N> struct Items {
  T at[N];
};

__shared__ __align__(16) char room[16384];

// The collectives take turns with the same shared memory.
template <class Collective> __device__ typename Collective::TempStorage &storage(int index = 0) {
  __syncthreads();
  return reinterpret_cast<typename Collective::TempStorage *>(room)[index];
}

// NOTE(RESULT(type, start, statement)) notes what a statement leaves in `out`.
#define RESULT(T, start, ...) [&] { T out = start; __VA_ARGS__; return out; }()

template <int L> __device__ void warps(Probe &probe, int thread) {
  const int number = probe.random(0) % 1000;
  const float real = probe.random(1) % 100000 / 7.f;
  const Map map{probe.random(2) | 1, probe.random(3)};
  const bool flag = probe.random(4) % 5 == 0;
  const auto first = [&](auto value) { return thread % L == 0 ? value : decltype(value){}; };
#define WARP(Name, T) cub::Name<T, L>(storage<cub::Name<T, L>>(thread / L))
  NOTE(first(WARP(WarpReduce, int).Sum(number)));
  NOTE(first(WARP(WarpReduce, float).Sum(real)));
  NOTE(first(WARP(WarpReduce, double).Sum(real / 3., L - 3)));
  NOTE(first(WARP(WarpReduce, Map).Reduce(map, Compose())));
  NOTE(RESULT(int, 0, out = WARP(WarpReduce, int).HeadSegmentedSum(number, flag); out *= flag));
  NOTE(first(WARP(WarpReduce, Map).TailSegmentedReduce(map, flag, Compose())));
  NOTE(RESULT(float, 0, WARP(WarpScan, float).InclusiveSum(real, out)));
  NOTE(RESULT(int, 0, int all; WARP(WarpScan, int).ExclusiveSum(number, out, all); out += all << 16));
  NOTE(RESULT(Map, map, Map all; WARP(WarpScan, Map).ExclusiveScan(map, out, Map{3, 4}, Compose(), all); out.a += all.b));
  NOTE(RESULT(Map, map, Map with; WARP(WarpScan, Map).Scan(map, with, out, Map{3, 4}, Compose()); out.a += with.b));
  NOTE(WARP(WarpScan, Map).Broadcast(map, 2));

  using Four = Items<int, 4>;
  Four four{{number, int(map.a), int(map.b), thread}};
  using Exchange = cub::WarpExchange<int, 4, L>;
  using Sort = cub::WarpMergeSort<int, 4, L>;
  using Load = cub::WarpLoad<int, 4, cub::WARP_LOAD_TRANSPOSE, L>;
  __shared__ int source[4 * BLOCK];
  for (int k = 0; k < 4; ++k) source[k * BLOCK + thread] = four.at[k];
  NOTE(RESULT(Four, four, Exchange(storage<Exchange>(thread / L)).BlockedToStriped(four.at, out.at)));
  NOTE(RESULT(Four, four, Exchange(storage<Exchange>(thread / L)).StripedToBlocked(out.at, out.at)));
  NOTE(RESULT(Four, four, Sort(storage<Sort>(thread / L)).StableSort(out.at, ByLowBits())));
  NOTE(RESULT(Four, four, Load(storage<Load>(thread / L)).Load(source + thread / L, out.at, 4 * L - 5, -1)));
}

__device__ void reductionsAndScans(Probe &probe, int thread) {
  const int number = probe.random(0) % 1000;
  const float real = probe.random(1) % 100000 / 7.f;
  const Map map{probe.random(2) | 1, probe.random(3)};
  const auto first = [&](auto value) { return thread == 0 ? value : decltype(value){}; };
  using Pair = cub::KeyValuePair<int, float>;
  using Three = Items<int, 3>;
  using Maps = Items<Map, 2>;
  Three three{{number, thread, int(map.a % 77)}};
  Maps maps{{map, {map.b | 1, 5}}};
#define REDUCE(T) cub::BlockReduce<T, X, cub::BLOCK_REDUCE_WARP_REDUCTIONS, Y>(storage<cub::BlockReduce<T, X, cub::BLOCK_REDUCE_WARP_REDUCTIONS, Y>>())
  NOTE(first(REDUCE(float).Sum(real)));
  NOTE(first(REDUCE(float).Sum(real, 70)));
  NOTE(first(REDUCE(int).Sum(three.at)));
  NOTE(first(REDUCE(unsigned char).Sum(number)));
  NOTE(first(REDUCE(Map).Reduce(map, Compose(), 33)));
  NOTE(first(REDUCE(Pair).Reduce(Pair(thread, number % 9), cub::ArgMax()).key));
  NOTE(first(cub::BlockReduce<long long, X, cub::BLOCK_REDUCE_RAKING, Y>().Sum(map.b)));
#define SCAN(T) cub::BlockScan<T, X, cub::BLOCK_SCAN_RAKING, Y>(storage<cub::BlockScan<T, X, cub::BLOCK_SCAN_RAKING, Y>>())
  NOTE(RESULT(int, 0, SCAN(int).ExclusiveSum(number, out)));
  NOTE(RESULT(int, 0, int all; SCAN(int).InclusiveSum(number, out, all); out ^= all << 12));
  NOTE(RESULT(Three, three, int all; SCAN(int).ExclusiveSum(out.at, out.at, all); out.at[0] ^= all << 12));
  NOTE(RESULT(int, 0, Running running{7}; SCAN(int).ExclusiveSum(number, out, running); SCAN(int).InclusiveSum(out, out, running)));
  NOTE(RESULT(Three, three, Running running{7}; SCAN(int).InclusiveSum(out.at, out.at, running); SCAN(int).ExclusiveSum(out.at, out.at, running)));
  NOTE(RESULT(Map, map, SCAN(Map).InclusiveScan(map, out, Compose())));
  NOTE(RESULT(Map, map, Map all; SCAN(Map).ExclusiveScan(map, out, Map{3, 4}, Compose(), all); out.a += all.b));
  NOTE(RESULT(Maps, maps, SCAN(Map).InclusiveScan(maps.at, out.at, Compose())));
  NOTE(RESULT(Maps, maps, SCAN(Map).ExclusiveScan(maps.at, out.at, Map{3, 4}, Compose())));
  NOTE(RESULT(float, 0, cub::BlockScan<float, X, cub::BLOCK_SCAN_WARP_SCANS, Y>().InclusiveSum(real, out)));
}

using Five = Items<int, 5>;

template <cub::BlockLoadAlgorithm kLoad, cub::BlockStoreAlgorithm kStore> __device__ void transfers(Probe &probe, int thread, Five five) {
  using Load = cub::BlockLoad<int, X, 5, kLoad, Y>;
  using Store = cub::BlockStore<int, X, 5, kStore, Y>;
  __shared__ int tile[5 * BLOCK];
  const auto stripe = [&](Five &out) {
    __syncthreads();
    cub::LoadDirectStriped<BLOCK>(thread, tile, out.at);
  };
  NOTE(RESULT(Five, five, Store(storage<Store>()).Store(tile, out.at); stripe(out)));
  NOTE(RESULT(Five, five, Load(storage<Load>()).Load(tile + 0, out.at)));
  NOTE(RESULT(Five, five, Load(storage<Load>()).Load(tile + 3, out.at, 333, -1)));
  NOTE(RESULT(Five, five, Store(storage<Store>()).Store(tile + 7, out.at, 222); stripe(out)));
}

__device__ void rearrangements(Probe &probe, int thread, Five five) {
  using Exchange = cub::BlockExchange<int, X, 5, false, Y>;
  using Heads = cub::BlockDiscontinuity<int, X, Y>;
  using Difference = cub::BlockAdjacentDifference<int, X, Y>;
  using Shuffle = cub::BlockShuffle<int, X, Y>;
  using Counter = cub::BlockHistogram<int, X, 5, 3, cub::BLOCK_HISTO_SORT, Y>;
#define WITH(Collective, ...) RESULT(Five, five, Collective(storage<Collective>()).__VA_ARGS__)
  int ranks[5], few[5], tails[5];
  for (int k = 0; k < 5; ++k) ranks[k] = (thread * 5 + k) * 77 % (5 * BLOCK), few[k] = unsigned(five.at[k]) % 3;
  NOTE(WITH(Exchange, BlockedToStriped(out.at)));
  NOTE(WITH(Exchange, StripedToBlocked(five.at, out.at)));
  NOTE(WITH(Exchange, BlockedToWarpStriped(out.at)));
  NOTE(WITH(Exchange, WarpStripedToBlocked(out.at)));
  NOTE(WITH(Exchange, ScatterToBlocked(out.at, ranks)));
  NOTE(WITH(Exchange, ScatterToStripedGuarded(out.at, ranks)));
  NOTE(WITH(Heads, FlagHeads(out.at, few, DifferOrTenth())));
  NOTE(WITH(Heads, FlagTails(out.at, few, DifferOrTenth(), 1)));
  NOTE(WITH(Heads, FlagHeadsAndTails(out.at, 1, tails, few, Differ()); out.at[0] += 2 * tails[4] + 4 * tails[2]));
  NOTE(WITH(Difference, SubtractLeft(out.at, out.at, Minus())));
  NOTE(WITH(Difference, SubtractLeftPartialTile(five.at, out.at, Minus(), 333, 9)));
  NOTE(WITH(Difference, SubtractRight(out.at, out.at, Minus(), 9)));
  NOTE(WITH(Difference, SubtractRightPartialTile(five.at, out.at, Minus(), 333)));
  NOTE(WITH(Shuffle, Offset(five.at[1], out.at[0], -3)));
  NOTE(WITH(Shuffle, Rotate(five.at[1], out.at[0], 40)));
  NOTE(WITH(Shuffle, Up(out.at, out.at)));
  NOTE(WITH(Shuffle, Down(five.at, out.at)));
  __shared__ int counts[3];
  NOTE(WITH(Counter, Histogram(few, counts); __syncthreads(); out.at[0] = counts[thread % 3]));
}

__device__ void sorts(Probe &probe, int thread, Five five) {
  using Reals = Items<float, 5>;
  using Wide = Items<long long, 2>;
  using Bytes = Items<signed char, 5>;
  using Keys = cub::BlockRadixSort<int, X, 5, cub::NullType, 4, true, cub::BLOCK_SCAN_WARP_SCANS, cudaSharedMemBankSizeFourByte, Y>;
  using Pairs = cub::BlockRadixSort<float, X, 5, int, 4, true, cub::BLOCK_SCAN_WARP_SCANS, cudaSharedMemBankSizeFourByte, Y>;
  using Longs = cub::BlockRadixSort<long long, X, 2, cub::NullType, 4, true, cub::BLOCK_SCAN_WARP_SCANS, cudaSharedMemBankSizeFourByte, Y>;
  using Small = cub::BlockRadixSort<signed char, X, 5, int, 4, true, cub::BLOCK_SCAN_WARP_SCANS, cudaSharedMemBankSizeFourByte, Y>;
  using Merge = cub::BlockMergeSort<int, X, 5, int, Y>;
  Reals reals{{probe.real(0), probe.real(1), probe.real(2), 1, -0.f}};
  Wide wide{{five.at[0] * 1000003ll, five.at[1]}};
  Bytes bytes{{(signed char)five.at[0], (signed char)five.at[1], 0, -128, 127}};
  Five keys = five;
  NOTE(WITH(Keys, Sort(out.at)));
  NOTE(WITH(Keys, SortDescendingBlockedToStriped(out.at, 3, 13)));
  NOTE(WITH(Pairs, SortDescending(reals.at, out.at)));
  NOTE(WITH(Small, SortBlockedToStriped(bytes.at, out.at)));
  NOTE(RESULT(Wide, wide, Longs(storage<Longs>()).Sort(out.at)));
  NOTE(WITH(Merge, StableSort(keys.at, out.at, ByLowBits())));
  keys = five;
  NOTE(WITH(Merge, StableSort(keys.at, out.at, ByLowBits(), 335, 31); if (thread >= 67) out = five));
}

extern "C" __global__ void check(Probe probe) {
  const int thread = threadIdx.y * X + threadIdx.x;
  Five five;
  for (int k = 0; k < 5; ++k) five.at[k] = probe.random(k);
  warps<32>(probe, thread);
  warps<8>(probe, thread);
  reductionsAndScans(probe, thread);
  transfers<cub::BLOCK_LOAD_DIRECT, cub::BLOCK_STORE_WARP_TRANSPOSE>(probe, thread, five);
  transfers<cub::BLOCK_LOAD_STRIPED, cub::BLOCK_STORE_TRANSPOSE>(probe, thread, five);
  transfers<cub::BLOCK_LOAD_TRANSPOSE, cub::BLOCK_STORE_STRIPED>(probe, thread, five);
  transfers<cub::BLOCK_LOAD_WARP_TRANSPOSE, cub::BLOCK_STORE_VECTORIZE>(probe, thread, five);
  rearrangements(probe, thread, five);
  sorts(probe, thread, five);
}

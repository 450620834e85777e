// CUB's device-wide calls beside the standard library. It prints what differs.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <cub/cub.cuh>
#include <numeric>
#include <thrust/device_ptr.h>
#include <utility>
#include <vector>

using std::vector;
int n, checks, failures;

// A copy of a vector on the device.
template <class T> struct Array {
  T *at;
  size_t size;
  Array(const vector<T> &items) : size(items.size()) {
    cudaMalloc(&at, (size + 1) * sizeof(T));
    cudaMemcpy(at, items.data(), size * sizeof(T), cudaMemcpyHostToDevice);
  }
  Array(size_t size = n + 1) : Array(vector<T>(size)) {}
  ~Array() { cudaFree(at); }
};

template <class T> void expect(int line, const T *actual, const vector<T> &expected) {
  vector<T> start(expected.size());
  cudaMemcpy(start.data(), actual, start.size() * sizeof(T), cudaMemcpyDeviceToHost);
  if (memcmp(start.data(), expected.data(), start.size() * sizeof(T))) printf("line %d differs with %d items\n", line, n), ++failures;
  ++checks;
}
#define EXPECT(...) expect(__LINE__, __VA_ARGS__)

template <class Call> void run(int line, Call call) {
  size_t bytes = 0;
  call(nullptr, bytes);
  Array<char> scratch(bytes);
  if (call(scratch.at, bytes) || cudaDeviceSynchronize()) printf("line %d fails with %d items\n", line, n), ++failures;
}
#define RUN(call, ...) run(__LINE__, [&](void *scratch, size_t &bytes) { return cub::call(scratch, bytes, __VA_ARGS__); })

template <class T, class Make> vector<T> listOf(int count, Make make) {
  vector<T> items;
  for (int i = 0; i < count; ++i) items.push_back(make(i));
  return items;
}
int noise(int i) { return int((i + 1) * 2654435761u ^ i * i * 40503u) >> 16; }
vector<int> numbers() { return listOf<int>(n, noise); }
vector<int> runKeys() { return listOf<int>(n, [](int i) { return i < 1500 ? noise(i) % 3 == 0 : i / 1400; }); }
vector<int> bounds() { return {0, n / 100, n / 100, n / 20, n}; }

// x -> a * x + b. Composing them does not commute.
struct Map {
  unsigned a, b;
};
struct Compose {
  __host__ __device__ Map operator()(const Map &f, const Map &g) const { return {f.a * g.a, f.b * g.a + g.b}; }
};
struct Larger {
  __device__ int operator()(int a, int b) const { return a < b ? b : a; }
};
struct Above {
  int limit;
  __host__ __device__ bool operator()(int value) const { return value > limit; }
};
struct ByLowBits {
  __host__ __device__ bool operator()(int a, int b) const { return (a & 31) < (b & 31); }
};

void reductions() {
  using Pair = cub::KeyValuePair<int, int>;
  const vector<int> items = listOf<int>(n, [](int i) { return noise(i) % 500; }), starts = bounds();
  const auto least = [&](int begin, int end) {
    const int at = std::min_element(items.begin() + begin, items.begin() + end) - items.begin();
    return begin < end ? Pair(at - begin, items[at]) : Pair(1, INT_MAX);
  };
  const auto sum = [&](int begin, int end) { return std::accumulate(items.begin() + begin, items.begin() + end, 0); };
  Array<int> in(items), offsets(starts), out(4);
  Array<Pair> pairs(4);
  Array<unsigned char> bytesIn(vector<unsigned char>(n, 200));
  Array<long long> wide(1);
  RUN(DeviceReduce::Sum, bytesIn.at, wide.at, n);
  EXPECT(wide.at, {200ll * n});
  RUN(DeviceReduce::Reduce, in.at, out.at, n, Larger(), -7777);
  EXPECT(out.at, {n ? *std::max_element(items.begin(), items.end()) : -7777});
  RUN(DeviceReduce::ArgMin, in.at, pairs.at, n);
  EXPECT(pairs.at, {least(0, n)});
  RUN(DeviceSegmentedReduce::Sum, in.at, out.at, 4, offsets.at, offsets.at + 1);
  EXPECT(out.at, listOf<int>(4, [&](int s) { return sum(starts[s], starts[s + 1]); }));
  RUN(DeviceSegmentedReduce::ArgMin, in.at, pairs.at, 4, offsets.at, offsets.at + 1);
  EXPECT(pairs.at, listOf<Pair>(4, [&](int s) { return least(starts[s], starts[s + 1]); }));
}

void scans() {
  const vector<Map> maps = listOf<Map>(n, [](int i) { return Map{noise(i) | 1u, unsigned(i)}; });
  const vector<int> items = numbers(), keys = runKeys();
  Array<Map> both(maps);
  Array<int> in(items), keysIn(keys), out;
  Map map{3, 4};
  RUN(DeviceScan::ExclusiveScan, both.at, both.at, Compose(), map, n);
  EXPECT(both.at, listOf<Map>(n, [&](int i) { return std::exchange(map, Compose()(map, maps[i])); }));
  int sum = 0;
  RUN(DeviceScan::ExclusiveSumByKey, keysIn.at, in.at, out.at, n);
  EXPECT(out.at, listOf<int>(n, [&](int i) { return (sum = i && keys[i] == keys[i - 1] ? sum + items[i - 1] : 0); }));
  RUN(DeviceAdjacentDifference::SubtractLeft, in.at, n);
  EXPECT(in.at, listOf<int>(n, [&](int i) { return items[i] - (i ? items[i - 1] : 0); }));
  RUN(DeviceScan::InclusiveSum, in.at, n);
  EXPECT(in.at, items);
}

void selections() {
  const vector<int> items = numbers();
  const auto where = [&](auto test) {
    vector<int> kept;
    std::copy_if(items.begin(), items.end(), back_inserter(kept), test);
    return kept;
  };
  vector<int> high = where(Above{9000}), middle = where([](int x) { return x > 0 && x <= 9000; });
  Array<int> in(items), out, second, third, count(2);
  Array<char> flags(listOf<char>(n, [&](int i) { return items[i] > 9000; }));
  RUN(DevicePartition::If, in.at, out.at, second.at, third.at, count.at, n, Above{9000}, Above{0});
  EXPECT(count.at, {int(high.size()), int(middle.size())});
  EXPECT(second.at, middle);
  EXPECT(third.at, where([](int x) { return x <= 0; }));
  RUN(DevicePartition::Flagged, in.at, flags.at, out.at, count.at, n);
  const vector<int> rest = where([](int x) { return x <= 9000; });
  EXPECT(out.at + high.size(), vector<int>(rest.rbegin(), rest.rend()));
  RUN(DeviceSelect::If, in.at, count.at, n, Above{9000});
  EXPECT(in.at, high);
  EXPECT(count.at, {int(high.size())});
}

void runs() {
  const vector<int> keys = runKeys(), items = numbers();
  vector<int> unique, lengths, firsts, longStarts, longLengths;
  for (int start = 0, end = 0; start < n; start = end) {
    while (end < n && keys[end] == keys[start]) ++end;
    unique.push_back(keys[start]), lengths.push_back(end - start), firsts.push_back(items[start]);
    if (end - start > 1) longStarts.push_back(start), longLengths.push_back(end - start);
  }
  Array<int> in(keys), values(items), out, second, count(vector<int>{-1});
  RUN(DeviceRunLengthEncode::Encode, in.at, out.at, second.at, count.at, n);
  EXPECT(out.at, unique), EXPECT(second.at, lengths), EXPECT(count.at, {int(unique.size())});
  RUN(DeviceRunLengthEncode::NonTrivialRuns, in.at, out.at, second.at, count.at, n);
  EXPECT(out.at, longStarts), EXPECT(second.at, longLengths), EXPECT(count.at, {int(longStarts.size())});
  RUN(DeviceSelect::UniqueByKey, in.at, values.at, out.at, second.at, count.at, n);
  EXPECT(second.at, firsts);
  RUN(DeviceSelect::Unique, in.at, second.at, count.at, n);
  EXPECT(second.at, unique);
  Array<int> twice(listOf<int>(n, [](int i) { return i / 2; }));
  const thrust::device_ptr<int> inPlace(twice.at);
  RUN(DeviceSelect::Unique, inPlace, inPlace, count.at, n);
  EXPECT(twice.at, listOf<int>((n + 1) / 2, [](int i) { return i; }));
}

void histograms() {
  const vector<int> items = numbers();
  const auto counted = [&](int bins, auto binOf) {
    return listOf<int>(bins, [&](int bin) { return int(std::count_if(items.begin(), items.end(), [&](int x) { return binOf(x) == bin; })); });
  };
  Array<int> in(items), counts(7), levels(vector<int>{-20000, 0, 50, 30000});
  Array<float> reals(vector<float>(items.begin(), items.end()));
  RUN(DeviceHistogram::HistogramEven, in.at, counts.at, 8, -1000, 29000, n);
  EXPECT(counts.at, counted(7, [](int x) { return x < -1000 ? -1 : (x + 1000) * 7 / 30000; }));
  RUN(DeviceHistogram::HistogramEven, reals.at, counts.at, 5, 0.f, 16384.f, n);
  EXPECT(counts.at, counted(4, [](int x) { return x >> 12; }));
  RUN(DeviceHistogram::HistogramRange, in.at, counts.at, 4, levels.at, n);
  EXPECT(counts.at, counted(3, [](int x) { return (x >= -20000) + (x >= 0) + (x >= 50) + (x >= 30000) - 1; }));
}

template <class Less> vector<int> orderBy(const vector<int> &starts, Less less) {
  vector<int> order = listOf<int>(n, [](int i) { return i; });
  for (size_t s = 1; s < starts.size(); ++s) std::stable_sort(order.begin() + starts[s - 1], order.begin() + starts[s], less);
  return order;
}

void sorts() {
  const vector<float> reals = listOf<float>(n, [](int i) { return noise(i) % 90 * (i % 2 ? 0.5f : -0.5f); });
  const vector<int> items = numbers(), places = orderBy({}, std::less<>());
  const auto mapOf = [](int i) { return Map{unsigned(i), 5}; };
  Array<float> keys(reals), otherKeys;
  Array<Map> maps(listOf<Map>(n, mapOf)), otherMaps;
  cub::DoubleBuffer<float> keyBuffers(keys.at, otherKeys.at);
  cub::DoubleBuffer<Map> mapBuffers(maps.at, otherMaps.at);
  RUN(DeviceRadixSort::SortPairsDescending, keyBuffers, mapBuffers, n);
  const vector<int> order = orderBy({0, n}, [&](int a, int b) { return reals[a] > reals[b]; });
  EXPECT(mapBuffers.Current(), listOf<Map>(n, [&](int i) { return mapOf(order[i]); }));

  Array<int> in(items), values(places);
  RUN(DeviceMergeSort::StableSortPairs, in.at, values.at, n, ByLowBits());
  EXPECT(values.at, orderBy({0, n}, [&](int a, int b) { return ByLowBits()(items[a], items[b]); }));
}

void segmentedSorts() {
  const vector<short> items = listOf<short>(n, noise);
  Array<short> in(items), out;
  Array<int> values(orderBy({}, std::less<>())), sorted, offsets(bounds());
  RUN(DeviceSegmentedRadixSort::SortPairs, in.at, out.at, values.at, sorted.at, n, 4, offsets.at, offsets.at + 1, 2, 13);
  EXPECT(sorted.at, orderBy(bounds(), [&](int a, int b) { return (items[a] & 0x1ffc) < (items[b] & 0x1ffc); }));
}

// Blocks that end in a short warp, or are shorter than one.
template <int kThreads> __global__ void shortBlock(int *out) {
  const int thread = threadIdx.x;
  int keys[2] = {thread * 7 % kThreads, -thread}, before;
  const int total = cub::BlockReduce<int, kThreads>().Sum(thread);
  cub::BlockScan<int, kThreads>().ExclusiveSum(thread, before);
  cub::BlockRadixSort<int, kThreads, 2>().Sort(keys);
  out[thread] = (thread == 0 ? total : before) + 10000 * keys[1];
}

void oddShapes() {
  const auto expected = [](int threads) {
    return listOf<int>(threads, [=](int t) { return (t ? t * (t - 1) : threads * (threads - 1)) / 2 + 10000 * (2 * t + 1 - threads + (2 * t + 1 < threads)); });
  };
  Array<int> out(100), other(3);
  shortBlock<100><<<1, 100>>>(out.at);
  EXPECT(out.at, expected(100));
  shortBlock<12><<<1, 12>>>(out.at);
  EXPECT(out.at, expected(12));

  // Two rows of two pixels, with a gap after each row.
  Array<unsigned char> image(vector<unsigned char>{0, 9, 200, 9, 77, 77, 255, 130, 1, 0, 77, 77});
  int *counts[] = {out.at, other.at}, levels[] = {3, 4}, lower[] = {0, 0}, upper[] = {256, 12};
  run(__LINE__, [&](void *scratch, size_t &bytes) {
    return cub::DeviceHistogram::MultiHistogramEven<2, 2>(scratch, bytes, image.at, counts, levels, lower, upper, 2, 2, 6);
  });
  EXPECT(out.at, {2, 2}), EXPECT(other.at, {1, 0, 2});
}

int main() {
  for (int length : {0, 1, 4321}) {
    n = length;
    reductions(), scans(), selections(), runs(), histograms(), sorts(), segmentedSorts(), oddShapes();
  }
  printf("%d checks, %d failures\n", checks, failures);
  return failures > 0;
}

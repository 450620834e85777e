// An odd-even merge network on 64-bit keys with 16-bit values, then a merge by binary search with a comparator.
template <class T> __device__ void exchange(T& a, T& b) { T t = a; a = b; b = t; }

struct Order {
  bool descending;
  __device__ bool operator()(long long a, long long b) const { return descending ? b < a : a < b; }
};

extern "C" __global__ void sort_tiles(long long* keys, unsigned short* values, Order before) {
  extern __shared__ long long key[];
  unsigned n = 2 * blockDim.x, t = threadIdx.x;
  unsigned short* value = (unsigned short*)&key[n];
  keys += blockIdx.x * n, values += blockIdx.x * n;
  for (unsigned i = t; i < n; i += blockDim.x) key[i] = keys[i] * 0x10000001ll, value[i] = values[i];
  auto compare = [&](unsigned a, unsigned b) {
    if (before(key[b], key[a])) exchange(key[a], key[b]), exchange(value[a], value[b]);
  };
  for (unsigned size = 2; size <= n; size <<= 1) {
    unsigned stride = size / 2, offset = t & (stride - 1);
    __syncthreads();
    compare(2 * t - offset, 2 * t - offset + stride);
    while (stride >>= 1) {
      __syncthreads();
      unsigned at = 2 * t - (t & (stride - 1));
      if (offset >= stride) compare(at - stride, at);
    }
  }
  __syncthreads();
  for (unsigned i = t; i < n; i += blockDim.x) keys[i] = key[i], values[i] = value[i];
}

template <class Test> __device__ const long long* partition_point(const long long* first, const long long* last, Test test) {
  while (first != last) {
    const long long* middle = first + (last - first) / 2;
    if (test(*middle)) first = middle + 1;
    else last = middle;
  }
  return first;
}

extern "C" __global__ void merge(const long long* a, const long long* b, const unsigned short* values, unsigned short* out, Order before) {
  ptrdiff_t n = b - a;
  bool second = blockIdx.x;
  const long long *other = second ? a : b, mine = (second ? b : a)[threadIdx.x];
  auto place = partition_point(other, other + n, [=](long long x) { return second ? !before(mine, x) : before(x, mine); });
  out[threadIdx.x + (place - other)] = values[second * n + threadIdx.x];
}

#include "numbers.cuh"
#include <warploom/algorithms/radix_sort.cuh>

using namespace radix;

// sort.ts plans launches by these sizes.
static_assert(kThreads == 256 && kSize == 3840 && kWantedGroups == 1024);

template <class Bits> struct DigitOf {
  BitOrder<Bits> order;
  u32 shift, mask;
  __device__ __forceinline__ u32 operator()(Bits key) const { return u32(order.rankOf(key) >> shift) & mask & (kThreads - 1); }
};

KERNEL(kThreads) sum(Counts counts) { sumGroups(counts); }

#define SCATTER(Key, name, Value) \
  KERNEL(kThreads) scatter_##Key##_##name(Items<Key, Value> in, Items<Key, Value> out, u32 n, DigitOf<Key> digitOf, Counts counts) { \
    scatterTile(in, out, n, digitOf, counts); \
  }
#define KERNELS(Key) \
  KERNEL(kThreads) count_##Key(const Key *keys, u32 n, DigitOf<Key> digitOf, Counts counts) { countGroup(keys, n, digitOf, counts); } \
  SCATTER(Key, alone, NoValue) SCATTER(Key, u32, u32) SCATTER(Key, u64, u64)
KERNELS(u32)
KERNELS(u64)

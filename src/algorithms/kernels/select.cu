#include "numbers.cuh"
#include <warploom/algorithms/select.cuh>

template <class Flag> struct IsSet {
  const Flag *flags;
  __device__ __forceinline__ u32 operator()(u32 i) const { return flags[i] != 0; }
};

#define SELECT(flag, Flag, T) \
  KERNEL(256) select_##flag##_##T(IsSet<Flag> isSet, const T *in, T *out, u32 *count, u32 n, const Cell<u32> *carries) { \
    scanTile<u32>(isSet, StoreSelected<const T *, T *, Nowhere, u32 *>{in, out, {}, count, n - 1}, n, Add{}, carries); \
  }
#define KERNELS(flag, Flag) \
  KERNEL(256) count_##flag(IsSet<Flag> isSet, Totals<u32> totals, u32 n) { reduceTile<u32>(isSet, totals, n, Add{}); } \
  SELECT(flag, Flag, u32) SELECT(flag, Flag, u64)
KERNELS(u8, unsigned char)
KERNELS(u32, u32)

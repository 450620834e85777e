// The instances that typed arrays need. Types and operators that can share a kernel differ only in its arguments.
#pragma once

#include <warploom/algorithms/tile.cuh>

using namespace warploom::algorithms;
using u32 = unsigned;
using u64 = unsigned long long;

// Ranks numbers by their bits. numbers.ts makes these masks.
template <class Bits> struct BitOrder {
  Bits flip, flipIfNegative;
  // The magnitudes above a limit, which are NaNs, all have one rank. Inverting them first picks out the zeros instead.
  Bits invert, limit, sharedRank;

  __device__ __forceinline__ Bits rankOf(Bits bits) const {
    constexpr Bits magnitude = Bits(~Bits(0)) >> 1;
    const Bits rank = bits ^ flip ^ (bits > magnitude ? flipIfNegative : 0);
    return ((bits & magnitude) ^ invert) > limit ? sharedRank : rank;
  }
};

template <class Bits> struct Extreme {
  BitOrder<Bits> order;
  __device__ __forceinline__ Bits operator()(Bits a, Bits b) const { return order.rankOf(a) < order.rankOf(b) ? b : a; }
};

#define FOR_EACH_WORD_OPERATOR(instance) \
  instance(sum_u32, u32, Add) instance(sum_f32, float, Add) instance(extreme_u32, u32, Extreme<u32>)
#define FOR_EACH_OPERATOR(instance) \
  FOR_EACH_WORD_OPERATOR(instance) \
  instance(sum_u64, u64, Add) instance(sum_f64, double, Add) instance(extreme_u64, u64, Extreme<u64>)

#define KERNEL(threads) extern "C" __global__ void __launch_bounds__(threads)

// tiles.ts plans launches by these sizes.
static_assert(Tile<u32>::kSize == 3328 && Tile<u64>::kSize == 1280 && Tile<ulonglong2>::kSize == 832);

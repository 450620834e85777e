// A stable sort of a block's tile, 4 bits a pass.
#pragma once

#include <warploom/algorithms/radix_sort.cuh>

#include "block_exchange.cuh"
#include "block_scan.cuh"

namespace cub {
namespace detail {
template <class Key, class Value, int X, int Y, int Z, int N> struct RadixSortStorage {
  static constexpr int kThreads = X * Y * Z;
  using Scan = BlockScan<unsigned, X, BLOCK_SCAN_WARP_SCANS, Y, Z>;
  union {
    struct {
      // Each thread counts its 16 digits in the halves of 8 words.
      Slots<unsigned, 8 * kThreads> counters;
      typename Scan::TempStorage scan;
    } ranking;
    Slots<Key, kThreads * N> keys;
    std::conditional_t<std::is_same_v<Value, NullType>, NullType, Slots<Value, kThreads * N>> values;
  };
};
} // namespace detail

template <class Key, int X, int N, class Value = NullType, int /* radix bits */ = 4, bool /* memoize */ = true,
          BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int /* bank size */ = 0, int Y = 1, int Z = 1, int = 0>
class BlockRadixSort : public detail::Collective<detail::Block<X, Y, Z>, detail::RadixSortStorage<Key, Value, X, Y, Z, N>> {
  static constexpr int kThreads = X * Y * Z, kKeyBits = 8 * sizeof(Key);
  static_assert(kThreads * N < 65536, "BlockRadixSort's ranks have 16 bits");
  using Scan = typename detail::RadixSortStorage<Key, Value, X, Y, Z, N>::Scan;

  WARPLOOM_DEVICE void rank(const unsigned (&digits)[N], unsigned (&ranks)[N]) {
    auto &counters = this->storage.ranking.counters;
    const int thread = this->team.thread;
    const auto counterOf = [&](int k) { return digits[k] % 8 * kThreads + thread; };
    const auto halfOf = [&](int k) { return digits[k] / 8 * 16; };
    WARPLOOM_EACH(row, 8) counters.set(row * kThreads + thread, 0);
    WARPLOOM_EACH(k, N) {
      ranks[k] = counters.get(counterOf(k));
      counters.set(counterOf(k), ranks[k] + (1u << halfOf(k)));
    }
    __syncthreads();
    unsigned sums[8], total;
    WARPLOOM_EACH(k, 8) sums[k] = counters.get(8 * thread + k);
    Scan(this->storage.ranking.scan).ExclusiveSum(sums, sums, total);
    // All high halves come after all low ones.
    WARPLOOM_EACH(k, 8) counters.set(8 * thread + k, sums[k] + (total << 16));
    __syncthreads();
    WARPLOOM_EACH(k, N) ranks[k] = (ranks[k] + counters.get(counterOf(k))) >> halfOf(k) & 0xffff;
  }

  template <class Storage, class T> WARPLOOM_DEVICE void move(Storage &slots, T (&items)[N], unsigned (&ranks)[N], bool toStriped) {
    __syncthreads();
    WARPLOOM_EACH(k, N) slots.set(ranks[k], items[k]);
    __syncthreads();
    WARPLOOM_EACH(k, N) items[k] = slots.get(toStriped ? k * kThreads + this->team.thread : this->team.thread * N + k);
  }

  template <class Values> WARPLOOM_DEVICE void sort(Key (&keys)[N], Values &values, int begin, int end, bool descending, bool toStriped) {
#pragma unroll 1
    for (;; begin += 4) {
      const unsigned mask = (1u << max(min(end - begin, 4), 0)) - 1;
      unsigned digits[N], ranks[N];
      WARPLOOM_EACH(k, N) digits[k] = (unsigned(warploom::algorithms::radix::orderedBits(keys[k]) >> begin % kKeyBits) ^ -descending) & mask;
      rank(digits, ranks);
      const bool isLast = begin + 4 >= end;
      move(this->storage.keys, keys, ranks, toStriped && isLast);
      if constexpr (std::is_array_v<Values> && !std::is_same_v<Value, NullType>) move(this->storage.values, values, ranks, toStriped && isLast);
      if (isLast) return;
      __syncthreads();
    }
  }

public:
  using BlockRadixSort::Collective::Collective;

#define WARPLOOM_SORTS(Name, descending, toStriped) \
  WARPLOOM_DEVICE void Name(Key (&keys)[N], int beginBit = 0, int endBit = kKeyBits) { \
    NullType none; \
    sort(keys, none, beginBit, endBit, descending, toStriped); \
  } \
  WARPLOOM_DEVICE void Name(Key (&keys)[N], Value (&values)[N], int beginBit = 0, int endBit = kKeyBits) { \
    sort(keys, values, beginBit, endBit, descending, toStriped); \
  }
  WARPLOOM_SORTS(Sort, false, false)
  WARPLOOM_SORTS(SortDescending, true, false)
  WARPLOOM_SORTS(SortBlockedToStriped, false, true)
  WARPLOOM_SORTS(SortDescendingBlockedToStriped, true, true)
#undef WARPLOOM_SORTS
};

} // namespace cub

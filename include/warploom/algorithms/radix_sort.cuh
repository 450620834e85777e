// A stable radix sort, 8 bits a pass. Each pass counts every tile's digits, adds up the counts, and moves the items.
// A block first orders its tile by digit, so that it writes runs. It needs no warps, and 16 KB of shared memory.
#pragma once

#include "tile.cuh"

namespace warploom::algorithms {
namespace radix {

// There is a thread for each digit.
constexpr unsigned kBits = 8, kThreads = 256, kRun = 15, kSize = kThreads * kRun;
// A tile's entry for a digit has its count in the low bits, under the count in the earlier tiles of its group.
constexpr unsigned kCountBits = 12, kMostGroupTiles = 256, kWantedGroups = 1024;

using Sums = Square<unsigned, 16>;

// The sum of the earlier threads' values.
__device__ __forceinline__ unsigned sumBefore(Sums &sums, unsigned value) {
  Add add;
  sums.put(value);
  return sums.scan(kThreads, add, Carry<unsigned>::of(0)).cell.get();
}
// After that, the sum of all.
__device__ __forceinline__ unsigned sumOfAll(const Sums &sums) { return sums.beforeRow[16].get(); }

// Where each digit's items go, in three levels, so that one short launch can add up the middle one.
struct Counts {
  unsigned *ofTile;  // [tile][digit]
  unsigned *ofGroup; // [digit][group]: counts, which become those of the earlier groups
  unsigned *ofDigit;
  unsigned groups, groupTiles;
};

template <class Key, class DigitOf>
__device__ __forceinline__ void countGroup(const Key *keys, unsigned n, DigitOf digitOf, Counts counts) {
  __shared__ unsigned seen[kThreads];
  const unsigned firstTile = blockIdx.x * counts.groupTiles, endTile = smaller(firstTile + counts.groupTiles, divideUp(n, kSize));
  unsigned earlier = 0;
  seen[threadIdx.x] = 0;
  for (unsigned tile = firstTile; tile < endTile; ++tile) {
    const unsigned first = tile * kSize + threadIdx.x;
    unsigned digits[kRun];
#pragma unroll
    for (unsigned k = 0; k < kRun; ++k) digits[k] = digitOf(keys[smaller(first + k * kThreads, n - 1)]);
    __syncthreads();
#pragma unroll
    for (unsigned k = 0; k < kRun; ++k)
      if (first + k * kThreads < n) atomicAdd(&seen[digits[k]], 1u);
    __syncthreads();
    const unsigned through = seen[threadIdx.x];
    counts.ofTile[tile * kThreads + threadIdx.x] = earlier << kCountBits | (through - earlier);
    earlier = through;
  }
  counts.ofGroup[threadIdx.x * counts.groups + blockIdx.x] = earlier;
}

// A block for each digit.
__device__ __forceinline__ void sumGroups(Counts counts) {
  __shared__ Sums sums;
  unsigned *row = counts.ofGroup + blockIdx.x * counts.groups;
  const unsigned each = divideUp(counts.groups, kThreads);
  const unsigned begin = threadIdx.x * each, end = smaller(begin + each, counts.groups);
  unsigned running = 0;
  WARPLOOM_ROLLED
  for (unsigned group = begin; group < end; ++group) running += row[group];
  running = sumBefore(sums, running);
  WARPLOOM_ROLLED
  for (unsigned group = begin; group < end; ++group) {
    const unsigned count = row[group];
    row[group] = running;
    running += count;
  }
  if (threadIdx.x == 0) counts.ofDigit[blockIdx.x] = sumOfAll(sums);
}

// A thread's items, one from each stripe of a tile.
using Stripe = unsigned[kRun];
__device__ __forceinline__ unsigned inStripe(unsigned k) { return k * kThreads + threadIdx.x; }

// A block's shared memory. What it orders are tags: an item's place in the tile, above its digit.
struct Sorter {
  // Each thread counts 16 values of a half digit, in the halves of 8 words. Every 33rd word is padding.
  static constexpr unsigned kRows = 8, kRowWords = kThreads + kThreads / 32;

  union {
    unsigned words[kSize];
    struct {
      unsigned counters[kRows * kRowWords];
      Sums sums;
    } ranking;
  };
  // Added to an item's rank in the tile, this gives its place in the output.
  unsigned shiftOf[kThreads];

  // Orders the tags in `words`, stably, by 4 bits from `shift` on.
  __device__ __forceinline__ void orderByHalfDigit(unsigned shift) {
    unsigned tags[kRun], ranks[kRun];
#pragma unroll
    for (unsigned k = 0; k < kRun; ++k) tags[k] = words[threadIdx.x * kRun + k];
    __syncthreads();
    unsigned *column = ranking.counters + threadIdx.x + threadIdx.x / 32;
    const auto counterOf = [&](unsigned tag) -> unsigned & { return column[(tag >> shift & 7) * kRowWords]; };
    const auto halfOf = [&](unsigned tag) { return (tag >> shift & 8) * 2; };
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) column[row * kRowWords] = 0;
#pragma unroll
    for (unsigned k = 0; k < kRun; ++k) {
      ranks[k] = counterOf(tags[k]);
      counterOf(tags[k]) = ranks[k] + (1u << halfOf(tags[k]));
    }
    __syncthreads();
    sumCounters();
#pragma unroll
    for (unsigned k = 0; k < kRun; ++k) ranks[k] = (ranks[k] + counterOf(tags[k])) >> halfOf(tags[k]) & 0xffff;
    __syncthreads();
#pragma unroll
    for (unsigned k = 0; k < kRun; ++k) words[ranks[k]] = tags[k];
    __syncthreads();
  }

  // Replaces each counter with the sum of those before it. All high halves come after all low ones.
  __device__ __forceinline__ void sumCounters() {
    unsigned *own = ranking.counters + threadIdx.x * kRows + threadIdx.x * kRows / 32;
    unsigned before[kRows], running = 0;
#pragma unroll
    for (unsigned k = 0; k < kRows; ++k) before[k] = running, running += own[k];
    running = sumBefore(ranking.sums, running);
    running += sumOfAll(ranking.sums) << 16;
#pragma unroll
    for (unsigned k = 0; k < kRows; ++k) own[k] = running + before[k];
    __syncthreads();
  }

  // Trades a stripe of the tile's tags for the same stripe of their order.
  __device__ __forceinline__ void order(Stripe &tags) {
    __syncthreads();
#pragma unroll
    for (unsigned k = 0; k < kRun; ++k) words[inStripe(k)] = tags[k];
    __syncthreads();
    WARPLOOM_ROLLED
    for (unsigned shift = 0; shift < kBits; shift += 4) orderByHalfDigit(shift);
#pragma unroll
    for (unsigned k = 0; k < kRun; ++k) tags[k] = words[inStripe(k)];
  }
};

struct NoValue {};

template <class Key, class Value> struct Items {
  Key *keys;
  Value *values;
};

// A thread's stripe of a tile's keys or values. Those of one or two words are read in order, and then ordered in shared
// memory, a word at a time.
template <class T> struct Cargo {
  static constexpr bool kIsEmpty = std::is_same_v<T, NoValue>, kIsStaged = sizeof(T) <= 8 && !kIsEmpty;
  const T *tile;
  unsigned count;
  Cell<T> cells[kIsStaged ? kRun : 1];

  __device__ __forceinline__ Cargo(const T *tile, unsigned count) : tile(tile), count(count) {
    if constexpr (kIsStaged) {
#pragma unroll
      for (unsigned k = 0; k < kRun; ++k) cells[k].set(tile[smaller(inStripe(k), count - 1)]);
    }
  }

  __device__ __forceinline__ void deliver(Sorter &sorter, const Stripe &tags, T *out) {
    if constexpr (kIsStaged) {
#pragma unroll
      for (unsigned word = 0; word < Cell<T>::kWords; ++word) {
        __syncthreads();
#pragma unroll
        for (unsigned k = 0; k < kRun; ++k) sorter.words[inStripe(k)] = cells[k].words[word];
        __syncthreads();
#pragma unroll
        for (unsigned k = 0; k < kRun; ++k) cells[k].words[word] = sorter.words[tags[k] >> kBits];
      }
    }
#pragma unroll
    for (unsigned k = 0; k < kRun; ++k) {
      const unsigned place = sorter.shiftOf[tags[k] % kThreads] + inStripe(k);
      if (inStripe(k) >= count) continue;
      if constexpr (kIsStaged) out[place] = cells[k].get();
      else if constexpr (!kIsEmpty) out[place] = tile[tags[k] >> kBits];
    }
  }
};

// Moves `count` items from `first` on. `shiftOfOwnDigit()` is called while the keys are on their way.
template <class Key, class Value, class DigitOf, class Shift>
__device__ __forceinline__ void sortTile(Sorter &sorter, Items<Key, Value> in, Items<Key, Value> out, unsigned first,
                                         unsigned count, DigitOf digitOf, Shift shiftOfOwnDigit) {
  const Cargo<Key> unordered(in.keys + first, count);
  sorter.shiftOf[threadIdx.x] = shiftOfOwnDigit();
  // The tags that fill out a short tile sort last.
  Stripe tags;
#pragma unroll
  for (unsigned k = 0; k < kRun; ++k) {
    const unsigned digit = digitOf(unordered.cells[k].get());
    tags[k] = inStripe(k) << kBits | (inStripe(k) < count ? digit : kThreads - 1);
  }
  sorter.order(tags);
  // Reading the keys again takes fewer registers than keeping them.
  Cargo<Key> keys(in.keys + first, count);
  Cargo<Value> values(in.values + first, count);
  keys.deliver(sorter, tags, out.keys);
  values.deliver(sorter, tags, out.values);
}

template <class Key, class Value, class DigitOf>
__device__ __forceinline__ void scatterTile(Items<Key, Value> in, Items<Key, Value> out, unsigned n, DigitOf digitOf, Counts counts) {
  __shared__ Sorter sorter;
  const unsigned digit = threadIdx.x, first = blockIdx.x * kSize, entry = counts.ofTile[blockIdx.x * kThreads + digit];
  const unsigned inEarlierTiles = counts.ofGroup[digit * counts.groups + blockIdx.x / counts.groupTiles] + (entry >> kCountBits);
  const unsigned inOtherTiles = counts.ofDigit[digit] - entry % (1 << kCountBits);
  sortTile(sorter, in, out, first, smaller(n - first, kSize), digitOf,
           [&] { return sumBefore(sorter.ranking.sums, inOtherTiles) + inEarlierTiles; });
}

template <class Key, class DigitOf>
__global__ void __launch_bounds__(kThreads) countDigits(const Key *keys, unsigned n, DigitOf digitOf, Counts counts) {
  countGroup(keys, n, digitOf, counts);
}

template <class = void> __global__ void __launch_bounds__(kThreads) sumDigits(Counts counts) { sumGroups(counts); }

template <class Key, class Value, class DigitOf>
__global__ void __launch_bounds__(kThreads) scatter(Items<Key, Value> in, Items<Key, Value> out, unsigned n, DigitOf digitOf, Counts counts) {
  scatterTile(in, out, n, digitOf, counts);
}

// A key as bits whose unsigned order is the key's. As in CUB, the two zeros are equal, and NaNs go by their bits.
template <class Key, bool kFloat = std::is_floating_point_v<Key> || kIsNarrowFloat<Key>>
__host__ __device__ __forceinline__ Unsigned<sizeof(Key)> orderedBits(const Key &key) {
  static_assert((std::is_arithmetic_v<Key> || kFloat) && sizeof(Key) <= 8, "a radix sort's keys must be numbers of at most 64 bits");
  using Bits = Unsigned<sizeof(Key)>;
  constexpr Bits sign = Bits(1) << (8 * sizeof(Key) - 1);
  Bits bits;
  memcpy(&bits, (const void *)&key, sizeof bits);
  if constexpr (kFloat) return bits > sign ? Bits(~bits) : Bits(bits | sign);
  else return std::is_signed_v<Key> ? bits ^ sign : bits;
}

// Keys are moved as integers, so that no float is changed on the way.
template <class Key> struct Digit {
  unsigned shift, mask, flip;
  __device__ __forceinline__ unsigned operator()(Unsigned<sizeof(Key)> bits) const {
    Cell<Key> key;
    memcpy(&key, &bits, sizeof bits);
    return (unsigned(orderedBits(key.get()) >> shift) ^ flip) & mask & (kThreads - 1);
  }
};

struct Order {
  bool descending;
  int beginBit, endBit;

  int passes() const { return endBit > beginBit ? divideUp(endBit - beginBit, kBits) : 0; }
  template <class Key> bool suits() const { return beginBit >= 0 && endBit <= int(8 * sizeof(Key)); }
  template <class Key> Digit<Key> digit(int pass) const {
    const unsigned shift = beginBit + pass * kBits;
    return {shift, (1u << smaller(kBits, endBit - shift)) - 1, descending ? ~0u : 0u};
  }
};

// Sorts of values that have the same size and alignment share their kernels.
template <class T>
using Moved = std::conditional_t<std::is_class_v<T> && (sizeof(T) != alignof(T) || std::is_empty_v<T>) || (sizeof(T) > 8), T, Unsigned<sizeof(T)>>;
template <class Key, class Value> using MovedItems = Items<Unsigned<sizeof(Key)>, Moved<Value>>;

template <class Key, class Value> MovedItems<Key, Value> itemsAt(const Key *keys, const Value *values) {
  return {(Unsigned<sizeof(Key)> *)keys, (Moved<Value> *)values};
}

// The passes of a sort of one array.
struct WholeArray {
  unsigned n, tiles;
  Counts counts;

  WholeArray(Scratch &scratch, size_t length) : n(length), tiles(divideUp(n, kSize)) {
    counts.groupTiles = smaller(larger(divideUp(tiles, kWantedGroups), 1u), kMostGroupTiles);
    counts.groups = divideUp(tiles, counts.groupTiles);
    counts.ofTile = scratch.take<unsigned>(size_t(tiles) * kThreads);
    counts.ofGroup = scratch.take<unsigned>(counts.groups * kThreads);
    counts.ofDigit = scratch.take<unsigned>(kThreads);
  }

  template <class Key, class Value, class DigitOf>
  void operator()(Items<Key, Value> in, Items<Key, Value> out, DigitOf digitOf, cudaStream_t stream) const {
    countDigits<Key><<<counts.groups, kThreads, 0, stream>>>(in.keys, n, digitOf, counts);
    sumDigits<><<<kThreads, kThreads, 0, stream>>>(counts);
    scatter<<<tiles, kThreads, 0, stream>>>(in, out, n, digitOf, counts);
  }
};

template <class T> cudaError_t copyItems(T *to, const T *from, size_t n, cudaStream_t stream) {
  if (std::is_same_v<T, NoValue> || to == from) return cudaSuccess;
  return cudaMemcpyAsync(to, from, n * sizeof(T), cudaMemcpyDeviceToDevice, stream);
}

// Runs the passes from `in` to `out`, by way of a spare copy. `in` is left as it is, unless it is `out`.
template <class Key, class Bits, class Value, class Pass>
cudaError_t runPasses(Scratch &scratch, Pass runPass, Items<Bits, Value> in, Items<Bits, Value> out, size_t n, Order order, cudaStream_t stream) {
  constexpr bool hasValues = !std::is_same_v<Value, NoValue>;
  const Items<Bits, Value> spare{scratch.take<Bits>(n), hasValues ? scratch.take<Value>(n) : nullptr};
  if (cudaError_t status; !scratch.isReady(n, status) || n == 0) return status;
  if (!order.suits<Key>()) return cudaErrorInvalidValue;
  const bool isInPlace = in.keys == out.keys || (hasValues && in.values == out.values);
  bool isToOut = order.passes() % 2 == 1 && !isInPlace;
  for (int pass = 0; pass < order.passes(); ++pass, isToOut = !isToOut) {
    runPass(in, isToOut ? out : spare, order.digit<Key>(pass), stream);
    in = isToOut ? out : spare;
  }
  if (cudaError_t status = copyItems(out.keys, in.keys, n, stream)) return status;
  if (cudaError_t status = copyItems(out.values, in.values, n, stream)) return status;
  return cudaPeekAtLastError();
}

} // namespace radix

// Orders by the bits of the keys from `beginBit` up to `endBit`. The outputs may be the inputs.
template <class Key, class Value>
cudaError_t radixSort(void *memory, size_t &bytes, const Key *keysIn, Key *keysOut, const Value *valuesIn, Value *valuesOut,
                      size_t n, bool descending, int beginBit, int endBit, cudaStream_t stream) {
  Scratch scratch(memory, bytes);
  const radix::WholeArray passes(scratch, n);
  return radix::runPasses<Key>(scratch, passes, radix::itemsAt(keysIn, valuesIn), radix::itemsAt(keysOut, valuesOut), n,
                               {descending, beginBit, endBit}, stream);
}

template <class Key>
cudaError_t radixSort(void *memory, size_t &bytes, const Key *keysIn, Key *keysOut, size_t n, bool descending, int beginBit,
                      int endBit, cudaStream_t stream) {
  radix::NoValue *none = nullptr;
  return radixSort(memory, bytes, keysIn, keysOut, none, none, n, descending, beginBit, endBit, stream);
}

} // namespace warploom::algorithms

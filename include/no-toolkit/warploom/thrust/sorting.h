// Sorts, which are all stable: by radix for numbers in their usual order or its reverse, and otherwise by merging.
#pragma once

#include <warploom/algorithms/merge_sort.cuh>
#ifdef __CUDA__
#include <warploom/algorithms/radix_sort.cuh>
#endif

#include <functional>

#include "copying.h"

namespace thrust::detail {

using algorithms::merging::NoValue;

#ifdef __CUDA__
namespace launching {

template <class Key, class Value, class Less> void sortArrays(Parallel on, Key* keys, Value* values, Index n, Less less) {
  constexpr bool kAscends = kIsAmong<Less, thrust::less<Key>, thrust::less<>, std::less<Key>, std::less<>>;
  constexpr bool kDescends = kIsAmong<Less, thrust::greater<Key>, thrust::greater<>, std::greater<Key>, std::greater<>>;
  constexpr int kBits = 8 * sizeof(Key);
  const auto run = [&](void* scratch, size_t& bytes) {
    if constexpr (!std::is_arithmetic_v<Key> || kBits > 64 || !(kAscends || kDescends))
      return algorithms::mergeSort(scratch, bytes, keys, values, n, less, on.stream);
    else if constexpr (std::is_same_v<Value, NoValue>) return algorithms::radixSort(scratch, bytes, keys, keys, n, kDescends, 0, kBits, on.stream);
    else return algorithms::radixSort(scratch, bytes, keys, keys, values, values, n, kDescends, 0, kBits, on.stream);
  };
  cudaGetLastError();
  check(algorithms::withScratch(on.stream, run), "Thrust could not sort");
}

}  // namespace launching
#endif

}  // namespace thrust::detail

namespace thrust {

WARPLOOM_BEGIN_BOTH_SIDES
namespace detail {

template <class Key, class Value, class Less> void sortByInsertion(Key* keys, Value* values, Index n, Less& less) {
  for (Index next = 1; next < n; ++next) {
    for (Index i = next; i > 0 && less(keys[i], keys[i - 1]); --i) {
      thrust::swap(keys[i], keys[i - 1]);
      if constexpr (!std::is_same_v<Value, NoValue>) thrust::swap(values[i], values[i - 1]);
    }
  }
}

template <class Key, class Value, class Less> void sortArrays(Serial on, Key* keys, Value* values, Index n, Less less) {
  // A kernel's thread that sorts a short array needs no heap.
  constexpr Index kRun = 16, kShort = 64;
  if (n <= kShort) return detail::sortByInsertion(keys, values, n, less);
  constexpr bool kHasValues = !std::is_same_v<Value, NoValue>;
  for (Index first = 0; first < n; first += kRun) detail::sortByInsertion(keys + first, values + (kHasValues ? first : 0), thrust::min(kRun, n - first), less);
  const Snapshot<Serial, Key> spareKeys(on, keys, n);
  const Snapshot<Serial, Value> spareValues(on, values, kHasValues ? n : 0);
  algorithms::merging::Items<Key, Value> in{keys, values}, out{spareKeys.items, spareValues.items};
  for (size_t width = kRun; width < n; width *= 2, thrust::swap(in, out))
    for (size_t first = 0; first < n; first += 2 * width) algorithms::merging::mergeStretch(in, out, n, width, first, n, less);
  if (in.keys == keys) return;
  detail::copy_n(on, in.keys, n, keys);
  detail::copy_n(on, in.values, spareValues.n, values);
}

template <class Key, class Value, class Step> void sortArrays(Parallel on, Key* keys, Value* values, Index n, Step less) {
  WARPLOOM_LAUNCH_OR(launching::sortArrays(on, keys, values, n, less), detail::sortArrays(Serial(), keys, values, n, less));
}

// Calls `change` with the elements as an array, which is a copy that is written back if they are not contiguous.
template <class On, class It, class Change> void changeAsArray(On on, It first, Index n, Change change) {
  if constexpr (std::is_pointer_v<IndexedOf<It>>) change(detail::indexed(first));
  else {
    const Snapshot<On, ValueOf<It>> array(on, first, n);
    change(array.items);
    detail::copy_n(on, array.items, n, first);
  }
}

template <class On, class Keys, class Values, class Less = less<ValueOf<Keys>>> void sort_by_key(On on, Keys first, Keys last, Values values, Less less = {}) {
  const Index n = detail::lengthOf(first, last);
  if (n < 2) return;
  detail::changeAsArray(on, first, n, [&](ValueOf<Keys>* keys) {
    detail::changeAsArray(on, values, n, [&](ValueOf<Values>* items) { detail::sortArrays(on, keys, items, n, less); });
  });
}
template <class On, class It, class Less = less<ValueOf<It>>> void sort(On on, It first, It last, Less less = {}) {
  detail::sort_by_key(on, first, last, static_cast<NoValue*>(nullptr), less);
}

template <class... Arguments> auto stable_sort(Arguments... arguments) -> decltype(detail::sort(arguments...)) { detail::sort(arguments...); }
template <class... Arguments> auto stable_sort_by_key(Arguments... arguments) -> decltype(detail::sort_by_key(arguments...)) {
  detail::sort_by_key(arguments...);
}

}  // namespace detail
WARPLOOM_END_BOTH_SIDES

WARPLOOM_ALGORITHM(sort) WARPLOOM_ALGORITHM(sort_by_key) WARPLOOM_ALGORITHM(stable_sort) WARPLOOM_ALGORITHM(stable_sort_by_key)

}  // namespace thrust

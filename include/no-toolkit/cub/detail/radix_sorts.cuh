// The forms in which CUB's radix sorts take their arrays.
#pragma once

#include <warploom/algorithms/segmented_sort.cuh>

#include "device_calls.cuh"

namespace cub::detail {

namespace radix = algorithms::radix;

// In both, `passesFor(scratch)` gives the passes of a whole array or of segments.
template <class Key, class Value, class PassesFor>
cudaError_t radixSort(void *memory, size_t &bytes, const Key *keysIn, Key *keysOut, const Value *valuesIn, Value *valuesOut, size_t n,
                      PassesFor passesFor, radix::Order order, cudaStream_t stream) {
  algorithms::Scratch scratch(memory, bytes);
  const auto passes = passesFor(scratch);
  return radix::runPasses<Key>(scratch, passes, radix::itemsAt(keysIn, valuesIn), radix::itemsAt(keysOut, valuesOut), n, order, stream);
}

template <class Key, class Value, class PassesFor>
cudaError_t radixSort(void *memory, size_t &bytes, DoubleBuffer<Key> &keys, DoubleBuffer<Value> &values, size_t n, PassesFor passesFor,
                      radix::Order order, cudaStream_t stream) {
  algorithms::Scratch scratch(memory, bytes);
  const auto runPass = passesFor(scratch);
  if (cudaError_t status; !scratch.isReady(n, status) || n == 0) return status;
  if (!order.suits<Key>()) return cudaErrorInvalidValue;
  for (int pass = 0; pass < order.passes(); ++pass, keys.selector ^= 1, values.selector ^= 1)
    runPass(radix::itemsAt(keys.Current(), values.Current()), radix::itemsAt(keys.Alternate(), values.Alternate()), order.digit<Key>(pass), stream);
  return cudaPeekAtLastError();
}

inline auto wholeArray(size_t n) {
  return [=](algorithms::Scratch &scratch) { return radix::WholeArray(scratch, n); };
}

template <class Begins, class Ends> auto inSegments(size_t count, Begins begins, Ends ends) {
  return [=](algorithms::Scratch &) { return radix::Segments<Begins, Ends>{unsigned(count), begins, ends}; };
}

} // namespace cub::detail

#define WARPLOOM_UNWRAP(...) __VA_ARGS__

// Declares the four calls of one direction. `Types`, `parameters` and `sort` are in parentheses: the further template
// parameters, the parameters after `n`, and the passes and the order.
#define WARPLOOM_RADIX_SORTS(Keys, Pairs, Types, parameters, sort) \
  template <class Key, class Value, WARPLOOM_UNWRAP Types> \
  WARPLOOM_CUB_CALL(Pairs, const Key *keysIn, Key *keysOut, const Value *valuesIn, Value *valuesOut, size_t n, WARPLOOM_UNWRAP parameters) { \
    return detail::radixSort(scratch, bytes, keysIn, keysOut, valuesIn, valuesOut, n, WARPLOOM_UNWRAP sort, stream); \
  } \
  template <class Key, class Value, WARPLOOM_UNWRAP Types> \
  WARPLOOM_CUB_CALL(Pairs, DoubleBuffer<Key> &keys, DoubleBuffer<Value> &values, size_t n, WARPLOOM_UNWRAP parameters) { \
    return detail::radixSort(scratch, bytes, keys, values, n, WARPLOOM_UNWRAP sort, stream); \
  } \
  template <class Key, WARPLOOM_UNWRAP Types> WARPLOOM_CUB_CALL(Keys, const Key *keysIn, Key *keysOut, size_t n, WARPLOOM_UNWRAP parameters) { \
    detail::radix::NoValue *none = nullptr; \
    return detail::radixSort(scratch, bytes, keysIn, keysOut, none, none, n, WARPLOOM_UNWRAP sort, stream); \
  } \
  template <class Key, WARPLOOM_UNWRAP Types> WARPLOOM_CUB_CALL(Keys, DoubleBuffer<Key> &keys, size_t n, WARPLOOM_UNWRAP parameters) { \
    DoubleBuffer<detail::radix::NoValue> none; \
    return detail::radixSort(scratch, bytes, keys, none, n, WARPLOOM_UNWRAP sort, stream); \
  }

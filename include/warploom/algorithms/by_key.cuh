// Reductions and scans of each run of equal keys, as one scan that starts again wherever a run does.
#pragma once

#include "reduce.cuh"
#include "scan.cuh"

namespace warploom::algorithms {

// A stretch of items: how many runs start in it, and the total since the last start.
template <class T> struct Runs {
  unsigned starts;
  T total;
};

template <class T, class Op> struct JoinRuns {
  Op op;
  __device__ __forceinline__ Runs<T> operator()(const Runs<T> &left, const Runs<T> &right) {
    Runs<T> both{left.starts + right.starts, right.total};
    if (right.starts == 0) both.total = op(left.total, right.total);
    return both;
  }
};

template <class T, class Keys, class Values, class Equal> struct LoadRuns {
  Keys keys;
  Values values;
  Equal equal;
  __device__ __forceinline__ Runs<T> operator()(unsigned i) {
    using Key = ValueOf<Keys>;
    // With no branch around them, the loads of all a thread's items overlap.
    const bool isSame = equal(static_cast<Key>(keys[i - (i > 0)]), static_cast<Key>(keys[i]));
    return {isSame && i > 0 ? 0u : 1u, static_cast<T>(values[i])};
  }
};

template <class T, class Keys, class KeysOut, class ValuesOut, class Count> struct StoreRuns {
  Keys keys;
  KeysOut keysOut;
  ValuesOut valuesOut;
  Count count;
  unsigned last;
  __device__ __forceinline__ void operator()(unsigned i, const Runs<T> &before, const Runs<T> &through) {
    if (i == 0 || before.starts != through.starts) {
      keysOut[through.starts - 1] = static_cast<ValueOf<Keys>>(keys[i]);
      if (i > 0) valuesOut[before.starts - 1] = before.total;
    }
    if (i == last) {
      valuesOut[through.starts - 1] = through.total;
      count[0u] = through.starts;
    }
  }
};

template <class T, class Out> struct StoreInclusiveInRun {
  Out out;
  __device__ __forceinline__ void operator()(unsigned i, const Runs<T> &, const Runs<T> &through) { out[i] = through.total; }
};

template <class T, class Out, class Op> struct StoreExclusiveInRun {
  Out out;
  Op op;
  T initial;
  __device__ __forceinline__ void operator()(unsigned i, const Runs<T> &before, const Runs<T> &through) {
    T result = initial;
    if (i > 0 && before.starts == through.starts) result = op(initial, before.total);
    out[i] = result;
  }
};

template <class T, class Keys, class Values, class Store, class Equal, class Op>
cudaError_t scanRuns(void *memory, size_t &bytes, Keys keys, Values values, Store store, size_t n, Equal equal, Op op,
                     cudaStream_t stream) {
  const LoadRuns<T, Keys, Values, Equal> load{keys, values, equal};
  return scanWith<Runs<T>>(memory, bytes, load, store, n, JoinRuns<T, Op>{op}, stream);
}

// Writes each run's first key and its total, and the number of runs. The outputs must not overlap the inputs.
template <class Named = void, class Keys, class Values, class KeysOut, class ValuesOut, class Count, class Equal, class Op>
cudaError_t reduceByKey(void *memory, size_t &bytes, Keys keys, Values values, KeysOut keysOut, ValuesOut valuesOut,
                        Count count, size_t n, Equal equal, Op op, cudaStream_t stream) {
  using T = Accumulator<Named, Values>;
  if (memory && n == 0) storeOne<<<1, 1, 0, stream>>>(count, 0u);
  const StoreRuns<T, Keys, KeysOut, ValuesOut, Count> store{keys, keysOut, valuesOut, count, unsigned(n - 1)};
  return scanRuns<T>(memory, bytes, keys, values, store, n, equal, op, stream);
}

// In both scans, `out` may be `values`, but must not overlap `keys`.
template <class Named = void, class Keys, class Values, class Out, class Equal, class Op>
cudaError_t inclusiveScanByKey(void *memory, size_t &bytes, Keys keys, Values values, Out out, size_t n, Equal equal, Op op,
                               cudaStream_t stream) {
  using T = Accumulator<Named, Values>;
  return scanRuns<T>(memory, bytes, keys, values, StoreInclusiveInRun<T, Out>{out}, n, equal, op, stream);
}

template <class Keys, class Values, class Out, class Equal, class Op, class T>
cudaError_t exclusiveScanByKey(void *memory, size_t &bytes, Keys keys, Values values, Out out, size_t n, Equal equal, Op op,
                               T initial, cudaStream_t stream) {
  return scanRuns<T>(memory, bytes, keys, values, StoreExclusiveInRun<T, Out, Op>{out, op, initial}, n, equal, op, stream);
}

} // namespace warploom::algorithms

// Reductions that find an extreme value and its first index.
#pragma once

#include "../iterator/arg_index_input_iterator.cuh"
#include "device_calls.cuh"

namespace cub::detail {

// The initial pair has a negative key, and loses to any item, even one that is worse than its value.
template <class Choose> struct ArgExtreme {
  template <class Pair> WARPLOOM_DEVICE Pair operator()(const Pair &a, const Pair &b) const { return a.key < 0 ? b : Choose()(a, b); }
};

template <class Choose, class T> KeyValuePair<int, T> noExtreme() {
  return {-1, std::is_same_v<Choose, ArgMax> ? Traits<T>::Lowest() : Traits<T>::Max()};
}

// An output that hands each result to `store(i, index, value)`.
template <class Store> struct ExtremeOutput {
  Store store;
  struct Reference {
    Store &store;
    unsigned i;
    template <class Pair> WARPLOOM_DEVICE void operator=(const Pair &pair) { store(i, pair.key, pair.value); }
  };
  WARPLOOM_DEVICE Reference operator[](unsigned i) { return {store, i}; }
};

// Indices count from the start of their segment. That of an empty one is 1, as in CUB.
template <class Out, class Begins, class T> struct StorePair {
  Out out;
  Begins begins;
  WARPLOOM_DEVICE void operator()(unsigned i, int index, const T &value) {
    using Pair = std::conditional_t<std::is_void_v<ValueOf<Out>>, KeyValuePair<int, T>, ValueOf<Out>>;
    out[i] = Pair(index < 0 ? 1 : index - int(begins[i]), value);
  }
};

template <class Values, class Indices> struct StoreApart {
  Values values;
  Indices indices;
  template <class T> WARPLOOM_DEVICE void operator()(unsigned i, int index, const T &value) {
    values[i] = value;
    indices[i] = index < 0 ? 1 : index;
  }
};

} // namespace cub::detail

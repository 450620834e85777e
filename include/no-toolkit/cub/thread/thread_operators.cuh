// The operators of reductions and scans.
#pragma once

#include <cuda/functional>

#include "../util_type.cuh"

namespace cub {

#define WARPLOOM_OPERATOR(Name, symbol) \
  struct Name { \
    template <class A, class B> WARPLOOM_BOTH auto operator()(const A &a, const B &b) const -> decltype(a symbol b) { return a symbol b; } \
  };
WARPLOOM_OPERATOR(Sum, +)
WARPLOOM_OPERATOR(Difference, -)
WARPLOOM_OPERATOR(Division, /)
WARPLOOM_OPERATOR(Equality, ==)
WARPLOOM_OPERATOR(Inequality, !=)
#undef WARPLOOM_OPERATOR

struct Max {
  template <class A, class B> WARPLOOM_BOTH std::common_type_t<A, B> operator()(const A &a, const B &b) const { return b > a ? b : a; }
};
struct Min {
  template <class A, class B> WARPLOOM_BOTH std::common_type_t<A, B> operator()(const A &a, const B &b) const { return b < a ? b : a; }
};

// Of equal values, the one with the lesser key wins.
struct ArgMax {
  template <class K, class V> WARPLOOM_BOTH KeyValuePair<K, V> operator()(const KeyValuePair<K, V> &a, const KeyValuePair<K, V> &b) const {
    if (b.value > a.value || (b.value == a.value && b.key < a.key)) return b;
    return a;
  }
};
struct ArgMin {
  template <class K, class V> WARPLOOM_BOTH KeyValuePair<K, V> operator()(const KeyValuePair<K, V> &a, const KeyValuePair<K, V> &b) const {
    if (b.value < a.value || (b.value == a.value && b.key < a.key)) return b;
    return a;
  }
};

template <class To> struct CastOp {
  template <class From> WARPLOOM_BOTH To operator()(const From &value) const { return (To)value; }
};

template <class Equal> struct InequalityWrapper {
  Equal op;
  WARPLOOM_BOTH InequalityWrapper(Equal op) : op(op) {}
  template <class A, class B> WARPLOOM_BOTH bool operator()(const A &a, const B &b) { return !op(a, b); }
};

} // namespace cub

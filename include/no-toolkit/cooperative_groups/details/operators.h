// The operations that reduce and the scans take.
#pragma once

namespace cooperative_groups {

// `less` and `greater` give the lesser and the greater value. `update` applies the operation to an atomic.
#define WARPLOOM_OPERATOR(name, fetch, ...) \
  template <typename T> \
  struct name { \
    WARPLOOM_DEVICE T operator()(T a, T b) const { return __VA_ARGS__; } \
    template <typename Atomic> \
    static WARPLOOM_DEVICE T update(Atomic& atomic, T value) { return atomic.fetch(value, Atomic::__relaxed); } \
  };
WARPLOOM_OPERATOR(plus, fetch_add, a + b)
WARPLOOM_OPERATOR(less, fetch_min, b < a ? b : a)
WARPLOOM_OPERATOR(greater, fetch_max, a < b ? b : a)
WARPLOOM_OPERATOR(bit_and, fetch_and, a & b)
WARPLOOM_OPERATOR(bit_or, fetch_or, a | b)
WARPLOOM_OPERATOR(bit_xor, fetch_xor, a ^ b)
#undef WARPLOOM_OPERATOR

}  // namespace cooperative_groups

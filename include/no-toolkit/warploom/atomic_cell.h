// Relaxed accesses to any value of 1, 2, 4 or 8 bytes. Host code has one thread, so there they are plain.
#pragma once

#include <type_traits>

#include "carrier.h"

namespace __warploom {
namespace cell {

// The types in which atomicAnd, atomicAdd and atomicMin take a T.
template <typename T>
using Bits = std::conditional_t<sizeof(T) == 8, unsigned long long, typename Carrier<(sizeof(T) < 8 ? sizeof(T) : 4)>::Type>;
template <typename T>
using Summand = std::conditional_t<std::is_floating_point<T>::value, T, Bits<T>>;
template <typename T>
using Ordinal = std::conditional_t<std::is_signed<T>::value, std::make_signed_t<Bits<T>>, Bits<T>>;

template <typename T>
WARPLOOM_BOTH bool is_same(T a, T b) { return __builtin_bit_cast(Bits<T>, a) == __builtin_bit_cast(Bits<T>, b); }

template <typename T>
WARPLOOM_BOTH T load(const T* at) {
  const Bits<T> bits = *(const volatile Bits<T>*)at;
  return __builtin_bit_cast(T, bits);
}

template <typename T>
WARPLOOM_BOTH void store(T* at, T value) { *(volatile Bits<T>*)at = __builtin_bit_cast(Bits<T>, value); }

// Returns what was there.
template <typename T>
WARPLOOM_BOTH T compare_and_swap(T* at, T expected, T value) {
#ifdef __CUDA_ARCH__
  const auto wanted = __builtin_bit_cast(Bits<T>, expected), bits = __builtin_bit_cast(Bits<T>, value);
  if constexpr (sizeof(T) > 1) {
    return __builtin_bit_cast(T, atomicCAS((Bits<T>*)at, wanted, bits));
  } else {
    const unsigned offset = (size_t)at % 4, shift = 8 * offset;
    unsigned* const word = (unsigned*)((char*)at - offset);
    for (unsigned old = load(word);;) {
      const unsigned char there = old >> shift;
      const unsigned found = there == wanted ? atomicCAS(word, old, old ^ (wanted ^ bits) << shift) : old;
      if (found == old) return __builtin_bit_cast(T, there);
      old = found;
    }
  }
#else
  const T old = *at;
  if (is_same(old, expected)) *at = value;
  return old;
#endif
}

// Replaces the value with `change(old)`, and returns the old one.
template <typename T, typename Change>
WARPLOOM_BOTH T update(T* at, Change change) {
  for (T old = load(at);;) {
    const T found = compare_and_swap(at, old, change(old));
    if (is_same(found, old)) return old;
    old = found;
  }
}

}  // namespace cell
}  // namespace __warploom

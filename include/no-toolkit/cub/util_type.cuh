// Small types that CUB's calls take and give.
#pragma once

#include <cfloat>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <warploom/algorithms/common.cuh>

#include "config.cuh"

namespace cub {

struct NullType {};

template <int N> struct Int2Type {
  enum { VALUE = N };
};
// Rounds up.
template <int N> struct Log2 {
  enum { VALUE = N <= 1 ? 0 : 32 - __builtin_clz((N - 1) | 1) };
};
template <int N> struct PowerOfTwo {
  enum { VALUE = (N & (N - 1)) == 0 };
};

template <class K, class V> struct KeyValuePair {
  using Key = K;
  using Value = V;
  Key key;
  Value value;

  KeyValuePair() = default;
  WARPLOOM_BOTH KeyValuePair(const Key &key, const Value &value) : key(key), value(value) {}
  WARPLOOM_BOTH bool operator==(const KeyValuePair &other) const { return key == other.key && value == other.value; }
  WARPLOOM_BOTH bool operator!=(const KeyValuePair &other) const { return !(*this == other); }
};

template <class T> struct DoubleBuffer {
  T *d_buffers[2] = {};
  int selector = 0;

  DoubleBuffer() = default;
  WARPLOOM_BOTH DoubleBuffer(T *current, T *alternate) : d_buffers{current, alternate} {}
  WARPLOOM_BOTH T *Current() { return d_buffers[selector]; }
  WARPLOOM_BOTH T *Alternate() { return d_buffers[selector ^ 1]; }
};

// Room for a T that runs no constructor, as shared memory needs.
template <class T> struct Uninitialized {
  alignas(T) unsigned char storage[sizeof(T)];
  WARPLOOM_BOTH T &Alias() { return reinterpret_cast<T &>(storage); }
};

namespace detail {
using warploom::algorithms::kIsNarrowFloat;
} // namespace detail

enum Category { NOT_A_NUMBER, SIGNED_INTEGER, UNSIGNED_INTEGER, FLOATING_POINT };

template <class T> struct Traits {
  static constexpr Category CATEGORY = std::is_floating_point_v<T> || detail::kIsNarrowFloat<T> ? FLOATING_POINT
                                       : std::is_signed_v<T>                                    ? SIGNED_INTEGER
                                       : std::is_unsigned_v<T>                                  ? UNSIGNED_INTEGER
                                                                                                : NOT_A_NUMBER;
  static constexpr bool PRIMITIVE = CATEGORY != NOT_A_NUMBER, NULL_TYPE = std::is_same_v<T, NullType>;
  using UnsignedBits = warploom::algorithms::Unsigned<sizeof(T)>;

  // To and from bits whose unsigned order is that of the numbers.
  static WARPLOOM_BOTH UnsignedBits TwiddleIn(UnsignedBits bits) { return bits ^ flipFor(bits & kSign); }
  static WARPLOOM_BOTH UnsignedBits TwiddleOut(UnsignedBits bits) { return bits ^ flipFor(~bits & kSign); }

  static WARPLOOM_BOTH T Max() { return extreme(1); }
  static WARPLOOM_BOTH T Lowest() { return extreme(-1); }

private:
  static constexpr UnsignedBits kSign = UnsignedBits(1) << (8 * sizeof(UnsignedBits) - 1);

  static WARPLOOM_BOTH UnsignedBits flipFor(bool isNegative) {
    return CATEGORY == UNSIGNED_INTEGER ? 0 : CATEGORY == FLOATING_POINT && isNegative ? ~UnsignedBits(0) : kSign;
  }

  static WARPLOOM_BOTH T extreme(int sign) {
    if constexpr (detail::kIsNarrowFloat<T>) {
      T value(sign * __builtin_inff());
      --reinterpret_cast<unsigned short &>(value);
      return value;
    } else {
      static_assert(std::numeric_limits<T>::is_specialized, "this type has no greatest and least values; call Reduce with an initial value");
      return sign > 0 ? std::numeric_limits<T>::max() : std::numeric_limits<T>::lowest();
    }
  }
};
template <class T> using NumericTraits = Traits<T>;
template <class T> using FpLimits = Traits<T>;

} // namespace cub

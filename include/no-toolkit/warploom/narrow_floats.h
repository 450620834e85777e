// Conversions to and from floats of 16 bits or fewer, in plain arithmetic, so that host code has them too.
#pragma once

#include <limits>
#include <type_traits>

#include "../cuda_runtime.h"

namespace __warploom {

template <typename T>
using IfNumber = typename std::enable_if<std::is_arithmetic<T>::value || (std::is_enum<T>::value && std::is_convertible<T, int>::value)>::type;

// A binary format. One with no infinity uses its top exponent for numbers, and has one NaN of each sign.
template <int exponentBits, int fractionBits, bool hasInfinity = true>
struct NarrowFloat {
  static constexpr int bias = (1 << (exponentBits - 1)) - 1;
  static constexpr unsigned sign = 1u << (exponentBits + fractionBits);
  static constexpr unsigned nan = sign - 1;
  static constexpr unsigned overflow = hasInfinity ? sign - (1u << fractionBits) : nan;
  static constexpr unsigned largest = overflow - 1;

  // Rounds digits * 2^exponent.
  static WARPLOOM_BOTH constexpr unsigned rounded(bool isNegative, unsigned long long digits, int exponent, cudaRoundMode mode) {
    const unsigned signBit = isNegative ? sign : 0;
    if (digits == 0) return signBit;
    const int zeros = __builtin_clzll(digits), biased = exponent + 63 - zeros + bias;
    digits <<= zeros;
    const int dropped = 63 - fractionBits + (biased < 1 ? 1 - biased : 0);
    const unsigned kept = dropped < 64 ? digits >> dropped : 0;
    const unsigned long long rest = dropped < 64 ? digits << (64 - dropped) : dropped == 64 ? digits : 1, tie = 1ull << 63;
    const bool isNearest = mode == cudaRoundNearest, isAway = mode == (isNegative ? cudaRoundMinInf : cudaRoundPosInf);
    const bool goesUp = isNearest ? rest > tie || (rest == tie && kept % 2) : isAway && rest;
    // The leading digit of a normal number, and a carry out of the fraction, both add to the exponent.
    const unsigned magnitude = ((biased < 1 ? 0 : biased - 1) << fractionBits) + kept + goesUp;
    if (magnitude <= largest) return signBit | magnitude;
    return signBit | (isNearest || isAway ? overflow : largest);
  }

  static WARPLOOM_BOTH constexpr unsigned from_double(double value, cudaRoundMode mode) {
    const unsigned long long bits = __builtin_bit_cast(unsigned long long, value), fraction = bits << 12 >> 12;
    const int biased = bits >> 52 & 0x7ff;
    if (biased == 0x7ff) return fraction ? nan : (bits >> 63 ? sign : 0) | overflow;
    return rounded(bits >> 63, biased ? fraction | 1ull << 52 : fraction, (biased ? biased : 1) - 1075, mode);
  }

  template <typename Integer>
  static WARPLOOM_BOTH constexpr unsigned from_integer(Integer value, cudaRoundMode mode) {
    return rounded(value < 0, value < 0 ? 0ull - value : value, 0, mode);
  }

  static WARPLOOM_BOTH float to_float(unsigned bits) {
    const unsigned magnitude = bits & nan;
    if (magnitude > largest && (!hasInfinity || magnitude > overflow)) return __builtin_bit_cast(float, 0x7fffffff);
    const float smallest = __builtin_bit_cast(float, (128 - bias - fractionBits) << 23);
    const float value = magnitude > largest ? __builtin_inff()
                        : magnitude >> fractionBits
                            ? __builtin_bit_cast(float, (magnitude << (23 - fractionBits)) + ((127 - bias) << 23))
                            : magnitude * smallest;
    return bits & sign ? -value : value;
  }
};

// Converts as the device does: out of range saturates, and NaN gives 0, or the top bit in 64 bits.
template <typename Integer>
WARPLOOM_BOTH Integer to_integer(float value, cudaRoundMode mode) {
  using Limits = std::numeric_limits<Integer>;
  const float whole = mode == cudaRoundNearest  ? __builtin_rintf(value)
                      : mode == cudaRoundPosInf ? __builtin_ceilf(value)
                      : mode == cudaRoundMinInf ? __builtin_floorf(value)
                                                : value;
  if (value != value) return sizeof(Integer) == 8 ? (Integer)(1ull << 63) : 0;
  if (whole <= (float)(Limits::min)()) return (Limits::min)();
  return whole >= (float)(Limits::max)() ? (Limits::max)() : (Integer)whole;
}

}  // namespace __warploom

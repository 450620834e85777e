// Thrust's linear congruential engines and its distributions, which give the numbers that NVIDIA's give.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "tuple.h"

WARPLOOM_BEGIN_BOTH_SIDES
namespace thrust {
namespace random {

// A modulus of 0 stands for 2 to the number of bits.
template <class UInt, UInt kMultiplier, UInt kIncrement, UInt kModulus> class linear_congruential_engine {
  UInt state;

  static constexpr UInt multiplyAdd(UInt a, UInt b, UInt c) {
    const auto whole = std::conditional_t<(sizeof(UInt) > 4), unsigned __int128, uint64_t>(a) * b + c;
    if constexpr (kModulus == 0) return UInt(whole);
    else if constexpr (kModulus == 0x7fffffff && sizeof(UInt) == 4) {
      // 2^31 is 1 modulo this prime, which saves a 64-bit division.
      const UInt folded = UInt(whole >> 31) + (UInt(whole) & kModulus);
      return folded >= kModulus ? folded - kModulus : folded;
    } else return UInt(whole % kModulus);
  }

public:
  using result_type = UInt;
  static constexpr UInt multiplier = kMultiplier, increment = kIncrement, modulus = kModulus, default_seed = 1;
  static constexpr UInt min = kIncrement == 0 ? 1 : 0, max = kModulus - 1;

  explicit linear_congruential_engine(UInt value = default_seed) { seed(value); }
  void seed(UInt value = default_seed) {
    if constexpr (kModulus != 0) value %= kModulus;
    state = value < min ? min : value;
  }
  UInt operator()() { return state = multiplyAdd(kMultiplier, state, kIncrement); }

  // Steps compose, so the step is squared once for each bit of the count.
  void discard(unsigned long long count) {
    for (UInt times = kMultiplier, plus = kIncrement; count != 0; count >>= 1) {
      if (count & 1) state = multiplyAdd(times, state, plus);
      plus = multiplyAdd(times, plus, plus), times = multiplyAdd(times, times, 0);
    }
  }

  bool operator==(const linear_congruential_engine& other) const { return state == other.state; }
  bool operator!=(const linear_congruential_engine& other) const { return state != other.state; }
};

using minstd_rand0 = linear_congruential_engine<uint32_t, 16807, 0, 2147483647>;
using minstd_rand = linear_congruential_engine<uint32_t, 48271, 0, 2147483647>;
using default_random_engine = minstd_rand;

namespace detail {

template <class Derived, class T> class Distribution {
  pair<T, T> parameters;

public:
  using result_type = T;
  using param_type = pair<T, T>;

  Distribution(T first, T second) : parameters(first, second) {}
  explicit Distribution(const param_type& given) : parameters(given) {}
  template <class Engine> T operator()(Engine& engine) const { return (*this)(engine, parameters); }
  template <class Engine> T operator()(Engine& engine, const param_type& given) const { return Derived::draw(engine, given.first, given.second); }
  param_type param() const { return parameters; }
  void param(const param_type& given) { parameters = given; }
  void reset() {}
  bool operator==(const Distribution& other) const { return parameters == other.parameters; }
  bool operator!=(const Distribution& other) const { return parameters != other.parameters; }
};

template <class Derived, class T> struct Uniform : Distribution<Derived, T> {
  using Distribution<Derived, T>::Distribution;
  T a() const { return this->param().first; }
  T b() const { return this->param().second; }
  T(min)() const { return a(); }
  T(max)() const { return b(); }
};

}  // namespace detail

template <class Real = double> struct uniform_real_distribution : detail::Uniform<uniform_real_distribution<Real>, Real> {
  using uniform_real_distribution::Uniform::Uniform;
  explicit uniform_real_distribution(Real a = 0, Real b = 1) : uniform_real_distribution::Uniform(a, b) {}

  template <class Engine> static Real draw(Engine& engine, Real a, Real b) {
    return Real(engine() - Engine::min) / (1 + Real(Engine::max - Engine::min)) * (b - a) + a;
  }
};

template <class Int = int> struct uniform_int_distribution : detail::Uniform<uniform_int_distribution<Int>, Int> {
  using uniform_int_distribution::Uniform::Uniform;
  explicit uniform_int_distribution(Int a = 0, Int b = (std::numeric_limits<Int>::max)()) : uniform_int_distribution::Uniform(a, b) {}

  template <class Engine> static Int draw(Engine& engine, Int a, Int b) { return Int(uniform_real_distribution<double>::draw(engine, a, b + 1.0)); }
};

template <class Real = double> struct normal_distribution : detail::Distribution<normal_distribution<Real>, Real> {
  using normal_distribution::Distribution::Distribution;
  explicit normal_distribution(Real mean = 0, Real deviation = 1) : normal_distribution::Distribution(mean, deviation) {}
  Real mean() const { return this->param().first; }
  Real stddev() const { return this->param().second; }

  // Inverts the distribution function from its nearer end, where that is the more accurate.
  template <class Engine> static Real draw(Engine& engine, Real mean, Real deviation) {
    constexpr auto kRange = Engine::max - Engine::min;
    constexpr Real kUnit = 1.0 / kRange, kRootOfTwo = 1.4142135623730951;
    const auto drawn = engine() - Engine::min;
    const bool isHigh = drawn > kRange / 2;
    const Real tail = (isHigh ? kRange - drawn : drawn) * kUnit + kUnit / 2;
    return mean + deviation * (isHigh ? kRootOfTwo : -kRootOfTwo) * erfcinv(2 * tail);
  }
};

}  // namespace random

using random::default_random_engine;
using random::linear_congruential_engine;
using random::minstd_rand;
using random::minstd_rand0;
using random::normal_distribution;
using random::uniform_int_distribution;
using random::uniform_real_distribution;

}  // namespace thrust
WARPLOOM_END_BOTH_SIDES

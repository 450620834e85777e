// Complex numbers for both sides. They follow the textbook's formulas, with no special care for infinities.
#pragma once

#include <cmath>
#include <complex>

#include "config.h"

WARPLOOM_BEGIN_BOTH_SIDES
namespace thrust {

template <class T> class alignas(2 * sizeof(T)) complex {
  T re, im;

public:
  using value_type = T;

  complex() = default;
  constexpr complex(const T& re, const T& im = T()) : re(re), im(im) {}
  template <class U> constexpr complex(const complex<U>& other) : re(other.real()), im(other.imag()) {}
  template <class U> constexpr complex(const std::complex<U>& other) : re(other.real()), im(other.imag()) {}
  constexpr operator std::complex<T>() const { return {re, im}; }

  constexpr T real() const { return re; }
  constexpr T imag() const { return im; }
  constexpr void real(T value) { re = value; }
  constexpr void imag(T value) { im = value; }

  template <class U> constexpr complex& operator+=(const U& other) { return *this = *this + other; }
  template <class U> constexpr complex& operator-=(const U& other) { return *this = *this - other; }
  template <class U> constexpr complex& operator*=(const U& other) { return *this = *this * other; }
  template <class U> constexpr complex& operator/=(const U& other) { return *this = *this / other; }
};

namespace detail {
// Mixed operands give the wider type, and a scalar must be a number.
template <class A, class B> using ComplexOf = std::enable_if_t<std::is_arithmetic_v<A> && std::is_arithmetic_v<B>, complex<std::common_type_t<A, B>>>;
}

#define WARPLOOM_COMPLEX(name, Left, Right) template <class A, class B> constexpr detail::ComplexOf<A, B> name(const Left& a, const Right& b)
#define WARPLOOM_RESULT detail::ComplexOf<A, B>
WARPLOOM_COMPLEX(operator+, complex<A>, complex<B>) { return WARPLOOM_RESULT(a.real() + b.real(), a.imag() + b.imag()); }
WARPLOOM_COMPLEX(operator+, complex<A>, B) { return WARPLOOM_RESULT(a.real() + b, a.imag()); }
WARPLOOM_COMPLEX(operator+, A, complex<B>) { return b + a; }
WARPLOOM_COMPLEX(operator-, complex<A>, complex<B>) { return WARPLOOM_RESULT(a.real() - b.real(), a.imag() - b.imag()); }
WARPLOOM_COMPLEX(operator-, complex<A>, B) { return WARPLOOM_RESULT(a.real() - b, a.imag()); }
WARPLOOM_COMPLEX(operator-, A, complex<B>) { return WARPLOOM_RESULT(a - b.real(), -b.imag()); }
WARPLOOM_COMPLEX(operator*, complex<A>, complex<B>) {
  return WARPLOOM_RESULT(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real());
}
WARPLOOM_COMPLEX(operator*, complex<A>, B) { return WARPLOOM_RESULT(a.real() * b, a.imag() * b); }
WARPLOOM_COMPLEX(operator*, A, complex<B>) { return b * a; }
WARPLOOM_COMPLEX(operator/, complex<A>, B) { return WARPLOOM_RESULT(a.real() / b, a.imag() / b); }
// Scaling both by the divisor's size keeps its square from overflowing.
WARPLOOM_COMPLEX(operator/, complex<A>, complex<B>) {
  const std::common_type_t<A, B> size = (b.real() < 0 ? -b.real() : b.real()) + (b.imag() < 0 ? -b.imag() : b.imag());
  const auto divisor = b / size;
  return a / size * WARPLOOM_RESULT(divisor.real(), -divisor.imag()) / (divisor.real() * divisor.real() + divisor.imag() * divisor.imag());
}
WARPLOOM_COMPLEX(operator/, A, complex<B>) { return WARPLOOM_RESULT(a) / b; }

template <class T> constexpr complex<T> operator+(const complex<T>& z) { return z; }
template <class T> constexpr complex<T> operator-(const complex<T>& z) { return {-z.real(), -z.imag()}; }

#define WARPLOOM_COMPARE(Left, Right, areEqual) \
  template <class A, class B, class = WARPLOOM_RESULT> constexpr bool operator==(const Left& a, const Right& b) { return areEqual; } \
  template <class A, class B, class = WARPLOOM_RESULT> constexpr bool operator!=(const Left& a, const Right& b) { return !(areEqual); }
WARPLOOM_COMPARE(complex<A>, complex<B>, a.real() == b.real() && a.imag() == b.imag())
WARPLOOM_COMPARE(complex<A>, std::complex<B>, a.real() == b.real() && a.imag() == b.imag())
WARPLOOM_COMPARE(std::complex<A>, complex<B>, a.real() == b.real() && a.imag() == b.imag())
WARPLOOM_COMPARE(complex<A>, B, a.real() == b && a.imag() == 0)
WARPLOOM_COMPARE(A, complex<B>, a == b.real() && b.imag() == 0)
#undef WARPLOOM_COMPARE

template <class T> constexpr complex<T> conj(const complex<T>& z) { return {z.real(), -z.imag()}; }
template <class T> constexpr T norm(const complex<T>& z) { return z.real() * z.real() + z.imag() * z.imag(); }
template <class T> T abs(const complex<T>& z) { return std::hypot(z.real(), z.imag()); }
template <class T> T arg(const complex<T>& z) { return std::atan2(z.imag(), z.real()); }
template <class A, class B = A> WARPLOOM_RESULT polar(const A& radius, const B& angle = B()) {
  return WARPLOOM_RESULT(radius * std::cos(angle), radius * std::sin(angle));
}

template <class T> complex<T> exp(const complex<T>& z) { return thrust::polar(std::exp(z.real()), z.imag()); }
template <class T> complex<T> log(const complex<T>& z) { return {std::log(thrust::abs(z)), thrust::arg(z)}; }
template <class T> complex<T> log10(const complex<T>& z) { return thrust::log(z) / T(2.302585092994046); }
template <class T> complex<T> sqrt(const complex<T>& z) {
  const T larger = std::sqrt(thrust::abs(z) / 2 + std::fabs(z.real()) / 2), smaller = larger == 0 ? 0 : std::fabs(z.imag()) / (2 * larger);
  return z.real() >= 0 ? complex<T>(larger, std::copysign(smaller, z.imag())) : complex<T>(smaller, std::copysign(larger, z.imag()));
}

WARPLOOM_COMPLEX(pow, complex<A>, complex<B>) { return a == 0 ? WARPLOOM_RESULT(b == 0) : thrust::exp(thrust::log(WARPLOOM_RESULT(a)) * b); }
WARPLOOM_COMPLEX(pow, complex<A>, B) { return thrust::pow(a, WARPLOOM_RESULT(b)); }
WARPLOOM_COMPLEX(pow, A, complex<B>) { return thrust::pow(WARPLOOM_RESULT(a), b); }
#undef WARPLOOM_RESULT
#undef WARPLOOM_COMPLEX

template <class T> complex<T> sinh(const complex<T>& z) { return {std::sinh(z.real()) * std::cos(z.imag()), std::cosh(z.real()) * std::sin(z.imag())}; }
template <class T> complex<T> cosh(const complex<T>& z) { return {std::cosh(z.real()) * std::cos(z.imag()), std::sinh(z.real()) * std::sin(z.imag())}; }
template <class T> complex<T> sin(const complex<T>& z) { return {std::sin(z.real()) * std::cosh(z.imag()), std::cos(z.real()) * std::sinh(z.imag())}; }
template <class T> complex<T> cos(const complex<T>& z) { return {std::cos(z.real()) * std::cosh(z.imag()), -std::sin(z.real()) * std::sinh(z.imag())}; }
// By the addition formula, whose terms stay finite where sinh and cosh do not.
template <class T> complex<T> tanh(const complex<T>& z) {
  const T along = std::tanh(z.real()), across = std::tan(z.imag());
  return complex<T>(along, across) / complex<T>(1, along * across);
}
template <class T> complex<T> tan(const complex<T>& z) {
  const complex<T> turned = thrust::tanh(complex<T>(-z.imag(), z.real()));
  return {turned.imag(), -turned.real()};
}

template <class T, class Char, class Traits>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& stream, const complex<T>& z) {
  return stream << '(' << z.real() << ',' << z.imag() << ')';
}

}  // namespace thrust
WARPLOOM_END_BOTH_SIDES

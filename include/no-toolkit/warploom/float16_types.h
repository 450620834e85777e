// The types of float16.h.

struct __align__(2) WARPLOOM_ONE_RAW { unsigned short x; };
struct __align__(4) WARPLOOM_TWO_RAW { unsigned short x, y; };

struct __align__(2) WARPLOOM_ONE {
  unsigned short __x;

  WARPLOOM_ONE() = default;
  WARPLOOM_BOTH constexpr WARPLOOM_ONE(const WARPLOOM_ONE_RAW& raw) : __x(raw.x) {}
  WARPLOOM_BOTH operator WARPLOOM_ONE_RAW() const { return {__x}; }
  WARPLOOM_BOTH operator WARPLOOM_ONE_RAW() const volatile { return {__x}; }

  // Templates leave the type trivially copyable.
  template <typename = void>
  WARPLOOM_BOTH WARPLOOM_ONE(const volatile WARPLOOM_ONE& other) : __x(other.__x) {}
  template <typename = void>
  WARPLOOM_BOTH volatile WARPLOOM_ONE& operator=(const WARPLOOM_ONE& other) volatile { return __x = other.__x, *this; }
  template <typename = void>
  WARPLOOM_BOTH volatile WARPLOOM_ONE& operator=(const volatile WARPLOOM_ONE& other) volatile { return __x = other.__x, *this; }

  // From the other narrow floats.
  template <typename Narrow, typename = decltype(Narrow::__x), typename = decltype(&Narrow::__widened)>
  WARPLOOM_BOTH explicit WARPLOOM_ONE(const Narrow& other) : __x(WARPLOOM_FORMAT::narrow(other.__widened(), cudaRoundNearest)) {}
  WARPLOOM_BOTH float __widened() const { return WARPLOOM_FORMAT::widen(__x); }

#ifndef WARPLOOM_NO_CONVERSIONS
  template <typename Number, typename = __warploom::IfNumber<Number>>
  WARPLOOM_BOTH WARPLOOM_ONE(Number value) : __x(WARPLOOM_FORMAT::narrow(value, cudaRoundNearest)) {}
  WARPLOOM_BOTH WARPLOOM_ONE(float value) : __x(WARPLOOM_FORMAT::narrow(value, cudaRoundNearest)) {}
  WARPLOOM_BOTH operator float() const { return __widened(); }

  // A cast saturates. An implicit conversion goes through float, which keeps overloaded calls unambiguous.
  template <typename Integer, typename = typename std::enable_if<std::is_integral<Integer>::value>::type>
  WARPLOOM_BOTH explicit operator Integer() const {
    return std::is_same<Integer, bool>::value ? (__x & 0x7fff) != 0 : __warploom::to_integer<Integer>(__widened(), cudaRoundZero);
  }
#endif
};

struct __align__(4) WARPLOOM_TWO {
  WARPLOOM_ONE x, y;

  WARPLOOM_TWO() = default;
  WARPLOOM_BOTH constexpr WARPLOOM_TWO(const WARPLOOM_ONE& low, const WARPLOOM_ONE& high) : x(low), y(high) {}
  WARPLOOM_BOTH constexpr WARPLOOM_TWO(const WARPLOOM_TWO_RAW& raw) : x(WARPLOOM_ONE_RAW{raw.x}), y(WARPLOOM_ONE_RAW{raw.y}) {}
  WARPLOOM_BOTH operator WARPLOOM_TWO_RAW() const { return {x.__x, y.__x}; }
};

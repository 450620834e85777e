// The arithmetic and comparisons of float16.h.
// A float has more than twice these formats' digits, so rounding through one gives the correctly rounded result.

#define WARPLOOM_NARROWED(value) WARPLOOM_NAME(__float2, )(value)

// Each of these gives a function of single values its form for pairs.
#define WARPLOOM_PAIR_1(pair, single) \
  WARPLOOM_BOTH WARPLOOM_TWO pair(WARPLOOM_TWO a) { return {single(a.x), single(a.y)}; }
#define WARPLOOM_PAIR_2(pair, single) \
  WARPLOOM_BOTH WARPLOOM_TWO pair(WARPLOOM_TWO a, WARPLOOM_TWO b) { return {single(a.x, b.x), single(a.y, b.y)}; }

WARPLOOM_BOTH bool __hisnan(WARPLOOM_ONE a) { return (a.__x & 0x7fffu) > WARPLOOM_FORMAT::overflow; }
WARPLOOM_BOTH int __hisinf(WARPLOOM_ONE a) { return (a.__x & 0x7fffu) != WARPLOOM_FORMAT::overflow ? 0 : a.__x >> 15 ? -1 : 1; }
WARPLOOM_BOTH WARPLOOM_TWO __hisnan2(WARPLOOM_TWO a) { return WARPLOOM_NAME(__floats2, 2_rn)(__hisnan(a.x), __hisnan(a.y)); }

#define WARPLOOM_SIGN(name, ...) \
  WARPLOOM_BOTH WARPLOOM_ONE name(WARPLOOM_ONE a) { return WARPLOOM_NAME(__ushort_as_, )(__hisnan(a) ? 0x7fff : __VA_ARGS__); } \
  WARPLOOM_PAIR_1(name##2, name)
WARPLOOM_SIGN(__hneg, a.__x ^ 0x8000)
WARPLOOM_SIGN(__habs, a.__x & 0x7fff)
#undef WARPLOOM_SIGN

namespace __warploom {
WARPLOOM_BOTH WARPLOOM_ONE rectified(WARPLOOM_ONE a) { return a.__x >> 15 && !__hisnan(a) ? WARPLOOM_NARROWED(0) : a; }
WARPLOOM_BOTH WARPLOOM_ONE saturated(WARPLOOM_ONE a) {
  return __hisnan(a) ? WARPLOOM_NARROWED(0) : a.__widened() > 1 ? WARPLOOM_NARROWED(1) : rectified(a);
}
}  // namespace __warploom

#define WARPLOOM_THROUGH_FLOAT(name, pair, op) \
  WARPLOOM_BOTH WARPLOOM_ONE name(WARPLOOM_ONE a, WARPLOOM_ONE b) { return WARPLOOM_NARROWED(a.__widened() op b.__widened()); } \
  WARPLOOM_PAIR_2(pair, name)
#if defined(__CUDA_ARCH__) && defined(WARPLOOM_HAS_PTX_ARITHMETIC)
#define WARPLOOM_OPERATION(name, op) \
  WARPLOOM_BOTH WARPLOOM_ONE __h##name(WARPLOOM_ONE a, WARPLOOM_ONE b) { \
    asm(#name "." WARPLOOM_PTX_TYPE " %0, %1, %2;" : "=h"(a.__x) : "h"(a.__x), "h"(b.__x)); \
    return a; \
  } \
  WARPLOOM_BOTH WARPLOOM_TWO __h##name##2(WARPLOOM_TWO a, WARPLOOM_TWO b) { \
    unsigned word; \
    asm(#name "." WARPLOOM_PTX_TYPE "x2 %0, %1, %2;" \
        : "=r"(word) : "r"(__builtin_bit_cast(unsigned, a)), "r"(__builtin_bit_cast(unsigned, b))); \
    return __builtin_bit_cast(WARPLOOM_TWO, word); \
  }
#else
#define WARPLOOM_OPERATION(name, op) WARPLOOM_THROUGH_FLOAT(__h##name, __h##name##2, op)
#endif
#define WARPLOOM_ARITHMETIC(name, op) \
  WARPLOOM_OPERATION(name, op) \
  WARPLOOM_THROUGH_FLOAT(__h##name##_rn, __h##name##2_rn, op) \
  WARPLOOM_BOTH WARPLOOM_ONE __h##name##_sat(WARPLOOM_ONE a, WARPLOOM_ONE b) { return __warploom::saturated(__h##name(a, b)); } \
  WARPLOOM_PAIR_2(__h##name##2_sat, __h##name##_sat)
WARPLOOM_ARITHMETIC(add, +)
WARPLOOM_ARITHMETIC(sub, -)
WARPLOOM_ARITHMETIC(mul, *)
WARPLOOM_THROUGH_FLOAT(__hdiv, __h2div, /)
#undef WARPLOOM_ARITHMETIC
#undef WARPLOOM_OPERATION
#undef WARPLOOM_THROUGH_FLOAT

#define WARPLOOM_COMPARISON(name, ...) \
  WARPLOOM_BOTH bool __h##name(WARPLOOM_ONE first, WARPLOOM_ONE second) { \
    const float a = first.__widened(), b = second.__widened(); \
    return __VA_ARGS__; \
  } \
  WARPLOOM_BOTH bool __hb##name##2(WARPLOOM_TWO a, WARPLOOM_TWO b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
  WARPLOOM_BOTH unsigned __h##name##2_mask(WARPLOOM_TWO a, WARPLOOM_TWO b) { \
    return (__h##name(a.x, b.x) ? 0xffff : 0) | (__h##name(a.y, b.y) ? 0xffff0000 : 0); \
  } \
  WARPLOOM_BOTH WARPLOOM_TWO __h##name##2(WARPLOOM_TWO a, WARPLOOM_TWO b) { \
    return __builtin_bit_cast(WARPLOOM_TWO, __h##name##2_mask(a, b) & 0x10001u * WARPLOOM_NARROWED(1).__x); \
  }
WARPLOOM_COMPARISON(eq, a == b) WARPLOOM_COMPARISON(equ, !(a < b || a > b))
WARPLOOM_COMPARISON(ne, a < b || a > b) WARPLOOM_COMPARISON(neu, a != b)
WARPLOOM_COMPARISON(lt, a < b) WARPLOOM_COMPARISON(ltu, !(a >= b))
WARPLOOM_COMPARISON(le, a <= b) WARPLOOM_COMPARISON(leu, !(a > b))
WARPLOOM_COMPARISON(gt, a > b) WARPLOOM_COMPARISON(gtu, !(a <= b))
WARPLOOM_COMPARISON(ge, a >= b) WARPLOOM_COMPARISON(geu, !(a < b))
#undef WARPLOOM_COMPARISON

// `merge` chooses between equal values, of which only zeros differ.
#define WARPLOOM_EXTREME(name, wins, merge) \
  WARPLOOM_BOTH WARPLOOM_ONE name##_nan(WARPLOOM_ONE a, WARPLOOM_ONE b) { \
    return WARPLOOM_NAME(__ushort_as_, )(wins(a, b) ? a.__x : wins(b, a) ? b.__x : __heq(a, b) ? a.__x merge b.__x : 0x7fff); \
  } \
  WARPLOOM_BOTH WARPLOOM_ONE name(WARPLOOM_ONE a, WARPLOOM_ONE b) { return name##_nan(__hisnan(a) ? b : a, __hisnan(b) ? a : b); } \
  WARPLOOM_PAIR_2(name##2, name) \
  WARPLOOM_PAIR_2(name##2_nan, name##_nan)
WARPLOOM_EXTREME(__hmax, __hgt, &)
WARPLOOM_EXTREME(__hmin, __hlt, |)
#undef WARPLOOM_EXTREME

#define WARPLOOM_ASSIGNING(T, op, function) \
  WARPLOOM_BOTH T operator op(const T& a, const T& b) { return function(a, b); } \
  WARPLOOM_BOTH T& operator op##=(T& a, const T& b) { return a = function(a, b); }
#define WARPLOOM_STEPPING(T, op, step, one) \
  WARPLOOM_BOTH T& operator op(T& a) { return a step one; } \
  WARPLOOM_BOTH T operator op(T& a, int) { \
    const T old = a; \
    return op a, old; \
  }
#define WARPLOOM_OPERATORS(T, all, two, divide, one) \
  WARPLOOM_ASSIGNING(T, +, __hadd##two) WARPLOOM_ASSIGNING(T, -, __hsub##two) \
  WARPLOOM_ASSIGNING(T, *, __hmul##two) WARPLOOM_ASSIGNING(T, /, divide) \
  WARPLOOM_STEPPING(T, ++, +=, one) WARPLOOM_STEPPING(T, --, -=, one) \
  WARPLOOM_BOTH T operator+(const T& a) { return a; } \
  WARPLOOM_BOTH T operator-(const T& a) { return __hneg##two(a); } \
  WARPLOOM_BOTH bool operator==(const T& a, const T& b) { return all##eq##two(a, b); } \
  WARPLOOM_BOTH bool operator!=(const T& a, const T& b) { return all##neu##two(a, b); } \
  WARPLOOM_BOTH bool operator<(const T& a, const T& b) { return all##lt##two(a, b); } \
  WARPLOOM_BOTH bool operator<=(const T& a, const T& b) { return all##le##two(a, b); } \
  WARPLOOM_BOTH bool operator>(const T& a, const T& b) { return all##gt##two(a, b); } \
  WARPLOOM_BOTH bool operator>=(const T& a, const T& b) { return all##ge##two(a, b); }
#ifndef WARPLOOM_NO_OPERATORS
WARPLOOM_OPERATORS(WARPLOOM_ONE, __h, , __hdiv, WARPLOOM_NARROWED(1))
#endif
#ifndef WARPLOOM_NO_PAIR_OPERATORS
WARPLOOM_OPERATORS(WARPLOOM_TWO, __hb, 2, __h2div, WARPLOOM_NAME(__float2, 2_rn)(1))
#endif
#undef WARPLOOM_OPERATORS
#undef WARPLOOM_STEPPING
#undef WARPLOOM_ASSIGNING

#undef WARPLOOM_PAIR_2
#undef WARPLOOM_PAIR_1
#undef WARPLOOM_NARROWED

// The functions of float16.h that only device code has.

WARPLOOM_DEVICE WARPLOOM_ONE __hfma(WARPLOOM_ONE a, WARPLOOM_ONE b, WARPLOOM_ONE c) {
  asm("fma.rn." WARPLOOM_PTX_TYPE " %0, %1, %2, %3;" : "=h"(c.__x) : "h"(a.__x), "h"(b.__x), "h"(c.__x));
  return c;
}
WARPLOOM_DEVICE WARPLOOM_TWO __hfma2(WARPLOOM_TWO a, WARPLOOM_TWO b, WARPLOOM_TWO c) {
  unsigned word;
  asm("fma.rn." WARPLOOM_PTX_TYPE "x2 %0, %1, %2, %3;" : "=r"(word)
      : "r"(__builtin_bit_cast(unsigned, a)), "r"(__builtin_bit_cast(unsigned, b)), "r"(__builtin_bit_cast(unsigned, c)));
  return __builtin_bit_cast(WARPLOOM_TWO, word);
}
#define WARPLOOM_CLAMPED_FMA(suffix, clamp) \
  WARPLOOM_DEVICE WARPLOOM_ONE __hfma##suffix(WARPLOOM_ONE a, WARPLOOM_ONE b, WARPLOOM_ONE c) { return clamp(__hfma(a, b, c)); } \
  WARPLOOM_DEVICE WARPLOOM_TWO __hfma2##suffix(WARPLOOM_TWO a, WARPLOOM_TWO b, WARPLOOM_TWO c) { \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; \
  }
WARPLOOM_CLAMPED_FMA(_sat, __warploom::saturated)
WARPLOOM_CLAMPED_FMA(_relu, __warploom::rectified)
#undef WARPLOOM_CLAMPED_FMA

// The pairs are complex numbers.
WARPLOOM_DEVICE WARPLOOM_TWO __hcmadd(WARPLOOM_TWO a, WARPLOOM_TWO b, WARPLOOM_TWO c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

// These are templates so that they give way to a program that has its own.
#define WARPLOOM_MATH(name, ...) \
  template <typename = void> \
  WARPLOOM_DEVICE WARPLOOM_ONE h##name(WARPLOOM_ONE a) { \
    const float x = a.__widened(); \
    return WARPLOOM_NAME(__float2, )(__VA_ARGS__); \
  } \
  template <typename = void> \
  WARPLOOM_DEVICE WARPLOOM_TWO h2##name(WARPLOOM_TWO a) { return {h##name(a.x), h##name(a.y)}; }
WARPLOOM_MATH(ceil, ceilf(x)) WARPLOOM_MATH(floor, floorf(x)) WARPLOOM_MATH(rint, rintf(x)) WARPLOOM_MATH(trunc, truncf(x))
WARPLOOM_MATH(sqrt, sqrtf(x)) WARPLOOM_MATH(rsqrt, rsqrtf(x)) WARPLOOM_MATH(rcp, 1 / x)
WARPLOOM_MATH(exp, expf(x)) WARPLOOM_MATH(exp2, exp2f(x)) WARPLOOM_MATH(exp10, exp10f(x))
WARPLOOM_MATH(log, logf(x)) WARPLOOM_MATH(log2, log2f(x)) WARPLOOM_MATH(log10, log10f(x))
WARPLOOM_MATH(sin, sinf(x)) WARPLOOM_MATH(cos, cosf(x)) WARPLOOM_MATH(tanh, tanhf(x)) WARPLOOM_MATH(tanh_approx, __tanhf(x))
#undef WARPLOOM_MATH

WARPLOOM_SHUFFLES(WARPLOOM_ONE)
WARPLOOM_SHUFFLES(WARPLOOM_TWO)

template <typename = void>
WARPLOOM_DEVICE WARPLOOM_ONE atomicAdd(WARPLOOM_ONE* cell, WARPLOOM_ONE value) {
#ifdef WARPLOOM_HAS_PTX_ARITHMETIC
  asm volatile("atom.add.noftz." WARPLOOM_PTX_TYPE " %0, [%1], %2;" : "=h"(value.__x) : "l"(cell), "h"(value.__x) : "memory");
  return value;
#else
  return __warploom::cell::update(cell, [=](WARPLOOM_ONE old) { return __hadd(old, value); });
#endif
}

template <typename = void>
WARPLOOM_DEVICE WARPLOOM_TWO atomicAdd(WARPLOOM_TWO* cell, WARPLOOM_TWO value) {
#ifdef WARPLOOM_HAS_PTX_ARITHMETIC
  unsigned word;
  asm volatile("atom.add.noftz." WARPLOOM_PTX_TYPE "x2 %0, [%1], %2;"
               : "=r"(word) : "l"(cell), "r"(__builtin_bit_cast(unsigned, value)) : "memory");
  return __builtin_bit_cast(WARPLOOM_TWO, word);
#else
  return __warploom::cell::update(cell, [=](WARPLOOM_TWO old) { return __hadd2(old, value); });
#endif
}

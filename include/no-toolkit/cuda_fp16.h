// __half and __half2: conversions, arithmetic and comparisons.
#pragma once

struct __align__(2) __half {
  unsigned short bits;
  __half() = default;
  template <typename Number>
  __device__ __half(Number value) { asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"((double)value)); }
  __device__ __half(float value) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value)); }
  __device__ __half(int value) : __half((float)value) {}
  __device__ operator float() const {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }
};
struct __align__(4) __half2 { __half x, y; };
typedef __half half;
typedef __half2 half2;

static WARPLOOM_DEVICE half __float2half(float value) { return value; }
static WARPLOOM_DEVICE half __float2half_rn(float value) { return value; }
static WARPLOOM_DEVICE half __int2half_rn(int value) { return value; }
static WARPLOOM_DEVICE float __half2float(half value) { return value; }
static WARPLOOM_DEVICE unsigned short __half_as_ushort(half value) { return value.bits; }
static WARPLOOM_DEVICE half __ushort_as_half(unsigned short bits) { return __builtin_bit_cast(half, bits); }
static WARPLOOM_DEVICE half2 make_half2(half x, half y) { return {x, y}; }
static WARPLOOM_DEVICE half2 __halves2half2(half x, half y) { return {x, y}; }
static WARPLOOM_DEVICE half2 __half2half2(half value) { return {value, value}; }
static WARPLOOM_DEVICE half2 __floats2half2_rn(float x, float y) { return {x, y}; }
static WARPLOOM_DEVICE half2 __float2half2_rn(float value) { return {value, value}; }
static WARPLOOM_DEVICE half2 __float22half2_rn(float2 value) { return {value.x, value.y}; }
static WARPLOOM_DEVICE float2 __half22float2(half2 value) { return {value.x, value.y}; }
static WARPLOOM_DEVICE half __low2half(half2 value) { return value.x; }
static WARPLOOM_DEVICE half __high2half(half2 value) { return value.y; }
static WARPLOOM_DEVICE float __low2float(half2 value) { return value.x; }
static WARPLOOM_DEVICE float __high2float(half2 value) { return value.y; }

// A float has more than twice a half's digits, so rounding through one gives the correctly rounded result.
#define WARPLOOM_HALF_ARITHMETIC(name, op)                                                                   \
  static WARPLOOM_DEVICE half __h##name(half a, half b) { return (float)a op (float)b; }                            \
  static WARPLOOM_DEVICE half operator op(half a, half b) { return __h##name(a, b); }                               \
  static WARPLOOM_DEVICE half& operator op##=(half& a, half b) { return a = a op b; }                               \
  static WARPLOOM_DEVICE half2 operator op(half2 a, half2 b) { return {a.x op b.x, a.y op b.y}; }                   \
  static WARPLOOM_DEVICE half2& operator op##=(half2& a, half2 b) { return a = a op b; }                            \
  static WARPLOOM_DEVICE half2 __h##name##2(half2 a, half2 b) { return a op b; }
WARPLOOM_HALF_ARITHMETIC(add, +)
WARPLOOM_HALF_ARITHMETIC(sub, -)
WARPLOOM_HALF_ARITHMETIC(mul, *)
WARPLOOM_HALF_ARITHMETIC(div, /)
#undef WARPLOOM_HALF_ARITHMETIC

#define WARPLOOM_HALF_COMPARISON(name, op) \
  static WARPLOOM_DEVICE bool __h##name(half a, half b) { return (float)a op (float)b; }
WARPLOOM_HALF_COMPARISON(eq, ==)
WARPLOOM_HALF_COMPARISON(lt, <)
WARPLOOM_HALF_COMPARISON(le, <=)
WARPLOOM_HALF_COMPARISON(gt, >)
WARPLOOM_HALF_COMPARISON(ge, >=)
#undef WARPLOOM_HALF_COMPARISON

static WARPLOOM_DEVICE half __hneg(half a) { return __ushort_as_half(a.bits ^ 0x8000); }
static WARPLOOM_DEVICE half operator-(half a) { return __hneg(a); }
static WARPLOOM_DEVICE half __habs(half a) { return __ushort_as_half(a.bits & 0x7fff); }
static WARPLOOM_DEVICE half __hmin(half a, half b) { return fminf(a, b); }
static WARPLOOM_DEVICE half __hmax(half a, half b) { return fmaxf(a, b); }
static WARPLOOM_DEVICE half __hfma(half a, half b, half c) {
  asm("fma.rn.f16 %0, %1, %2, %0;" : "+h"(c.bits) : "h"(a.bits), "h"(b.bits));
  return c;
}
static WARPLOOM_DEVICE half2 __hfma2(half2 a, half2 b, half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }

// The functions that are one or two PTX instructions.
#pragma once
#include "base.h"

#define REGISTER_float "f"
#define REGISTER_double "d"
#define REGISTER_int "r"
#define REGISTER_u32 "r"
#define REGISTER_i64 "l"
#define REGISTER_u64 "l"
#define REGISTER_short "h"

#define INSTRUCTION(name, R, parameters, text, ...) \
  extern "C" R __nv_##name parameters { \
    R result; \
    asm(text : "=" REGISTER_##R(result) : __VA_ARGS__); \
    return result; \
  }
#define UNARY(name, R, A, op) INSTRUCTION(name, R, (A a), op " %0, %1;", REGISTER_##A(a))
#define BINARY(name, R, A, op) INSTRUCTION(name, R, (A a, A b), op " %0, %1, %2;", REGISTER_##A(a), REGISTER_##A(b))
#define TERNARY(name, R, A, op) \
  INSTRUCTION(name, R, (A a, A b, A c), op " %0, %1, %2, %3;", REGISTER_##A(a), REGISTER_##A(b), REGISTER_##A(c))
#define ROUNDED(KIND, name, R, A, op, types) \
  KIND(name##_rn, R, A, op ".rn" types) \
  KIND(name##_rz, R, A, op ".rz" types) \
  KIND(name##_rd, R, A, op ".rm" types) \
  KIND(name##_ru, R, A, op ".rp" types)

#define ARITHMETIC(letter, T, type) \
  ROUNDED(BINARY, letter##add, T, T, "add", type) \
  ROUNDED(BINARY, letter##sub, T, T, "sub", type) \
  ROUNDED(BINARY, letter##mul, T, T, "mul", type) \
  ROUNDED(BINARY, letter##div, T, T, "div", type) \
  ROUNDED(UNARY, letter##rcp, T, T, "rcp", type) \
  ROUNDED(UNARY, letter##sqrt, T, T, "sqrt", type)
ARITHMETIC(f, float, ".f32")
ARITHMETIC(d, double, ".f64")
ROUNDED(TERNARY, fmaf, float, float, "fma", ".f32")
ROUNDED(TERNARY, fmaf_ieee, float, float, "fma", ".f32")
ROUNDED(TERNARY, fma, double, double, "fma", ".f64")

#define CONVERSIONS(name, I, type) \
  ROUNDED(UNARY, float2##name, I, float, "cvt", "i" type ".f32") \
  ROUNDED(UNARY, double2##name, I, double, "cvt", "i" type ".f64") \
  ROUNDED(UNARY, name##2float, float, I, "cvt", ".f32" type)
CONVERSIONS(int, int, ".s32")
CONVERSIONS(uint, u32, ".u32")
CONVERSIONS(ll, i64, ".s64")
CONVERSIONS(ull, u64, ".u64")
ROUNDED(UNARY, ll2double, double, i64, "cvt", ".f64.s64")
ROUNDED(UNARY, ull2double, double, u64, "cvt", ".f64.u64")
ROUNDED(UNARY, double2float, float, double, "cvt", ".f32.f64")
UNARY(int2double_rn, double, int, "cvt.rn.f64.s32")
UNARY(uint2double_rn, double, u32, "cvt.rn.f64.u32")
UNARY(llrintf, i64, float, "cvt.rni.s64.f32")
UNARY(llrint, i64, double, "cvt.rni.s64.f64")
UNARY(float2half_rn, short, float, "cvt.rn.f16.f32")
UNARY(half2float, float, short, "cvt.f32.f16")
UNARY(saturatef, float, float, "cvt.sat.f32.f32")
UNARY(float_as_int, int, float, "mov.b32")
UNARY(float_as_uint, u32, float, "mov.b32")
UNARY(int_as_float, float, int, "mov.b32")
UNARY(uint_as_float, float, u32, "mov.b32")
UNARY(double_as_longlong, i64, double, "mov.b64")
UNARY(longlong_as_double, double, i64, "mov.b64")
EXPORT(int, double2hiint, (double x), bits_of(x) >> 32)
EXPORT(int, double2loint, (double x), bits_of(x))
EXPORT(double, hiloint2double, (u32 hi, u32 lo), from_bits<double>(u64(hi) << 32 | lo))
EXPORT(i64, llroundf, (float x), __nv_float2ll_rz(round(x)))
EXPORT(i64, llround, (double x), __nv_double2ll_rz(round(x)))

UNARY(rsqrtf, float, float, "rsqrt.approx.f32")
UNARY(rcp64h, double, double, "rcp.approx.ftz.f64")
UNARY(fast_sinf, float, float, "sin.approx.f32")
UNARY(fast_cosf, float, float, "cos.approx.f32")
UNARY(fast_tanhf, float, float, "tanh.approx.f32")
UNARY(fast_log2f, float, float, "lg2.approx.f32")
UNARY(exp2f, float, float, "ex2.approx.f32")
BINARY(fast_fdividef, float, float, "div.approx.f32")
EXPORT(float, frsqrt_rn, (float x), rsqrt(double(x)))
EXPORT(float, fast_tanf, (float x), __nv_fast_fdividef(__nv_fast_sinf(x), __nv_fast_cosf(x)))
EXPORT(float, fast_expf, (float x), __nv_exp2f(x * log2_e<float>.hi))
EXPORT(float, fast_exp10f, (float x), __nv_exp2f(x * float(ln10<double>.hi * log2_e<double>.hi)))
EXPORT(float, fast_logf, (float x), __nv_fast_log2f(x) * ln2<float>.hi)
EXPORT(float, fast_log10f, (float x), __nv_fast_log2f(x) * log10_2<float>.hi)
EXPORT(float, fast_powf, (float x, float y), __nv_exp2f(y * __nv_fast_log2f(x)))
EXPORT(void, fast_sincosf, (float x, float* s, float* c), void((*s = __nv_fast_sinf(x), *c = __nv_fast_cosf(x))))

UNARY(abs, int, int, "abs.s32")
UNARY(llabs, i64, i64, "abs.s64")
UNARY(brev, int, int, "brev.b32")
UNARY(brevll, i64, i64, "brev.b64")
UNARY(clz, int, int, "clz.b32")
UNARY(clzll, int, i64, "clz.b64")
UNARY(popc, int, int, "popc.b32")
UNARY(popcll, int, i64, "popc.b64")
EXPORT(int, ffs, (u32 x), 32 - leading_zeros(x & -x))
EXPORT(int, ffsll, (u64 x), 64 - leading_zeros(x & -x))
INSTRUCTION(byte_perm, u32, (u32 a, u32 b, u32 s), "prmt.b32 %0, %1, %2, %3;", "r"(a), "r"(b), "r"(s & 0x7777))

#define INTEGERS(u, I, L, sign) \
  BINARY(u##min, I, I, "min" sign "32") \
  BINARY(u##max, I, I, "max" sign "32") \
  BINARY(u##llmin, L, L, "min" sign "64") \
  BINARY(u##llmax, L, L, "max" sign "64") \
  BINARY(u##mul24, I, I, "mul24.lo" sign "32") \
  BINARY(u##mulhi, I, I, "mul.hi" sign "32") \
  BINARY(u##mul64hi, L, L, "mul.hi" sign "64") \
  TERNARY(u##sad, I, I, "sad" sign "32") \
  EXPORT(I, u##hadd, (I a, I b), (a & b) + ((a ^ b) >> 1)) \
  EXPORT(I, u##rhadd, (I a, I b), (a | b) - ((a ^ b) >> 1))
INTEGERS(, int, i64, ".s")
INTEGERS(u, u32, u64, ".u")

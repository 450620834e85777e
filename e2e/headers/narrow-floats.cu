// Halves, bfloats and 8-bit floats.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "probe.cuh"

#define CANONICAL(One, Two) \
  template <> BOTH One canonical(One a) { return __hisnan(a) ? bitsAs<One>((short)0x7fff) : a; } \
  template <> BOTH Two canonical(Two a) { return {canonical(a.x), canonical(a.y)}; }
CANONICAL(half, half2)
CANONICAL(nv_bfloat16, nv_bfloat162)

#define ROUNDED(name, value) NOTE(name##_rn(value)), NOTE(name##_rz(value)), NOTE(name##_ru(value)), NOTE(name##_rd(value))
#define PAIRED(name, suffix) NOTE(__h##name##suffix(a, b)), NOTE(__h##name##2##suffix(p, q))
#define COMPARED(name) NOTE(__h##name(a, b)), NOTE(__h##name##2(p, q)), NOTE(__hb##name##2(p, q)), NOTE(__h##name##2_mask(p, q))
#define OPERANDS(One, Two) \
  const float x = probe.real(0), y = probe.real(1); \
  const int i = probe.word(0); \
  const long long wide = (Cell)probe.word(1) << 32 | (unsigned)i; \
  const One a = x, b = y, c = probe.real(2); \
  const Two p = {a, c}, q = {b, a}

#define ON_EITHER_SIDE(name, One, Two) { \
  OPERANDS(One, Two); \
  ROUNDED(__float2##name, x), ROUNDED(__int2##name, i), ROUNDED(__ull2##name, wide), ROUNDED(__short2##name, i); \
  NOTE(__double2##name(x * (1 + 1e-12))), NOTE(__##name##2float(a)), NOTE(One(i)), NOTE(One(wide)), NOTE(One(0.1)); \
  NOTE(__##name##2int_rz(a)), NOTE(__##name##2ushort_rz(a)), NOTE(__##name##2ll_rz(a)), NOTE(__##name##2char_rz(a)); \
  NOTE((int)a), NOTE((unsigned char)a), NOTE((bool)a), NOTE((double)a), NOTE(__floats2##name##2_rn(x, y)); \
  NOTE(__low2float(p)), NOTE(__high2##name(p)), NOTE(__lows2##name##2(p, q)), NOTE(__highs2##name##2(p, q)), NOTE(__lowhigh2highlow(p)); \
  PAIRED(add, ), PAIRED(sub, _rn), PAIRED(mul, ), PAIRED(add, _sat), PAIRED(mul, _sat), PAIRED(max, ), PAIRED(min, ), PAIRED(max, _nan); \
  NOTE(__hdiv(a, b)), NOTE(__h2div(p, q)), NOTE(__hneg(a)), NOTE(__habs2(p)), NOTE(__hisinf(a)), NOTE(__hisnan2(p)); \
  COMPARED(eq), COMPARED(ne), COMPARED(lt), COMPARED(ge), COMPARED(equ), COMPARED(neu), COMPARED(leu), COMPARED(gtu); \
  One one = a; \
  Two two = p; \
  NOTE(a - b), NOTE(-p), NOTE(a != b), NOTE(p != q), NOTE(p <= q), NOTE(one++), NOTE(one *= b), NOTE(--two), NOTE(two /= q); \
}

#define NEAR(name, exact) NOTE(near(h##name(s), exact) && near(h2##name({s, s}).y, exact))
#define ON_THE_DEVICE(name, One, Two) { \
  OPERANDS(One, Two); \
  ROUNDED(__##name##2int, a), ROUNDED(__##name##2ushort, a), ROUNDED(__##name##2ull, a); \
  NOTE(__hfma(a, b, c)), NOTE(__hfma2(p, q, p)), NOTE(__hfma_sat(a, b, c)), NOTE(__hfma2_relu(p, q, p)), NOTE(__hcmadd(p, q, p)); \
  NOTE(hceil(a)), NOTE(hfloor(a)), NOTE(h2rint(p)), NOTE(htrunc(a)); \
  const One s = probe.random(0) / 2e9f + 0.25f; \
  const float f = s; \
  NEAR(sqrt, sqrtf(f)), NEAR(rsqrt, rsqrtf(f)), NEAR(rcp, 1 / f), NEAR(exp, expf(f)), NEAR(exp2, exp2f(f)), NEAR(exp10, exp10f(f)); \
  NEAR(log, logf(f)), NEAR(log2, log2f(f)), NEAR(log10, log10f(f)), NEAR(sin, sinf(f)), NEAR(cos, cosf(f)), NEAR(tanh, tanhf(f)); \
  NOTE(__shfl_xor_sync(0xffffffff, a, 3)), NOTE(__shfl_down_sync(0xffffffff, p, 1, 8)); \
  Two* const at = (Two*)scratch + probe.thread(); \
  NOTE((__stcg(at, p), __ldcg(at))), NOTE(atomicAdd(&at->y, s)), NOTE(atomicAdd(at, q)), NOTE(__ldcv(at)); \
}

#define EIGHT_BITS(name, format) \
  NOTE(__nv_fp8_##name(x).__x), NOTE(__nv_fp8_##name(half(x)).__x), NOTE(__nv_fp8_##name(i % 600).__x), \
  NOTE(__nv_cvt_float_to_fp8(x, __NV_NOSAT, format)), NOTE(__nv_fp8x2_##name(make_float2(x, 3)).__x), \
  NOTE(__nv_fp8x4_##name(make_float4(1, x, -2, 3)).__x), NOTE((float)bitsAs<__nv_fp8_##name>(byte)), \
  NOTE((int)bitsAs<__nv_fp8_##name>(byte)), NOTE(half(bitsAs<__nv_fp8_##name>(byte))), \
  NOTE(half2(__nv_cvt_fp8x2_to_halfraw2(byte * 259, format)))

BOTH void bothSides(Probe& probe) {
  ON_EITHER_SIDE(half, half, half2)
  ON_EITHER_SIDE(bfloat16, nv_bfloat16, nv_bfloat162)
  const float x = probe.real(0);
  const int i = probe.word(0);
  const unsigned char byte = probe.thread();
  EIGHT_BITS(e4m3, __NV_E4M3), EIGHT_BITS(e5m2, __NV_E5M2);
  NOTE(half(nv_bfloat16(x))), NOTE(nv_bfloat16(half(x)));
}

__device__ unsigned scratch[THREADS];
__device__ bool near(float a, float b) { return fabsf(a - b) <= 0.01f * fabsf(b) + 1e-4f; }

__device__ void deviceOnly(Probe& probe) {
  ON_THE_DEVICE(half, half, half2)
  ON_THE_DEVICE(bfloat16, nv_bfloat16, nv_bfloat162)
}

ON_BOTH_SIDES(bothSides, deviceOnly)

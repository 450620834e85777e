// Integer, SIMD, rounding, warp, atomic and memory intrinsics.
#include "probe.cuh"

#define ROUNDED(name, ...) NOTE(name##_rn(__VA_ARGS__)), NOTE(name##_rz(__VA_ARGS__)), NOTE(name##_ru(__VA_ARGS__)), NOTE(name##_rd(__VA_ARGS__))
#define SIMD(name, ...) NOTE(__v##name##2(__VA_ARGS__)), NOTE(__v##name##4(__VA_ARGS__))
#define SIGNED_OR_NOT(name) SIMD(name##s, a, b), SIMD(name##u, a, b)
#define EXTREMES(name) \
  NOTE(__vi##name##3_s32(a, b, c)), NOTE(__vi##name##3_u16x2(a, b, c)), NOTE(__vi##name##3_s16x2_relu(a, b, c)), \
  NOTE(__vi##name##_s32_relu(a, b)), NOTE(__viadd##name##_u32(a, b, c)), NOTE(__viadd##name##_s16x2_relu(a, b, c)), \
  NOTE(__vib##name##_s16x2(a, b, &high, &low)), NOTE(2 * high + low), NOTE(__vib##name##_u32(a, b, &low)), NOTE(low)

__device__ void integers(Probe& probe) {
  const unsigned a = probe.word(0), b = probe.word(1), c = probe.word(2);
  const Cell wide = (Cell)a << 32 | b, other = (Cell)c << 32 | a;
  NOTE(__popc(a)), NOTE(__popcll(wide)), NOTE(__clz(a)), NOTE(__clzll(wide)), NOTE(__ffs(a)), NOTE(__ffsll(wide));
  NOTE(__brev(a)), NOTE(__brevll(wide)), NOTE(__byte_perm(a, b, c)), NOTE(__fns(a, b % 32, (int)c % 8));
  NOTE(__mul24(a, b)), NOTE(__umul24(a, b)), NOTE(__mulhi(a, b)), NOTE(__umulhi(a, b)), NOTE(__mul64hi(wide, other));
  NOTE(__umul64hi(wide, other)), NOTE(__sad(a, b, c)), NOTE(__usad(a, b, c));
  NOTE(__hadd((int)a, (int)b)), NOTE(__rhadd(a, b)), NOTE(__uhadd(a, b)), NOTE(__urhadd(a, b));
  NOTE(__funnelshift_l(a, c, b)), NOTE(__funnelshift_lc(a, c, b)), NOTE(__funnelshift_r(a, c, b)), NOTE(__funnelshift_rc(a, c, b));
  NOTE(__dp4a(a, b, c)), NOTE(__dp4a(bitsAs<char4>(a), bitsAs<char4>(b), 7)), NOTE(__dp2a_lo(a, b, c)), NOTE(__dp2a_hi((int)a, (int)b, 7));
  NOTE(__nv_bswap16(a)), NOTE(__nv_bswap32(a)), NOTE(__nv_bswap64(wide));
  SIMD(abs, a), SIMD(absss, a), SIMD(neg, a), SIMD(negss, a), SIMD(haddu, a, b);
  SIMD(add, a, b), SIMD(addss, a, b), SIMD(addus, a, b), SIMD(sub, a, b), SIMD(subss, a, b), SIMD(subus, a, b);
  SIMD(cmpeq, a, b), SIMD(cmpne, a, b), SIMD(seteq, a, b), SIMD(setne, a, b);
  SIGNED_OR_NOT(absdiff), SIGNED_OR_NOT(avg), SIGNED_OR_NOT(max), SIGNED_OR_NOT(min), SIGNED_OR_NOT(sad);
  SIGNED_OR_NOT(cmpge), SIGNED_OR_NOT(cmpgt), SIGNED_OR_NOT(cmple), SIGNED_OR_NOT(cmplt);
  SIGNED_OR_NOT(setge), SIGNED_OR_NOT(setgt), SIGNED_OR_NOT(setle), SIGNED_OR_NOT(setlt);
  bool high, low;
  EXTREMES(max), EXTREMES(min);
  ROUNDED(__int2float, a), ROUNDED(__uint2float, a), ROUNDED(__ll2float, wide), ROUNDED(__ull2double, wide);
}

__device__ void floats(Probe& probe) {
  const float x = probe.real(0), y = probe.real(1), z = probe.real(2);
  const double d = x * 1.1;
  ROUNDED(__fadd, x, y), ROUNDED(__fsub, x, y), ROUNDED(__fmul, x, y), ROUNDED(__fdiv, x, y), ROUNDED(__fmaf, x, y, z);
  ROUNDED(__frcp, x), ROUNDED(__fsqrt, x), ROUNDED(__dadd, d, y), ROUNDED(__dmul, d, y), ROUNDED(__double2float, d);
  ROUNDED(__float2int, x), ROUNDED(__float2uint, x), ROUNDED(__float2ll, x), ROUNDED(__double2int, d), ROUNDED(__double2ull, d);
  NOTE(__hiloint2double(__double2hiint(d), __double2loint(d))), NOTE(__float_as_uint(x)), NOTE(lrintf(x)), NOTE(llroundf(x));
}

__device__ void warps(Probe& probe) {
  const unsigned all = 0xffffffff, a = probe.random(0), few = a % 3;
  const double d = probe.real(0);
  NOTE(__shfl_sync(all, a, few)), NOTE(__shfl_sync(all, d, a, 8)), NOTE(__shfl_up_sync(all, (Cell)a << 9, 3, 16));
  NOTE(__shfl_down_sync(all, (float)d, 2, 4)), NOTE(__shfl_xor_sync(all, (long)a, 5)), NOTE(__shfl_xor_sync(all, (short)a, 1));
  NOTE(__ballot_sync(all, few)), NOTE(__any_sync(all, a % 40 == 0)), NOTE(__all_sync(all, a % 40)), NOTE(__uni_sync(all, a % 40));
  int isSame;
  NOTE(__match_any_sync(all, few)), NOTE(__match_any_sync(all, 0.5 * few)), NOTE(__match_all_sync(all, a % 40 > 0, &isSame)), NOTE(isSame);
  NOTE(__reduce_add_sync(all, a)), NOTE(__reduce_min_sync(all, (int)a)), NOTE(__reduce_max_sync(all, a)), NOTE(__reduce_xor_sync(all, a));
  NOTE(__syncthreads_count(few)), NOTE(__syncthreads_and(a % 200)), NOTE(__syncthreads_or(a % 200 == 0));
}

__device__ uint4 scratch[THREADS];

#define ATOMIC(name, T, ...) NOTE((*(T*)at = (T)a, name((T*)at, __VA_ARGS__))), NOTE(*(T*)at)
#define ATOMICS(name) ATOMIC(name, int, b), ATOMIC(name##_block, unsigned, b), ATOMIC(name##_system, Cell, (Cell)b << 3)
#define HINTED(T, store, load) NOTE((store((T*)at, bitsAs<T>(data)), load((const T*)at)))

__device__ void memory(Probe& probe) {
  const unsigned a = probe.word(0), b = probe.word(1);
  uint4* const at = scratch + probe.thread();
  ATOMICS(atomicAdd), ATOMICS(atomicExch), ATOMICS(atomicMin), ATOMICS(atomicMax), ATOMICS(atomicAnd), ATOMICS(atomicOr), ATOMICS(atomicXor);
  ATOMIC(atomicSub, int, b), ATOMIC(atomicInc, unsigned, b), ATOMIC(atomicDec, unsigned, b), ATOMIC(atomicMin, long long, (int)b);
  ATOMIC(atomicAdd, float, 0.5f), ATOMIC(atomicAdd, double, 0.5), ATOMIC(atomicExch, float, 2);
  ATOMIC(atomicCAS, int, b, 7), ATOMIC(atomicCAS, Cell, b, 7), ATOMIC(atomicCAS, unsigned short, b, 7);

  const uint4 data = {probe.random(0), probe.random(1) >> 2, a, b};
  HINTED(signed char, __stwb, __ldca), HINTED(short, __stcg, __ldcg), HINTED(uchar2, __stcs, __ldcs), HINTED(int, __stwt, __ldlu);
  HINTED(char4, __stcg, __ldcv), HINTED(double, __stcs, __ldcg), HINTED(short4, __stwb, __ldcs), HINTED(float4, __stwt, __ldca);
  __shared__ int shared;
  NOTE(__isGlobal(at) + 2 * __isShared(at) + 4 * __isShared(&shared) + 8 * __isGlobal(&shared));
  NOTE(__cvta_shared_to_generic(__cvta_generic_to_shared(&shared)) == &shared);
}

extern "C" __global__ void check(Probe probe) { integers(probe), floats(probe), warps(probe), memory(probe); }

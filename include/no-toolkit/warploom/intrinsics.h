// The arithmetic and control intrinsics that clang's headers lack.
#pragma once

#define WARPLOOM_TERNARY(name, T, instruction) \
  WARPLOOM_DEVICE T name(T a, T b, T c) { \
    asm(instruction " %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b)); \
    return c; \
  }

WARPLOOM_TERNARY(__funnelshift_l, unsigned, "shf.l.wrap.b32")
WARPLOOM_TERNARY(__funnelshift_lc, unsigned, "shf.l.clamp.b32")
WARPLOOM_TERNARY(__funnelshift_r, unsigned, "shf.r.wrap.b32")
WARPLOOM_TERNARY(__funnelshift_rc, unsigned, "shf.r.clamp.b32")
WARPLOOM_TERNARY(__fns, unsigned, "fns.b32")

#define WARPLOOM_DOT_PRODUCT(name, T, A, B, instruction) \
  WARPLOOM_TERNARY(name, T, instruction) \
  WARPLOOM_DEVICE T name(A a, B b, T c) { return name(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), c); }
#define WARPLOOM_DOT_PRODUCTS(T, Shorts, Bytes, types) \
  WARPLOOM_DOT_PRODUCT(__dp4a, T, Bytes, Bytes, "dp4a" types) \
  WARPLOOM_DOT_PRODUCT(__dp2a_lo, T, Shorts, Bytes, "dp2a.lo" types) \
  WARPLOOM_DOT_PRODUCT(__dp2a_hi, T, Shorts, Bytes, "dp2a.hi" types)
WARPLOOM_DOT_PRODUCTS(int, short2, char4, ".s32.s32")
WARPLOOM_DOT_PRODUCTS(unsigned, ushort2, uchar4, ".u32.u32")
#undef WARPLOOM_DOT_PRODUCTS
#undef WARPLOOM_DOT_PRODUCT
#undef WARPLOOM_TERNARY

// The dynamic-programming instructions, on words and on pairs of half words.
#define WARPLOOM_EXTREMES(name, T, Pair, type, pairType, comparison) \
  WARPLOOM_BOTH T __vi##name##3_##type(T a, T b, T c) { return name(name(a, b), c); } \
  WARPLOOM_BOTH T __viadd##name##_##type(T a, T b, T c) { return name((T)(0u + a + b), c); } \
  WARPLOOM_BOTH T __vib##name##_##type(T a, T b, bool* isFirst) { return (*isFirst = a comparison b) ? a : b; } \
  WARPLOOM_BOTH unsigned __vib##name##_##pairType(unsigned a, unsigned b, bool* isHighFirst, bool* isLowFirst) { \
    const Pair x = __builtin_bit_cast(Pair, a), y = __builtin_bit_cast(Pair, b); \
    *isLowFirst = x.x comparison y.x, *isHighFirst = x.y comparison y.y; \
    return ((*isLowFirst ? a : b) & 0xffff) | ((*isHighFirst ? a : b) & 0xffff0000); \
  } \
  WARPLOOM_BOTH unsigned __vi##name##3_##pairType(unsigned a, unsigned b, unsigned c) { \
    bool high, low; \
    return __vib##name##_##pairType(__vib##name##_##pairType(a, b, &high, &low), c, &high, &low); \
  } \
  WARPLOOM_BOTH unsigned __viadd##name##_##pairType(unsigned a, unsigned b, unsigned c) { \
    return __vi##name##3_##pairType(((a + b) & 0xffff) | ((a & 0xffff0000) + (b & 0xffff0000)), c, c); \
  }
#define WARPLOOM_RECTIFIED(name, T, type) \
  WARPLOOM_BOTH T __vi##name##3_##type##_relu(T a, T b, T c) { return __vimax3_##type(__vi##name##3_##type(a, b, c), 0, 0); } \
  WARPLOOM_BOTH T __vi##name##_##type##_relu(T a, T b) { return __vi##name##3_##type##_relu(a, b, b); } \
  WARPLOOM_BOTH T __viadd##name##_##type##_relu(T a, T b, T c) { return __vimax3_##type(__viadd##name##_##type(a, b, c), 0, 0); }
WARPLOOM_EXTREMES(max, int, short2, s32, s16x2, >=)
WARPLOOM_EXTREMES(min, int, short2, s32, s16x2, <=)
WARPLOOM_EXTREMES(max, unsigned, ushort2, u32, u16x2, >=)
WARPLOOM_EXTREMES(min, unsigned, ushort2, u32, u16x2, <=)
WARPLOOM_RECTIFIED(max, int, s32) WARPLOOM_RECTIFIED(max, unsigned, s16x2)
WARPLOOM_RECTIFIED(min, int, s32) WARPLOOM_RECTIFIED(min, unsigned, s16x2)
#undef WARPLOOM_RECTIFIED
#undef WARPLOOM_EXTREMES

WARPLOOM_BOTH uint16_t __nv_bswap16(uint16_t x) { return __builtin_bswap16(x); }
WARPLOOM_BOTH uint32_t __nv_bswap32(uint32_t x) { return __builtin_bswap32(x); }
WARPLOOM_BOTH uint64_t __nv_bswap64(uint64_t x) { return __builtin_bswap64(x); }

template <typename = void>
WARPLOOM_DEVICE float __tanhf(float x) {
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
}

WARPLOOM_DEVICE void __nanosleep(unsigned nanoseconds) { asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds)); }
WARPLOOM_DEVICE void __barrier_sync(unsigned id) { asm volatile("barrier.sync %0;" ::"r"(id) : "memory"); }
WARPLOOM_DEVICE void __barrier_sync_count(unsigned id, unsigned threads) {
  asm volatile("barrier.sync %0, %1;" ::"r"(id), "r"(threads) : "memory");
}

// A launch starts only when the one before it has ended, so there is nothing to wait for or to announce.
WARPLOOM_DEVICE void cudaGridDependencySynchronize() {}
WARPLOOM_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {}

// float4, make_float4 and their kin, with CUDA's alignments.
#pragma once

#define WARPLOOM_VECTORS(name, T)                                                                            \
  struct name##1 { T x; };                                                                                   \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                                       \
  struct name##3 { T x, y, z; };                                                                             \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                            \
  __host__ WARPLOOM_DEVICE name##1 make_##name##1(T x) { return {x}; }                                       \
  __host__ WARPLOOM_DEVICE name##2 make_##name##2(T x, T y) { return {x, y}; }                               \
  __host__ WARPLOOM_DEVICE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                       \
  __host__ WARPLOOM_DEVICE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
WARPLOOM_VECTORS(char, signed char)
WARPLOOM_VECTORS(uchar, unsigned char)
WARPLOOM_VECTORS(short, short)
WARPLOOM_VECTORS(ushort, unsigned short)
WARPLOOM_VECTORS(int, int)
WARPLOOM_VECTORS(uint, unsigned)
WARPLOOM_VECTORS(long, long)
WARPLOOM_VECTORS(ulong, unsigned long)
WARPLOOM_VECTORS(longlong, long long)
WARPLOOM_VECTORS(ulonglong, unsigned long long)
WARPLOOM_VECTORS(float, float)
WARPLOOM_VECTORS(double, double)
#undef WARPLOOM_VECTORS

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};

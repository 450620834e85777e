// float4, dim3 and their kin, with CUDA's alignments. This is valid C too.
#pragma once
#define __VECTOR_TYPES_H__

#include "host_defines.h"

#define WARPLOOM_EACH_VECTOR(DEFINE) \
  DEFINE(char, signed char) DEFINE(uchar, unsigned char) DEFINE(short, short) DEFINE(ushort, unsigned short) \
  DEFINE(int, int) DEFINE(uint, unsigned) DEFINE(float, float) WARPLOOM_EACH_WIDE_VECTOR(DEFINE)
#define WARPLOOM_EACH_WIDE_VECTOR(DEFINE) \
  DEFINE(long, long) DEFINE(ulong, unsigned long) DEFINE(longlong, long long) DEFINE(ulonglong, unsigned long long) \
  DEFINE(double, double)

#define WARPLOOM_VECTORS(name, T) \
  typedef struct name##1 { T x; } name##1; \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } name##2; \
  typedef struct name##3 { T x, y, z; } name##3; \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; } name##4;
WARPLOOM_EACH_VECTOR(WARPLOOM_VECTORS)
#undef WARPLOOM_VECTORS

#define WARPLOOM_VECTORS(name, T) \
  typedef struct __align__(16) name##4_16a { T x, y, z, w; } name##4_16a; \
  typedef struct __align__(32) name##4_32a { T x, y, z, w; } name##4_32a;
WARPLOOM_EACH_WIDE_VECTOR(WARPLOOM_VECTORS)
#undef WARPLOOM_VECTORS

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  WARPLOOM_BOTH constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
  WARPLOOM_BOTH constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  WARPLOOM_BOTH constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;

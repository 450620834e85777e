// make_float4 and its kin. This is valid C too.
#pragma once
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#ifdef __cplusplus
#define WARPLOOM_MAKE(Vector, parameters, ...) \
  WARPLOOM_BOTH constexpr Vector make_##Vector parameters { return {__VA_ARGS__}; }
#else
#define WARPLOOM_MAKE(Vector, parameters, ...) \
  static WARPLOOM_BOTH Vector make_##Vector parameters { return (Vector){__VA_ARGS__}; }
#endif

#define WARPLOOM_MAKERS(name, T) \
  WARPLOOM_MAKE(name##1, (T x), x) \
  WARPLOOM_MAKE(name##2, (T x, T y), x, y) \
  WARPLOOM_MAKE(name##3, (T x, T y, T z), x, y, z) \
  WARPLOOM_MAKE(name##4, (T x, T y, T z, T w), x, y, z, w)
WARPLOOM_EACH_VECTOR(WARPLOOM_MAKERS)
#undef WARPLOOM_MAKERS

#define WARPLOOM_MAKERS(name, T) \
  WARPLOOM_MAKE(name##4_16a, (T x, T y, T z, T w), x, y, z, w) \
  WARPLOOM_MAKE(name##4_32a, (T x, T y, T z, T w), x, y, z, w)
WARPLOOM_EACH_WIDE_VECTOR(WARPLOOM_MAKERS)
#undef WARPLOOM_MAKERS
#undef WARPLOOM_MAKE

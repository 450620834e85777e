// The conversions of float16.h. With half for the format, WARPLOOM_NAME(__float2, _rn) is __float2half_rn.

WARPLOOM_BOTH WARPLOOM_ONE WARPLOOM_NAME(__ushort_as_, )(unsigned short bits) { return WARPLOOM_ONE_RAW{bits}; }
WARPLOOM_BOTH WARPLOOM_ONE WARPLOOM_NAME(__short_as_, )(short bits) { return WARPLOOM_ONE_RAW{(unsigned short)bits}; }
WARPLOOM_BOTH unsigned short WARPLOOM_NAME(__, _as_ushort)(WARPLOOM_ONE a) { return a.__x; }
WARPLOOM_BOTH short WARPLOOM_NAME(__, _as_short)(WARPLOOM_ONE a) { return a.__x; }

#define WARPLOOM_FROM(name, T, mode) \
  WARPLOOM_BOTH WARPLOOM_ONE name(T value) { return WARPLOOM_ONE_RAW{WARPLOOM_FORMAT::narrow(value, mode)}; }
#define WARPLOOM_TO(name, T, mode) \
  WARPLOOM_BOTH T name(WARPLOOM_ONE a) { return __warploom::to_integer<T>(a.__widened(), mode); }
#define WARPLOOM_ROUNDED(name, T, suffix, mode) \
  WARPLOOM_FROM(WARPLOOM_NAME(__##name##2, suffix), T, mode) \
  WARPLOOM_TO(WARPLOOM_NAME(__, 2##name##suffix), T, mode)
#define WARPLOOM_INTEGER(name, T) \
  WARPLOOM_ROUNDED(name, T, _rn, cudaRoundNearest) WARPLOOM_ROUNDED(name, T, _rz, cudaRoundZero) \
  WARPLOOM_ROUNDED(name, T, _ru, cudaRoundPosInf) WARPLOOM_ROUNDED(name, T, _rd, cudaRoundMinInf)
WARPLOOM_INTEGER(short, short) WARPLOOM_INTEGER(ushort, unsigned short)
WARPLOOM_INTEGER(int, int) WARPLOOM_INTEGER(uint, unsigned)
WARPLOOM_INTEGER(ll, long long) WARPLOOM_INTEGER(ull, unsigned long long)
WARPLOOM_TO(WARPLOOM_NAME(__, 2char_rz), signed char, cudaRoundZero)
WARPLOOM_TO(WARPLOOM_NAME(__, 2uchar_rz), unsigned char, cudaRoundZero)
WARPLOOM_FROM(WARPLOOM_NAME(__double2, ), double, cudaRoundNearest)
WARPLOOM_FROM(WARPLOOM_NAME(__float2, ), float, cudaRoundNearest)
WARPLOOM_FROM(WARPLOOM_NAME(__float2, _rn), float, cudaRoundNearest)
WARPLOOM_FROM(WARPLOOM_NAME(__float2, _rz), float, cudaRoundZero)
WARPLOOM_FROM(WARPLOOM_NAME(__float2, _ru), float, cudaRoundPosInf)
WARPLOOM_FROM(WARPLOOM_NAME(__float2, _rd), float, cudaRoundMinInf)
#undef WARPLOOM_INTEGER
#undef WARPLOOM_ROUNDED
#undef WARPLOOM_TO
#undef WARPLOOM_FROM

WARPLOOM_BOTH float WARPLOOM_NAME(__, 2float)(WARPLOOM_ONE a) { return a.__widened(); }
WARPLOOM_BOTH float2 WARPLOOM_NAME(__, 22float2)(WARPLOOM_TWO a) { return {a.x.__widened(), a.y.__widened()}; }
WARPLOOM_BOTH float __low2float(WARPLOOM_TWO a) { return a.x.__widened(); }
WARPLOOM_BOTH float __high2float(WARPLOOM_TWO a) { return a.y.__widened(); }

WARPLOOM_BOTH WARPLOOM_TWO WARPLOOM_NAME(__floats2, 2_rn)(float x, float y) {
  return {WARPLOOM_NAME(__float2, )(x), WARPLOOM_NAME(__float2, )(y)};
}
WARPLOOM_BOTH WARPLOOM_TWO WARPLOOM_NAME(__float2, 2_rn)(float x) { return WARPLOOM_NAME(__floats2, 2_rn)(x, x); }
WARPLOOM_BOTH WARPLOOM_TWO WARPLOOM_NAME(__float22, 2_rn)(float2 v) { return WARPLOOM_NAME(__floats2, 2_rn)(v.x, v.y); }

WARPLOOM_BOTH WARPLOOM_TWO WARPLOOM_NAME(make_, 2)(WARPLOOM_ONE x, WARPLOOM_ONE y) { return {x, y}; }
WARPLOOM_BOTH WARPLOOM_TWO WARPLOOM_NAME(__halves2, 2)(WARPLOOM_ONE x, WARPLOOM_ONE y) { return {x, y}; }
WARPLOOM_BOTH WARPLOOM_ONE WARPLOOM_NAME(__low2, )(WARPLOOM_TWO a) { return a.x; }
WARPLOOM_BOTH WARPLOOM_ONE WARPLOOM_NAME(__high2, )(WARPLOOM_TWO a) { return a.y; }
WARPLOOM_BOTH WARPLOOM_TWO WARPLOOM_NAME(__low2, 2)(WARPLOOM_TWO a) { return {a.x, a.x}; }
WARPLOOM_BOTH WARPLOOM_TWO WARPLOOM_NAME(__high2, 2)(WARPLOOM_TWO a) { return {a.y, a.y}; }
WARPLOOM_BOTH WARPLOOM_TWO WARPLOOM_NAME(__lows2, 2)(WARPLOOM_TWO a, WARPLOOM_TWO b) { return {a.x, b.x}; }
WARPLOOM_BOTH WARPLOOM_TWO WARPLOOM_NAME(__highs2, 2)(WARPLOOM_TWO a, WARPLOOM_TWO b) { return {a.y, b.y}; }
WARPLOOM_BOTH WARPLOOM_TWO __lowhigh2highlow(WARPLOOM_TWO a) { return {a.y, a.x}; }

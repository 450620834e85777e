// Uniform numbers lie in (0, 1]. Normal ones come in pairs from Box and Muller's transform, and the state keeps the second.
#pragma once

#include <math.h>

#include "philox.h"
#include "xorwow.h"

#define CURAND_2POW32_INV 0x1p-32f
#define CURAND_2POW32_INV_DOUBLE 0x1p-32
#define CURAND_2POW53_INV_DOUBLE 0x1p-53
#define CURAND_2PI 6.2831855f
#define CURAND_PI_DOUBLE 3.141592653589793

WARPLOOM_BOTH float _curand_uniform(unsigned bits) { return bits * 0x1p-32f + 0x1p-33f; }
WARPLOOM_BOTH double _curand_uniform_double(unsigned bits) { return bits * 0x1p-32 + 0x1p-32; }
WARPLOOM_BOTH double _curand_uniform_double_hq(unsigned low, unsigned high) {
  return (1ull * high << 21 ^ low) * 0x1p-53 + 0x1p-54;
}
WARPLOOM_BOTH float4 _curand_uniform4(uint4 bits) {
  return {_curand_uniform(bits.x), _curand_uniform(bits.y), _curand_uniform(bits.z), _curand_uniform(bits.w)};
}

namespace __warploom {

WARPLOOM_BOTH float2 boxMuller(unsigned radiusBits, unsigned angleBits) {
  constexpr float UNIT = CURAND_2PI * 0x1p-32f;
  const float radius = sqrtf(-2 * logf(_curand_uniform(radiusBits))), angle = angleBits * UNIT + UNIT / 2;
#ifdef __CUDA_ARCH__
  return {radius * __sinf(angle), radius * __cosf(angle)};
#else
  return {radius * sinf(angle), radius * cosf(angle)};
#endif
}

WARPLOOM_BOTH double2 boxMuller(uint4 bits) {
  const double radius = sqrt(-2 * log(_curand_uniform_double_hq(bits.x, bits.y)));
  const double halfTurns = 2 * _curand_uniform_double_hq(bits.z, bits.w);
#ifdef __CUDA_ARCH__
  double sine, cosine;
  sincospi(halfTurns, &sine, &cosine);
#else
  const double sine = sin(halfTurns * CURAND_PI_DOUBLE), cosine = cos(halfTurns * CURAND_PI_DOUBLE);
#endif
  return {radius * sine, radius * cosine};
}

WARPLOOM_BOTH uint4 drawFour(curandStateXORWOW_t* state) { return {curand(state), curand(state), curand(state), curand(state)}; }
WARPLOOM_BOTH uint4 drawFour(curandStatePhilox4_32_10_t* state) { return curand4(state); }

WARPLOOM_BOTH float logNormal(float normal, float mean, float deviation) { return expf(mean + deviation * normal); }
WARPLOOM_BOTH double logNormal(double normal, double mean, double deviation) { return exp(mean + deviation * normal); }

// What the state's spare number was drawn for. A call of the other kind discards it.
enum Spare { NO_SPARE, NORMAL_SPARE, LOG_NORMAL_SPARE };

}  // namespace __warploom

#define WARPLOOM_ONE_OF_A_PAIR(suffix, kind, drawPair) \
  if (state->boxmuller_flag##suffix == __warploom::kind) { \
    state->boxmuller_flag##suffix = __warploom::NO_SPARE; \
    return state->boxmuller_extra##suffix; \
  } \
  const auto pair = drawPair; \
  state->boxmuller_flag##suffix = __warploom::kind; \
  state->boxmuller_extra##suffix = pair.y; \
  return pair.x;

#define WARPLOOM_LOG_NORMAL(State, T, suffix) \
  WARPLOOM_BOTH T##2 curand_log_normal2##suffix(State* state, T mean, T deviation) { \
    const T##2 normal = curand_normal2##suffix(state); \
    return {__warploom::logNormal(normal.x, mean, deviation), __warploom::logNormal(normal.y, mean, deviation)}; \
  } \
  WARPLOOM_BOTH T curand_log_normal##suffix(State* state, T mean, T deviation) { \
    WARPLOOM_ONE_OF_A_PAIR(suffix, LOG_NORMAL_SPARE, curand_log_normal2##suffix(state, mean, deviation)) \
  }

#define WARPLOOM_DISTRIBUTIONS(State) \
  WARPLOOM_BOTH float curand_uniform(State* state) { return _curand_uniform(curand(state)); } \
  WARPLOOM_BOTH float2 curand_normal2(State* state) { \
    const unsigned first = curand(state); \
    return __warploom::boxMuller(first, curand(state)); \
  } \
  WARPLOOM_BOTH double2 curand_normal2_double(State* state) { return __warploom::boxMuller(__warploom::drawFour(state)); } \
  WARPLOOM_BOTH float curand_normal(State* state) { WARPLOOM_ONE_OF_A_PAIR(, NORMAL_SPARE, curand_normal2(state)) } \
  WARPLOOM_BOTH double curand_normal_double(State* state) { \
    WARPLOOM_ONE_OF_A_PAIR(_double, NORMAL_SPARE, curand_normal2_double(state)) \
  } \
  WARPLOOM_LOG_NORMAL(State, float, ) \
  WARPLOOM_LOG_NORMAL(State, double, _double)

WARPLOOM_DISTRIBUTIONS(curandStateXORWOW_t)
WARPLOOM_DISTRIBUTIONS(curandStatePhilox4_32_10_t)
#undef WARPLOOM_DISTRIBUTIONS
#undef WARPLOOM_LOG_NORMAL
#undef WARPLOOM_ONE_OF_A_PAIR

WARPLOOM_BOTH double curand_uniform_double(curandStateXORWOW_t* state) {
  const unsigned low = curand(state);
  return _curand_uniform_double_hq(low, curand(state));
}
// One draw, so only 32 of its bits are random.
WARPLOOM_BOTH double curand_uniform_double(curandStatePhilox4_32_10_t* state) { return _curand_uniform_double(curand(state)); }

WARPLOOM_BOTH float4 curand_uniform4(curandStatePhilox4_32_10_t* state) { return _curand_uniform4(curand4(state)); }
WARPLOOM_BOTH double2 curand_uniform2_double(curandStatePhilox4_32_10_t* state) {
  const uint4 bits = curand4(state);
  return {_curand_uniform_double_hq(bits.x, bits.y), _curand_uniform_double_hq(bits.z, bits.w)};
}
WARPLOOM_BOTH double4 curand_uniform4_double(curandStatePhilox4_32_10_t* state) {
  const double2 a = curand_uniform2_double(state), b = curand_uniform2_double(state);
  return {a.x, a.y, b.x, b.y};
}

WARPLOOM_BOTH float4 curand_normal4(curandStatePhilox4_32_10_t* state) {
  const uint4 bits = curand4(state);
  const float2 a = __warploom::boxMuller(bits.x, bits.y), b = __warploom::boxMuller(bits.z, bits.w);
  return {a.x, a.y, b.x, b.y};
}
WARPLOOM_BOTH double4 curand_normal4_double(curandStatePhilox4_32_10_t* state) {
  const double2 a = curand_normal2_double(state), b = curand_normal2_double(state);
  return {a.x, a.y, b.x, b.y};
}

#define WARPLOOM_FOUR_LOG_NORMALS(T, suffix) \
  WARPLOOM_BOTH T##4 curand_log_normal4##suffix(curandStatePhilox4_32_10_t* state, T mean, T deviation) { \
    using __warploom::logNormal; \
    const T##4 normal = curand_normal4##suffix(state); \
    return {logNormal(normal.x, mean, deviation), logNormal(normal.y, mean, deviation), \
            logNormal(normal.z, mean, deviation), logNormal(normal.w, mean, deviation)}; \
  }
WARPLOOM_FOUR_LOG_NORMALS(float, )
WARPLOOM_FOUR_LOG_NORMALS(double, _double)
#undef WARPLOOM_FOUR_LOG_NORMALS

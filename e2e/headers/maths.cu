// Overloads, constants, complex numbers and the vector types.
#include <cuComplex.h>
#include <math_constants.h>

#include <algorithm>
#include <cmath>

#include "probe.cuh"

#ifndef __CUDACC__
#error "a .cu file must see __CUDACC__"
#endif

// Maths libraries differ in their last digits, so an overload is compared with the C function that it stands for.
template <typename T> BOTH bool same(T a, T b) { return a == b || (a != a && b != b); }
BOTH bool near(double a, double b) { return same(a, b) || fabs(a - b) <= 1e-5 * fabs(b) + 1e-30; }
#define CUDAS(name, ...) NOTE(same(name(__VA_ARGS__), name##f(__VA_ARGS__)))
#define STANDARD(name, ...) NOTE(same(name(__VA_ARGS__), name##f(__VA_ARGS__)) && same(std::name(__VA_ARGS__), name(__VA_ARGS__)))
#define EXACT(name, ...) NOTE(name(__VA_ARGS__)), NOTE(std::name(__VA_ARGS__)), NOTE(name##f(__VA_ARGS__))
#define LAYOUT(name) NOTE(make_uint4(sizeof(name##3), alignof(name##2), alignof(name##3), alignof(name##4)))

BOTH void bothSides(Probe& probe) {
  const float x = probe.real(0), y = probe.real(1), z = probe.real(2), small = (int)probe.random(0) / 1e9f;
  const int i = probe.word(0), n = probe.random(1) % 9 - 4;
  const unsigned u = probe.word(1);
  const long long wide = (Cell)u << 32 | probe.word(2);
  const double d = small * 1e5;

  EXACT(round, x), EXACT(rint, x), EXACT(nearbyint, x), EXACT(trunc, x), EXACT(floor, x), EXACT(ceil, x), EXACT(fabs, x);
  EXACT(lround, small * 4), EXACT(llround, small * 4), EXACT(lrint, small * 4), EXACT(llrint, small * 4);
  EXACT(sqrt, x), EXACT(logb, x), EXACT(ilogb, small + 3), EXACT(fmod, x, y), EXACT(remainder, x, y), EXACT(fdim, x, y);
  EXACT(fmax, x, small), EXACT(fmin, small, y), EXACT(copysign, x, small), EXACT(nextafter, x, y), EXACT(fma, x, y, z);
  EXACT(ldexp, x, n), EXACT(scalbn, x, n), EXACT(scalbln, x, n);
  STANDARD(exp, x), STANDARD(exp2, x), STANDARD(expm1, x), STANDARD(pow, x, y), STANDARD(cbrt, x), STANDARD(hypot, x, y);
  STANDARD(log, x), STANDARD(log2, x), STANDARD(log10, x), STANDARD(log1p, x), STANDARD(erf, x), STANDARD(erfc, x);
  STANDARD(sin, small), STANDARD(cos, small), STANDARD(tan, small), STANDARD(asin, x), STANDARD(acos, x), STANDARD(atan, x);
  STANDARD(sinh, x), STANDARD(cosh, x), STANDARD(tanh, x), STANDARD(asinh, x), STANDARD(acosh, x), STANDARD(atanh, x);
  STANDARD(atan2, x, y), STANDARD(lgamma, x), STANDARD(tgamma, small);
  CUDAS(rsqrt, x), CUDAS(rcbrt, x), CUDAS(exp10, x), CUDAS(sinpi, x), CUDAS(cospi, x), CUDAS(erfcx, x);
  CUDAS(erfinv, x), CUDAS(erfcinv, x), CUDAS(normcdf, x), CUDAS(normcdfinv, x);
  NOTE(near(erfinv(erf(1. * small)), small)), NOTE(near(erfcinv(erfc(2. * small + 3)), 2. * small + 3));
  NOTE(near(normcdfinv(normcdf(2. * small)), 2. * small)), NOTE(near(erfcx(small + 9.), exp(pow(small + 9., 2)) * erfc(small + 9.)));
  NOTE(near(sinpi(1. * small), sin(small * CUDART_PI))), NOTE(near(rsqrt(small + 3.), 1 / sqrt(small + 3.)));

  int exponent;
  float whole;
  NOTE(frexp(small, &exponent)), NOTE(exponent), NOTE(modf(x, &whole)), NOTE(whole);
  NOTE(remquo(small * 9, 1.25f, &exponent)), NOTE(exponent % 8);
  NOTE(!!isnan(x)), NOTE(!!isinf(x)), NOTE(!!isfinite(x)), NOTE(!!signbit(small)), NOTE(std::isnan(1. * x)), NOTE(std::isinf(x));
  NOTE(nan("")), NOTE(nanf(""));

  // Mixed arguments decide the result's type.
  NOTE(sizeof pow(x, 2)), NOTE(sizeof std::pow(x, 2)), NOTE(sizeof pow(x, 2.)), NOTE(sizeof pow(2, n)), NOTE(sizeof pow(d, 2u));
  NOTE(near(pow(small, n), pow(1. * small, 1. * n))), NOTE((int)pow(2, n + 4)), NOTE(near(pow(small, 2), small * small));
  NOTE(sqrt(u)), NOTE(floor(i)), NOTE(round(i)), NOTE(fabs(n)), NOTE(fmax(small, 0.25)), NOTE(fmin(small, 1)), NOTE(fmod(small, 2));
  NOTE(sizeof log2(u)), NOTE(sizeof exp(n)), NOTE(sizeof atan2(x, d)), NOTE(sizeof hypot(n, n)), NOTE(fma(small, 2., 1));
  NOTE(abs(x)), NOTE(abs(d)), NOTE(abs(n)), NOTE(abs(wide | 1)), NOTE(abs((long)wide | 1)), NOTE(abs((short)i)), NOTE(std::abs(x));
  NOTE(min(i, n)), NOTE(max(i, u)), NOTE(min(u, i)), NOTE(max((short)i, (char)n)), NOTE(min(wide, (Cell)u)), NOTE(max((size_t)u, (size_t)i));
  NOTE(min(x, small)), NOTE(max(small, y)), NOTE(min(small, 0.25)), NOTE(max(d, y)), NOTE(umin(u, i)), NOTE(llmax(wide, i));
  NOTE(std::min(i, n)), NOTE(std::max(small, 0.5f));

  const cuFloatComplex a = make_cuComplex(n, i % 8), b = make_cuFloatComplex(u % 8 + 1, n - 1);
  const cuDoubleComplex c = cuComplexFloatToDouble(a), e = make_cuDoubleComplex(cuCimagf(b), cuCrealf(b));
  NOTE(cuCaddf(a, b)), NOTE(cuCsubf(a, b)), NOTE(cuCmulf(a, b)), NOTE(cuConjf(a)), NOTE(cuCfmaf(a, b, b));
  NOTE(cuCadd(c, e)), NOTE(cuCsub(c, e)), NOTE(cuCmul(c, e)), NOTE(cuCfma(c, e, e)), NOTE(cuComplexDoubleToFloat(cuConj(e)));
  NOTE(near(cuCdivf(cuCmulf({3, 5}, b), b).x, 3)), NOTE(near(cuCdiv(cuCmul({3, 5}, e), e).y, 5));
  NOTE(near(cuCabsf({3e30f, 4e30f}), 5e30)), NOTE(near(cuCabs(e), sqrt(e.x * e.x + e.y * e.y)));

  LAYOUT(char), LAYOUT(ushort), LAYOUT(int), LAYOUT(float), LAYOUT(ulong), LAYOUT(longlong), LAYOUT(double);
}

__device__ void deviceOnly(Probe& probe) {
  const float x = probe.real(0), small = (int)probe.random(0) / 1e9f;
  CUDAS(j0, small), CUDAS(j1, small), CUDAS(y0, small), CUDAS(y1, small), CUDAS(jn, 2, small), CUDAS(yn, 2, small);
  CUDAS(cyl_bessel_i0, small), CUDAS(cyl_bessel_i1, small);
  float sine, cosine;
  sincos(small, &sine, &cosine);
  NOTE(near(sine, sinf(small)) && near(cosine, cosf(small)));
  sincospi(small, &sine, &cosine);
  NOTE(near(sine, sinpif(small)) && near(cosine, cospif(small)));
  NOTE(__saturatef(x)), NOTE(near(fdividef(small, 3), small / 3)), NOTE(near(norm3df(small, 2, 3), sqrt(small * small + 13.)));

  NOTE(CUDART_INF_F), NOTE(CUDART_INF), NOTE(bitsAs<int>(CUDART_NAN_F)), NOTE(bitsAs<Cell>(CUDART_NAN)), NOTE(CUDART_NEG_ZERO_F);
  NOTE(CUDART_MIN_DENORM_F), NOTE(CUDART_MAX_NORMAL_F), NOTE(CUDART_PI_F), NOTE(CUDART_PI), NOTE(CUDART_SQRT_HALF_F);
  NOTE(CUDART_L2E_F), NOTE(CUDART_LN2), NOTE(CUDART_SQRT_2PI), NOTE(CUDART_TWO_TO_M126_F), NOTE(CUDART_PI_LO);
}

ON_BOTH_SIDES(bothSides, deviceOnly)

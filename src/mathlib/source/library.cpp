// Gives the library's functions the names under which CUDA compilers call them.
#include "algebraic.h"
#include "bessel.h"
#include "special.h"

#define EXPORT(R, name, parameters, ...) extern "C" R __nv_##name parameters { return __VA_ARGS__; }
// Exports `name` for doubles and `namef` for floats. `T` stands for either.
#define BOTH(R, name, parameters, ...) \
  namespace singles { using T = float; EXPORT(R, name##f, parameters, __VA_ARGS__) } \
  namespace doubles { using T = double; EXPORT(R, name, parameters, __VA_ARGS__) }
#define OF_ONE(name) BOTH(T, name, (T x), name(x))
#define OF_TWO(name) BOTH(T, name, (T x, T y), name(x, y))

OF_ONE(exp) OF_ONE(exp10) OF_ONE(expm1) OF_ONE(log) OF_ONE(log2) OF_ONE(log10) OF_ONE(log1p) OF_TWO(pow)
OF_ONE(sinh) OF_ONE(cosh) OF_ONE(tanh) OF_ONE(asinh) OF_ONE(acosh) OF_ONE(atanh)
EXPORT(double, exp2, (double x), exp2(x))
BOTH(T, powi, (T x, int n), powi(x, n))

OF_ONE(sin) OF_ONE(cos) OF_ONE(tan) OF_ONE(sinpi) OF_ONE(cospi) OF_ONE(asin) OF_ONE(acos) OF_ONE(atan) OF_TWO(atan2)
BOTH(void, sincos, (T x, T* s, T* c), sincos(x, s, c))
BOTH(void, sincospi, (T x, T* s, T* c), sincospi(x, s, c))

OF_ONE(erf) OF_ONE(erfc) OF_ONE(erfcx) OF_ONE(erfinv) OF_ONE(erfcinv) OF_ONE(normcdf) OF_ONE(normcdfinv)
OF_ONE(lgamma) OF_ONE(tgamma)
BOTH(T, j0, (T x), bessel_j(x, 0))
BOTH(T, j1, (T x), bessel_j(x, 1))
BOTH(T, jn, (int n, T x), jn(n, x))
BOTH(T, y0, (T x), bessel_y(x, 0))
BOTH(T, y1, (T x), bessel_y(x, 1))
BOTH(T, yn, (int n, T x), yn(n, x))
BOTH(T, cyl_bessel_i0, (T x), bessel_i(x, 0))
BOTH(T, cyl_bessel_i1, (T x), bessel_i(x, 1))

OF_ONE(floor) OF_ONE(ceil) OF_ONE(trunc) OF_ONE(rint) OF_ONE(round) OF_ONE(logb) OF_ONE(sqrt) OF_ONE(cbrt) OF_ONE(rcbrt)
OF_TWO(fmin) OF_TWO(fmax) OF_TWO(fdim) OF_TWO(fmod) OF_TWO(remainder) OF_TWO(nextafter)
EXPORT(double, rsqrt, (double x), rsqrt(x))
BOTH(T, fabs, (T x), abs(x))
BOTH(T, nearbyint, (T x), rint(x))
BOTH(T, copysign, (T x, T y), with_sign(x, y))
BOTH(T, fma, (T x, T y, T z), fma(x, y, z))
BOTH(T, ldexp, (T x, int n), ldexp(x, n))
BOTH(T, scalbn, (T x, int n), ldexp(x, n))
BOTH(T, frexp, (T x, int* exponent), frexp(x, exponent))
BOTH(T, modf, (T x, T* whole), modf(x, whole))
BOTH(T, remquo, (T x, T y, int* quotient), remquo(x, y, quotient))
BOTH(T, nan, (const char*), not_a_number<T>)
BOTH(int, ilogb, (T x), ilogb(x))

#define LENGTHS(r, reciprocal) \
  BOTH(T, r##hypot, (T x, T y), length_of<reciprocal>(x, y)) \
  BOTH(T, r##norm3d, (T x, T y, T z), length_of<reciprocal>(x, y, z)) \
  BOTH(T, r##norm4d, (T x, T y, T z, T w), length_of<reciprocal>(x, y, z, w)) \
  BOTH(T, r##norm, (int count, const T* elements), length_of_array<reciprocal>(count, elements))
LENGTHS(, false)
LENGTHS(r, true)

#define TEST(single_name, double_name, test) \
  EXPORT(int, single_name, (float x), test(x)) \
  EXPORT(int, double_name, (double x), test(x))
TEST(isnanf, isnand, is_nan)
TEST(isinff, isinfd, is_infinite)
TEST(finitef, isfinited, is_finite)
TEST(signbitf, signbitd, sign_of)

#ifdef __NVPTX__
#include "intrinsics.h"
#endif

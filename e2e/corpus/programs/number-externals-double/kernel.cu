// The maths functions of doubles, left as __nv_* externals. The expected results are libdevice's.
using T = double;
extern "C" __device__ T __nv_powi(T, int);

#define KERNEL(name, ...) \
  extern "C" __global__ void name(const T* in, T* out) { \
    int i = threadIdx.x, n = i % 7 - 2, whole; \
    T x = in[i], y = in[(11 * i + 5) % blockDim.x], other, second; \
    const T results[] = {__VA_ARGS__}; \
    for (T result : results) out[i] = result, out += blockDim.x; \
  }

KERNEL(exact, floor(x), ceil(x), trunc(x), rint(x), round(x), fdim(x, y), logb(x), T(ilogb(x) / 256 + ilogb(x) % 256),
       ldexp(x, 5 * n), frexp(x, &whole), T(whole), modf(x, &other), other, nextafter(x, y), fmod(x, y), remainder(x, y),
       T(isnan(x) + 2 * isinf(x) + 4 * isfinite(x)))
KERNEL(exponentials, exp(x), exp2(x), exp10(x), expm1(x), sinh(x), cosh(x), tanh(x))
KERNEL(logarithms, log(x), log2(x), log10(x), log1p(x), asinh(x), acosh(x), atanh(x))
KERNEL(powers, pow(x, y), cbrt(x), rcbrt(x), sqrt(x), rsqrt(x), hypot(x, y), rnorm3d(x, y, n))
KERNEL(circular, sin(x), cos(x), tan(x), sinpi(x), cospi(x))
KERNEL(pairs, (sincos(x, &other, &second), other), second, (sincospi(x, &other, &second), other), second)
KERNEL(mixed, remquo(x, y, &whole), T(isfinite(x) && y != 0 && y == y ? whole % 8 : 0), __nv_powi(x, n),
       norm(5, in + i % 59), rhypot(x, y))
KERNEL(angles, asin(x), acos(x), atan(x), atan2(x, y))
KERNEL(errors, erf(x), erfc(x), erfcx(x), normcdf(x), erfinv(x), erfcinv(x), normcdfinv(x))
KERNEL(gammas, tgamma(x))
// Near its zeros below -2, only an absolute error can be asked of it.
KERNEL(log_gammas, lgamma(x))
KERNEL(bessel_first, j0(x), j1(x), jn(n + 1, x), cyl_bessel_i0(x), cyl_bessel_i1(x))
KERNEL(bessel_second, y0(x), y1(x), yn(n + 1, x))

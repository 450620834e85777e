// The maths functions of floats, left as __nv_* externals. The expected results are libdevice's.
using T = float;
extern "C" __device__ T __nv_powif(T, int);

#define KERNEL(name, ...) \
  extern "C" __global__ void name(const T* in, T* out) { \
    int i = threadIdx.x, n = i % 7 - 2, whole; \
    T x = in[i], y = in[(11 * i + 5) % blockDim.x], other, second; \
    const T results[] = {__VA_ARGS__}; \
    for (T result : results) out[i] = result, out += blockDim.x; \
  }

KERNEL(exact, floorf(x), ceilf(x), truncf(x), rintf(x), roundf(x), fdimf(x, y), logbf(x), T(ilogbf(x) / 256 + ilogbf(x) % 256),
       ldexpf(x, 5 * n), frexpf(x, &whole), T(whole), modff(x, &other), other, nextafterf(x, y), fmodf(x, y), remainderf(x, y),
       T(isnan(x) + 2 * isinf(x) + 4 * isfinite(x)))
KERNEL(exponentials, expf(x), exp2f(x), exp10f(x), expm1f(x), sinhf(x), coshf(x), tanhf(x))
KERNEL(logarithms, logf(x), log2f(x), log10f(x), log1pf(x), asinhf(x), acoshf(x), atanhf(x))
KERNEL(powers, powf(x, y), cbrtf(x), rcbrtf(x), sqrtf(x), rsqrtf(x), hypotf(x, y), rnorm3df(x, y, n))
KERNEL(circular, sinf(x), cosf(x), tanf(x), sinpif(x), cospif(x))
KERNEL(pairs, (sincosf(x, &other, &second), other), second, (sincospif(x, &other, &second), other), second)
KERNEL(mixed, remquof(x, y, &whole), T(isfinite(x) && y != 0 && y == y ? whole % 8 : 0), __nv_powif(x, n),
       normf(5, in + i % 59), rhypotf(x, y))
KERNEL(angles, asinf(x), acosf(x), atanf(x), atan2f(x, y))
KERNEL(errors, erff(x), erfcf(x), erfcxf(x), normcdff(x), erfinvf(x), erfcinvf(x), normcdfinvf(x))
KERNEL(gammas, tgammaf(x))
// Near its zeros below -2, only an absolute error can be asked of it.
KERNEL(log_gammas, lgammaf(x))
KERNEL(bessel_first, j0f(x), j1f(x), jnf(n + 1, x), cyl_bessel_i0f(x), cyl_bessel_i1f(x))
KERNEL(bessel_second, y0f(x), y1f(x), ynf(n + 1, x))

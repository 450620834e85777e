// Rounding, remainders, powers and norms of doubles, left as __nv_* externals. The expected results are libdevice's.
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
KERNEL(powers, pow(x, y), cbrt(x), rcbrt(x), sqrt(x), rsqrt(x), hypot(x, y), rnorm3d(x, y, n))
KERNEL(mixed, remquo(x, y, &whole), T(isfinite(x) && y != 0 && y == y ? whole % 8 : 0), __nv_powi(x, n),
       norm(5, in + i % 59), rhypot(x, y))

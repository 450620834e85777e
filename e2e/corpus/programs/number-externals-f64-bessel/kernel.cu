// Bessel functions of doubles, left as __nv_* externals. The expected results are libdevice's.
using T = double;

#define KERNEL(name, ...) \
  extern "C" __global__ void name(const T* in, T* out) { \
    int i = threadIdx.x, n = i % 7 - 2, whole; \
    T x = in[i], y = in[(11 * i + 5) % blockDim.x], other, second; \
    const T results[] = {__VA_ARGS__}; \
    for (T result : results) out[i] = result, out += blockDim.x; \
  }

KERNEL(bessel_first, j0(x), j1(x), jn(n + 1, x), cyl_bessel_i0(x), cyl_bessel_i1(x))
KERNEL(bessel_second, y0(x), y1(x), yn(n + 1, x))

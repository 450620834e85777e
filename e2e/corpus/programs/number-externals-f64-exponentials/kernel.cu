// Exponentials and logarithms of doubles, left as __nv_* externals. The expected results are libdevice's.
using T = double;

#define KERNEL(name, ...) \
  extern "C" __global__ void name(const T* in, T* out) { \
    int i = threadIdx.x, n = i % 7 - 2, whole; \
    T x = in[i], y = in[(11 * i + 5) % blockDim.x], other, second; \
    const T results[] = {__VA_ARGS__}; \
    for (T result : results) out[i] = result, out += blockDim.x; \
  }

KERNEL(exponentials, exp(x), exp2(x), exp10(x), expm1(x), sinh(x), cosh(x), tanh(x))
KERNEL(logarithms, log(x), log2(x), log10(x), log1p(x), asinh(x), acosh(x), atanh(x))

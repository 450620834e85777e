// The circular functions of doubles, left as __nv_* externals. The expected results are libdevice's.
using T = double;

#define KERNEL(name, ...) \
  extern "C" __global__ void name(const T* in, T* out) { \
    int i = threadIdx.x, n = i % 7 - 2, whole; \
    T x = in[i], y = in[(11 * i + 5) % blockDim.x], other, second; \
    const T results[] = {__VA_ARGS__}; \
    for (T result : results) out[i] = result, out += blockDim.x; \
  }

KERNEL(circular, sin(x), cos(x), tan(x), sinpi(x), cospi(x))
KERNEL(pairs, (sincos(x, &other, &second), other), second, (sincospi(x, &other, &second), other), second)
KERNEL(angles, asin(x), acos(x), atan(x), atan2(x, y))

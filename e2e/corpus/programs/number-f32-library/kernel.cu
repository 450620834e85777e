// The single-precision maths library, whose accuracy rests on fused multiply-adds.
#define EACH(name, first, second, third, fourth)                              \
  extern "C" __global__ void name(const float* x, const float* y, float* out) { \
    float a = x[threadIdx.x], b = y[threadIdx.x];                             \
    reinterpret_cast<float4*>(out)[threadIdx.x] = {first, second, third, fourth}; \
  }

EACH(growth, expf(a), expm1f(b), exp10f(0.4f * a), sinhf(a))
EACH(logarithms, logf(1 + b), log1pf(b), log2f(fabsf(a)), powf(1 + b, a))
EACH(angles, atan2f(a, b), asinf(b), acosf(b), sinpif(a))
EACH(special, erff(b), erfcf(0.1f * a), erfinvf(b), tanhf(b))
EACH(roots, cbrtf(a), hypotf(a, b), fmodf(a, b), remainderf(a, b))

// Integer, conversion, rounding and fast intrinsics, left as __nv_* externals. The expected results are libdevice's.
#define KERNEL(name, T, ...) \
  extern "C" __global__ void name(const long long* words, const float* floats, T* out) { \
    int i = threadIdx.x; \
    long long p = words[i] >> i, q = words[i ^ 1]; \
    int a = p, b = q; \
    float x = floats[i], y = floats[i ^ 1]; \
    double d = x * 1000.1; \
    const T results[] = {__VA_ARGS__}; \
    for (T result : results) out[i] = result, out += blockDim.x; \
  }
using Long = long long;

KERNEL(integers, Long, __clz(a), __clzll(p), __ffs(a), __ffsll(p << i), __popc(a), __popcll(p), __brev(a), Long(__brevll(p)),
       __byte_perm(a, b, q >> 32), __mulhi(a, b), __umulhi(a, b), __mul64hi(p, q), Long(__umul64hi(p, q)), __mul24(a, b),
       __umul24(a, b), __sad(a, b, i), __usad(a, b, i), __hadd(a, b), __rhadd(a, b), __uhadd(a, b), __urhadd(a, b), abs(a),
       llabs(p), min(a, b), umax(a, b), llmin(p, q), __float2int_rd(x), __float2uint_ru(x), __float2ll_rn(x), llroundf(x),
       __double2int_ru(d), __double2ll_rd(d), llround(d), llrint(d), __double2hiint(d), __double2loint(d), __float_as_int(x))
KERNEL(rounded, double, __fadd_rd(x, y), __fmul_ru(x, y), __fdiv_rz(x, y), __fmaf_ru(x, y, x), __fsqrt_rd(x), __frcp_ru(x),
       __frsqrt_rn(x), __saturatef(x), __int2float_rz(a), __ull2float_ru(q), __double2float_rd(d), __ll2double_rz(q),
       __dadd_ru(d, 0.1), __dmul_rd(d, d), __hiloint2double(a & 0x4fffffff, b))
KERNEL(fast, float, __expf(x), __exp10f(x), __logf(x), __log2f(x), __log10f(x), __powf(x, y), __sinf(x), __cosf(x),
       __tanf(x / 4), __fdividef(x, y))

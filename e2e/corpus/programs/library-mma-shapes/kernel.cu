// The rarer shapes and types of mma, and stmatrix. Masks keep the floats short enough to be summed exactly.
struct Mask { unsigned keep, set; };
#define ANY (Mask{~0u, 0})
#define NEAR_LIMITS (Mask{0x8000ffff, 0})
#define F16 (Mask{0x86008600, 0x38003800})
#define F32 (Mask{0x80f00000, 0x40000000})
#define E4M3 (Mask{0x8c8c8c8c, 0x30303030})
#define E4M3_TINY (Mask{0x8f8f8f8f, 0})
#define E5M2 (Mask{0x86868686, 0x38383838})

#define D2 "{%0, %1}, "
#define D4 "{%0, %1, %2, %3}, "
#define D8 "{%0, %1, %2, %3, %4, %5, %6, %7}, "
#define A1_B1 "{%8}, {%12}, "
#define A2_B1 "{%8, %9}, {%12}, "
#define A2_B2 "{%8, %9}, {%12, %13}, "
#define A4_B2 "{%8, %9, %10, %11}, {%12, %13}, "
#define C2 "{%14, %15};"
#define C4 "{%14, %15, %16, %17};"
#define C8 "{%14, %15, %16, %17, %18, %19, %20, %21};"

__device__ unsigned masked(const unsigned* words, int index, Mask mask) {
  unsigned word = words[32 * index + threadIdx.x] & mask.keep | mask.set;
  return mask.keep == NEAR_LIMITS.keep && (int)word >= 0 ? 0x7fffffff - word : word;
}

#define A(i, mask) "r"(masked(words, i, mask))
#define MMA(form, operands, a, b, c) { \
    unsigned d[8] = {}, sum = 0; \
    asm("mma.sync.aligned." form " " operands \
        : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]), "+r"(d[4]), "+r"(d[5]), "+r"(d[6]), "+r"(d[7]) \
        : A(0, a), A(1, a), A(2, a), A(3, a), A(4, b), A(5, b), \
          A(6, c), A(7, c), A(8, c), A(9, c), A(10, c), A(11, c), A(12, c), A(13, c)); \
    for (unsigned word : d) sum = 1000003 * sum + (word ^ word >> 15); \
    out[threadIdx.x] = sum; \
    out += 32; \
  }

extern "C" __global__ void quads(const unsigned* words, unsigned* out) {
  MMA("m8n8k4.row.col.f16.f16.f16.f16", D4 A2_B2 C4, F16, F16, F16)
  MMA("m8n8k4.col.row.f32.f16.f16.f32", D8 A2_B2 C8, F16, F16, F32)
  MMA("m8n8k4.row.row.f32.f16.f16.f16", D8 A2_B2 C4, F16, F16, F16)
}

extern "C" __global__ void bytes(const unsigned* words, unsigned* out) {
  MMA("m16n8k32.row.col.f32.e4m3.e5m2.f32", D4 A4_B2 C4, E4M3, E5M2, F32)
  MMA("m16n8k16.row.col.f32.e5m2.e4m3.f32", D4 A2_B1 C4, E5M2, E4M3_TINY, F32)
  MMA("m16n8k16.row.col.f16.e4m3.e4m3.f16", D2 A2_B1 C2, E4M3, E4M3, F16)
  MMA("m8n8k16.row.col.s32.s8.u8.s32", D2 A1_B1 C2, ANY, ANY, NEAR_LIMITS)
  MMA("m16n8k16.row.col.satfinite.s32.s8.s8.s32", D4 A2_B1 C4, ANY, ANY, NEAR_LIMITS)
}

extern "C" __global__ void sub_byte(const unsigned* words, unsigned* out) {
  MMA("m8n8k32.row.col.s32.u4.s4.s32", D2 A1_B1 C2, ANY, ANY, ANY)
  MMA("m16n8k32.row.col.s32.s4.s4.s32", D4 A2_B1 C4, ANY, ANY, ANY)
  MMA("m16n8k64.row.col.s32.s4.u4.s32", D4 A4_B2 C4, ANY, ANY, ANY)
  MMA("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", D2 A1_B1 C2, ANY, ANY, ANY)
  MMA("m16n8k256.row.col.s32.b1.b1.s32.and.popc", D4 A4_B2 C4, ANY, ANY, ANY)
}

extern "C" __global__ void doubles(const double4* in, double4* out) {
  double4 v = in[threadIdx.x], d;
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%4, %5};"
      : "=d"(d.x), "=d"(d.y) : "d"(v.x), "d"(v.y), "d"(v.z), "d"(v.w));
  asm("mma.sync.aligned.m8n8k4.row.col.rm.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%4, %5};"
      : "=d"(d.z), "=d"(d.w) : "d"(v.x), "d"(v.y), "d"(v.z), "d"(v.w));
  out[threadIdx.x] = d;
}

extern "C" __global__ void stores(const uint4* in, uint4* out) {
  __shared__ uint4 rows[64];
  uint4 v = in[threadIdx.x];
  rows[32 + threadIdx.x] = v;
  __syncwarp();
  unsigned row = __cvta_generic_to_shared(rows + threadIdx.x * 5 % 32);
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};"
               :: "r"(row), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w) : "memory");
  asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0 + 512], {%1, %2};"
               :: "r"(row), "r"(v.w), "r"(v.x) : "memory");
  __syncwarp();
  out[threadIdx.x] = rows[threadIdx.x];
  out[32 + threadIdx.x] = rows[32 + threadIdx.x];
}

// A number-theoretic transform with 128-bit products, and 256-bit sums and products through the carry flag.
#include <stdint.h>
constexpr uint64_t PRIME = 0xffffffff00000001;

__device__ uint64_t times(uint64_t a, uint64_t b) { return (unsigned __int128)a * b % PRIME; }
__device__ uint64_t plus(uint64_t a, uint64_t b) { return a >= PRIME - b ? a - (PRIME - b) : a + b; }

extern "C" __global__ void transform(uint64_t* values, const uint64_t* roots) {
  __shared__ uint64_t x[64];
  unsigned t = threadIdx.x;
  for (unsigned i = t; i < 64; i += 32) x[__brev(i) >> 26] = values[i] * 0x9e3779b97f4a7c15 % PRIME;
  for (unsigned half = 1; half < 64; half *= 2) {
    __syncwarp();
    unsigned k = t % half, at = t / half * 2 * half + k;
    uint64_t even = x[at], odd = times(x[at + half], roots[k * 32 / half]);
    x[at] = plus(even, odd), x[at + half] = plus(even, odd ? PRIME - odd : 0);
  }
  __syncwarp();
  values[t] = x[t], values[t + 32] = x[t + 32];
}

extern "C" __global__ void multiply(const uint64_t* in, uint64_t* out) {
  const uint64_t *a = in + threadIdx.x, *b = in + 60 - threadIdx.x;
  uint64_t low = 0, middle = 0, high = 0;
  for (int column = 0; column < 8; column++) {
    for (int i = max(0, column - 3); i <= min(3, column); i++)
      asm("mad.lo.cc.u64 %0, %3, %4, %0; madc.hi.cc.u64 %1, %3, %4, %1; addc.u64 %2, %2, 0;"
          : "+l"(low), "+l"(middle), "+l"(high) : "l"(a[i]), "l"(b[column - i]));
    out[threadIdx.x * 8 + column] = low;
    low = middle, middle = high, high = 0;
  }
}

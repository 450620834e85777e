// The cuRAND device API: Philox and XORWOW states kept between launches, and uniform, normal and double draws.
#include <curand_kernel.h>

extern "C" __global__ void seed(curandStatePhilox4_32_10_t* philox, curandState* xorwow, unsigned long long seed) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(seed, i, 3 * i, philox + i);
  curand_init(seed + i, 0, 0, xorwow + i);
}

extern "C" __global__ void walk(curandStatePhilox4_32_10_t* philox, curandState* xorwow, unsigned* bits, float* price, double* exact) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  curandState local = xorwow[i];
  for (int step = 0; step < 5; step++) price[i] *= expf(0.01f + 0.1f * curand_normal(&local));
  bits[i] ^= curand(philox + i) + curand4(philox + i).z + curand(&local);
  exact[i] += curand_uniform_double(philox + i);
  xorwow[i] = local;
}

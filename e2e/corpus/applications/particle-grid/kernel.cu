// Particles binned by Morton code into linked cells, with float bounds by integer atomics and fixed-point forces.
__device__ unsigned spread(unsigned v) { return (v & 1) | (v & 2) << 2; }
__device__ unsigned cell_of(int3 c) { return spread(c.x & 3) | spread(c.y & 3) << 1 | spread(c.z & 3) << 2; }
__device__ int3 locate(float4 p) { return make_int3(floorf(p.x * 2), floorf(p.y * 2), floorf(p.z * 2)); }

__device__ void atomic_least(float* at, float value) {
  if (signbit(value)) atomicMax((unsigned*)at, __float_as_uint(value));
  else atomicMin((int*)at, __float_as_int(value));
}

__device__ void atomic_greatest(float* at, float value) {
  int old = *(int*)at, assumed;
  do {
    assumed = old;
    old = atomicCAS((int*)at, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (assumed != old);
}

extern "C" __global__ void bin(const float4* particles, int* heads, int* next, float* bounds, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 p = particles[i];
  next[i] = atomicExch(heads + cell_of(locate(p)), i);
  atomic_least(bounds, p.x);
  atomic_greatest(bounds + 1, p.y);
}

extern "C" __global__ void collide(const float4* particles, const int* heads, const int* next, float* density, unsigned long long* push, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 p = particles[i];
  int3 home = locate(p);
  for (int z = -1; z <= 1; z++)
    for (int y = -1; y <= 1; y++)
      for (int x = -1; x <= 1; x++)
        for (int j = heads[cell_of({home.x + x, home.y + y, home.z + z})]; j != -1; j = next[j]) {
          if (j <= i) continue;
          float4 q = __ldg(particles + j);
          float weight = __saturatef(1 - 2 * norm3df(p.x - q.x, p.y - q.y, p.z - q.z));
          atomicAdd(density + i, weight * weight), atomicAdd(density + j, weight * weight);
          long long force = (long long)((p.w - q.w) * 0x100000000);
          atomicAdd(push + i, force), atomicAdd(push + j, -force);
        }
}

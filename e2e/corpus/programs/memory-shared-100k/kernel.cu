// Each block fills 100 KB of dynamic shared memory, then reads it in another order and counts into it.
extern "C" __global__ void scatter(const unsigned* seeds, unsigned* out, int words) {
  extern __shared__ unsigned tile[];
  unsigned seed = seeds[blockIdx.x], sum = 0;
  for (int k = threadIdx.x; k < words; k += blockDim.x) tile[k] = (k + seed) * 2654435761u;
  __syncthreads();
  for (int k = threadIdx.x; k < words; k += blockDim.x) sum = 31 * sum + tile[(k * 7919u + seed) % words];
  __syncthreads();
  atomicAdd(&tile[words - 1 - threadIdx.x % 16], sum);
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum ^ tile[words - 1 - threadIdx.x];
}

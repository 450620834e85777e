// Every warp frees the block that only one thread allocated.
// nvcc-flags: -lineinfo
extern "C" __global__ void scratch(int* out) {
  __shared__ int* block;
  if (threadIdx.x == 0) block = (int*)malloc(256);
  __syncthreads();
  block[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = block[63 - threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) free(block);
  __syncthreads();
  if (threadIdx.x == 32) free(block);  // bug: freed
}

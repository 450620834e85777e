// The launch asks for too little dynamic shared memory.
// nvcc-flags: -lineinfo
extern "C" __global__ void spread(int* out) {
  extern __shared__ int tile[];
  tile[64 * threadIdx.x] = threadIdx.x;  // bug: out-of-bounds
  __syncthreads();
  out[threadIdx.x] = tile[64 * (63 - threadIdx.x)];
}

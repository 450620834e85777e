// Blocks of a cooperative launch that wait for each other with no library.
#define KERNEL(name) extern "C" __global__ void name(unsigned* state, volatile unsigned* out, int n)

__device__ void meet(unsigned* arrivals, unsigned goal) {
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd(arrivals, 1);
    while (atomicCAS(arrivals, 0, 0) < goal) {}
  }
  __syncthreads();
  __threadfence();
}

KERNEL(counting_barrier) {
  unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, value = thread;
  for (int round = 0; round < n; round++) {
    out[thread] = value;
    meet(state, (2 * round + 1) * gridDim.x);
    value = 3 * value + out[(thread + 37) % (gridDim.x * blockDim.x)];
    meet(state, (2 * round + 2) * gridDim.x);
  }
  out[thread] = value;
}

// Xiao and Feng's, with no atomic: the threads of block 0 each watch one block.
KERNEL(flag_barrier) {
  volatile unsigned *arrived = state, *released = state + gridDim.x;
  out[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x + threadIdx.x;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) arrived[blockIdx.x] = n;
  if (blockIdx.x == 0) {
    if (threadIdx.x < gridDim.x)
      while (arrived[threadIdx.x] != n) {}
    __threadfence();
    __syncthreads();
    if (threadIdx.x < gridDim.x) released[threadIdx.x] = n;
  }
  if (threadIdx.x == 0)
    while (released[blockIdx.x] != n) {}
  __syncthreads();
  __threadfence();
  out[(gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] = out[(gridDim.x - 1 - blockIdx.x) * blockDim.x + threadIdx.x];
}

KERNEL(backward_relay) {
  volatile unsigned* flags = state;
  unsigned seen = blockIdx.x + 1 == gridDim.x;
  while (__syncthreads_or(!seen)) seen = seen ? seen : flags[blockIdx.x + 1];
  out[blockIdx.x * blockDim.x + threadIdx.x] = seen;
  if (threadIdx.x == 0) flags[blockIdx.x] = seen * n;
}

// Kernels that look like bugs and are not.
// nvcc-flags: -lineinfo
#include <cuda/barrier>

extern "C" __global__ void guess_then_swap(const int* in, int* largest, float* product) {
  int value = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (value > *largest) atomicMax(largest, value);
  int old = *(int*)product, assumed;
  do {
    assumed = old;
    old = atomicCAS((int*)product, assumed, __float_as_int(-__int_as_float(assumed)));
  } while (old != assumed);
}

extern "C" __global__ void same_value(const int* in, int* found) {
  __shared__ int any;
  any = 0;
  __syncthreads();
  if (in[threadIdx.x] % 7 == 0) any = 1;
  __syncthreads();
  if (any) *found = 1;
}

extern "C" __global__ void spin_lock(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  *count += 1;
  __threadfence();
  atomicExch(lock, 0);
}

// Each block waits for the one after it, so all must be resident.
extern "C" __global__ void chain(volatile int* ready, int* sums) {
  int b = blockIdx.x, last = gridDim.x - 1;
  if (threadIdx.x == 0 && b < last) while (ready[b + 1] == 0) {}
  __threadfence();
  __syncthreads();
  sums[64 * b + threadIdx.x] = 1 + (b < last ? sums[64 * (b + 1) + 63 - threadIdx.x] : 0);
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) ready[b] = 1;
}

extern "C" __global__ void patience(volatile int* never, int* tries) {
  int k = 0;
  while (k < 3000 && *never == 0) ++k;
  *tries = k;
}

extern "C" __global__ void split_barrier(int* out) {
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int slots[64];
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  int value = threadIdx.x;
  for (int round = 0; round < 3; ++round) {
    slots[threadIdx.x] = value;
    barrier.arrive_and_wait();
    value += slots[(threadIdx.x + 33) & 63];
    barrier.arrive_and_wait();
  }
  out[threadIdx.x] = value;
}

struct Padded {
  char tag;
  double value;
  int spare[3];
};

__device__ __noinline__ Padded doubled(Padded p) {
  p.value *= 2;
  return p;
}

extern "C" __global__ void padding(int* out) {
  Padded p;
  p.tag = 1;
  p.value = threadIdx.x;
  Padded q = doubled(p);
  out[threadIdx.x] = q.tag + q.value;
}

extern "C" __global__ void neighbouring_bytes(unsigned char* out) {
  __shared__ unsigned char bytes[64];
  bytes[threadIdx.x] = threadIdx.x;
  if (threadIdx.x >= 48) return;
  __syncthreads();
  out[threadIdx.x] = bytes[47 - threadIdx.x];
}

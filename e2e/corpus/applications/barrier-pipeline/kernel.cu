// Producer and consumer warps on cuda::barrier, and a two-stage cuda::pipeline of asynchronous copies.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#pragma nv_diag_suppress static_var_with_dynamic_init
using Barrier = cuda::barrier<cuda::thread_scope_block>;

extern "C" __global__ void specialised(const int* in, int* out, int batches) {
  __shared__ Barrier empty[2], full[2];
  __shared__ int buffer[2][32];
  int lane = threadIdx.x % 32;
  if (threadIdx.x < 2) init(empty + threadIdx.x, blockDim.x), init(full + threadIdx.x, blockDim.x);
  __syncthreads();
  if (threadIdx.x < 32) {
    for (int b = 0; b < batches; b++) {
      empty[b % 2].arrive_and_wait();
      buffer[b % 2][lane] = in[b * 32 + lane] + blockIdx.x;
      (void)full[b % 2].arrive();
    }
    return;
  }
  (void)empty[0].arrive();
  (void)empty[1].arrive();
  int sum = 0;
  for (int b = 0; b < batches; b++) {
    full[b % 2].arrive_and_wait();
    sum = sum * 3 + buffer[b % 2][(lane + threadIdx.x / 32) % 32];
    (void)empty[b % 2].arrive();
  }
  out[blockIdx.x * 64 + threadIdx.x - 32] = sum;
}

extern "C" __global__ void staged(const int* in, int* out, int batches) {
  __shared__ alignas(16) int buffer[2][64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int used = 0, fetched = 0; used < batches; used++) {
    for (; fetched < batches && fetched < used + 2; fetched++) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, buffer[fetched % 2], in + fetched * 64, sizeof buffer[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sum = sum * 5 + buffer[used % 2][63 - threadIdx.x];
    pipeline.consumer_release();
  }
  out[threadIdx.x] = sum;
}

// The ways in which libcu++ waits.
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/semaphore>
#include <new>

#define KERNEL(name) extern "C" __global__ void name(unsigned* state, volatile unsigned* out, int n)
constexpr auto scope = cuda::thread_scope_device;
using Cell = cuda::atomic_ref<unsigned, scope>;

template <class T> __device__ T& construct(unsigned* state, int count) {
  if (threadIdx.x == 0) new (state) T(count);
  __syncthreads();
  return *(T*)state;
}

KERNEL(wait_and_notify) {
  Cell own(state[threadIdx.x]), next(state[threadIdx.x + 1]);
  if (threadIdx.x + 1 < blockDim.x) next.wait(0);
  own.store(out[threadIdx.x] = 3 * next.load() + 1);
  own.notify_all();
}

KERNEL(binary_semaphore) {
  auto& semaphore = construct<cuda::binary_semaphore<scope>>(state, 1);
  semaphore.acquire();
  out[0] = out[0] + threadIdx.x;
  semaphore.release();
}

KERNEL(counting_semaphore) {
  auto& semaphore = construct<cuda::counting_semaphore<scope>>(state, n);
  Cell inside(state[8]);
  semaphore.acquire();
  out[threadIdx.x] = 1 + (inside++ >= n);
  inside--;
  semaphore.release();
}

KERNEL(latch) {
  auto& latch = construct<cuda::latch<scope>>(state, blockDim.x);
  state[8 + threadIdx.x] = threadIdx.x * n;
  latch.arrive_and_wait();
  out[threadIdx.x] = state[8 + blockDim.x - 1 - threadIdx.x];
}

KERNEL(barrier) {
  auto& barrier = construct<cuda::barrier<scope>>(state, blockDim.x);
  unsigned value = threadIdx.x;
  for (int round = 0; round < n; round++) {
    state[8 + threadIdx.x] = value;
    barrier.arrive_and_wait();
    value = 3 * value + state[8 + (threadIdx.x + 7) % blockDim.x];
    barrier.arrive_and_wait();
  }
  out[threadIdx.x] = value;
}

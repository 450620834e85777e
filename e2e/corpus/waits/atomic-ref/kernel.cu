// A debug build keeps the expected value in local memory, and reaches the atomic through several calls.
#include <cuda/atomic>

#define KERNEL(name) extern "C" __global__ void name(unsigned* state, volatile unsigned* out, int n)

KERNEL(reference_lock) {
  cuda::atomic_ref<unsigned, cuda::thread_scope_device> word(*state);
  for (unsigned expected = 0; !word.compare_exchange_weak(expected, 1, cuda::memory_order_acquire);) expected = 0;
  out[0] = out[0] + threadIdx.x;
  word.store(0, cuda::memory_order_release);
}

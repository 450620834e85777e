// A fence of block scope does not publish to another block.
// nvcc-flags: -lineinfo
extern "C" __global__ void pass(int* message, int* ready, int* out) {
  if (blockIdx.x == 0) {
    *message = 42;  // bug: race
    __threadfence_block();
    atomicExch(ready, 1);
  } else {
    while (atomicAdd(ready, 0) == 0) {}
    __threadfence();
    int received = *message;  // bug: race
    *out = received;
  }
}

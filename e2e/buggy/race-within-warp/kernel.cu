// Lanes exchange values through shared memory without __syncwarp.
// nvcc-flags: -lineinfo
extern "C" __global__ void rotate(int* out) {
  __shared__ int slots[32];
  slots[threadIdx.x] = threadIdx.x + 1;  // bug: race
  int next = slots[(threadIdx.x + 1) & 31];  // bug: race
  out[threadIdx.x] = next;
}

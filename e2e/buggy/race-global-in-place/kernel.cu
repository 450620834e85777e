// A stencil is updated in place, so a block reads cells that its neighbour writes.
// nvcc-flags: -lineinfo
extern "C" __global__ void smooth(int* cells, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int right = cells[min(i + 1, n - 1)];  // bug: race
  __syncthreads();
  cells[i] = 3 * right;  // bug: race
}

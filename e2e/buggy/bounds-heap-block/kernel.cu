// A block from malloc is sized in elements instead of bytes.
// nvcc-flags: -lineinfo
extern "C" __global__ void squares(int** rows, int n) {
  int* row = (int*)malloc(n);
  rows[threadIdx.x] = row;
  for (int k = 0; k < n; ++k) row[k] = k * k;  // bug: out-of-bounds
}

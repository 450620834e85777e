// 1024-cubed matrix product in doubles through 16 x 16 shared tiles.
constexpr int TILE = 16;

extern "C" __global__ void dgemm(const double* __restrict__ A, const double* __restrict__ B, double* C, int n) {
  __shared__ double a[TILE][TILE], b[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * TILE + ty, column = blockIdx.x * TILE + tx;
  double sum = 0.0;
  for (int first = 0; first < n; first += TILE) {
    a[ty][tx] = A[row * n + first + tx];
    b[ty][tx] = B[(first + ty) * n + column];
    __syncthreads();
#pragma unroll 2
    for (int k = 0; k < TILE; ++k) sum += a[ty][k] * b[k][tx];
    __syncthreads();
  }
  C[row * n + column] = sum;
}

// This kernel is right, but slow. Press Profile to
// see why, then make each row of the tile one element
// longer.
__global__ void transpose(float* out, const float* in,
                          int n) {
  __shared__ float tile[32][32];
  int left = blockIdx.x * 32, top = blockIdx.y * 32;

  for (int row = threadIdx.y; row < 32;
       row += blockDim.y)
    tile[row][threadIdx.x] =
        in[(top + row) * n + left + threadIdx.x];
  __syncthreads();

  for (int row = threadIdx.y; row < 32;
       row += blockDim.y)
    out[(left + row) * n + top + threadIdx.x] =
        tile[threadIdx.x][row];
}

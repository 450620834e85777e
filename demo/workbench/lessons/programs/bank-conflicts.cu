#include <stdio.h>

const int N = 64;

// Transposes a matrix a tile at a time, so that it both reads and
// writes global memory along rows.
__global__ void transpose(const float* in, float* out) {
  __shared__ float tile[32][32];
  int x = threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 32;

  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    tile[y][x] = in[(top + y) * N + left + x];
  __syncthreads();

  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    out[(left + y) * N + top + x] = tile[x][y];
}

int main() {
  float host[N * N];
  for (int i = 0; i < N * N; i++) host[i] = i;
  float *in, *out;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);

  transpose<<<dim3(N / 32, N / 32), dim3(32, 8)>>>(in, out);

  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("the first row begins %g, %g, %g\n", host[0], host[1], host[2]);
}

#include <stdio.h>

const int N = 64;

// Brightens a picture of N by N pixels, which is stored row after row.
__global__ void brighten(const float* in, float* out) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y * blockDim.y + threadIdx.y;
  out[row * N + column] = in[row * N + column] + 10;
}

int main() {
  float host[N * N];
  for (int i = 0; i < N * N; i++) host[i] = i;
  float *in, *out;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);

  brighten<<<dim3(N / 32, N / 8), dim3(32, 8)>>>(in, out);

  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("pixel 100 is now %g\n", host[100]);
}

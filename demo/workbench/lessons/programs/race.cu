#include <stdio.h>

const int N = 128;

// Should reverse the values, by way of shared memory.
__global__ void reverse(int* values) {
  __shared__ int staged[N];
  int t = threadIdx.x;
  staged[t] = values[t];
  values[t] = staged[N - 1 - t];
}

int main() {
  int host[N];
  for (int i = 0; i < N; i++) host[i] = i + 1;
  int* values;
  cudaMalloc(&values, sizeof host);
  cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);

  reverse<<<1, N>>>(values);

  cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
  printf("%d, %d ... %d, %d\n", host[0], host[1],
         host[N - 2], host[N - 1]);
}

#include <stdio.h>

const int N = 256;

// Stirs the even elements in one way, and the odd ones in another.
__global__ void stir(unsigned* out, int rounds) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int i = t;  // the element that this thread takes
  unsigned value = i;
  if (i % 2 == 0) {
    for (int r = 0; r < rounds; r++) value = (value * 5 + r) % 1009;
  } else {
    for (int r = 0; r < rounds; r++) value = (value ^ r) + (value >> 3);
  }
  out[i] = value;
}

int main() {
  unsigned* out;
  cudaMalloc(&out, N * sizeof(unsigned));

  stir<<<N / 64, 64>>>(out, 40);

  unsigned host[N];
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("%u, %u, %u ...\n", host[0], host[1], host[2]);
}

// Waves from a ring of sources, added up at each point of a pond.
// The argument is the number of sources. Run it, and look at Memory.
#include <stdlib.h>

__global__ void ripples(float* pond, int width, int height, int sources) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const float turn = 6.2832f, radius = 48, wavelength = 14;
  float sum = 0;
  for (int s = 0; s < sources; s++) {
    float angle = turn * s / sources;
    float dx = x - width / 2 - radius * __sinf(angle);
    float dy = y - height / 2 + radius * __cosf(angle);
    sum += __cosf(turn * sqrtf(dx * dx + dy * dy) / wavelength);
  }
  pond[y * width + x] = sum;
}

int main(int argc, char** argv) {
  const int width = 300, height = 240;
  float* pond;
  cudaMalloc(&pond, width * height * sizeof(float));

  int sources = argc > 1 ? atoi(argv[1]) : 2;
  dim3 block(16, 8), grid((width + 15) / 16, (height + 7) / 8);
  ripples<<<grid, block>>>(pond, width, height, sources);
  return cudaDeviceSynchronize();
}

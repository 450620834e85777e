// Waves from a ring of sources, added up at each
// point of a pond.
__global__ void ripples(float* pond, int width,
                        int height, int sources,
                        float wavelength) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float sum = 0;
#pragma unroll 1
  for (int s = 0; s < sources; s++) {
    float angle = 6.2832f * s / sources;
    float dx = x - width / 2 - 48 * __sinf(angle);
    float dy = y - height / 2 + 48 * __cosf(angle);
    float distance = sqrtf(dx * dx + dy * dy);
    sum += __cosf(6.2832f * distance / wavelength);
  }
  pond[y * width + x] = sum;
}

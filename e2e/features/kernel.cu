// Kernels that fault, print and allocate, for talking-back.test.ts and heap.test.ts.
#include <cassert>
#include <cstdio>

extern "C" __global__ void traps(int* out, int culprit) {
  int i = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (i == culprit) __trap();
  out[i] = i;
}

extern "C" __global__ void asserts(int limit) {
  if (threadIdx.x == limit) printf("about to fail\n");
  assert(threadIdx.x != limit);
}

extern "C" __global__ void asserts_with(const char* text, int line) {
  __assert_fail(text, "made.cu", line, text + 2);
}

__device__ __noinline__ unsigned descend(unsigned depth) {
  return depth == 0 ? 1 : (descend(depth - 1) * 3) ^ depth;
}

extern "C" __global__ void recurses(unsigned* out, unsigned depth) { *out = descend(depth); }

extern "C" __global__ void counts(int lines) {
  for (int line = 0; line < lines; ++line) printf("line %d\n", line);
}

extern "C" __global__ void prints(const char* format, const char* text, int* result) {
  *result = printf(format, 6, -42, text, 2.5, 1LL << 40);
}

extern "C" __global__ void allocates(unsigned char** blocks, const unsigned long long* sizes) {
  if (sizes[threadIdx.x] != 0) blocks[threadIdx.x] = (unsigned char*)malloc(sizes[threadIdx.x]);
}

extern "C" __global__ void frees(unsigned char** blocks, int offset) { free(blocks[threadIdx.x] + offset); }

extern "C" __global__ void reads_surface(cudaSurfaceObject_t surface, int x, float* out) {
  *out = surf2Dread<float>(surface, x, 0);
}

extern "C" __global__ void reads_cubemap(cudaTextureObject_t texture, float* out) {
  *out = texCubemap<float>(texture, 1, 0, 0);
}

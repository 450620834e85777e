#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(call) (printf("%s: %s\n", #call, cudaGetErrorName(call)), (void)cudaGetLastError())

__global__ void fetch(cudaTextureObject_t texture, float* out) { out[threadIdx.x] = tex1Dfetch<float>(texture, 2 * threadIdx.x); }
__global__ void sample(cudaTextureObject_t texture, float* out) { out[threadIdx.x] = tex2D<float>(texture, threadIdx.x + 0.5f, 1.5f); }
__global__ void layer(cudaTextureObject_t texture, float* out) { out[threadIdx.x] = tex2DLayered<float>(texture, 1.5f, 0.5f, threadIdx.x % 2); }
__global__ void volume(cudaTextureObject_t texture, float* out) { out[threadIdx.x] = tex3D<float>(texture, threadIdx.x + 0.5f, 1.5f, 1.5f); }
__global__ void paint(cudaSurfaceObject_t surface) { surf2Dwrite(-1.0f - threadIdx.x, surface, 4 * threadIdx.x, 1); }
__global__ void negate(float* values) { values[threadIdx.x] *= -1; }

static float* out;
static cudaTextureDesc sampling;

static void run(const char* what, void (*kernel)(cudaTextureObject_t, float*), cudaTextureObject_t texture) {
  float values[4];
  kernel<<<1, 4>>>(texture, out);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  printf("%s: %g %g %g %g\n", what, values[0], values[1], values[2], values[3]);
}

static cudaTextureObject_t texture_of(const cudaResourceDesc& resource) {
  cudaTextureObject_t texture = 0;
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, NULL));
  return texture;
}

int main() {
  float host[24];
  for (int i = 0; i < 24; i++) host[i] = i + 1;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  sampling.addressMode[0] = sampling.addressMode[1] = sampling.addressMode[2] = cudaAddressModeClamp;
  cudaMalloc(&out, 16);

  float* memory;
  size_t pitch;
  cudaMallocPitch(&memory, &pitch, 32, 3);
  cudaMemcpy2D(memory, pitch, host, 32, 32, 3, cudaMemcpyHostToDevice);
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory, format, 32};
  cudaTextureObject_t texture = texture_of(resource);
  run("linear", fetch, texture);
  negate<<<1, 4>>>(memory);
  run("after a kernel wrote it", fetch, texture);
  SHOW(cudaDestroyTextureObject(texture));
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {memory, format, 3, 3, pitch};
  run("pitched", sample, texture_of(resource));

  cudaArray_t array;
  const cudaChannelFormatDesc three = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
  SHOW(cudaMallocArray(&array, &three, 4, 4));
  SHOW(cudaMallocArray(&array, &format, 4, 3, cudaArraySurfaceLoadStore));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 8, 0, host, 16, 16, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 8, 1, memory, pitch, 8, 2, cudaMemcpyDeviceToDevice));
  resource = {};
  resource.res.array.array = array;
  texture = texture_of(resource);
  run("array", sample, texture);
  cudaSurfaceObject_t surface;
  SHOW(cudaCreateSurfaceObject(&surface, &resource));
  paint<<<1, 2>>>(surface);
  run("painted", sample, texture);
  float corner[4];
  cudaMemcpy2DFromArray(corner, 8, array, 4, 1, 8, 2, cudaMemcpyDeviceToHost);
  printf("corner: %g %g %g %g\n", corner[0], corner[1], corner[2], corner[3]);
  SHOW(cudaDestroySurfaceObject(surface));
  SHOW(cudaFreeArray(array));

  for (unsigned flags = 0; flags <= cudaArrayLayered; flags++) {
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(4, 3, 2);
    cudaMalloc3DArray(&copy.dstArray, &format, copy.extent, flags);
    copy.srcPtr = make_cudaPitchedPtr(host, 16, 4, 3);
    copy.kind = cudaMemcpyHostToDevice;
    SHOW(cudaMemcpy3D(&copy));
    resource.res.array.array = copy.dstArray;
    run(flags ? "layers" : "volume", flags ? layer : volume, texture_of(resource));
  }

  const cudaChannelFormatDesc integers = cudaCreateChannelDesc<int>();
  cudaMallocArray(&resource.res.array.array, &integers, 4, 4);
  sampling.filterMode = cudaFilterModeLinear;
  texture_of(resource);
}

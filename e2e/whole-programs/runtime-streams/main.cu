#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(call) (printf("%s: %s\n", #call, cudaGetErrorName(call)), (void)cudaGetLastError())

__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

static void print_number(void* number) { printf("the host function sees %d\n", *(int*)number); }
static void add_seven(cudaStream_t, cudaError_t status, void* number) { *(int*)number += 7 + status; }

int main() {
  cudaStream_t first, second, loose;
  cudaEvent_t start, end, untimed;
  unsigned flags;
  float time;
  SHOW(cudaStreamCreateWithFlags(&loose, 64));
  SHOW(cudaEventCreateWithFlags(&untimed, 64));
  cudaStreamCreate(&first);
  cudaStreamCreateWithPriority(&second, cudaStreamDefault, -100);
  cudaStreamCreateWithFlags(&loose, cudaStreamNonBlocking);
  cudaStreamGetFlags(loose, &flags);
  printf("flags %u\n", flags);
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);

  // Nothing has been recorded yet.
  SHOW(cudaEventQuery(start));
  SHOW(cudaEventSynchronize(start));
  SHOW(cudaStreamWaitEvent(first, start, 0));
  SHOW(cudaEventElapsedTime(&time, start, end));
  SHOW(cudaStreamQuery(first));
  SHOW(cudaEventRecord(NULL));
  SHOW(cudaStreamDestroy(0));

  int *number, *pinned;
  cudaMallocHost(&pinned, sizeof *pinned);
  cudaEventRecord(start, first);
  cudaMallocAsync(&number, sizeof *number, first);
  cudaMemsetAsync(number, 0, sizeof *number, first);
  append<<<1, 1, 0, first>>>(number, 1);
  append<<<1, 1>>>(number, 2);
  append<<<1, 1, 0, second>>>(number, 3);
  cudaEventRecord(untimed, second);
  cudaStreamWaitEvent(loose, untimed);
  append<<<1, 1, 0, loose>>>(number, 4);
  cudaMemcpyAsync(pinned, number, sizeof *number, cudaMemcpyDeviceToHost, loose);
  cudaLaunchHostFunc(loose, print_number, pinned);
  cudaStreamAddCallback(loose, add_seven, pinned, 0);
  cudaMemcpyAsync(number, pinned, sizeof *number, cudaMemcpyHostToDevice, loose);
  append<<<1, 1, 0, loose>>>(number, 5);
  cudaMemcpyAsync(pinned, number, sizeof *number, cudaMemcpyDeviceToHost, loose);
  cudaFreeAsync(number, loose);
  cudaEventRecord(end, loose);
  cudaStreamDestroy(loose);
  while (cudaEventQuery(end) == cudaErrorNotReady) {}
  printf("polled: %d, %s\n", *pinned, cudaGetErrorName(cudaGetLastError()));
  SHOW(cudaEventElapsedTime(&time, start, end));
  printf("takes time: %d\n", time > 0);
  SHOW(cudaEventElapsedTime(&time, end, start));
  printf("backwards: %d\n", time < 0);
  SHOW(cudaEventElapsedTime(&time, start, untimed));
  SHOW(cudaLaunchHostFunc(first, NULL, NULL));

  // A copy from pageable memory has taken its data when it returns.
  int value = 6;
  cudaMalloc(&number, sizeof *number);
  cudaMemcpyAsync(number, &value, sizeof value, cudaMemcpyHostToDevice, cudaStreamPerThread);
  value = 0;
  append<<<1, 1, 0, cudaStreamPerThread>>>(number, 7);
  cudaMemcpyAsync(&value, number, sizeof value, cudaMemcpyDeviceToHost, cudaStreamPerThread);
  cudaStreamSynchronize(cudaStreamPerThread);
  printf("per thread: %d\n", value);

  cudaMemPool_t pool;
  unsigned long long keep = 1 << 20;
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
  SHOW(cudaMemPoolDestroy(pool));
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  SHOW(cudaMemPoolCreate(&pool, &properties));
  SHOW(cudaMallocFromPoolAsync(&number, 64, pool, first));
  SHOW(cudaFreeAsync(number, first));
  SHOW(cudaStreamSynchronize(first));
  SHOW(cudaMemPoolDestroy(pool));
}

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(call) (printf("%s: %s\n", #call, cudaGetErrorName(call)), (void)cudaGetLastError())

struct Node { Node* next; int value; };
struct Span { int* data; size_t count; };

__global__ void double_list(Node* node) {
  for (; node; node = node->next) node->value *= 2;
}

__global__ void add_index(Span span) {
  size_t i = (blockIdx.x * blockDim.x + threadIdx.x) * 997;
  if (i < span.count) span.data[i] += i;
}

extern "C" __global__ void store_count(int* out, size_t count) { *out = count == 0 ? 0 : count - (size_t)out[1]; }

__global__ void shout(char* text) { text[threadIdx.x] &= ~32; }

static int descending(const void* one, const void* other) { return *(const int*)other - *(const int*)one; }

static void exercise(const char* what, int* host, int* device, size_t count) {
  for (size_t i = 0; i < count; i++) host[i] = i % 7;
  long sum = 0;
  for (int round = 0; round < 3; round++) {
    add_index<<<4, 64>>>({device, count});
    cudaDeviceSynchronize();
    host[count / 2 + round] = host[997] + host[count - 1];
  }
  for (size_t i = 0; i < count; i++) sum += host[i];
  qsort(host, 2000, sizeof *host, descending);
  printf("%s: %ld %d %d\n", what, sum, host[0], host[1]);
}

int main() {
  Node* list = NULL;
  for (int value = 1; value <= 5; value++) {
    Node* node;
    cudaMallocManaged(&node, sizeof *node);
    *node = {list, value};
    list = node;
  }
  double_list<<<1, 1>>>(list);
  cudaDeviceSynchronize();
  list->next = list->next->next;
  double_list<<<1, 1>>>(list);
  cudaDeviceSynchronize();
  for (Node* node = list; node; node = node->next) printf("%d%c", node->value, node->next ? ' ' : '\n');

  const size_t count = 100 * 1024;
  int *host, *device;
  cudaMallocManaged(&host, count * sizeof *host);
  exercise("managed", host, host, count);
  cudaFree(host);
  cudaMallocHost(&host, count * sizeof *host);
  exercise("pinned", host, host, count);
  cudaFreeHost(host);
  cudaHostAlloc(&host, count * sizeof *host, cudaHostAllocMapped);
  cudaHostGetDevicePointer(&device, host, 0);
  exercise("mapped", host, device, count);
  cudaFreeHost(host);
  host = (int*)aligned_alloc(4096, count * sizeof *host);
  cudaHostRegister(host, count * sizeof *host, cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&device, host, 0);
  exercise("registered", host, device, count);

  // A number that equals an address in registered memory is still a number.
  size_t lookalike = (size_t)(host + 100);
  host[1] = (int)lookalike - 5;
  store_count<<<1, 1>>>(device, lookalike);
  cudaDeviceSynchronize();
  printf("the count arrived: %d\n", host[0]);
  cudaHostUnregister(host);

  // This text lies across two pages of 64 kB.
  char* text;
  cudaMallocManaged(&text, 1 << 17);
  text += (1 << 16) - 3;
  snprintf(text, 32, "managed%s", "text");
  shout<<<1, 7>>>(text);
  cudaDeviceSynchronize();
  printf("%s has %zu letters\n", text, strlen(text));
}

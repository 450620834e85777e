// Host code that goes wrong.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEEP __attribute__((noinline, optnone))

__global__ void spin(volatile int* flag) {
  for (int turns = 1; *flag == 0; turns++) flag[1] = turns;
}

KEEP int read_at(const int* pointer) { return *pointer; }
KEEP int recurse(int depth) { return depth == 0 ? 0 : 1 + recurse(depth - 1); }
KEEP int divide(int by) { return 100 / by; }

KEEP int hog_the_stack() {
  int values[4 << 20];
  values[0] = 1;
  return read_at(values);
}

int main(int argc, char** argv) {
  auto is = [&](const char* name) { return strcmp(argv[1], name) == 0; };
  int *device, *managed;
  cudaMalloc(&device, 8);
  cudaMallocManaged(&managed, 8);
  puts("started");
  if (is("null")) return read_at(nullptr);
  if (is("wild")) return read_at((int*)0x7fff0000);
  if (is("device")) return read_at(device);
  if (is("freed-managed")) return cudaFree(managed), read_at(managed);
  if (is("function")) return ((int (*)(int))(size_t)(argc * 1000003))(1);
  if (is("divide")) return divide(argc - 2);
  if (is("trap")) __builtin_trap();
  if (is("assert")) assert(argc == 7);
  if (is("throw")) throw 7;
  if (is("recursion")) return recurse(-1);
  if (is("deep")) return recurse(20000) != 20000;
  if (is("large-array")) return hog_the_stack();
  if (is("malloc")) {
    for (int gigabytes = 0;; gigabytes++) {
      int* block = (int*)malloc(1 << 30);
      if (!block) printf("%d GiB\n", gigabytes);
      read_at(block);
    }
  }
  if (is("new")) for (;;) read_at(new int[1 << 28]);
  if (is("loop")) for (;;) read_at(&argc);
  if (is("chatter")) for (;;) puts("again");
  if (is("wait")) return getchar();
  if (is("kernel")) spin<<<1, 1>>>(device), cudaDeviceSynchronize();
  return 99;
}

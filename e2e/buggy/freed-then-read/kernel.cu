// A later launch reads a block that an earlier one freed.
// nvcc-flags: -lineinfo
extern "C" __global__ void create(int** slot) {
  *slot = (int*)malloc(64);
  **slot = 7;
}

extern "C" __global__ void destroy(int** slot) { free(*slot); }

extern "C" __global__ void consume(int** slot, int* out) {
  int* block = *slot;
  int value = *block;  // bug: freed
  *out = value + 1;
}

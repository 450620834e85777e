// This kernel has a bug. Press Check to find it.
__global__ void reverse(int* values) {
  __shared__ int staged[128];
  int i = threadIdx.x;
  staged[i] = values[i];
  values[i] = staged[127 - i];
}

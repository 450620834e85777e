extern "C" __global__ void sum(const int* values, int count, int* total) {
  int partial = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) partial += values[i];
  for (int distance = 16; distance > 0; distance /= 2) partial += __shfl_down_sync(0xffffffff, partial, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, partial);
}

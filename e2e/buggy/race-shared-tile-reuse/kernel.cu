// The next tile is loaded while other warps still read this one.
// nvcc-flags: -lineinfo
extern "C" __global__ void tiles(const int* in, int* out, int count) {
  __shared__ int tile[64];
  int sum = 0;
  for (int k = 0; k < count; ++k) {
    int value = in[64 * k + threadIdx.x];
    tile[threadIdx.x] = value;  // bug: race
    __syncthreads();
    sum += tile[63 - threadIdx.x];  // bug: race
  }
  out[threadIdx.x] = sum;
}

// A 64-bit sum and a 64-bit maximum of 4M values in 65536 groups.
extern "C" __global__ void group_by(const unsigned* __restrict__ groups, const unsigned* __restrict__ values,
                                    unsigned long long* sums, unsigned long long* largest) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&sums[groups[i]], (unsigned long long)values[i]);
  atomicMax(&largest[groups[i]], (unsigned long long)values[i] << 32 | i);
}

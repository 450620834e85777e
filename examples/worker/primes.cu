// Appends each prime below `limit` to a list, in no particular order.
extern "C" __global__ void find_primes(unsigned limit, unsigned* primes, unsigned* count) {
  unsigned n = blockIdx.x * blockDim.x + threadIdx.x;
  if (n < 2 || n >= limit) return;
  for (unsigned divisor = 2; divisor * divisor <= n; ++divisor)
    if (n % divisor == 0) return;
  primes[atomicAdd(count, 1)] = n;
}

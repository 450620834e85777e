// Quotients and remainders by constants, in each form that nvcc gives them.
template <int... Divisors> __device__ void divide(unsigned x, unsigned* out) {
  ((*out++ = x / unsigned(Divisors), *out++ = x % unsigned(Divisors), *out++ = int(x) / Divisors, *out++ = int(x) % Divisors,
    *out++ = (x >> 3) / unsigned(Divisors)), ...);
}

extern "C" __global__ void by_constants(const unsigned* dividends, unsigned* results) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  divide<3, 5, 7, 10, 14, 17, 19, 100, 641, 1000, 65537, 1000000007, 2147483647, -3, -7>(dividends[i], results + 75 * i);
}

#include <warploom/algorithms/fft_mixed.cuh>
#include <warploom/algorithms/fft_power_of_two.cuh>

using namespace warploom::fft;

extern "C" __global__ void fft_power_of_two(Lines input, Lines output, Pass pass) {
  powerOfTwoPass(input, output, pass);
}

extern "C" __global__ void fft_mixed(Lines input, Lines output, Pass pass) { mixedPass(input, output, pass); }

// A length with a large prime factor takes Bluestein's way: the transform is a convolution with a chirp, between two
// multiplications by one, and the convolution is padded to a power of two.

// exp(-pi i k^2 / length), and the conjugate of that wrapped round `padded` values.
extern "C" __global__ void fft_make_chirp(Complex* chirp, Complex* filter, unsigned length, unsigned padded) {
  const unsigned index = blockIdx.x * THREADS + threadIdx.x, k = min(index, padded - index);
  if (index >= padded) return;
  // k^2 modulo twice the length, by doubling, since the square may not fit a word.
  unsigned square = 0;
#pragma unroll 1
  for (int bit = 31 - __clz(k); bit >= 0; bit--) square = (2 * square + (k >> bit & 1) * k) % (2 * length);
  const Complex root = k < length ? unitRoot(square, 2 * length) : Complex{};
  if (index < length) chirp[index] = root;
  filter[index] = {root.re, -root.im};
}

// Multiplies the first `length` values of each line by `factors`, and makes the rest of its `padded` ones zero.
extern "C" __global__ void fft_multiply(Lines input, Lines output, const Complex* factors, unsigned length,
                                        unsigned padded, unsigned firstCount, unsigned secondCount, unsigned values) {
  const unsigned number = blockIdx.x * THREADS + threadIdx.x, index = number % padded;
  if (number >= values) return;
  const LinePlace line = placeOfLine(number / padded, firstCount, secondCount);
  Complex x[1] = {};
  if (index < length) {
    input.load(x, input.startOf(line), index, 0, length);
    x[0] = x[0] * factors[index];
  }
  output.store(x, output.startOf(line), index, 0, padded);
}

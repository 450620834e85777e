// What the Fourier transform's kernels share: complex numbers, small transforms, and the way through memory.
#pragma once

namespace warploom::fft {

constexpr unsigned THREADS = 256;

struct alignas(8) Complex {
  float re, im;
};

__device__ inline Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
__device__ inline Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
__device__ inline Complex operator*(Complex a, float b) { return {a.re * b, a.im * b}; }
__device__ inline Complex operator*(Complex a, Complex b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
__device__ inline Complex timesMinusI(Complex a) { return {a.im, -a.re}; }

// exp(-2 pi i k / n), for k < n <= 2^29. Whole quarter turns are taken off in integers, so a large n loses nothing.
__device__ inline Complex unitRoot(unsigned k, unsigned n) {
  const float quarter = __fdividef(1.0f, float(n));
  const unsigned quarters = unsigned(float(4 * k) * quarter + 0.5f);
  const float x = float(int(4 * k - quarters * n)) * quarter * 1.57079632679f, xx = x * x;
  const float sine = x + x * xx * (-1.0f / 6 + xx * (1.0f / 120 + xx * (-1.0f / 5040 + xx * (1.0f / 362880))));
  const float cosine =
      1 + xx * (-0.5f + xx * (1.0f / 24 + xx * (-1.0f / 720 + xx * (1.0f / 40320 - xx * (1.0f / 3628800)))));
  const Complex rest = {cosine, -sine};
  return (quarters & 1 ? timesMinusI(rest) : rest) * (quarters & 2 ? -1.0f : 1.0f);
}

constexpr double PI = 3.14159265358979323846;

__host__ __device__ constexpr double constantCosine(double x) {
  double sum = 1, term = 1;
  for (int i = 2; i < 60; i += 2) sum += term *= -x * x / (i * (i - 1));
  return sum;
}

template <int N> struct UnitRoots {
  Complex at[N] = {};
  __host__ __device__ constexpr UnitRoots() {
    for (int k = 0; k < N; k++)
      at[k] = {float(constantCosine(2 * PI * k / N)), float(constantCosine(2 * PI * k / N + PI / 2))};
  }
};

// `value` times exp(-2 pi i k / N), for a `k` that is known once loops are unrolled.
template <int N> __device__ __forceinline__ Complex turned(Complex value, int k) {
  constexpr UnitRoots<N> roots;
  return k == 0 ? value : 4 * k == N ? timesMinusI(value) : value * roots.at[k];
}

// The transform of N values in registers. N is a power of two or odd.
template <int N> __device__ __forceinline__ void transform(Complex (&x)[N]) {
  if constexpr (N % 2 == 0) {
    Complex even[N / 2], odd[N / 2];
#pragma unroll
    for (int i = 0; i < N / 2; i++) even[i] = x[2 * i], odd[i] = x[2 * i + 1];
    transform(even);
    transform(odd);
#pragma unroll
    for (int k = 0; k < N / 2; k++) {
      const Complex term = turned<N>(odd[k], k);
      x[k] = even[k] + term;
      x[k + N / 2] = even[k] - term;
    }
  } else if constexpr (N > 1) {
    constexpr UnitRoots<N> roots;
    const Complex first = x[0];
    Complex sums[N / 2 + 1], differences[N / 2 + 1];
#pragma unroll
    for (int i = 1; i <= N / 2; i++) {
      sums[i] = x[i] + x[N - i];
      differences[i] = timesMinusI(x[N - i] - x[i]);
      x[0] = x[0] + sums[i];
    }
#pragma unroll
    for (int k = 1; k <= N / 2; k++) {
      Complex even = first + sums[1] * roots.at[k].re, odd = differences[1] * roots.at[k].im;
#pragma unroll
      for (int i = 2; i <= N / 2; i++) {
        even = even + sums[i] * roots.at[i * k % N].re;
        odd = odd + differences[i] * roots.at[i * k % N].im;
      }
      x[k] = even + odd;
      x[N - k] = even - odd;
    }
  }
}

// Multiplies value i by unitRoot(i * k, n). Two roots are computed, so that no factor is a product of more than a few.
template <int N> __device__ __forceinline__ void twiddle(Complex (&x)[N], unsigned k, unsigned n) {
  Complex powers[N];
  powers[1] = unitRoot(k, n);
  if constexpr (N > 4) powers[4] = unitRoot(4 * k, n);
#pragma unroll
  for (int i = 1; i < N; i++) {
    const int part = i > 4 && i % 4 == 0 ? 4 : i > 4 ? i % 4 : 1;
    if (i != 1 && i != 4) powers[i] = powers[i - part] * powers[part];
    x[i] = x[i] * powers[i];
  }
}

// How a line of n complex values is kept. HALF is the first n / 2 + 1 of a line whose others are their conjugates.
enum Form { COMPLEX, REAL, HALF };

// A line has three coordinates, the first of which changes fastest.
struct LinePlace {
  unsigned at[3];
};

__device__ inline LinePlace placeOfLine(unsigned number, unsigned firstCount, unsigned secondCount) {
  const unsigned rest = number / firstCount;
  return {number % firstCount, rest % secondCount, rest / secondCount};
}

// Lines of `length` values in memory. Strides count elements: floats for REAL, else pairs of them.
struct Lines {
  float* data;
  Form form;
  unsigned stride, lineStrides[3];
  // Each part is multiplied by its own factor on the way.
  // An inverse transform is a forward one between two conjugations.
  float realFactor, imaginaryFactor;

  __device__ unsigned startOf(LinePlace line) const {
    return line.at[0] * lineStrides[0] + line.at[1] * lineStrides[1] + line.at[2] * lineStrides[2];
  }

  // Reads the values `first`, `first + step` and so on.
  template <int N>
  __device__ __forceinline__ void load(Complex (&x)[N], unsigned start, unsigned first, unsigned step,
                                       unsigned length) const {
    const Complex* pairs = reinterpret_cast<const Complex*>(data);
    if (form == COMPLEX) {
#pragma unroll
      for (int i = 0; i < N; i++) x[i] = pairs[start + first * stride + i * (step * stride)];
    } else if (form == REAL) {
#pragma unroll
      for (int i = 0; i < N; i++) x[i] = {data[start + first * stride + i * (step * stride)], 0};
    } else {
#pragma unroll
      for (int i = 0; i < N; i++) {
        const unsigned index = first + i * step;
        x[i] = pairs[start + min(index, length - index) * stride];
        if (2 * index > length) x[i].im = -x[i].im;
      }
    }
#pragma unroll
    for (int i = 0; i < N; i++) x[i].im *= imaginaryFactor;
  }

  template <int N>
  __device__ __forceinline__ void store(const Complex (&x)[N], unsigned start, unsigned first, unsigned step,
                                        unsigned length) const {
    Complex* pairs = reinterpret_cast<Complex*>(data);
    if (form == REAL) {
#pragma unroll
      for (int i = 0; i < N; i++) data[start + first * stride + i * (step * stride)] = x[i].re * realFactor;
    } else {
      const unsigned last = form == HALF ? length / 2 : ~0u;
#pragma unroll
      for (int i = 0; i < N; i++)
        if (first + i * step <= last)
          pairs[start + first * stride + i * (step * stride)] = {x[i].re * realFactor, x[i].im * imaginaryFactor};
    }
  }
};

// One step of Stockham's algorithm over whole lines. Each line is taken apart into `length / radix` columns of `radix`
// values, and a block transforms several columns. A line that fits a block is one column, and needs only one pass.
struct Pass {
  unsigned length, radix;
  // The product of the radices of the passes before.
  unsigned done;
  // Of the first two coordinates of lines, and of the columns of them all.
  unsigned lineCounts[2], columns;
  // Neighbouring lines are neighbours in memory, so their columns are taken together.
  int isInterleaved;
  // Neighbouring threads take neighbouring columns, and otherwise neighbouring values of one column.
  int isAcross;
};

// Where a column's values come from and go to.
struct Column {
  LinePlace line;
  unsigned inputFirst, inputStep, outputFirst, outputStep;
  // Value i is first multiplied by unitRoot(i * turn, done * radix).
  unsigned turn;

  __device__ Column(const Pass& pass, unsigned column) {
    inputStep = pass.length / pass.radix;
    const unsigned inner = pass.isInterleaved ? pass.lineCounts[0] : 1;
    inputFirst = column / inner % inputStep;
    line = placeOfLine(column / inner / inputStep * inner + column % inner, pass.lineCounts[0], pass.lineCounts[1]);
    turn = inputFirst % pass.done;
    outputStep = pass.done;
    outputFirst = (inputFirst - turn) * pass.radix + turn;
  }
};

}  // namespace warploom::fft

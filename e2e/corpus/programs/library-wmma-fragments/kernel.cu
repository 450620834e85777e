// Which lane and register holds each element of a wmma fragment, for every shape, type and layout.
#include <mma.h>
using namespace nvcuda::wmma;
using experimental::precision::b1, experimental::precision::s4, experimental::precision::u4;

// Folds the registers, in order, into one word for each lane.
template <class Fragment> __device__ void digest(const Fragment& fragment, unsigned*& out) {
  unsigned words[sizeof fragment.x / 4], sum = 0;
  memcpy(words, fragment.x, sizeof words);
  for (unsigned word : words) sum = 1000003 * sum + word;
  out[threadIdx.x] = sum;
  out += 32;
}

template <class Use, int M, int N, int K, class T, class Layout, class Stored = T>
__device__ void factor(const void* data, unsigned*& out, int stride = 48) {
  fragment<Use, M, N, K, T, Layout> f;
  load_matrix_sync(f, (const Stored*)data, stride);
  digest(f, out);
}

template <int M, int N, int K, class T, class Stored = T> __device__ void factors(const void* data, unsigned*& out) {
  factor<matrix_a, M, N, K, T, row_major, Stored>(data, out);
  factor<matrix_a, M, N, K, T, col_major, Stored>(data, out);
  factor<matrix_b, M, N, K, T, row_major, Stored>(data, out);
  factor<matrix_b, M, N, K, T, col_major, Stored>(data, out);
}

template <int M, int N, int K, class T> __device__ void accumulators(const void* data, unsigned*& out) {
  fragment<accumulator, M, N, K, T> f;
  load_matrix_sync(f, (const T*)data, 48, mem_row_major);
  digest(f, out);
  load_matrix_sync(f, (const T*)data, 48, mem_col_major);
  digest(f, out);
}

#define SHAPE(name, M, N) \
  extern "C" __global__ void name(const void* data, unsigned* out) { \
    factors<M, N, 16, half>(data, out); \
    factors<M, N, 16, __nv_bfloat16>(data, out); \
    factors<M, N, 16, signed char>(data, out); \
    accumulators<M, N, 16, half>(data, out); \
    accumulators<M, N, 16, float>(data, out); \
    accumulators<M, N, 16, int>(data, out); \
  }
SHAPE(square, 16, 16)
SHAPE(tall, 32, 8)
SHAPE(wide, 8, 32)

extern "C" __global__ void others(const void* data, unsigned* out) {
  factors<16, 16, 8, precision::tf32, float>(data, out);
  accumulators<16, 16, 8, float>(data, out);
  factors<8, 8, 4, double>(data, out);
  accumulators<8, 8, 4, double>(data, out);
  factor<matrix_a, 8, 8, 32, s4, row_major, void>(data, out, 96);
  factor<matrix_b, 8, 8, 32, u4, col_major, void>(data, out, 96);
  factor<matrix_a, 8, 8, 128, b1, row_major, void>(data, out, 256);
  factor<matrix_b, 8, 8, 128, b1, col_major, void>(data, out, 256);
  accumulators<8, 8, 32, int>(data, out);
}

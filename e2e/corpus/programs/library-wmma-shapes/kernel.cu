// wmma products of every shape and type, through shared memory, on numbers short enough to be summed exactly.
#include <mma.h>
using namespace nvcuda::wmma;
using experimental::precision::b1, experimental::precision::s4;

template <int M, int N, int K, class T, class Stored, class Sum, class LayoutA, class LayoutB>
__device__ void product(const int* numbers, Sum* out, layout_t layout) {
  __shared__ __align__(32) Stored factors[2][M > N ? M * K : N * K];
  __shared__ __align__(32) Sum addends[M * N];
  int i = threadIdx.x;
#pragma unroll 1
  for (int k = i; k < M * K; k += 32) factors[0][k] = Stored(float(numbers[k]));
#pragma unroll 1
  for (int k = i; k < N * K; k += 32) factors[1][k] = Stored(float(numbers[512 + k]));
#pragma unroll 1
  for (int k = i; k < M * N; k += 32) addends[k] = Sum(float(numbers[1023 - k]));
  __syncthreads();
  fragment<matrix_a, M, N, K, T, LayoutA> a;
  fragment<matrix_b, M, N, K, T, LayoutB> b;
  fragment<accumulator, M, N, K, Sum> c;
  load_matrix_sync(a, factors[0], __is_same(LayoutA, row_major) ? K : M);
  load_matrix_sync(b, factors[1], __is_same(LayoutB, row_major) ? N : K);
  load_matrix_sync(c, addends, N, mem_row_major);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, layout == mem_row_major ? N : M, layout);
}

#define PRODUCT(name, M, N, K, T, Stored, Sum, a, b, d) \
  extern "C" __global__ void name(const int* numbers, Sum* out) { \
    product<M, N, K, T, Stored, Sum, a##_major, b##_major>(numbers, out, mem_##d##_major); \
  }
PRODUCT(square_f16, 16, 16, 16, half, half, half, col, row, col)
PRODUCT(tall_f16, 32, 8, 16, half, half, float, row, row, row)
PRODUCT(wide_f16, 8, 32, 16, half, half, half, col, col, row)
PRODUCT(wide_f16_f32, 8, 32, 16, half, half, float, row, col, col)
PRODUCT(square_bf16, 16, 16, 16, __nv_bfloat16, __nv_bfloat16, float, row, row, col)
PRODUCT(wide_bf16, 8, 32, 16, __nv_bfloat16, __nv_bfloat16, float, col, row, row)
PRODUCT(square_s8, 16, 16, 16, signed char, signed char, int, row, row, row)
PRODUCT(tall_s8, 32, 8, 16, signed char, signed char, int, col, col, col)
PRODUCT(wide_s8, 8, 32, 16, signed char, signed char, int, row, col, row)
PRODUCT(square_tf32, 16, 16, 8, precision::tf32, float, float, col, col, row)
PRODUCT(small_f64, 8, 8, 4, double, double, double, col, row, col)

extern "C" __global__ void sub_byte(const int* words, int* out) {
  fragment<matrix_a, 8, 8, 32, s4, row_major> a;
  fragment<matrix_b, 8, 8, 32, s4, col_major> b;
  fragment<accumulator, 8, 8, 32, int> c;
  load_matrix_sync(a, words, 32);
  load_matrix_sync(b, words + 32, 64);
  fill_fragment(c, 5);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 8, mem_row_major);
  fragment<matrix_a, 8, 8, 128, b1, row_major> x;
  fragment<matrix_b, 8, 8, 128, b1, col_major> y;
  fragment<accumulator, 8, 8, 128, int> z;
  load_matrix_sync(x, words, 128);
  load_matrix_sync(y, words + 32, 128);
  fill_fragment(z, 1);
  bmma_sync(z, x, y, z, experimental::bmmaBitOpAND);
  store_matrix_sync(out + 64, z, 8, mem_col_major);
}

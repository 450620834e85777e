// wmma, in each type and shape.
#include <cuda_bf16.h>
#include <mma.h>

#include "probe.cuh"

using namespace nvcuda::wmma;

__shared__ __align__(32) double room[3][1024];

// Only the first warp multiplies. Every thread then reads a part of its result.
template <int m, int n, int k, typename T, typename Stored, typename Sum, typename LayoutA, typename LayoutB>
__device__ double product(Probe& probe, layout_t layout, int stride = 32) {
  Stored *const a = (Stored*)room[0], *const b = (Stored*)room[1];
  Sum* const c = (Sum*)room[2];
  const unsigned rank = probe.thread() % 128;
  for (unsigned i = rank; i < 1024; i += 128) a[i] = Stored((int)(mixed(i) % 7) - 2), b[i] = Stored(mixed(~i) % 5 * 1.f), c[i] = Sum(i % 9 * 1.f);
  __syncthreads();
  fragment<matrix_a, m, n, k, T, LayoutA> left;
  fragment<matrix_b, m, n, k, T, LayoutB> right;
  fragment<accumulator, m, n, k, Sum> sum, more;
  if (rank < 32) {
    load_matrix_sync(left, a, stride), load_matrix_sync(right, b, stride), load_matrix_sync(sum, c, 32, layout);
    fill_fragment(more, Sum(3.f));
    mma_sync(sum, left, right, sum);
    for (int i = 0; i < sum.num_elements; ++i) sum.x[i] += more.x[i];
    store_matrix_sync(c, sum, 32, layout);
  }
  __syncthreads();
  double folded = left.num_elements * 1000 + right.num_storage_elements * 10 + sum.num_elements;
  for (unsigned i = rank; i < 1024; i += 128) folded = folded * 3 + (double)c[i];
  __syncthreads();
  return folded;
}

#define SHAPES(T, Sum) \
  NOTE(product<16, 16, 16, T, T, Sum, row_major, col_major>(probe, mem_row_major)), \
  NOTE(product<32, 8, 16, T, T, Sum, col_major, row_major>(probe, mem_col_major)), \
  NOTE(product<8, 32, 16, T, T, Sum, row_major, row_major>(probe, mem_row_major))

extern "C" __global__ void check(Probe probe) {
  SHAPES(half, float), SHAPES(half, half), SHAPES(nv_bfloat16, float), SHAPES(signed char, int);
  NOTE(product<16, 16, 16, unsigned char, unsigned char, int, col_major, col_major>(probe, mem_col_major));
  NOTE(product<16, 16, 8, precision::tf32, float, float, row_major, col_major>(probe, mem_row_major));
  NOTE(product<8, 8, 4, double, double, double, row_major, col_major>(probe, mem_col_major));
  NOTE(product<8, 8, 32, experimental::precision::s4, int, int, row_major, col_major>(probe, mem_row_major, 64));
  NOTE(__float_to_tf32(probe.real(0)));
}

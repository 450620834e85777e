// nvcuda::wmma: matrix products by a whole warp.
#pragma once
#define __CUDA_MMA_H__

#include "cuda_bf16.h"

#ifdef __CUDA__
namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

template <typename Use, int m, int n, int k, typename T, typename Layout = void>
class fragment;

WARPLOOM_DEVICE float __float_to_tf32(float value) {
  unsigned bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return __uint_as_float(bits);
}

namespace detail {

// A lane's share of a matrix. Elements of fewer than 8 bits are packed into words.
template <typename Stored, int storedCount, int elementBits = 8 * sizeof(Stored)>
struct __align__(8) Elements {
  using element_type = Stored;
  using storage_element_type = Stored;
  static constexpr int num_storage_elements = storedCount;
  static constexpr int num_elements = storedCount * 8 * sizeof(Stored) / elementBits;
  Stored x[storedCount];
};

// Every instruction names eight registers for each fragment, and uses the first few.
template <typename Word>
struct Registers {
  Word at[8] = {};

  WARPLOOM_DEVICE Registers() {}
  template <typename Fragment>
  WARPLOOM_DEVICE Registers(const Fragment& from) { __builtin_memcpy(at, from.x, sizeof from.x); }
  template <typename Fragment>
  WARPLOOM_DEVICE void copy_to(Fragment& to) const { __builtin_memcpy(to.x, at, sizeof to.x); }
};

}  // namespace detail

template <typename Stored, int count, int bits>
WARPLOOM_DEVICE void fill_fragment(detail::Elements<Stored, count, bits>& matrix, __warploom::Given<Stored> value) {
  if constexpr (bits < 8) value = (value & ((1 << bits) - 1)) * (0xffffffff / ((1 << bits) - 1));
#pragma unroll
  for (Stored& element : matrix.x) element = value;
}

// The operands %0 to %7 are D, or the fragment that is loaded or stored. A, B and C follow.
#define WARPLOOM_D1 "{%0}"
#define WARPLOOM_D2 "{%0, %1}"
#define WARPLOOM_D4 "{%0, %1, %2, %3}"
#define WARPLOOM_D8 "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define WARPLOOM_A1 "{%8}"
#define WARPLOOM_A2 "{%8, %9}"
#define WARPLOOM_A4 "{%8, %9, %10, %11}"
#define WARPLOOM_A8 "{%8, %9, %10, %11, %12, %13, %14, %15}"
#define WARPLOOM_B1 "{%16}"
#define WARPLOOM_B2 "{%16, %17}"
#define WARPLOOM_B4 "{%16, %17, %18, %19}"
#define WARPLOOM_B8 "{%16, %17, %18, %19, %20, %21, %22, %23}"
#define WARPLOOM_C2 "{%24, %25}"
#define WARPLOOM_C4 "{%24, %25, %26, %27}"
#define WARPLOOM_C8 "{%24, %25, %26, %27, %28, %29, %30, %31}"
#define WARPLOOM_EIGHT(as, r) as(r.at[0]), as(r.at[1]), as(r.at[2]), as(r.at[3]), as(r.at[4]), as(r.at[5]), as(r.at[6]), as(r.at[7])

// A kind of register is named by its constraint.
#define WARPLOOM_REGISTERS_r detail::Registers<unsigned>
#define WARPLOOM_REGISTERS_f detail::Registers<float>
#define WARPLOOM_REGISTERS_d detail::Registers<double>
#define WARPLOOM_SHAPE(M, N, K) ".m" #M "n" #N "k" #K

#define WARPLOOM_LOAD(suffixes, kind, count) \
  asm volatile("wmma.load." suffixes " " WARPLOOM_D##count ", [%8], %9;" \
               : WARPLOOM_EIGHT("=" #kind, registers) : "l"(from), "r"(stride) : "memory")
#define WARPLOOM_STORE(suffixes, kind, count) \
  asm volatile("wmma.store.d.sync.aligned." suffixes " [%8], " WARPLOOM_D##count ", %9;" \
               ::WARPLOOM_EIGHT(#kind, registers), "l"(to), "r"(stride) : "memory")

#define WARPLOOM_FACTOR(use, layout, M, N, K, T, Memory, type, kind, count, ...) \
  template <> \
  class fragment<matrix_##use, M, N, K, T, layout##_major> : public detail::Elements<__VA_ARGS__> {}; \
  WARPLOOM_DEVICE void load_matrix_sync(fragment<matrix_##use, M, N, K, T, layout##_major>& matrix, const Memory* from, \
                                        unsigned stride) { \
    WARPLOOM_REGISTERS_##kind registers; \
    WARPLOOM_LOAD(#use ".sync.aligned." #layout WARPLOOM_SHAPE(M, N, K) "." type, kind, count); \
    registers.copy_to(matrix); \
  }

#define WARPLOOM_ACCUMULATOR(M, N, K, T, type, kind, count) \
  template <> \
  class fragment<accumulator, M, N, K, T> : public detail::Elements<T, M * N / 32> {}; \
  WARPLOOM_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T>& matrix, const T* from, unsigned stride, \
                                        layout_t layout) { \
    WARPLOOM_REGISTERS_##kind registers; \
    if (layout == mem_row_major) WARPLOOM_LOAD("c.sync.aligned.row" WARPLOOM_SHAPE(M, N, K) "." type, kind, count); \
    else WARPLOOM_LOAD("c.sync.aligned.col" WARPLOOM_SHAPE(M, N, K) "." type, kind, count); \
    registers.copy_to(matrix); \
  } \
  WARPLOOM_DEVICE void store_matrix_sync(T* to, const fragment<accumulator, M, N, K, T>& matrix, unsigned stride, \
                                         layout_t layout) { \
    const WARPLOOM_REGISTERS_##kind registers = matrix; \
    if (layout == mem_row_major) WARPLOOM_STORE("row" WARPLOOM_SHAPE(M, N, K) "." type, kind, count); \
    else WARPLOOM_STORE("col" WARPLOOM_SHAPE(M, N, K) "." type, kind, count); \
  }

#define WARPLOOM_OPERANDS(layoutA, layoutB, M, N, K, T, D, C) \
  fragment<accumulator, M, N, K, D>& result, const fragment<matrix_a, M, N, K, T, layoutA##_major>& left, \
      const fragment<matrix_b, M, N, K, T, layoutB##_major>& right, const fragment<accumulator, M, N, K, C>& addend
#define WARPLOOM_MULTIPLY(instruction, kind, countA, countB, kindD, countD, kindC, countC) \
  { \
    const WARPLOOM_REGISTERS_##kind a = left, b = right; \
    const WARPLOOM_REGISTERS_##kindC c = addend; \
    WARPLOOM_REGISTERS_##kindD d; \
    asm volatile(instruction " " WARPLOOM_D##countD ", " WARPLOOM_A##countA ", " WARPLOOM_B##countB ", " WARPLOOM_C##countC ";" \
                 : WARPLOOM_EIGHT("=" #kindD, d) \
                 : WARPLOOM_EIGHT(#kind, a), WARPLOOM_EIGHT(#kind, b), WARPLOOM_EIGHT(#kindC, c)); \
    d.copy_to(result); \
  }
#define WARPLOOM_MMA(layoutA, layoutB, M, N, K) "wmma.mma.sync.aligned." #layoutA "." #layoutB WARPLOOM_SHAPE(M, N, K)

// Only integer products saturate.
#define WARPLOOM_FLOAT_PRODUCT(layoutA, layoutB, M, N, K, T, D, C, types, ...) \
  WARPLOOM_DEVICE void mma_sync(WARPLOOM_OPERANDS(layoutA, layoutB, M, N, K, T, D, C), bool = false) \
      WARPLOOM_MULTIPLY(WARPLOOM_MMA(layoutA, layoutB, M, N, K) types, __VA_ARGS__)
#define WARPLOOM_INTEGER_PRODUCT(layoutA, layoutB, M, N, K, T, type, ...) \
  WARPLOOM_DEVICE void mma_sync(WARPLOOM_OPERANDS(layoutA, layoutB, M, N, K, T, int, int), bool saturates = false) { \
    if (saturates) WARPLOOM_MULTIPLY(WARPLOOM_MMA(layoutA, layoutB, M, N, K) ".s32." type "." type ".s32.satfinite", __VA_ARGS__) \
    else WARPLOOM_MULTIPLY(WARPLOOM_MMA(layoutA, layoutB, M, N, K) ".s32." type "." type ".s32", __VA_ARGS__) \
  }
#define WARPLOOM_EACH_LAYOUT(PRODUCT, ...) \
  PRODUCT(row, row, __VA_ARGS__) PRODUCT(row, col, __VA_ARGS__) PRODUCT(col, row, __VA_ARGS__) PRODUCT(col, col, __VA_ARGS__)
#define WARPLOOM_HELD(Stored, kind, count) count * sizeof(WARPLOOM_REGISTERS_##kind::at[0]) / sizeof(Stored)
#define WARPLOOM_FACTORS(M, N, K, T, Stored, type, kind, countA, countB) \
  WARPLOOM_FACTOR(a, row, M, N, K, T, Stored, type, kind, countA, Stored, WARPLOOM_HELD(Stored, kind, countA)) \
  WARPLOOM_FACTOR(a, col, M, N, K, T, Stored, type, kind, countA, Stored, WARPLOOM_HELD(Stored, kind, countA)) \
  WARPLOOM_FACTOR(b, row, M, N, K, T, Stored, type, kind, countB, Stored, WARPLOOM_HELD(Stored, kind, countB)) \
  WARPLOOM_FACTOR(b, col, M, N, K, T, Stored, type, kind, countB, Stored, WARPLOOM_HELD(Stored, kind, countB))

#define WARPLOOM_BYTES(M, N, T, type, countA, countB) \
  WARPLOOM_FACTORS(M, N, 16, T, T, type, r, countA, countB) \
  WARPLOOM_EACH_LAYOUT(WARPLOOM_INTEGER_PRODUCT, M, N, 16, T, type, r, countA, countB, r, 8, r, 8)
#define WARPLOOM_DEPTH_16(M, N, bytesA, bytesB, bfloatsA, bfloatsB) \
  WARPLOOM_ACCUMULATOR(M, N, 16, __half, "f16", r, 4) \
  WARPLOOM_ACCUMULATOR(M, N, 16, float, "f32", f, 8) \
  WARPLOOM_ACCUMULATOR(M, N, 16, int, "s32", r, 8) \
  WARPLOOM_FACTORS(M, N, 16, __half, __half, "f16", r, 8, 8) \
  WARPLOOM_EACH_LAYOUT(WARPLOOM_FLOAT_PRODUCT, M, N, 16, __half, __half, __half, ".f16.f16", r, 8, 8, r, 4, r, 4) \
  WARPLOOM_EACH_LAYOUT(WARPLOOM_FLOAT_PRODUCT, M, N, 16, __half, __half, float, ".f16.f32", r, 8, 8, r, 4, f, 8) \
  WARPLOOM_EACH_LAYOUT(WARPLOOM_FLOAT_PRODUCT, M, N, 16, __half, float, __half, ".f32.f16", r, 8, 8, f, 8, r, 4) \
  WARPLOOM_EACH_LAYOUT(WARPLOOM_FLOAT_PRODUCT, M, N, 16, __half, float, float, ".f32.f32", r, 8, 8, f, 8, f, 8) \
  WARPLOOM_FACTORS(M, N, 16, __nv_bfloat16, __nv_bfloat16, "bf16", r, bfloatsA, bfloatsB) \
  WARPLOOM_EACH_LAYOUT(WARPLOOM_FLOAT_PRODUCT, M, N, 16, __nv_bfloat16, float, float, ".f32.bf16.bf16.f32", \
                       r, bfloatsA, bfloatsB, f, 8, f, 8) \
  WARPLOOM_BYTES(M, N, signed char, "s8", bytesA, bytesB) \
  WARPLOOM_BYTES(M, N, unsigned char, "u8", bytesA, bytesB)
WARPLOOM_DEPTH_16(16, 16, 2, 2, 4, 4)
WARPLOOM_DEPTH_16(32, 8, 4, 1, 8, 2)
WARPLOOM_DEPTH_16(8, 32, 1, 4, 2, 8)

WARPLOOM_ACCUMULATOR(16, 16, 8, float, "f32", f, 8)
WARPLOOM_FACTORS(16, 16, 8, precision::tf32, float, "tf32", r, 4, 4)
WARPLOOM_EACH_LAYOUT(WARPLOOM_FLOAT_PRODUCT, 16, 16, 8, precision::tf32, float, float, ".f32.tf32.tf32.f32", r, 4, 4, f, 8, f, 8)

WARPLOOM_ACCUMULATOR(8, 8, 4, double, "f64", d, 2)
WARPLOOM_FACTORS(8, 8, 4, double, double, "f64", d, 1, 1)
WARPLOOM_EACH_LAYOUT(WARPLOOM_FLOAT_PRODUCT, 8, 8, 4, double, double, double, ".f64.f64.f64.f64", d, 1, 1, d, 2, d, 2)

#define WARPLOOM_PACKED(K, name, Stored) \
  WARPLOOM_FACTOR(a, row, 8, 8, K, experimental::precision::name, void, #name, r, 1, Stored, 1, 128 / K) \
  WARPLOOM_FACTOR(b, col, 8, 8, K, experimental::precision::name, void, #name, r, 1, Stored, 1, 128 / K)
WARPLOOM_ACCUMULATOR(8, 8, 32, int, "s32", r, 2)
WARPLOOM_PACKED(32, s4, int)
WARPLOOM_PACKED(32, u4, unsigned)
WARPLOOM_INTEGER_PRODUCT(row, col, 8, 8, 32, experimental::precision::s4, "s4", r, 1, 1, r, 2, r, 2)
WARPLOOM_INTEGER_PRODUCT(row, col, 8, 8, 32, experimental::precision::u4, "u4", r, 1, 1, r, 2, r, 2)

WARPLOOM_ACCUMULATOR(8, 8, 128, int, "s32", r, 2)
WARPLOOM_PACKED(128, b1, unsigned)
WARPLOOM_DEVICE void bmma_sync(WARPLOOM_OPERANDS(row, col, 8, 8, 128, experimental::precision::b1, int, int),
                               experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                               experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (operation == experimental::bmmaBitOpXOR)
    WARPLOOM_MULTIPLY("wmma.mma.xor.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32", r, 1, 1, r, 2, r, 2)
  else
    WARPLOOM_MULTIPLY("wmma.mma.and.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32", r, 1, 1, r, 2, r, 2)
}

}  // namespace wmma
}  // namespace nvcuda
#endif

// Many threads update a few cells, by atomics and by the usual compare-and-swap loops. Every sum is exact, so each
// result is the same in any order. `cells` is how many there are to choose from.
#include <cuda_fp16.h>
using u64 = unsigned long long;

__device__ unsigned thread() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ unsigned hash(unsigned i) {
  i *= 2654435761u;
  return (i ^ i >> 15) * 0x2c1b3c6du >> 8;
}
__device__ unsigned cell(unsigned cells) { return hash(thread()) % cells; }
__device__ double term() { return (int(hash(~thread()) % 4001) - 1000) * 1048576.125; }

extern "C" __global__ void sum_f32(float* out, unsigned cells) { atomicAdd(&out[cell(cells)], float(thread() % 3)); }
extern "C" __global__ void sum_f64(double* out, unsigned cells) { atomicAdd(&out[cell(cells)], term()); }
extern "C" __global__ void sum_u64(u64* out, unsigned cells) { atomicAdd(&out[cell(cells)], thread() * 0x123456789ull); }
extern "C" __global__ void sum_f16(__half* out, unsigned cells) { atomicAdd(&out[cell(cells)], __half(1.0f)); }
extern "C" __global__ void xor_u64(u64* out, unsigned cells) { atomicXor(&out[cell(cells)], (u64)hash(thread()) << 20); }
extern "C" __global__ void max_i32(int* out, unsigned cells) { atomicMax(&out[cell(cells)], int(thread()) - 100); }
extern "C" __global__ void max_u64(u64* out, unsigned cells) { atomicMax(&out[cell(cells)], (u64)thread()); }
extern "C" __global__ void min_i64(long long* out, unsigned cells) { atomicMin(&out[cell(cells)], (long long)term()); }

extern "C" __global__ void sum_runs_f64(double* out, unsigned cells) {
  if (thread() % 7) atomicAdd(&out[thread() / 11 % cells], term());
}

extern "C" __global__ void sum_blocks_f64(double* out, unsigned cells) {
  __shared__ double sums[4];
  if (threadIdx.x < 4) sums[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&sums[cell(cells) % 4], term());
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(out, sums[0] + 2 * sums[1] + 3 * sums[2] + 4 * sums[3]);
}

// Each ticket is drawn once, so the sum of their hashes is known.
extern "C" __global__ void tickets_f32(float* out, unsigned cells, unsigned* check) {
  atomicAdd(check, hash(atomicAdd(&out[cell(cells)], 1.0f)));
}
extern "C" __global__ void tickets_f64(double* out, unsigned cells, unsigned* check) {
  atomicAdd(check, hash(atomicAdd(&out[cell(cells)], 0.5) * 2));
}
extern "C" __global__ void tickets_u64(u64* out, unsigned cells, unsigned* check) {
  u64 ticket = atomicAdd(&out[cell(cells)], 3);
  atomicAdd(check, hash(ticket + (ticket >> 32) * 77));
}
extern "C" __global__ void tickets_low_u64(u64* out, unsigned cells, unsigned* check) {
  atomicAdd(check, hash(atomicAdd(&out[cell(cells)], 3)));
}
extern "C" __global__ void tickets_up(unsigned* out, unsigned limit, unsigned* check) {
  atomicAdd(check, hash(atomicInc(out, limit)));
}
extern "C" __global__ void tickets_down(unsigned* out, unsigned limit, unsigned* check) {
  atomicAdd(check, hash(atomicDec(out, limit)));
}
extern "C" __global__ void tickets_blocks(unsigned* out, unsigned, unsigned* check) {
  if (threadIdx.x == 0) atomicAdd(check, hash(atomicInc(out, gridDim.x)));
}

extern "C" __global__ void loop_sum_f64(u64* out, unsigned cells) {
  u64 *at = &out[cell(cells)], old = *at, assumed;
  double mine = term();
  do {
    assumed = old;
    old = atomicCAS(at, assumed, __double_as_longlong(mine + __longlong_as_double(assumed)));
  } while (assumed != old);
}

extern "C" __global__ void loop_tickets_f64(double* out, unsigned cells, unsigned* check) {
  double *at = &out[cell(cells)], old = *(volatile double*)at, assumed;
  do {
    assumed = old;
    old = __longlong_as_double(atomicCAS((u64*)at, __double_as_longlong(assumed), __double_as_longlong(assumed + 1)));
  } while (assumed != old);
  atomicAdd(check, hash(old));
}

extern "C" __global__ void loop_sum_f32(float* out, unsigned cells) {
  float *at = &out[cell(cells)], old;
  do old = *(volatile float*)at;
  while (atomicCAS((int*)at, __float_as_int(old), __float_as_int(old + thread() % 3)) != __float_as_int(old));
}

extern "C" __global__ void loop_max_f32(int* out, unsigned cells) {
  int *at = &out[cell(cells)], old = *at, assumed;
  do {
    assumed = old;
    old = atomicCAS(at, assumed, __float_as_int(fmaxf(hash(~thread()), __int_as_float(assumed))));
  } while (assumed != old);
}

// All the candidates have one high word.
extern "C" __global__ void loop_max_f64(u64* out, unsigned cells) {
  u64 *at = &out[cell(cells)], seen = *at;
  double mine = __longlong_as_double(0x3ff0000000000000 + hash(~thread()));
  while (__longlong_as_double(seen) < mine) {
    u64 found = atomicCAS(at, seen, __double_as_longlong(mine));
    if (found == seen) break;
    seen = found;
  }
}

extern "C" __global__ void loop_product_u64(u64* out, unsigned cells) {
  u64 *at = &out[cell(cells)], old = *at, assumed;
  do {
    assumed = old;
    old = atomicCAS(at, assumed, (assumed | 1) * (hash(thread()) | 1));
  } while (assumed != old);
}

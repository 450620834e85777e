// Bytes and halves that do not fill a word, in every way that a kernel may lay them out. There are `n` items.
using u8 = unsigned char;
using u16 = unsigned short;

__device__ unsigned thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <typename T, int Count> __device__ void items(T* out, const T* in, unsigned n) {
  if (thread() >= n) return;
  for (int k = 0; k < Count; k++) out[Count * thread() + k] = in[Count * thread() + k] + k + 1;
}
extern "C" __global__ void one_byte(u8* out, const u8* in, unsigned n) { items<u8, 1>(out, in, n); }
extern "C" __global__ void two_bytes(u8* out, const u8* in, unsigned n) { items<u8, 2>(out, in, n); }
extern "C" __global__ void three_bytes(u8* out, const u8* in, unsigned n) { items<u8, 3>(out, in, n); }
extern "C" __global__ void four_bytes(u8* out, const u8* in, unsigned n) { items<u8, 4>(out, in, n); }
extern "C" __global__ void nine_bytes(u8* out, const u8* in, unsigned n) { items<u8, 9>(out, in, n); }
extern "C" __global__ void one_half(u16* out, const u16* in, unsigned n) { items<u16, 1>(out, in, n); }
extern "C" __global__ void three_halves(u16* out, const u16* in, unsigned n) { items<u16, 3>(out, in, n); }

// Whole warps, from the start of a word.
extern "C" __global__ void whole_warps(u8* out, const u8* in, unsigned) {
  u8* aligned = (u8*)((size_t)out & ~3ull);
  __shared__ u8 bytes[8192];
  bytes[threadIdx.x + 4000] = in[thread()];
  __syncthreads();
  aligned[thread()] = bytes[4127 - threadIdx.x];
}

extern "C" __global__ void some_bytes(u8* out, const u8* in, unsigned n) {
  if (thread() < n && in[thread()] % 5) out[thread()] = in[thread()];
}

extern "C" __global__ void scattered_bytes(u8* out, const u8* in, unsigned n) {
  if (thread() < n) out[thread() * 1021ull % n] = in[thread()];
}

extern "C" __global__ void in_place(u8* out, const u8* in, unsigned n) {
  if (thread() >= n) return;
  u8* pair = out + 2 * thread();
  pair[0] += in[thread()];
  pair[1] ^= out[2 * thread() + n / 0xfffffff];
}

extern "C" __global__ void strings(u8* out, const u8* in, unsigned n) {
  if (thread() >= n) return;
  u8* next = out + 9 * thread();
#pragma unroll 1
  for (unsigned left = in[thread()] % 10; left; left--) *next++ = left + in[thread()];
}

// The second thread's store is the later one.
extern "C" __global__ void overwritten(u8* out, const u8* in, unsigned n) {
  if (thread() < n) out[3 * thread()] = in[thread()];
  __syncthreads();
  if ((thread() ^ 33) < n && in[thread()] & 1) out[3 * (thread() ^ 33)] = 7;
}

extern "C" __global__ void words_and_tail(u16* out, const u16* in, unsigned n) {
  unsigned skipped = (16 - (size_t)out % 16) % 16 / 2, i = thread();
  if (i < n / 8) ((uint4*)(out + skipped))[i] = make_uint4(in[i], ~in[i], i << 20, 0x7c01fe00);
  if (i < n % 8) out[skipped + n / 8 * 8 + i] += in[i] + ((unsigned*)(out + skipped))[n + 1];
}

template <typename T, int Rows> __device__ void reversed(T* out, const T* in, unsigned n) {
  __shared__ __align__(4) T tile[Rows * 128];
  unsigned first = blockIdx.x * Rows * 128;
  if (first + Rows * 128 > n) return;
  for (unsigned i = threadIdx.x; i < Rows * 128; i += 128) tile[i] = in[first + i];
  __syncthreads();
  T other = ((unsigned*)tile)[threadIdx.x / 4] >> 4;
  for (unsigned i = threadIdx.x; i < Rows * 128; i += 128) out[first + i] = tile[Rows * 128 - 1 - i] + other;
}
extern "C" __global__ void small_byte_tile(u8* out, const u8* in, unsigned n) { reversed<u8, 2>(out, in, n); }
extern "C" __global__ void small_half_tile(u16* out, const u16* in, unsigned n) { reversed<u16, 2>(out, in, n); }
extern "C" __global__ void large_byte_tile(u8* out, const u8* in, unsigned n) { reversed<u8, 96>(out, in, n); }

extern "C" __global__ void local_bytes(u8* out, const u8* in, unsigned n) {
  if (thread() >= n) return;
  u8 state[64], other = in[thread()];
  for (int i = 0; i < 64; i++) state[i] = i;
#pragma unroll 1
  for (int i = 0; i < 64; i++) {
    u8 mine = state[i];
    other += mine;
    state[i] = state[other % 64];
    state[other % 64] = mine;
  }
  out[thread()] = state[other % 64] + state[n % 64];
}

// Pointers that are hard to trace. Rebuild with: nvcc -arch=sm_80 -ptx pointers.cu
#include <cstring>

#define KERNEL extern "C" __global__ void
typedef unsigned long long Bits;
typedef const unsigned* Words;

template <typename T>
__device__ __forceinline__ T opaque(T x) {
  if (sizeof x == 8) asm volatile("mov.b64 %0, %0;" : "+l"(*(Bits*)&x));
  else asm volatile("mov.b32 %0, %0;" : "+r"(*(unsigned*)&x));
  return x;
}

// Each of these gives even threads their word of `even`, and odd threads theirs of `odd`.
#define CHOOSE(name, ...)                                                                                   \
  KERNEL choose_##name(Words even, Words odd, unsigned* out) {                                              \
    [[maybe_unused]] unsigned me = threadIdx.x, is_odd = me & 1;                                            \
    [[maybe_unused]] Bits a = (Bits)(even + me), b = (Bits)(odd + me);                                      \
    out[me] = *(Words)[&] { __VA_ARGS__; }();                                                               \
  }

CHOOSE(product, return a + is_odd * opaque(b - a))
CHOOSE(elements, return even + is_odd * opaque(odd - even) + me)
CHOOSE(int_elements, return even + (int)is_odd * opaque((int)(odd - even)) + me)
CHOOSE(weights, return a * opaque(1 - is_odd) + b * opaque(is_odd))
CHOOSE(masks, Bits mask = opaque(-(Bits)is_odd); return (a & ~mask) | (b & mask))
CHOOSE(exclusive_or, return a ^ (opaque(a ^ b) & -(Bits)is_odd))
CHOOSE(complement, return is_odd ? a + opaque(opaque(~a) + b) + 1 : ~opaque(~a))
CHOOSE(sum, return opaque(a + b) - (is_odd ? a : b))
CHOOSE(quotient, return a + opaque(b - a) / opaque(4ull) * 4 * is_odd)
CHOOSE(through_double, return a + (long long)(opaque((double)(long long)(b - a)) * is_odd))
CHOOSE(high_tag, return opaque((is_odd ? b : a) | (Bits)me << 56) & (1ull << 48) - 1)
CHOOSE(shifted_tag, return opaque((is_odd ? b : a) << 12 | me) >> 12)
CHOOSE(reversed, return __brevll(opaque(__brevll(is_odd ? b : a))))
CHOOSE(swapping_loop, Bits p = a; for (unsigned turn = 0; turn < opaque(me); turn++) p = opaque(a + b) - p; return p)
CHOOSE(halves, unsigned gap = opaque((unsigned)(b >> 32) - (unsigned)(a >> 32));
       return a + ((Bits)(gap * is_odd) << 32))
CHOOSE(shuffled_pointer, return __shfl_xor_sync(~0u, is_odd ? a : b, 1) ^ 4)
CHOOSE(shuffled_distance, return even + me + is_odd * __shfl_sync(~0u, (long long)(odd - even), 0))
CHOOSE(shared_distance, __shared__ long long gap; if (me == 0) gap = odd - even; __syncthreads();
       return even + me + is_odd * gap)
CHOOSE(shared_int_distance, __shared__ int gap; if (me == 0) gap = odd - even; __syncthreads();
       return even + me + (int)is_odd * gap)
CHOOSE(shared_pointers, __shared__ Words both[2]; if (me < 2) both[me] = me ? odd : even; __syncthreads();
       return even + me + opaque(both[is_odd] - both[0]))
CHOOSE(local_bytes, unsigned char bytes[16]; memcpy(bytes, &a, 8); memcpy(bytes + 8, &b, 8);
       Bits p = 0; for (int i = 7; i >= 0; i--) p = p << 8 | bytes[opaque(8 * is_odd + i)]; return p)

// Each `store_` kernel leaves in `box` what its `follow_` kernel needs to read `far`, which it is not given.
#define RELAY(name, Box, store, follow)                                                                     \
  KERNEL store_##name(Box* box, Words near, Words far) { [[maybe_unused]] Bits bits = (Bits)far; store; }   \
  KERNEL follow_##name(const Box* box, Words near, unsigned* out) {                                         \
    Bits bits = 0;                                                                                          \
    follow;                                                                                                 \
    out[threadIdx.x] = ((Words)bits)[threadIdx.x];                                                          \
  }

RELAY(shorts, short, memcpy(box + 1, &bits, 8), memcpy(&bits, box + 1, 8))
RELAY(byte_each, unsigned char, box[threadIdx.x % 8] = bits >> threadIdx.x % 8 * 8, memcpy(&bits, box, 8))
RELAY(shuffled, unsigned, box[threadIdx.x % 2] = __shfl_sync(~0u, bits, 0) >> threadIdx.x % 2 * 32, memcpy(&bits, box, 8))
RELAY(compressed, unsigned, box[0] = bits >> 20, bits = (Bits)box[0] << 20)
RELAY(linked, Bits, *box = bits ^ (Bits)near, bits = *box ^ (Bits)near)
RELAY(distance, long long, *box = far - near, bits = (Bits)(near + *box))
RELAY(swapped_words, uint2, *box = make_uint2(bits >> 32, bits), bits = (Bits)box->x << 32 | box->y)
RELAY(int_distance, int, *box = far - near, bits = (Bits)(near + *box))
RELAY(distance_in_bytes, char, long long gap = far - near; memcpy(box, &gap, 8),
      long long gap; memcpy(&gap, box, 8); bits = (Bits)(near + gap))

KERNEL gather(Words data, const long long* indices, unsigned* out) { out[threadIdx.x] = data[indices[threadIdx.x]]; }

// Thread `i` writes `i + 1` to word `i % 2` of row `i / 2`.
template <typename Stride>
__device__ void fill_rows(unsigned* rows, Stride stride) { rows[(int)threadIdx.x / 2 * stride + threadIdx.x % 2] = threadIdx.x + 1; }

KERNEL long_rows(unsigned* rows, long long stride) { fill_rows(rows, stride); }
KERNEL int_rows(unsigned* rows, int stride) { fill_rows(rows, (long long)stride); }

struct Rows { unsigned* first; long long pitch; };

KERNEL pitched_rows(Rows rows, int count) {
  char* row = (char*)rows.first;
  for (int i = 0; i < 2 * count; i += 2, row += rows.pitch) ((unsigned*)row)[threadIdx.x] = i + threadIdx.x + 1;
}

KERNEL chunk(unsigned* biased, int row, int width) { biased[(long long)row * width + threadIdx.x] = threadIdx.x + 1; }

KERNEL fixed_chunk(unsigned* biased) { biased[(1ll << 30) + threadIdx.x] = threadIdx.x + 1; }

KERNEL from_one(unsigned* even, unsigned* odd) {
  unsigned me = threadIdx.x + 1;
  opaque(me & 1 ? odd : even)[me] = me;
}

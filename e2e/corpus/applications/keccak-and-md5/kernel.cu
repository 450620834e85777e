// Keccak-f[1600] over a state that is absorbed by bytes, and MD5 of strings of any length.
#include <stdint.h>
__constant__ uint32_t sines[64];

__device__ __forceinline__ uint64_t rotate(uint64_t x, int n) { return x << (n & 63) | x >> (-n & 63); }

__device__ void permute(uint64_t a[25]) {
  uint8_t feedback = 1;
  for (int round = 0; round < 24; round++) {
    uint64_t c[5];
    for (int x = 0; x < 5; x++) c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    for (int i = 0; i < 25; i++) a[i] ^= c[(i + 4) % 5] ^ rotate(c[(i + 1) % 5], 1);
    uint64_t moving = a[1];
    for (int t = 0, x = 1, y = 0; t < 24; t++) {
      int next = (2 * x + 3 * y) % 5;
      x = y, y = next;
      uint64_t displaced = a[x + 5 * y];
      a[x + 5 * y] = rotate(moving, (t + 1) * (t + 2) / 2);
      moving = displaced;
    }
    for (int y = 0; y < 25; y += 5) {
      for (int x = 0; x < 5; x++) c[x] = a[y + x];
      for (int x = 0; x < 5; x++) a[y + x] = c[x] ^ (~c[(x + 1) % 5] & c[(x + 2) % 5]);
    }
    for (int j = 0; j < 7; j++) {
      if (feedback & 1) a[0] ^= 1ull << ((1 << j) - 1);
      feedback = feedback << 1 ^ (feedback >> 7) * 0x71;
    }
  }
}

extern "C" __global__ void sha3(const uint8_t* text, uint8_t* digests) {
  union { uint64_t lanes[25]; uint8_t bytes[200]; } state = {};
  int length = threadIdx.x * 3;
  for (int i = 0; i < length; i++) state.bytes[i] ^= text[threadIdx.x + i];
  state.bytes[length] ^= 6, state.bytes[135] ^= 0x80;
  permute(state.lanes);
  memcpy(digests + 32 * threadIdx.x, state.bytes, 32);
}

extern "C" __global__ void md5(const uint8_t* text, uint4* digests) {
  const int shifts[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  uint32_t words[16] = {}, a = 0x67452301, b = 0xefcdab89, c = 0x98badcfe, d = 0x10325476;
  memcpy(words, text + threadIdx.x, threadIdx.x);
  ((uint8_t*)words)[threadIdx.x] = 0x80;
  words[14] = threadIdx.x * 8;
  for (int i = 0; i < 64; i++) {
    uint32_t f, g;
    switch (i / 16) {
      case 0: f = (b & c) | (~b & d), g = i; break;
      case 1: f = (d & b) | (~d & c), g = 5 * i + 1; break;
      case 2: f = b ^ c ^ d, g = 3 * i + 5; break;
      default: f = c ^ (b | ~d), g = 7 * i;
    }
    f += a + sines[i] + words[g % 16];
    a = d, d = c, c = b, b += __funnelshift_l(f, f, shifts[i / 16][i % 4]);
  }
  digests[threadIdx.x] = make_uint4(a + 0x67452301, b + 0xefcdab89, c + 0x98badcfe, d + 0x10325476);
}

// Thousands of blocks update a few cells of every width. Each result is the same in any order.
extern "C" __global__ void words(unsigned* cells) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, hash = i * 2654435761u;
  atomicAdd(&cells[0], hash);
  atomicMax(&cells[1], hash);
  atomicXor(&cells[2], hash * hash >> 3);
  // Every ticket is drawn once, so their sum is known.
  atomicAdd(&cells[4], atomicAdd(&cells[3], 1));
  if (i % 64 == 0) atomicInc(&cells[5], 999);
  if (threadIdx.x == 0) {
    unsigned seen = cells[6], expected;
    do seen = atomicCAS(&cells[6], expected = seen, seen * (hash | 1));
    while (seen != expected);
  }
}

extern "C" __global__ void floats(float* singles, double* doubles) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&singles[i % 4], float(i % 7));
  if (threadIdx.x < 4) atomicAdd(&singles[5], float(int(atomicAdd(&singles[4], 1.0f)) % 8));
  if (threadIdx.x < 8) atomicAdd(&doubles[i % 3], i * 1024.25);
}

extern "C" __global__ void longs(unsigned long long* cells) {
  unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x, hash = i * 0x9e3779b97f4a7c15;
  atomicAdd(&cells[0], hash);
  if (threadIdx.x >= 8) return;
  atomicMax(&cells[1], hash);
  atomicAdd(&cells[3], atomicAdd(&cells[2], 0xc0000001));
}

// Neighbouring bytes and shorts belong to different blocks.
extern "C" __global__ void narrow(unsigned char* bytes, unsigned short* shorts) {
  if (threadIdx.x != blockIdx.x % blockDim.x) return;
  bytes[blockIdx.x] = blockIdx.x * 7 + 1;
  if (blockIdx.x % 2) shorts[16 + blockIdx.x / 2] = blockIdx.x * 31;
  unsigned short *cell = &shorts[blockIdx.x % 16], seen = 0, expected;
  do seen = atomicCAS(cell, expected = seen, (unsigned short)(seen + blockIdx.x));
  while (seen != expected);
}

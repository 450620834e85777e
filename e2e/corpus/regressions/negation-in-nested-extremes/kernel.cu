// Signed minima and maxima of three, with a negation inside, which a driver may fuse into one instruction.
extern "C" __global__ void extremes(const int* in, int* out) {
  const int* own = in + 8 * threadIdx.x;
  int a = own[0], b = own[1], c = own[2], highest = c, lowest = c;
  out += 8 * threadIdx.x;
  out[0] = max(abs(a), c);
  out[1] = max(abs(own[3]), abs(own[4]));
  out[2] = max(max(a, -b), own[5]);
  out[3] = min(min(b, -a), own[6]);
  out[4] = max(own[7], max(-c, b));
  out[5] = min(abs(b), abs(c));
#pragma unroll 1
  for (int i = 0; i < 8; ++i) highest = max(highest, -own[i]), lowest = min(lowest, i - own[i]);
  out[6] = highest;
  out[7] = lowest;
}

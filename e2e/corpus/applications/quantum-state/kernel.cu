// Gates on a state vector of complex doubles, with probabilities summed by double atomics.
#include <cuComplex.h>
struct Gate { cuDoubleComplex m[2][2]; };

extern "C" __global__ void fourier(cuDoubleComplex* state, int qubits) {
  for (int target = qubits - 1; target >= 0; target--) {
    size_t bit = size_t(1) << target, low = threadIdx.x & (bit - 1), zero = (threadIdx.x - low) * 2 + low;
    double sine, cosine, r = rsqrt(2.0);
    sincospi((double)low / bit, &sine, &cosine);
    Gate gate = {{{{r, 0}, {r, 0}}, {{r * cosine, r * sine}, {-r * cosine, -r * sine}}}};
    cuDoubleComplex a = state[zero], b = state[zero | bit];
    for (int row = 0; row < 2; row++) state[zero | row * bit] = cuCfma(gate.m[row][0], a, cuCmul(gate.m[row][1], b));
    __syncthreads();
  }
}

extern "C" __global__ void measure(const cuDoubleComplex* state, double2* polar, double* ones, double* entropy, int qubits) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  cuDoubleComplex z = cuCdiv(state[__brev(i) >> (32 - qubits)], state[0]);
  double size = cuCabs(z);
  polar[i] = {size, atan2(z.y, z.x + 1e-3)};
  for (unsigned rest = i; rest; rest &= rest - 1) atomicAdd(ones + __ffs(rest) - 1, size * size);
  atomicAdd(entropy, -size * log(size));
}

// Neighbouring threads loop for very different times. Put a breakpoint in
// the loop and press Debug, to watch the lanes of a warp drop out.
__global__ void collatz(int* steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned n = 31 + i;
  int count = 0;
  while (n != 1) {
    n = n % 2 ? 3 * n + 1 : n / 2;
    count++;
  }
  steps[i] = count;
}

#include <stdio.h>

// Each warp takes a row of 32 scores, and should subtract the row's best
// score from all of them.
__global__ void behindBest(int* scores) {
  int score = scores[threadIdx.x];
  int best = score;
  for (int offset = 16; offset > 0; offset /= 2) {
    int other = __shfl_down_sync(0xffffffff, best, offset);
    best = max(best, other);
  }
  scores[threadIdx.x] = score - best;
}

int main() {
  const int n = 64;
  int host[n];
  for (int i = 0; i < n; i++) host[i] = i * 37 % 101;
  int* scores;
  cudaMalloc(&scores, sizeof host);
  cudaMemcpy(scores, host, sizeof host, cudaMemcpyHostToDevice);

  behindBest<<<1, n>>>(scores);

  cudaMemcpy(host, scores, sizeof host, cudaMemcpyDeviceToHost);
  int winners = 0;
  for (int i = 0; i < n; i++) winners += host[i] == 0;
  printf("2 rows have %d winners\n", winners);
}

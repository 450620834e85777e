// Formats and strings that are known only as the kernel runs, and printf's result.
#include <cstdio>

__device__ const char* formats[] = {"%d|%5.2f|%s|%lld\n", "%#x and %e, %.3s, %llx, 100%%\n", "%c%c, then nothing\n"};
__device__ char changing[] = "was %d\n";

extern "C" __global__ void report(const int* values, int* out) {
  __shared__ char shared_text[8];
  char local_text[6] = "local";
  int i = threadIdx.x, v = values[i];
  shared_text[i] = i < 7 ? 'a' + v % 26 : 0;
  local_text[v % 5] = '*';
  __syncthreads();
  if (i < 4) out[i] = printf(formats[i % 2], v, v / 8.0, i < 2 ? shared_text : local_text, v * 10000000019LL);
  if (i == 4) out[i] = printf(formats[2], 'a' + v % 26, 'Z');
  if (i == 5) out[i] = printf("[%s] [%s] [%6s]\n", local_text, shared_text, "");
  if (i == 6) {
    changing[0] = 'h';
    out[i] = printf(changing, v);
  }
}

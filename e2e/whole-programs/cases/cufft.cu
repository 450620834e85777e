// The plans of cuFFT. cufft.txt is what it prints on NVIDIA hardware.
#include <cufft.h>
#include <math.h>
#include <stdio.h>

#define DO(call) \
  if (const int status = (call)) printf("line %d gave %d\n", __LINE__, status)
#define SHOW(call) printf("%s: %d\n", #call, int(call))

static float* managed(int count, int seed) {
  float* data;
  cudaMallocManaged(&data, count * sizeof(float));
  for (int i = 0; i < count; i++) data[i] = seed ? (i * i + seed * 3) % 11 - 5 : 0;
  return data;
}

static cufftComplex* pairs(float* data) { return reinterpret_cast<cufftComplex*>(data); }

// Each row's padding is left out.
static void print(const char* title, const float* data, int count, int row = 1, int pitch = 1) {
  cudaDeviceSynchronize();
  printf("%s:", title);
  for (int i = 0; i < count; i++)
    if (i % pitch < row) printf(" %g", round(data[i] * 10.0) / 10 + 0.0);
  printf("\n");
}

int main() {
  cufftHandle plan, inverse;
  float *in = managed(200, 1), *out = managed(200, 0);

  DO(cufftPlan3d(&plan, 2, 3, 4, CUFFT_C2C));
  DO(cufftExecC2C(plan, pairs(in), pairs(out), CUFFT_INVERSE));
  print("three dimensions", out, 48);
  DO(cufftDestroy(plan));

  DO(cufftPlan1d(&plan, 37, CUFFT_R2C, 2));
  DO(cufftExecR2C(plan, in, pairs(out)));
  print("a prime", out, 76);
  DO(cufftDestroy(plan));

  float* rows = managed(18, 2);
  DO(cufftPlan2d(&plan, 3, 5, CUFFT_R2C));
  DO(cufftPlan2d(&inverse, 3, 5, CUFFT_C2R));
  DO(cufftExecR2C(plan, rows, pairs(rows)));
  print("in place", rows, 18);
  DO(cufftExecC2R(inverse, pairs(rows), rows));
  print("and back", rows, 18, 5, 6);
  DO(cufftDestroy(plan));
  DO(cufftDestroy(inverse));

  // The columns of a matrix, to the rows of another.
  int length[] = {4};
  out = managed(30, 0);
  DO(cufftPlanMany(&plan, 1, length, length, 3, 1, length, 1, 5, CUFFT_C2C, 3));
  DO(cufftExecC2C(plan, pairs(in), pairs(out), CUFFT_FORWARD));
  print("columns", out, 30);
  DO(cufftDestroy(plan));

  // Two windows of a larger image, in a graph.
  int window[] = {2, 4}, image[] = {5, 10}, spectrum[] = {2, 4};
  size_t workBytes;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  out = managed(32, 0);
  cudaStreamCreate(&stream);
  DO(cufftCreate(&plan));
  DO(cufftMakePlanMany(plan, 2, window, image, 1, 50, spectrum, 1, 8, CUFFT_R2C, 2, &workBytes));
  DO(cufftSetStream(plan, stream));
  DO(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  DO(cufftExecR2C(plan, in, pairs(out)));
  DO(cudaStreamEndCapture(stream, &graph));
  print("before the graph", out, 4);
  DO(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
  DO(cudaGraphLaunch(runnable, stream));
  print("windows", out, 32, 6, 8);
  DO(cufftDestroy(plan));

  SHOW(cufftExecR2C(plan, in, pairs(out)));
  SHOW(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  SHOW(cufftPlan1d(&plan, 8, cufftType(7), 1));
}

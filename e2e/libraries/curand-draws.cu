// Every device call of cuRAND for XORWOW and Philox. Integers and uniform numbers are compared bit for bit. The rest go
// through the device's sine and logarithm, so they are printed with few digits.
#include <curand_kernel.h>

#include <cstdio>

using Philox = curandStatePhilox4_32_10_t;
constexpr int THREADS = 64;

struct Results {
  unsigned digest;
  int count;
  double rounded[48];

  template <typename T>
  __device__ void exact(T value) {
    unsigned words[sizeof(T) / 4];
    memcpy(words, &value, sizeof value);
    for (unsigned word : words) digest = (digest ^ word) * 16777619 + (digest >> 15);
  }
  __device__ void near(double value) { rounded[count++] = value; }
  template <typename Vector>
  __device__ void nearTwo(Vector v) { near(v.x), near(v.y); }
  template <typename Vector>
  __device__ void nearFour(Vector v) { nearTwo(v), near(v.z), near(v.w); }
};

// Counts of every length, with every hexadecimal digit in every place.
__device__ unsigned long long farCount(unsigned salt) {
  return (threadIdx.x * 0x9e3779b97f4a7c15ull + salt * 0xd1b54a32d192ed03ull) >> (threadIdx.x + salt) % 64;
}

template <typename State>
__global__ void setUp(State* states) {
  curand_init(farCount(1), farCount(2), farCount(3), &states[threadIdx.x]);
}

template <typename State>
__global__ void skip(State* states, Results* all) {
  State* state = &states[threadIdx.x];
  Results& results = all[threadIdx.x];
  for (int i = 0; i < 6; i++) results.exact(curand(state));
  skipahead(farCount(4), state);
  results.exact(curand(state));
  skipahead_sequence(farCount(5), state);
  results.exact(curand_uniform(state));
  skipahead(~0ull - threadIdx.x, state);
  results.exact(curand_uniform_double(state));
}

template <typename State>
__global__ void drawNormals(State* states, Results* all) {
  State state = states[threadIdx.x];
  Results& results = all[threadIdx.x];
  // An odd number of each leaves a spare, which the next kind must not take.
#pragma unroll 1
  for (int i = 0; i < 3; i++) results.near(curand_normal(&state));
#pragma unroll 1
  for (int i = 0; i < 3; i++) results.near(curand_log_normal(&state, 0.5f, 0.1f * (i + 1)));
#pragma unroll 1
  for (int i = 0; i < 3; i++) results.near(curand_normal_double(&state));
#pragma unroll 1
  for (int i = 0; i < 3; i++) results.near(curand_log_normal_double(&state, -0.5, 0.1 * (i + 1)));
  results.nearTwo(curand_normal2(&state));
  results.nearTwo(curand_log_normal2(&state, 0, 0.25f));
  results.nearTwo(curand_normal2_double(&state));
  results.nearTwo(curand_log_normal2_double(&state, 0, 0.25));
  results.exact(curand(&state));
  states[threadIdx.x] = state;
}

__global__ void drawVectors(Philox* states, Results* all) {
  Philox state = states[threadIdx.x];
  Results& results = all[threadIdx.x];
  results.exact(curand4(&state));
  results.exact(curand_uniform4(&state));
  results.exact(curand_uniform2_double(&state));
  results.exact(curand_uniform4_double(&state));
  results.nearFour(curand_normal4(&state));
  results.nearFour(curand_log_normal4(&state, 0.5f, 0.25f));
  results.nearFour(curand_normal4_double(&state));
  results.nearFour(curand_log_normal4_double(&state, 0.5, 0.25));
  results.exact(curand(&state));
}

void report(const char* name, Results* results) {
  cudaDeviceSynchronize();
  unsigned digest = 0;
  for (int thread = 0; thread < THREADS; thread++) digest = digest * 31 + results[thread].digest;
  printf("%s: %08x", name, digest);
  for (int thread : {0, 41})
    for (int i = 0; i < results[thread].count; i++) printf(" %.2f", results[thread].rounded[i]);
  printf("\n");
  memset(results, 0, THREADS * sizeof(Results));
}

template <typename State>
State* exercise(const char* name, Results* results) {
  State* states;
  cudaMalloc(&states, THREADS * sizeof(State));
  printf("%s has %zu bytes\n", name, sizeof(State));
  setUp<<<1, THREADS>>>(states);
  skip<<<1, THREADS>>>(states, results);
  report("skipping", results);
  drawNormals<<<1, THREADS>>>(states, results);
  report("normals", results);
  return states;
}

int main() {
  Results* results;
  cudaMallocManaged(&results, THREADS * sizeof(Results));
  memset(results, 0, THREADS * sizeof(Results));
  exercise<curandState>("XORWOW", results);
  drawVectors<<<1, THREADS>>>(exercise<Philox>("Philox", results), results);
  report("vectors", results);
}

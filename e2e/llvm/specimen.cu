// A little of everything that the lowering meets. The fuzzer mutates its IR: see specimen.ll and specimen-debug.ll.
namespace geo {
struct Point { float x, y; };
enum class Side { left, right = -3 };
}
struct Tagged { short tag; };
struct Node : Tagged {
  geo::Point at;
  unsigned low : 3;
  int high : 5;
  Node *next;
};
struct Pair {
  int parts[2];
  __device__ Pair() : parts{1, 2} {}
  __device__ Pair(const Pair &other) : parts{other.parts[0], other.parts[1]} {}
};
__constant__ float scale = 2.5f;

__device__ __noinline__ Pair pairOf(int first) {
  Pair pair;
  pair.parts[0] = first;
  return pair;
}

__device__ __forceinline__ int twice(int value) {
  int doubled = 2 * value;
  return doubled;
}

extern "C" __global__ void specimen(int *out, int count) {
  __shared__ float tile[2][4];
  extern __shared__ geo::Point points[];
  int t = threadIdx.x;
  Node node = {{7}, {1.5f, 2}, 5, -2, &node};
  geo::Side side = geo::Side::right;
  float *row = tile[1];
  row[t] = t * scale;
  points[t] = node.at;
  __syncthreads();
  for (int i = 0; i < count; i++) {
    int t = twice(i + 10);
    atomicAdd(out, t + pairOf(9).parts[0] + __shfl_xor_sync(15, node.high, 1));
  }
  switch (out[1]) {
    case 0: out[2] = (__int128)count * out[3] >> 70; break;
    case 1: out[2] = sqrtf(row[count]) * points[count].y; break;
    case 5: printf("%d\n", (int)side);
  }
}

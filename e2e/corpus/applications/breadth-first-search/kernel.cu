// Breadth-first search over arrays of bool, in blocks of 512, and connected components by union-find.
struct Node { int first, degree; };

extern "C" __global__ void build(Node* nodes, bool* frontier, bool* seen, int* cost, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  nodes[i] = {3 * i, 1 + i % 3};
  frontier[i] = seen[i] = i % 97 == 2;
  cost[i] = seen[i] ? 0 : -1;
}

extern "C" __global__ void search(const Node* nodes, const int* edges, bool* frontier, bool* next, bool* seen, int* cost, int n) {
  __shared__ bool more;
  do {
    __syncthreads();
    more = false;
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
      if (!frontier[i]) continue;
      frontier[i] = false;
      for (int e = nodes[i].first; e < nodes[i].first + nodes[i].degree; e++) {
        if (seen[edges[e]]) continue;
        cost[edges[e]] = cost[i] + 1;
        next[edges[e]] = true;
      }
    }
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
      if (next[i]) frontier[i] = seen[i] = more = true;
      next[i] = false;
    }
    __syncthreads();
  } while (more);
}

__device__ int root(const volatile int* parent, int i) {
  while (parent[i] != i) i = parent[i];
  return i;
}

extern "C" __global__ void hook(const int* edges, int* parent, int n) {
  int a = blockIdx.x * blockDim.x + threadIdx.x;
  if (a >= n || a % 3 == 0) return;
  for (int b = edges[a];;) {
    a = root(parent, a), b = root(parent, b);
    if (a == b || atomicCAS(parent + max(a, b), max(a, b), min(a, b)) == max(a, b)) break;
  }
}

extern "C" __global__ void label(const int* parent, int* component, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) component[i] = root(parent, i);
}

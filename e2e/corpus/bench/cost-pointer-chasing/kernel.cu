// 1M walks of 64 steps through 4M nodes that point at each other.
struct Node {
  const Node* next;
  unsigned value;
};

extern "C" __global__ void link_nodes(Node* nodes, const unsigned* successors) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  nodes[i] = {nodes + successors[i], i};
}

extern "C" __global__ void walk(const Node* nodes, unsigned* sums, int steps) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
  const Node* node = nodes + i;
  for (int step = 0; step < steps; ++step, node = node->next) sum += node->value;
  sums[i] = sum;
}

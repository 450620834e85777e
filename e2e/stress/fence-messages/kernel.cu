// Blocks publish data behind a fence and a counter. Whoever counts last must see all of it.
__device__ unsigned word(unsigned salt, unsigned index) { return (index + salt) * 2654435761u | 1; }

// The second block of each pair to arrive reads the first one's message.
extern "C" __global__ void pairs(volatile unsigned* messages, unsigned* arrivals, unsigned* totals) {
  __shared__ unsigned order;
  unsigned mine = blockIdx.x * blockDim.x + threadIdx.x, theirs = mine ^ blockDim.x;
  messages[mine] = word(0, mine);
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) order = atomicAdd(&arrivals[blockIdx.x / 2], 1);
  __syncthreads();
  if (order == 0) return;
  __threadfence();
  atomicAdd(&totals[messages[theirs] != word(0, theirs)], 1);
}

extern "C" __global__ void last_block(unsigned* partials, unsigned* finished, unsigned* totals) {
  __shared__ unsigned sum;
  __shared__ bool last;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, word(totals[2], blockIdx.x * blockDim.x + threadIdx.x));
  __syncthreads();
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = sum;
    __threadfence();
    last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;
    sum = 0;
  }
  __syncthreads();
  if (!last) return;
  __threadfence();
  for (int k = threadIdx.x; k < gridDim.x; k += blockDim.x) atomicAdd(&sum, partials[k] * (k + 1));
  __syncthreads();
  if (threadIdx.x == 0) totals[2] = sum;
}

// Every thread of a block takes one spin lock, and then each warp waits for its turn behind a volatile ticket.
extern "C" __global__ void turns(const int* values, int* out) {
  __shared__ int lock;
  __shared__ volatile int total, ticket, digest;
  if (threadIdx.x == 0) lock = total = ticket = digest = 0;
  __syncthreads();
  int value = values[blockIdx.x * blockDim.x + threadIdx.x];

  while (atomicCAS(&lock, 0, 1) != 0) {}
  __threadfence_block();
  total = total + value;
  __threadfence_block();
  atomicExch(&lock, 0);

  // The last warp goes first, so running the threads to their ends in order cannot finish.
  while (ticket != (blockDim.x - 1) / 32 - threadIdx.x / 32) {}
  __syncwarp();
  if (threadIdx.x % 32 == 0) {
    digest = 3u * digest + value;
    __threadfence_block();
    ticket = ticket + 1;
  }

  __syncthreads();
  if (threadIdx.x < 2) out[2 * blockIdx.x + threadIdx.x] = threadIdx.x ? digest : total;
}

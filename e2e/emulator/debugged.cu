// A whole program for the tests of `warploom debug`.
#include <cstdio>
#include <cstdlib>

struct Cell {
  int row, col;
};

__global__ void fill(int* grid, int width) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  Cell cell = {(int)blockIdx.y, col};

  grid[cell.row * width + cell.col] = 1000 * cell.row + col;
}

__global__ void add(const int* grid, int* total) {
  __shared__ int tile[32];
  tile[threadIdx.x] = grid[threadIdx.x];
  __syncthreads();
  atomicAdd(total, tile[31 - threadIdx.x]);
}

int main(int argc, char** argv) {
  int *grid, *total, start = 0;
  cudaMalloc(&grid, 2 * 128 * sizeof(int));
  cudaMallocManaged(&total, sizeof(int));
  if (scanf("%d", &start) != 1) start = 0;
  *total = start;
  fill<<<dim3(2, 2), 64>>>(grid, 128);
  add<<<1, 32>>>(grid, total);
  cudaDeviceSynchronize();
  printf("%s %d\n", argv[argc - 1], *total);
}

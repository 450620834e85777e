// Triangles of an isosurface from lookup tables, with arrays of float3 and of pointers indexed at run time.
__constant__ signed char triangles[8][7] = {{-1}, {0, 3, 2, -1}, {0, 1, 4, -1}, {1, 4, 2, 2, 4, 3, -1},
                                            {1, 2, 5, -1}, {0, 3, 5, 0, 5, 1, -1}, {0, 2, 5, 0, 5, 4, -1}, {5, 4, 3, -1}};
__device__ const uchar2 ends[6] = {{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}};

__device__ float3 mix(float3 a, float3 b, float t) { return {a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z)}; }

extern "C" __global__ void march(const unsigned char* volume, float3* vertices, unsigned* total, uint3 size, float level) {
  static const unsigned char corners[4] = {0, 1, 3, 7};
  __shared__ float3 crossing[6][64];
  uint3 cell = {threadIdx.x, threadIdx.y, blockIdx.x * blockDim.z + threadIdx.z};
  int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  float3 place[4];
  float field[4];
  int kind = 0;
  for (int c = 0; c < 4; c++) {
    uint3 p = {cell.x + (corners[c] & 1), cell.y + (corners[c] >> 1 & 1), cell.z + (corners[c] >> 2)};
    place[c] = make_float3(p.x, p.y, p.z);
    field[c] = volume[(p.z * size.y + p.y) * size.x + p.x] / 255.0f;
    kind |= (field[c] < level) << c;
  }
  if (kind > 7) kind = 15 - kind;
  for (int e = 0; e < 6; e++) {
    uchar2 end = ends[e];
    if ((kind >> end.x ^ kind >> end.y) & 1)
      crossing[e][t] = mix(place[end.x], place[end.y], (level - field[end.x]) / (field[end.y] - field[end.x]));
  }
  float3* out = vertices + (blockIdx.x * 64 + t) * 6;
  for (const signed char* edge = triangles[kind]; *edge >= 0; edge += 3) {
    float3* corner[3] = {&crossing[edge[0]][t], &crossing[edge[1]][t], &crossing[edge[2]][t]};
    for (int v = 0; v < 3; v++) *out++ = *corner[(v + kind) % 3];
    atomicInc(total, ~0u);
  }
}

// The vertices of a square sheet, `side` by `side`, with a wave running out from its middle.
extern "C" __global__ void ripple(float4* vertices, int side, float seconds) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= side || row >= side) return;
  float x = 2.0f * column / (side - 1) - 1.0f, z = 2.0f * row / (side - 1) - 1.0f;
  float radius = sqrtf(x * x + z * z);
  vertices[row * side + column] = make_float4(x, 0.15f * __sinf(14.0f * radius - 3.0f * seconds) / (1.0f + 3.0f * radius), z, 1.0f);
}

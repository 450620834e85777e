// How far each of 2048 x 2048 rays travels inside 128 spheres. Most rays miss most spheres.
extern "C" __global__ void trace(const float4* __restrict__ centres, float* __restrict__ depths, int side, int spheres,
                                 float radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float dx = (x - 0.5f * side) / side, dy = (y - 0.5f * side) / side, dz = rsqrtf(dx * dx + dy * dy + 1.0f);
  dx *= dz;
  dy *= dz;
  float depth = 0.0f;
  for (int i = 0; i < spheres; ++i) {
    float4 c = centres[i];
    c.z += 30.0f;
    float along = c.x * dx + c.y * dy + c.z * dz;
    float px = c.x - along * dx, py = c.y - along * dy, pz = c.z - along * dz;
    float room = radius * radius - px * px - py * py - pz * pz;
    if (room > 0.0f) depth += 2.0f * sqrtf(room);
  }
  depths[y * side + x] = depth;
}

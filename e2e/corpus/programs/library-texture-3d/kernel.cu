// A volume sampled by point and trilinearly, in every address mode.
extern "C" __global__ void sample(cudaTextureObject_t volume, const float3* points, float scale, float2* out) {
  float3 p = points[threadIdx.x];
  out[threadIdx.x] = tex3D<float2>(volume, p.x * scale, p.y * scale, p.z * scale);
}

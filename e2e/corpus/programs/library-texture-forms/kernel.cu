// Layered textures, a filtered line, gathers, integer coordinates, explicit levels and queries.
extern "C" __global__ void layered(cudaTextureObject_t lines, cudaTextureObject_t planes, const float2* points, float2* out) {
  float2 p = points[threadIdx.x];
  int layer = threadIdx.x % 5;
  out[threadIdx.x] = make_float2(tex1DLayered<float>(lines, p.x, layer), tex2DLayered<float>(planes, p.x, p.y, layer));
}

extern "C" __global__ void gather(cudaTextureObject_t image, const float2* points, float4* out) {
  float2 p = points[threadIdx.x];
  out[2 * threadIdx.x] = tex2Dgather<float4>(image, p.x, p.y, 0);
  out[2 * threadIdx.x + 1] = tex2Dgather<float4>(image, p.x, p.y, 1);
}

extern "C" __global__ void others(cudaTextureObject_t line, cudaTextureObject_t image, const float2* points, float4* out) {
  int i = threadIdx.x, width, height;
  float4 texel;
  asm("tex.2d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
      : "=f"(texel.x), "=f"(texel.y), "=f"(texel.z), "=f"(texel.w) : "l"(image), "r"(i % 8 - 1), "r"(i / 8 - 1));
  asm("txq.width.b32 %0, [%1];" : "=r"(width) : "l"(image));
  asm("txq.height.b32 %0, [%1];" : "=r"(height) : "l"(image));
  float level = tex2DLod<float2>(image, points[i].x, points[i].y, 0).y;
  out[i] = make_float4(tex1D<float>(line, points[i].x / 5), texel.y, level, 100 * width + height);
}

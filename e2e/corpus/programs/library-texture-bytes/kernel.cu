// Textures of bytes, shorts, words and halves, read as they are, as normalised floats, and filtered.
// The hardware rounds a filtered texel to 16 bits, which the tolerances allow for.
extern "C" __global__ void integers(cudaTextureObject_t image, const float2* points, int4* out) {
  out[threadIdx.x] = tex2D<int4>(image, points[threadIdx.x].x, points[threadIdx.x].y);
}

extern "C" __global__ void floats(cudaTextureObject_t image, const float2* points, float4* out) {
  out[threadIdx.x] = tex2D<float4>(image, points[threadIdx.x].x, points[threadIdx.x].y);
}

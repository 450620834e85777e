// A float4 is read from an address that is not a multiple of 16.
// nvcc-flags: -lineinfo
extern "C" __global__ void shifted(const float* in, float4* out) {
  float4 four = *(const float4*)(in + 4 * threadIdx.x + 1);  // bug: misaligned
  out[threadIdx.x] = make_float4(four.w, four.z, four.y, four.x);
}

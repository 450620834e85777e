// Surfaces of one to three dimensions and several widths, read and written in range and beyond it.
extern "C" __global__ void edges(cudaSurfaceObject_t plane, cudaSurfaceObject_t line, float* floats, int* ints) {
  int i = threadIdx.y * blockDim.x + threadIdx.x, x = threadIdx.x - 2, y = threadIdx.y - 2;
  floats[3 * i] = surf2Dread<float>(plane, 4 * x, y, cudaBoundaryModeClamp);
  floats[3 * i + 1] = surf2Dread<float>(plane, 4 * x, y, cudaBoundaryModeZero);
  floats[3 * i + 2] = surf2Dread<float>(plane, 4 * (i % 9), i % 5);
  short4 wide = surf1Dread<short4>(line, 8 * (i - 20), cudaBoundaryModeClamp);
  ints[2 * i] = wide.x + 3 * wide.y + 5 * wide.z + 7 * wide.w;
  asm("suq.width.b32 %0, [%1];" : "=r"(x) : "l"(plane));
  asm("suq.height.b32 %0, [%1];" : "=r"(y) : "l"(plane));
  ints[2 * i + 1] = 100 * x + y;
}

extern "C" __global__ void invert(cudaSurfaceObject_t picture, cudaSurfaceObject_t grey) {
  int x = threadIdx.x - 1, y = threadIdx.y - 1;
  uchar4 p = surf2Dread<uchar4>(picture, 4 * x, y, cudaBoundaryModeZero);
  surf2Dwrite(make_uchar4(255 - p.x, p.z, p.y, p.w + y), picture, 4 * x, y, cudaBoundaryModeZero);
  surf2Dwrite((unsigned char)((p.x + p.y + p.z) / 3), grey, x, y, cudaBoundaryModeZero);
  if (x == 3 && y == 2) surf2Dwrite((unsigned char)77, grey, 500, 500, cudaBoundaryModeClamp);
}

extern "C" __global__ void volumes(cudaSurfaceObject_t volume, cudaSurfaceObject_t layers) {
  int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  float4 v = surf3Dread<float4>(volume, 16 * x, y, z);
  surf3Dwrite(make_float4(v.w, v.x + 1, v.y * 2, z), volume, 16 * x, y, z);
  unsigned short old = surf2DLayeredread<unsigned short>(layers, 2 * x, y, z);
  surf2DLayeredwrite((unsigned short)(old + 100 * z + y), layers, 2 * x, y, z);
}

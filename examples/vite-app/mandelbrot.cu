// Edit this file while the page is open: the picture follows.
__global__ void mandelbrot(uchar4* pixels, int width, int height, int iterations) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;
  float2 c = make_float2(3.2f * column / width - 2.2f, 2.4f * row / height - 1.2f), z = c;
  int step = 0;
  for (; step < iterations && z.x * z.x + z.y * z.y < 4.0f; ++step)
    z = make_float2(z.x * z.x - z.y * z.y + c.x, 2.0f * z.x * z.y + c.y);
  uchar4 inside = make_uchar4(0, 0, 0, 255);
  pixels[row * width + column] = step == iterations ? inside : make_uchar4(min(step * 4, 255), min(step * 9, 255), 160, 255);
}

// Escape times of 4096 x 4096 points. Every rounding is spelled out, so that the counts are the same everywhere.
extern "C" __global__ void escape_times(int* counts, int width, int height, float step, int limit) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float c_re = (x - width * 5 / 8) * step, c_im = (y - height / 2) * step, re = 0.0f, im = 0.0f;
  int count = 0;
  while (count < limit && fmaf(re, re, __fmul_rn(im, im)) < 4.0f) {
    float next = fmaf(re, re, fmaf(-im, im, c_re));
    im = fmaf(re + re, im, c_im);
    re = next;
    ++count;
  }
  counts[y * width + x] = count;
}

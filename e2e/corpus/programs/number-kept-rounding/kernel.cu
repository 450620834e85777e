// Float code that algebra would break: each result depends on a rounding, an infinity or the sign of a zero.
extern "C" __global__ void rounding(const float* x, const float* y, float* out, float big, int n) {
  int i = threadIdx.x;
  float a = x[i], b = y[i];
  float* mine = out + i;
  auto put = [&](float value) { *mine = value; mine += blockDim.x; };

  float total = 0, lost = 0;
  for (int k = 0; k < n; ++k) {
    float term = x[(i + k) % n] - lost, next = total + term;
    lost = (next - total) - term;
    total = next;
  }
  put(total);
  put(lost);

  float sum = a + b, part = sum - a;
  put((a - (sum - part)) + (b - part));
  float product = __fmul_rn(a, b);
  put(fmaf(a, b, -product));
  put(__fadd_rn(__fmul_rn(a, a), -b));
  float scaled = __fmul_rn(b, 4097.0f);
  put(scaled - (scaled - b));
  put((a + big) - big);
  put((a + 12582912.0f) - 12582912.0f);

  float step = fabsf(b) + 1.0f;
  while (a + step != a) step *= 0.5f;
  put(step);

  float whole = rintf(a), divisor = i + 3;
  put(whole * divisor / divisor);
  put(sqrtf(divisor * divisor));
  put(a * 0x1p100f / (fabsf(whole) * 0x1p116f + 0x1.8p126f) > 0 ? 1.0f : 0.0f);

  float huge = a * big * big * big * big * big * big;
  put(__fsub_rn(huge, huge));
  put(huge * 0.0f);
  put(-fabsf(a) * 0.0f);
  put(truncf(-fabsf(b) * 0.01f) + 0.0f);
  put(roundf(whole + 0.5f));
  put(__fmaf_rd(__saturatef(b), 252.0f, 12582913.0f));
}

// A transformer that predicts the next character: the forward pass,
// its gradients, the optimiser and the sampler. Every matrix is
// row-major, with a multiple of four rows and of four columns.
#include "graphics.cuh"

__device__ float4 operator+(float4 a, float4 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
__device__ float4 operator*(float4 a, float4 b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}
__device__ float4 operator*(float4 a, float s) {
  return {a.x * s, a.y * s, a.z * s, a.w * s};
}
__device__ float sum(float4 a) { return a.x + a.y + a.z + a.w; }

template <class Function>
__device__ float4 each(float4 a, Function f) {
  return {f(a.x), f(a.y), f(a.z), f(a.w)};
}

__device__ float4 oneHot(int at) {
  return make_float4(at == 0, at == 1, at == 2, at == 3);
}

__device__ int threadX() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}
__device__ int threadY() {
  return blockIdx.y * blockDim.y + threadIdx.y;
}

// ---- The batch

struct alignas(16) Token {
  int symbol, next;
  unsigned seed;
  float dropout;
};

// Deals random passages: to learn from, which come from before
// `split`, and then to be tested on, which come from after it.
__global__ void deal(Token* tokens, int count, int learning,
                     int context, const int* text, int split,
                     int length, unsigned seed, float dropout) {
  int i = threadX();
  if (i >= count) return;
  bool isTest = i >= learning && split < length;
  int first = isTest ? split : 0;
  unsigned size = isTest ? length - split : split;
  unsigned at = hash(hash(seed) + i / context) % size + i % context;
  tokens[i] = {text[first + at % size], text[first + (at + 1) % size],
               hash(hash(~seed) + i), i < learning ? dropout : 0};
}

// From here on, `width` counts float4s.
__global__ void embed(float4* stream, const float4* table,
                      const Token* tokens, int count, int width) {
  int x = threadX(), y = threadY();
  if (x >= width || y >= count) return;
  stream[y * width + x] = table[tokens[y].symbol * width + x];
}

// Weights get a gradient from each slice of the batch, which keeps
// the GPU busy without atomics. The optimiser adds them up.
struct Slices {
  int tokens, stride;
};

__global__ void embedGradient(float4* dTable, const float4* dStream,
                              const Token* tokens, int symbols,
                              int width, Slices slices) {
  int x = threadX(), symbol = threadY();
  if (x >= width || symbol >= symbols) return;
  float4 total = {};
  int first = blockIdx.z * slices.tokens;
  for (int i = first; i < first + slices.tokens; i++)
    if (tokens[i].symbol == symbol) total += dStream[i * width + x];
  dTable[blockIdx.z * slices.stride + symbol * width + x] = total;
}

// ---- Matrix products: a thread makes a 4 x 4 tile in registers

struct Tile {
  float4 rows[4];
};

__device__ Tile load(const float4* matrix, int width, int y, int x) {
  const float4* at = matrix + 4 * y * width + x;
  return {at[0], at[width], at[2 * width], at[3 * width]};
}

__device__ Tile transpose(Tile tile) {
  auto [a, b, c, d] = tile.rows;
  return {a.x, b.x, c.x, d.x, a.y, b.y, c.y, d.y,
          a.z, b.z, c.z, d.z, a.w, b.w, c.w, d.w};
}

__device__ void addProduct(Tile& total, Tile a, Tile b) {
  for (int i = 0; i < 4; i++) {
    total.rows[i] += b.rows[0] * a.rows[i].x;
    total.rows[i] += b.rows[1] * a.rows[i].y;
    total.rows[i] += b.rows[2] * a.rows[i].z;
    total.rows[i] += b.rows[3] * a.rows[i].w;
  }
}

// What happens to a product on its way out. `with` has its shape.
struct Plain {
  __device__ float4 operator()(float4 y, const float4*) { return y; }
};
struct Residual {
  __device__ float4 operator()(float4 y, const float4* with) {
    return y + *with;
  }
};
struct SquaredRelu {
  __device__ float4 operator()(float4 y, const float4*) {
    return each(y, [](float v) { return v * fmaxf(v, 0); });
  }
};
struct SquaredReluSlope {
  __device__ float4 operator()(float4 dy, const float4* with) {
    return dy * each(*with, [](float y) { return 2 * sqrtf(y); });
  }
};

// out = in · weights, or on the way back, in · weightsᵀ
template <bool isBack, class Finish>
__global__ void project(float4* out, const float4* in,
                        const float4* weights, const float4* with,
                        int count, int inWidth, int outWidth) {
  int x = threadX(), y = threadY();
  if (x >= outWidth || 4 * y >= count) return;
  Tile total = {};
#pragma unroll 1
  for (int k = 0; k < inWidth; k++)
    addProduct(total, load(in, inWidth, y, k),
               isBack ? transpose(load(weights, inWidth, x, k))
                      : load(weights, outWidth, k, x));
  for (int i = 0; i < 4; i++) {
    int at = (4 * y + i) * outWidth + x;
    out[at] = Finish()(total.rows[i], with + at);
  }
}

using Project = void(float4*, const float4*, const float4*,
                     const float4*, int, int, int);
template __global__ Project project<false, Plain>;
template __global__ Project project<false, Residual>;
template __global__ Project project<false, SquaredRelu>;
template __global__ Project project<true, Plain>;
template __global__ Project project<true, SquaredReluSlope>;

// dWeights = inᵀ · dOut
__global__ void projectGradient(float4* dWeights, const float4* in,
                                const float4* dOut, int inWidth,
                                int outWidth, Slices slices) {
  int x = threadX(), y = threadY();
  if (x >= outWidth || y >= inWidth) return;
  Tile total = {};
  int tiles = slices.tokens / 4, first = blockIdx.z * tiles;
#pragma unroll 1
  for (int k = first; k < first + tiles; k++)
    addProduct(total, transpose(load(in, inWidth, k, y)),
               load(dOut, outWidth, k, x));
  dWeights += blockIdx.z * slices.stride;
  for (int i = 0; i < 4; i++)
    dWeights[(4 * y + i) * outWidth + x] = total.rows[i];
}

// ---- RMS normalisation, and then dropout

// The way back draws the same mask again, so none is stored.
__device__ float4 mask(Token token, unsigned salt, int x) {
  unsigned bits = hash(token.seed + (salt << 16) + x);
  float4 draws = make_float4(bits & 255, bits >> 8 & 255,
                             bits >> 16 & 255, bits >> 24);
  return each(draws, [&](float draw) {
    return draw < 256 * token.dropout ? 0 : 1 / (1 - token.dropout);
  });
}

__device__ float inverseRms(const float4* row, int width) {
  float squares = 0;
  for (int x = 0; x < width; x++) squares += sum(row[x] * row[x]);
  return rsqrtf(squares / (4 * width) + 1e-5f);
}

// Four threads share a row, so that they read whole cache lines.
__global__ void norm(float4* out, const float4* in,
                     const Token* tokens, int count, int width,
                     unsigned salt) {
  int y = threadY(), row = y * width;
  if (y >= count) return;
  float scale = inverseRms(in + row, width);
#pragma unroll 1
  for (int x = threadIdx.x; x < width; x += blockDim.x)
    out[row + x] = in[row + x] * mask(tokens[y], salt, x) * scale;
}

// Adds to `dIn`, which already holds what came round the block.
__global__ void normGradient(float4* dIn, const float4* dOut,
                             const float4* in, const float4* out,
                             const Token* tokens, int count,
                             int width, unsigned salt) {
  int y = threadY(), row = y * width;
  if (y >= count) return;
  float scale = inverseRms(in + row, width), along = 0;
  for (int x = 0; x < width; x++)
    along += sum(dOut[row + x] * out[row + x]);
  along *= -scale / (4 * width);
#pragma unroll 1
  for (int x = threadIdx.x; x < width; x += blockDim.x) {
    float4 kept = dOut[row + x] * mask(tokens[y], salt, x);
    dIn[row + x] += (kept + in[row + x] * along) * scale;
  }
}

// ---- Attention: a thread for each token and head

struct Head {
  float4 parts[4];
};

__device__ float dot(Head a, Head b) {
  float4 total = {};
  for (int i = 0; i < 4; i++) total += a.parts[i] * b.parts[i];
  return sum(total);
}
__device__ Head operator*(Head a, float s) {
  for (float4& part : a.parts) part = part * s;
  return a;
}
__device__ Head operator+(Head a, Head b) {
  for (int i = 0; i < 4; i++) a.parts[i] += b.parts[i];
  return a;
}

struct Projected {
  Head query, key, value;
};

constexpr float SCALE = 0.25f;  // 1 / sqrt(floats in a head)

// Each head loses interest with distance, at a rate of its own. This
// is all that the model knows of position.
__device__ float affinity(Head query, Head key, int distance,
                          int head, int heads) {
  return SCALE * dot(query, key) -
         distance * exp2f(-6.0f * head / heads);
}

// The softmax is taken in one pass, by rescaling what has been summed
// whenever a higher score turns up.
__global__ void attend(Head* out, float* logTotals,
                       const Projected* in, int count, int context,
                       int heads) {
  int i = threadX(), head = blockIdx.y;
  if (i >= count) return;
  Head query = in[i * heads + head].query, mixed = {};
  float highest = -1e30f, total = 0;
#pragma unroll 1
  for (int j = i - i % context; j <= i; j++) {
    const Projected& earlier = in[j * heads + head];
    float score = affinity(query, earlier.key, i - j, head, heads);
    float top = fmaxf(highest, score);
    float fade = __expf(highest - top);
    float weight = __expf(score - top);
    mixed = mixed * fade + earlier.value * weight;
    total = total * fade + weight;
    highest = top;
  }
  out[i * heads + head] = mixed * (1 / total);
  logTotals[i * heads + head] = highest + __logf(total);
}

// A token's query answers to the tokens before it, and its key and
// value to those after it. The weights are worked out afresh.
__global__ void attendGradient(Projected* dIn, const Head* dOut,
                               const Projected* in, const Head* out,
                               const float* logTotals, int count,
                               int context, int heads) {
  int own = threadX(), head = blockIdx.y;
  if (own >= count) return;
  // The weight that i gives to j, and the gradient of its score.
  auto link = [&](int i, int j) {
    int from = i * heads + head, to = j * heads + head;
    float weight = __expf(
        affinity(in[from].query, in[to].key, i - j, head, heads) -
        logTotals[from]);
    float gain =
        dot(dOut[from], in[to].value) - dot(dOut[from], out[from]);
    return float2{weight, SCALE * weight * gain};
  };
  int first = own - own % context;
  Projected d = {};
#pragma unroll 1
  for (int j = first; j <= own; j++)
    d.query += in[j * heads + head].key * link(own, j).y;
#pragma unroll 1
  for (int i = first + context - 1; i >= own; i--) {
    auto [weight, dScore] = link(i, own);
    d.key += in[i * heads + head].query * dScore;
    d.value += dOut[i * heads + head] * weight;
  }
  dIn[own * heads + head] = d;
}

// ---- Learning

// The cross-entropy of each prediction, and the gradient of its mean
// over the tokens that are learnt from.
__global__ void judge(float* losses, float4* dLogits,
                      const float4* logits, const Token* tokens,
                      int count, int learning, int width) {
  int y = threadY();
  if (y >= count) return;
  const float4* row = logits + y * width;
  float top = -1e30f, total = 0;
  for (int x = 0; x < width; x++)
    top = fmaxf(fmaxf(top, fmaxf(row[x].x, row[x].y)),
                fmaxf(row[x].z, row[x].w));
  auto odds = [&](float logit) { return __expf(logit - top); };
#pragma unroll 1
  for (int x = 0; x < width; x++) total += sum(each(row[x], odds));
  int next = tokens[y].next;
  float right = sum(row[next / 4] * oneHot(next % 4));
  if (threadIdx.x == 0) losses[y] = top + __logf(total) - right;
  if (y >= learning) return;
#pragma unroll 1
  for (int x = threadIdx.x; x < width; x += blockDim.x) {
    float4 belief = each(row[x], odds) * (1 / total);
    dLogits[y * width + x] =
        (belief + oneHot(next - 4 * x) * -1) * (1.0f / learning);
  }
}

__global__ void scatter(float* weights, int count, float spread,
                        unsigned seed) {
  int i = threadX();
  seed = hash(seed) + i;
  if (i < count) weights[i] = spread * (2 * uniform(seed) - 1);
}

// AdamW. `step` counts from 1.
__global__ void descend(float* weights, float2* moments,
                        const float* gradients, int count, int slices,
                        float step, float rate) {
  constexpr float BETA1 = 0.9f, BETA2 = 0.99f, DECAY = 0.1f;
  int i = threadX();
  if (i >= count) return;
  float gradient = 0;
  for (int slice = 0; slice < slices; slice++)
    gradient += gradients[slice * count + i];
  float mean = mix(gradient, moments[i].x, BETA1);
  float square = mix(gradient * gradient, moments[i].y, BETA2);
  moments[i] = {mean, square};
  mean /= 1 - __powf(BETA1, step);
  square /= 1 - __powf(BETA2, step);
  weights[i] -=
      rate * (mean / (sqrtf(square) + 1e-8f) + DECAY * weights[i]);
}

// ---- Writing

// The last passage of each batch is the model's own. This draws its
// next symbol, by adding Gumbel noise and taking the highest.
__global__ void compose(int* written, Token* passage, int context,
                        const float* logits, int symbols,
                        float temperature, unsigned seed) {
  seed = hash(seed);
  float highest = -1e30f;
  int chosen = 0;
#pragma unroll 1
  for (int symbol = 0; symbol < symbols; symbol++) {
    float luck = -__logf(1e-6f - __logf(uniform(seed) + 1e-9f));
    float score = logits[symbol] + temperature * luck;
    if (score > highest) highest = score, chosen = symbol;
  }
#pragma unroll 1
  for (int i = 1; i < context; i++)
    passage[i - 1].symbol = passage[i].symbol;
  passage[context - 1].symbol = *written = chosen;
}

// ---- The picture: a thread of light for each link of attention

// Keeps the strongest link that any head of a layer makes between two
// letters of one passage, smoothed over time.
__global__ void watch(float* links, const Projected* in,
                      const float* logTotals, int letters, int heads,
                      int layer, float keep) {
  int j = threadX(), i = threadY();
  if (i >= letters || j >= i) return;
  float strongest = 0;
#pragma unroll 1
  for (int head = 0; head < heads; head++) {
    int from = i * heads + head, to = j * heads + head;
    float score =
        affinity(in[from].query, in[to].key, i - j, head, heads);
    strongest = fmaxf(strongest, __expf(score - logTotals[from]));
  }
  float& link = links[4 * (i * letters + j) + layer];
  link = mix(strongest, link, keep);
}

// Links are half ellipses. Only one of them can join a given letter
// to a pixel, so a pixel has one to look at for each letter. Each
// half of a link is found from its far end, which is more exact.
__global__ void weave(unsigned* pixels, int width, int height,
                      const float4* links, int letters, int chosen,
                      float exposure) {
  constexpr float FLATTEN = 1.25f;
  int column = threadX(), row = threadY();
  if (column >= width || row >= height) return;
  float pitch = float(width) / letters;
  float x = (column + 0.5f) / pitch - 0.5f;
  float y = FLATTEN * (height - row - 0.5f) / pitch;
  float sharpness = fminf(pitch, 26);
  float4 glow = {};
#pragma unroll 1
  for (int far = 0; far < letters; far++) {
    int near = rintf(x + y * y / (x - far + 1e-4f));
    int i = max(far, near), j = min(far, near);
    if (j < 0 || i >= letters || i == j) continue;
    float across = x - 0.5f * (i + j);
    if ((across < 0) != (near < far)) continue;
    float miss = sharpness *
                 (sqrtf(across * across + y * y) - 0.5f * (i - j));
    float line =
        __expf(-miss * miss) + 0.08f * __expf(-0.04f * miss * miss);
    float4 link = links[i * letters + j];
    float focus = chosen < 0 ? 1 : chosen == i ? 3 : 0.06f;
    glow += link * link * (line * focus * (0.6f + 0.25f * (i - j)));
  }
  float3 light = make_float3(1.0f, 0.2f, 0.08f) * glow.x +
                 make_float3(0.12f, 0.25f, 1.0f) * glow.y +
                 make_float3(0.9f, 0.55f, 0.08f) * glow.z +
                 make_float3(0.06f, 0.7f, 0.55f) * glow.w;
  float3 night = {0.00075f, 0.001f, 0.0035f};
  float nearTop = smoothstep(0, 0.45f * height, row);
  pixels[row * width + column] =
      develop(night + light * (exposure * nearTop));
}

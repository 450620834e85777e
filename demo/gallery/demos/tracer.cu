#include "graphics.cuh"

// A negative roughness is glass, 0 a mirror and 1 chalk.
struct Sphere {
  float3 centre;
  float radius;
  float3 colour;
  float roughness;
};

constexpr int SPHERES = 9;
__constant__ Sphere spheres[SPHERES] = {
    {{0.0f, 1.0f, 0.0f}, 1.0f, {0.97f, 0.99f, 1.0f}, -1},
    {{-2.1f, 0.9f, -0.9f}, 0.9f, {0.78f, 0.13f, 0.07f}, 1},
    {{2.0f, 0.85f, -0.7f}, 0.85f, {0.98f, 0.72f, 0.36f}, 0.06f},
    {{0.6f, 1.3f, -3.4f}, 1.3f, {0.05f, 0.11f, 0.42f}, 1},
    {{-1.3f, 0.36f, 1.3f}, 0.36f, {0.92f, 0.92f, 0.94f}, 0},
    {{1.3f, 0.3f, 1.5f}, 0.3f, {0.04f, 0.42f, 0.38f}, 1},
    {{0.2f, 0.2f, 2.2f}, 0.2f, {0.95f, 0.55f, 0.06f}, 1},
    {{2.5f, 0.32f, 1.0f}, 0.32f, {1.0f, 0.7f, 0.68f}, -1},
    {{-2.7f, 0.25f, 0.9f}, 0.25f, {0.9f, 0.86f, 0.8f}, 1},
};

// The sun is a wide disc, for soft shadows.
__constant__ float3 SUN = {-0.66f, 0.58f, 0.477f},
                    SUNLIGHT = {2.3f, 1.75f, 1.15f};
constexpr float SUN_RADIUS = 0.3f;

__device__ float3 sky(float3 ray) {
  return mix(float3{0.75f, 0.5f, 0.42f}, float3{0.13f, 0.22f, 0.5f},
             smoothstep(0, 0.6f, ray.y));
}

__device__ float3 anyDirection(unsigned& seed) {
  float z = 2 * uniform(seed) - 1,
        angle = 6.2832f * uniform(seed) - 3.1416f;
  float r = sqrtf(1 - z * z);
  return {r * __cosf(angle), r * __sinf(angle), z};
}

// Returns the first sphere along a ray, or -1 if none is before
// `nearest`.
__device__ int intersect(float3 from, float3 ray, float& nearest) {
  int hit = -1;
#pragma unroll 1
  for (int s = 0; s < SPHERES; s++) {
    float3 to = spheres[s].centre - from;
    float along = dot(to, ray), radius = spheres[s].radius;
    float inside = along * along - dot(to, to) + radius * radius;
    if (inside < 0) continue;
    float half = sqrtf(inside);
    float t = along - half > 1e-3f ? along - half : along + half;
    if (t > 1e-3f && t < nearest) nearest = t, hit = s;
  }
  return hit;
}

// Follows one ray from bounce to bounce until it reaches the sky.
__device__ float3 follow(float3 from, float3 ray, int bounces,
                         unsigned& seed) {
  float3 light = {0, 0, 0}, filter = {1, 1, 1};
  bool sunCounted = false;
  for (int bounce = 0; bounce <= bounces; bounce++) {
    float nearest = ray.y < 0 ? -from.y / ray.y : 1e9f;
    int hit = intersect(from, ray, nearest);
    if (nearest > 200) {
      float3 offset = ray - SUN;
      if (!sunCounted &&
          dot(offset, offset) < SUN_RADIUS * SUN_RADIUS)
        light += filter * SUNLIGHT * (1 / (SUN_RADIUS * SUN_RADIUS));
      return light + filter * sky(ray);
    }

    from += ray * nearest;
    float3 normal = {0, 1, 0}, colour = {0.5f, 0.45f, 0.42f};
    float roughness = 1;
    if (hit >= 0) {
      normal = normalize(from - spheres[hit].centre);
      colour = spheres[hit].colour;
      roughness = spheres[hit].roughness;
    }

    float facing = -dot(ray, normal), grazing = 1 - fabsf(facing);
    float3 mirrored = ray + normal * (2 * facing);
    float fresnel = 0.04f + 0.96f * grazing * grazing * grazing *
                                grazing * grazing;
    sunCounted = false;
    if (hit >= 0 && uniform(seed) < fresnel) {
      ray = mirrored;
      continue;
    }
    if (roughness < 0) {
      float ratio = facing > 0 ? 1 / 1.5f : 1.5f;
      float bent = 1 - ratio * ratio * (1 - facing * facing);
      float push =
          ratio * facing - copysignf(sqrtf(fmaxf(bent, 0)), facing);
      ray = bent < 0 ? mirrored : ray * ratio + normal * push;
    } else {
      ray = mix(mirrored, normal + anyDirection(seed), roughness);
    }
    ray = normalize(ray);
    filter = filter * colour;

    // Chalk looks for the sun directly: few of its rays would find it
    // by chance.
    if (roughness == 1) {
      float3 toSun = normalize(SUN + anyDirection(seed) * SUN_RADIUS);
      if (intersect(from, toSun, nearest = 1e9f) < 0)
        light += filter * SUNLIGHT * fmaxf(dot(normal, toSun), 0);
      sunCounted = true;
    }
  }
  return light;
}

// Adds `samples` paths a pixel to the `taken` that the film already
// holds.
__global__ void trace(unsigned* pixels, float4* film, int width,
                      int height, int taken, int samples, int bounces,
                      float yaw, float pitch, float aperture) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float sy = __sinf(yaw), cy = __cosf(yaw), sp = __sinf(pitch),
        cp = __cosf(pitch);
  float3 back = {sy * cp, sp, cy * cp}, right = {cy, 0, -sy};
  float3 up = {-sy * sp, cp, -cy * sp}, target = {0, 0.9f, 0.3f};

  int i = y * width + x;
  unsigned seed = hash(i + hash(taken));
  float3 sum = taken ? xyz(film[i]) : float3{0, 0, 0};
  for (int sample = 0; sample < samples; sample++) {
    float u = (x + uniform(seed) - 0.5f * width) * 4.3f / height;
    float v = (0.5f * height - y - uniform(seed)) * 4.3f / height;
    float3 eye = target + back * 9 + anyDirection(seed) * aperture;
    sum += follow(eye, normalize(target + right * u + up * v - eye),
                  bounces, seed);
  }
  film[i] = withW(sum, 0);
  pixels[i] = develop(sum * (1.0f / (taken + samples)));
}

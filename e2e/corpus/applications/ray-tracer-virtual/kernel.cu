// A ray tracer whose shapes have virtual functions, made with new in one kernel and traversed with a stack in another.
#include <new>

struct Vec {
  float e[3];
  __device__ Vec operator+(const Vec& o) const { return {e[0] + o.e[0], e[1] + o.e[1], e[2] + o.e[2]}; }
  __device__ Vec operator*(float s) const { return {e[0] * s, e[1] * s, e[2] * s}; }
  __device__ Vec operator-(const Vec& o) const { return *this + o * -1; }
  __device__ float dot(const Vec& o) const { return e[0] * o.e[0] + e[1] * o.e[1] + e[2] * o.e[2]; }
};
struct Ray { Vec from, along; };
struct Shape;
struct Hit { float t; Vec normal; const Shape* shape; };

struct Shape {
  float shine;
  __device__ virtual bool hit(const Ray& ray, Hit& nearest) const = 0;
  __device__ virtual ~Shape() {}
};

struct Sphere : Shape {
  Vec centre;
  float radius;
  __device__ Sphere(Vec c, float r) : centre(c), radius(r) { shine = r; }
  __device__ bool hit(const Ray& ray, Hit& nearest) const override {
    Vec to = ray.from - centre;
    float b = to.dot(ray.along), d = b * b - to.dot(to) + radius * radius;
    if (d < 0) return false;
    float t = -b - sqrtf(d);
    if (t < 1e-2f || t > nearest.t) return false;
    nearest = {t, (to + ray.along * t) * (1 / radius), this};
    return true;
  }
};

struct Wall : Shape {
  int axis;
  __device__ Wall(int a) : axis(a) { shine = 0.25f; }
  __device__ bool hit(const Ray& ray, Hit& nearest) const override {
    float t = (-1.5f - ray.from.e[axis]) / ray.along.e[axis];
    if (!(t > 1e-2f && t < nearest.t)) return false;
    nearest = {t, {}, this};
    nearest.normal.e[axis] = 1;
    return true;
  }
};

struct Group : Shape {
  Shape *left, *right;
  __device__ Group(Shape* l, Shape* r) : left(l), right(r) {}
  __device__ bool hit(const Ray& ray, Hit& nearest) const override { return left->hit(ray, nearest) | right->hit(ray, nearest); }
};

extern "C" __global__ void create(Shape** world) {
  world[0] = new Group(new Sphere({-0.7f, 0, -3}, 0.8f), new Sphere({0.9f, 0.3f, -2.5f}, 0.6f));
  world[1] = new Group(new Wall(0), new Wall(1));
}

extern "C" __global__ void render(Shape** world, float* image) {
  int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, top = 0;
  Vec along = {(x - 7.3f) / 16, (y - 7.6f) / 16, -1};
  struct { Ray ray; float weight; } stack[4];
  stack[top++] = {{{}, along * rsqrtf(along.dot(along))}, 1};
  float light = 0;
  while (top > 0) {
    auto job = stack[--top];
    Hit hit = {1e30f, {}, nullptr};
    for (int i = 0; i < 2; i++) world[i]->hit(job.ray, hit);
    if (!hit.shape) continue;
    light += job.weight * fmaxf(0.1f, hit.normal.dot({0.6f, 0.64f, 0.48f}));
    Vec bounce = job.ray.along - hit.normal * (2 * hit.normal.dot(job.ray.along));
    if (job.weight > 0.5f) stack[top++] = {{job.ray.from + job.ray.along * hit.t, bounce}, job.weight * hit.shape->shine};
  }
  image[y * 16 + x] = light;
}

extern "C" __global__ void destroy(Shape** world) { delete world[threadIdx.x]; }

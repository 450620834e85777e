struct Sim { float dt; float2 gravity; };
struct Particle { float3 at; int alive; float4 colour; };

struct Tagged { char tag; int id; };
namespace scene {
struct Node : Tagged {
  int id;
  union { int count; float weight; };
  struct { short low, high; } range;
  Node* next;
};
__constant__ Sim presets[2];
}

template <class T, int N> struct Row { T cells[N]; };
typedef struct { const float* values; cudaTextureObject_t texture; } Inputs;
struct Counted { int count; __device__ Counted(int); };

__constant__ float weights[2][2] = {{1, 2}, {3, 4}};
__device__ unsigned steps;

__global__ void step(Sim sim, Particle* particles, const float* __restrict__ mass, int n) {
  for (int i = 0; i < n; i++) {
    particles[i].at.x += sim.dt * sim.gravity.x / mass[i];
    particles[i].at.y += sim.dt * sim.gravity.y / mass[i];
  }
  steps++;
}

extern "C" __global__ void show(Sim sim, float* out) {
  out[0] = sim.dt * weights[0][0];
  out[1] = sim.gravity.x + scene::presets[1].gravity.x;
  out[2] = sim.gravity.y;
}

// Only the source tells that `value` is a float, since the kernel does nothing with it.
extern "C" __global__ void put(float* out, float value) { *out = value; }

__global__ void walk(scene::Node node, int* out) {
  out[0] = node.tag, out[1] = node.Tagged::id, out[2] = node.id, out[3] = node.count, out[4] = node.range.high;
  out[5] = node.next->id;
}

__global__ void gather(const __grid_constant__ Inputs inputs, float4* out, float2 shift, void*, Counted*) {
  out->x = inputs.values[0] + shift.x;
  out->y = tex2D<float>(inputs.texture, 0.5f, 0.5f) + shift.y;
}

template <class... T> __global__ void sum(int* out, Row<short, 2> row, T... terms) { *out = (row.cells[1] + ... + terms); }
template __global__ void sum<int, char>(int*, Row<short, 2>, int, char);

struct __attribute__((packed)) Packet { char kind; const int* payload; };
__global__ void unpack(Packet packet, int* out) { *out = packet.kind + *packet.payload; }

namespace { __global__ void hidden(bool* flag, bool value) { *flag = value; } }
void* keepHidden() { return (void*)hidden; }

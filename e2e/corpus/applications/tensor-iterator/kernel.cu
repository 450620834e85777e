// An elementwise kernel as frameworks write it: one large argument with strides, dividers, pointers, types and a functor.
#include <stdint.h>
enum class Type : int8_t { Byte, Short, Long, Float, Double, Bool };

struct Divider {
  uint32_t divisor, magic, shift;
  __device__ uint32_t divide(uint32_t n) const { return (__umulhi(n, magic) + n) >> shift; }
};

struct Iterator {
  char* data[4];
  int dimensions;
  Divider sizes[3];
  int strides[3][4];
  Type types[4];
};

struct Blend {
  float weight;
  int64_t modulus;
  __device__ double operator()(const double (&in)[3]) const {
    int64_t rest = (int64_t)in[1] % modulus;
    return in[2] != 0 ? in[0] * weight : (double)(rest < 0 ? rest + modulus : rest);
  }
};

__device__ double fetch(Type type, const void* at) {
  switch (type) {
    case Type::Byte: return *(const uint8_t*)at;
    case Type::Short: return *(const int16_t*)at;
    case Type::Long: return *(const int64_t*)at;
    case Type::Float: return *(const float*)at;
    case Type::Double: return *(const double*)at;
    default: return *(const bool*)at;
  }
}

extern "C" __global__ void __launch_bounds__(128, 4) elementwise(int n, Iterator it, Blend functor, int inputs) {
  for (int i = blockIdx.x * 256 + threadIdx.x, turn = 0; turn < 2 && i < n; turn++, i += 128) {
    int offsets[4] = {};
    uint32_t rest = i;
    for (int d = 0; d < it.dimensions; d++) {
      uint32_t quotient = it.sizes[d].divide(rest);
      for (int k = 0; k < 4; k++) offsets[k] += (rest - quotient * it.sizes[d].divisor) * it.strides[d][k];
      rest = quotient;
    }
    double in[3] = {};
    for (int k = 1; k <= inputs; k++) in[k - 1] = fetch(it.types[k], it.data[k] + offsets[k]);
    if (it.types[0] == Type::Float) *(float*)(it.data[0] + offsets[0]) = functor(in);
    else *(int16_t*)(it.data[0] + offsets[0]) = functor(in);
  }
}

// The host API makes its numbers on the host, in cuRAND's order, and copies them to the device. It needs no kernel, so
// it works in a .cpp file.
#pragma once

#include <stdlib.h>

#include "distributions.h"

struct curandGenerator_st {
  // XORWOW's results come from this many subsequences in turn, and Philox's from so many in groups of four.
  static constexpr unsigned XORWOW_LANES = 4096, PHILOX_LANES = 65536;

  bool isPhilox, isForHost, hasLanes;
  unsigned long long seed, position;
  curandStateXORWOW_t lanes[XORWOW_LANES];

  curandStateXORWOW_t* nextLane() {
    if (!hasLanes) {
      curand_init(seed, 0, position / XORWOW_LANES, lanes);
      for (unsigned lane = 1; lane < XORWOW_LANES; lane++) lanes[lane] = lanes[lane - 1], skipahead_sequence(1, lanes + lane);
      for (unsigned lane = 0; lane < position % XORWOW_LANES; lane++) curand(lanes + lane);
      hasLanes = true;
    }
    return lanes + position++ % XORWOW_LANES;
  }

  // `drawSome` gives one result or a pair from XORWOW, and `drawFour` four from Philox.
  template <typename T, typename DrawSome, typename DrawFour>
  void fill(T* results, size_t count, DrawSome drawSome, DrawFour drawFour) {
    for (size_t done = 0; done < count;) {
      if (isPhilox) {
        curandStatePhilox4_32_10_t state;
        curand_init(seed, position / 4 % PHILOX_LANES, position / 4 / PHILOX_LANES * sizeof(T), &state);
        const auto group = drawFour(&state);
        const T four[] = {group.x, group.y, group.z, group.w};
        do results[done++] = four[position++ % 4];
        while (done < count && position % 4 != 0);
      } else {
        const auto some = drawSome(nextLane());
        __builtin_memcpy(results + done, &some, sizeof some);
        done += sizeof some / sizeof(T);
      }
    }
  }
};

namespace __warploom {

inline curandStatus_t createGenerator(curandGenerator_t* generator, curandRngType_t type, bool isForHost) {
  const bool isPhilox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
  if (!isPhilox && type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW) return CURAND_STATUS_TYPE_ERROR;
  *generator = (curandGenerator_t)calloc(1, sizeof **generator);
  if (!*generator) return CURAND_STATUS_ALLOCATION_FAILED;
  (*generator)->isPhilox = isPhilox, (*generator)->isForHost = isForHost;
  return CURAND_STATUS_SUCCESS;
}

template <typename T, typename DrawSome, typename DrawFour>
curandStatus_t generate(curandGenerator_t generator, T* output, size_t count, DrawSome drawSome, DrawFour drawFour) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (!generator->isPhilox && count * sizeof(T) % sizeof drawSome(generator->lanes) != 0) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  constexpr size_t CHUNK = 1 << 20;
  T* staged = generator->isForHost ? nullptr : (T*)malloc(CHUNK * sizeof(T));
  curandStatus_t status = staged || generator->isForHost ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
  for (size_t done = 0; done < count && status == CURAND_STATUS_SUCCESS; done += CHUNK) {
    const size_t length = count - done < CHUNK ? count - done : CHUNK;
    generator->fill(staged ? staged : output + done, length, drawSome, drawFour);
    if (staged && cudaMemcpy(output + done, staged, length * sizeof(T), cudaMemcpyDefault) != cudaSuccess) status = CURAND_STATUS_LAUNCH_FAILURE;
  }
  free(staged);
  return status;
}

// A new seed keeps the position, as with cuRAND's XORWOW.
inline curandStatus_t restart(curandGenerator_t generator, unsigned long long curandGenerator_st::*setting, unsigned long long value) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  generator->*setting = value, generator->hasLanes = false;
  return CURAND_STATUS_SUCCESS;
}

template <typename Pair, typename T> Pair scaledPair(Pair pair, T mean, T deviation) { return {mean + deviation * pair.x, mean + deviation * pair.y}; }
template <typename Four, typename T> Four scaledFour(Four four, T mean, T deviation) {
  return {mean + deviation * four.x, mean + deviation * four.y, mean + deviation * four.z, mean + deviation * four.w};
}

}  // namespace __warploom

inline curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) { return __warploom::createGenerator(generator, type, false); }
inline curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) { return __warploom::createGenerator(generator, type, true); }
inline curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  return free(generator), CURAND_STATUS_SUCCESS;
}

inline curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  return __warploom::restart(generator, &curandGenerator_st::seed, seed);
}
inline curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return __warploom::restart(generator, &curandGenerator_st::position, offset);
}
inline curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  return ordering == CURAND_ORDERING_PSEUDO_DEFAULT ? CURAND_STATUS_SUCCESS : CURAND_STATUS_OUT_OF_RANGE;
}
// The device runs all streams' work in the order that it was issued, and the states are made when first needed.
inline curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t) { return generator ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED; }
inline curandStatus_t curandGenerateSeeds(curandGenerator_t generator) { return generator ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED; }

#define WARPLOOM_GENERATE(some, four) \
  { return __warploom::generate(generator, output, count, [=](auto* state) { return some; }, [=](auto* state) { return four; }); }
#define WARPLOOM_GENERATE_REALS(T, Name, suffix) \
  inline curandStatus_t curandGenerateUniform##Name(curandGenerator_t generator, T* output, size_t count) \
    WARPLOOM_GENERATE(curand_uniform##suffix(state), curand_uniform4##suffix(state)) \
  inline curandStatus_t curandGenerateNormal##Name(curandGenerator_t generator, T* output, size_t count, T mean, T deviation) \
    WARPLOOM_GENERATE(__warploom::scaledPair(curand_normal2##suffix(state), mean, deviation), \
                      __warploom::scaledFour(curand_normal4##suffix(state), mean, deviation)) \
  inline curandStatus_t curandGenerateLogNormal##Name(curandGenerator_t generator, T* output, size_t count, T mean, T deviation) \
    WARPLOOM_GENERATE(curand_log_normal2##suffix(state, mean, deviation), curand_log_normal4##suffix(state, mean, deviation))

inline curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output, size_t count) WARPLOOM_GENERATE(curand(state), curand4(state))
WARPLOOM_GENERATE_REALS(float, , )
WARPLOOM_GENERATE_REALS(double, Double, _double)
#undef WARPLOOM_GENERATE_REALS
#undef WARPLOOM_GENERATE

// cuRAND's host API. Each call goes on from the one before, and the long ones come round to the first subsequence again.
#include <curand.h>

#include <cstdio>
#include <vector>

#ifndef FOR_HOST
#define FOR_HOST false
#endif

template <typename T, typename... Parameters>
void show(const char* format, curandStatus_t (*generate)(curandGenerator_t, T*, size_t, Parameters...), curandGenerator_t generator,
          size_t count, Parameters... parameters) {
  std::vector<T> values(count);
  T* output = values.data();
  if (!FOR_HOST) cudaMalloc(&output, count * sizeof(T));
  const curandStatus_t status = generate(generator, output, count, parameters...);
  if (!FOR_HOST) cudaMemcpy(values.data(), output, count * sizeof(T), cudaMemcpyDeviceToHost), cudaFree(output);
  printf("  status %d:", status);
  if (status == CURAND_STATUS_SUCCESS)
    for (size_t i : {size_t(0), size_t(1), count / 2, count - 2, count - 1}) printf(format, values[i]);
  printf("\n");
}

int main() {
  for (curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    curandGenerator_t generator;
    (FOR_HOST ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, type);
    printf("generator %d\n", type);
    show(" %u", curandGenerate, generator, 7);
    curandSetPseudoRandomGeneratorSeed(generator, 0x123456789aull);
    curandSetGeneratorOffset(generator, 3);
    show(" %u", curandGenerate, generator, 1100001);
    show(" %.9g", curandGenerateUniform, generator, 5003);
    show(" %.3f", curandGenerateNormal, generator, 9000, 1.0f, 2.0f);
    show(" %.3f", curandGenerateLogNormal, generator, 10, 0.0f, 0.5f);
    show(" %.3f", curandGenerateNormal, generator, 5, 0.0f, 1.0f);
    curandSetGeneratorOffset(generator, 0);
    show(" %.17g", curandGenerateUniformDouble, generator, 600000);
    curandSetGeneratorOffset(generator, 5000000002ull);
    show(" %.9g", curandGenerateUniform, generator, 5000);
    curandSetGeneratorOffset(generator, 6);
    show(" %.9f", curandGenerateNormalDouble, generator, 9000, 1.0, 2.0);
    show(" %.9f", curandGenerateLogNormalDouble, generator, 10, 0.0, 0.5);
    curandSetPseudoRandomGeneratorSeed(generator, 5);
    // Philox's position after a new seed is not NVIDIA's, as docs/libraries.md says.
    if (type == CURAND_RNG_PSEUDO_DEFAULT) show(" %u", curandGenerate, generator, 7);
    curandDestroyGenerator(generator);
  }
}

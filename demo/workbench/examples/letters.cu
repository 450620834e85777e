#include "letters.cuh"

__global__ void countLetters(const char* text, int length, int* counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= length) return;
  int letter = (text[i] | 0x20) - 'a';
  if (letter >= 0 && letter < LETTERS) atomicAdd(&counts[letter], 1);
}

// Counts the letters of its input, or of the file that its argument names.
// Drop a text file on the page to try that.
#include <stdio.h>

#include "letters.cuh"

int main(int argc, char** argv) {
  FILE* input = argc > 1 ? fopen(argv[1], "rb") : stdin;
  if (!input) {
    perror(argv[1]);
    return 1;
  }

  const int capacity = 1 << 20;
  char* text;
  int* counts;
  cudaMallocManaged(&text, capacity);
  cudaMallocManaged(&counts, LETTERS * sizeof(int));
  cudaMemset(counts, 0, LETTERS * sizeof(int));
  int length = fread(text, 1, capacity, input);

  countLetters<<<length / 256 + 1, 256>>>(text, length, counts);
  cudaDeviceSynchronize();

  for (int letter = 0; letter < LETTERS; letter++)
    if (counts[letter]) printf("%c %d\n", 'a' + letter, counts[letter]);
}

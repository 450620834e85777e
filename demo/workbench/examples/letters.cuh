#pragma once

const int LETTERS = 26;

// Adds one to counts[0] for each a or A in the text, and so on.
__global__ void countLetters(const char* text, int length, int* counts);

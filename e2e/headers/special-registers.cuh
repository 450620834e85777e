__device__ inline unsigned lane() {
  unsigned first, second;
  asm("mov.u32 %0, %laneid; mov.u32 %1, %%laneid;" : "=r"(first), "=r"(second));
  return first & second;
}

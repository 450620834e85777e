// warploom_cuda.h, which is always included first, stands in for this header.

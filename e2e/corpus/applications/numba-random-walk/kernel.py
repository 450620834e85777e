# Numba-CUDA 0.5, cuda.compile_ptx, sm_80
from numba import cuda, float32, from_dtype, int64
from numba.cuda import random


def walk(states, ends, inside, seed):
    i = cuda.grid(1)
    if i >= ends.size:
        return
    random.init_xoroshiro128p_state(states, i, seed + i)
    place = float32(0)
    for _ in range(6):
        place += random.xoroshiro128p_normal_float32(states, i)
        x, y = random.xoroshiro128p_uniform_float64(states, i), random.xoroshiro128p_uniform_float64(states, i)
        if x * x + y * y <= 1:
            cuda.atomic.add(inside, 0, 1)
    ends[i] = place


KERNEL, SIGNATURE = walk, (from_dtype(random.xoroshiro128p_dtype)[::1], float32[::1], int64[::1], int64)

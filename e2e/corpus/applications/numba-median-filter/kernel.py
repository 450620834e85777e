# Numba-CUDA 0.5, cuda.compile_ptx, sm_80
import numpy as np
from numba import boolean, cuda, int16, int32, uint8

SLOPES = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]], np.int16)


def smooth(image, medians, edges, totals):
    slopes = cuda.const.array_like(SLOPES)
    window = cuda.local.array(9, uint8)
    x, y = cuda.grid(2)
    slope = 0
    inside = y < image.shape[0] and x < image.shape[1]
    if inside:
        for k in range(9):
            value = image[(y + k // 3 - 1) % image.shape[0], (x + k % 3 - 1) % image.shape[1]]
            slope += value * slopes[k // 3, k % 3]
            while k > 0 and window[k - 1] > value:
                window[k] = window[k - 1]
                k -= 1
            window[k] = value
        medians[y, x] = window[4]
        edges[y, x] = abs(slope) > 200
    count = cuda.syncthreads_count(int32(slope > 0))
    if cuda.threadIdx.x == 0 and cuda.threadIdx.y == 0:
        totals[cuda.blockIdx.y, cuda.blockIdx.x] = count


KERNEL, SIGNATURE = smooth, (uint8[:, :], uint8[:, ::1], boolean[:, ::1], int16[:, ::1])

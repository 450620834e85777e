# Numba-CUDA 0.5, cuda.compile_ptx, sm_80
import math

from numba import cuda, float32, float64, int32, int64


def assign(points, centres, labels, sums, counts):
    near = cuda.shared.array((5, 3), float32)
    point = cuda.local.array(3, float32)
    if cuda.threadIdx.x < centres.size:
        row, column = divmod(cuda.threadIdx.x, 3)
        near[row, column] = centres[row, column]
    cuda.syncthreads()
    for i in range(cuda.grid(1), len(points), cuda.gridsize(1)):
        for d, value in enumerate(points[i]):
            point[d] = value
        best, least = -1, math.inf
        for c in range(near.shape[0]):
            distance = 0.0
            for a, b in zip(point, near[c]):
                distance += (a - b) ** 2
            if distance < least:
                best, least = c, distance
        labels[i] = best
        cuda.atomic.add(counts, best, 1)
        for d in range(-3, 0):
            cuda.atomic.add(sums, (best, d), point[d])


KERNEL, SIGNATURE = assign, (float32[:, ::1], float32[:, ::1], int64[::1], float64[:, ::1], int32[::1])

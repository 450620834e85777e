# Numba-CUDA 0.5, cuda.compile_ptx, sm_80
import cmath
import math

from numba import cuda, float64, uint8


def newton(image, angles, span):
    x, y = cuda.grid(2)
    height, width, _ = image.shape
    if x >= width or y >= height:
        return
    z = complex((x + 0.3) / width - 0.5, (y + 0.4) / height - 0.5) * span
    steps = 0
    while steps < 30 and abs(z * z * z - 1) > 1e-6:
        z -= (z * z * z - 1) / (3 * z * z)
        steps += 1
    root = round(cmath.phase(z) * 3 / (2 * math.pi)) % 3
    image[y, x, :] = steps
    image[y, x, root] = 255 - 8 * steps
    angles[y, x] = cmath.phase(z)


KERNEL, SIGNATURE = newton, (uint8[:, :, ::1], float64[:, :], float64)

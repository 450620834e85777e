# Triton 3.6.0, sm_80
import triton
import triton.language as tl


@triton.jit
def backward(x, dy, gain, dx, dgain, locks, n, BLOCK: tl.constexpr):
    row, at = tl.program_id(0), tl.arange(0, BLOCK)
    inside = at < n
    value = tl.load(x + row * n + at, inside, 0.0).to(tl.float32)
    slope = tl.load(dy + row * n + at, inside, 0.0).to(tl.float32)
    centred = tl.where(inside, value - tl.sum(value) / n, 0.0)
    spread = tl.rsqrt(tl.sum(centred * centred) / n + 1e-5)
    normal, weighted = centred * spread, slope * tl.load(gain + at, inside, 0.0)
    tl.store(dx + row * n + at, (weighted - (normal * tl.sum(normal * weighted) + tl.sum(weighted)) / n) * spread, inside)
    lock, partial = locks + row % 2, dgain + row % 2 * n + at
    while tl.atomic_cas(lock, 0, 1) == 1:
        pass
    tl.store(partial, tl.load(partial, inside) + slope * normal, inside)
    tl.debug_barrier()
    tl.atomic_xchg(lock, 0)


KERNEL, SIGNATURE = backward, "*bf16 *bf16 *fp32 *fp32 *fp32 *i32 i32"
CONSTANTS, OPTIONS = {"BLOCK": 256}, {"num_warps": 4}

# Triton 3.6.0, sm_80
import triton
import triton.language as tl


@triton.jit
def product(a, packed, scales, out, m, depth, TILE: tl.constexpr):
    rows, span = tl.program_id(0) * TILE + tl.arange(0, TILE), tl.arange(0, TILE)
    left = tl.make_block_ptr(a, (m, depth), (depth, 1), (tl.program_id(0) * TILE, 0), (TILE, TILE), (1, 0))
    sums = tl.zeros([TILE, TILE], tl.int32)
    for start in range(0, depth, TILE):
        pairs = tl.load(packed + (start + span[:, None]) // 2 * TILE + span[None, :])
        weights = ((pairs >> (span[:, None] % 2 * 4)) & 15) - 8
        sums += tl.dot(tl.load(left, boundary_check=(0,), padding_option="zero"), weights.to(tl.int8))
        left = tl.advance(left, (0, TILE))
    scaled = sums.to(tl.float32) * tl.load(scales + span)[None, :]
    tl.store(out + rows[:, None] * TILE + span[None, :], scaled.to(tl.bfloat16), rows[:, None] < m)


KERNEL, SIGNATURE = product, "*i8 *u8 *fp32 *bf16 i32 i32"
CONSTANTS, OPTIONS = {"TILE": 32}, {"num_warps": 4, "num_stages": 3}

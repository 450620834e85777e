# Triton 3.6.0, sm_80
import triton
import triton.language as tl


@triton.jit
def attend(q, k, v, out, n, scale, ROWS: tl.constexpr, WIDTH: tl.constexpr):
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    across = tl.arange(0, WIDTH)[None, :]
    query = tl.load(q + rows[:, None] * WIDTH + across, rows[:, None] < n, 0.0)
    peak = tl.full([ROWS], -float("inf"), tl.float32)
    total = tl.zeros([ROWS], tl.float32)
    mixed = tl.zeros([ROWS, WIDTH], tl.float32)
    for start in range(0, (tl.program_id(0) + 1) * ROWS, 16):
        keys = start + tl.arange(0, 16)
        at = keys[:, None] * WIDTH + across
        scores = tl.dot(query, tl.trans(tl.load(k + at, keys[:, None] < n, 0.0))) * scale
        scores = tl.where(rows[:, None] >= keys[None, :], scores, -float("inf"))
        higher = tl.maximum(peak, tl.max(scores, 1))
        weights, fade = tl.exp2(scores - higher[:, None]), tl.exp2(peak - higher)
        total = total * fade + tl.sum(weights, 1)
        mixed = tl.dot(weights.to(tl.float16), tl.load(v + at, keys[:, None] < n, 0.0), mixed * fade[:, None])
        peak = higher
    tl.store(out + rows[:, None] * WIDTH + across, (mixed / total[:, None]).to(tl.float16), rows[:, None] < n)


KERNEL, SIGNATURE = attend, "*fp16 *fp16 *fp16 *fp16 i32 fp32"
CONSTANTS, OPTIONS = {"ROWS": 32, "WIDTH": 16}, {"num_warps": 2, "num_stages": 2}

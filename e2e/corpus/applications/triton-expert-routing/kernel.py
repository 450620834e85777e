# Triton 3.6.0, sm_80
import triton
import triton.language as tl


@triton.jit
def route(logits, ranked, choice, load, counts, peaks, TOKENS: tl.constexpr, EXPERTS: tl.constexpr):
    tokens, experts = tl.program_id(0) * TOKENS + tl.arange(0, TOKENS), tl.arange(0, EXPERTS)
    at = tokens[:, None] * EXPERTS + experts[None, :]
    scores = tl.load(logits + at)
    tl.store(ranked + at, tl.sort(scores, descending=True))
    best = tl.argmax(scores, 1)
    tl.store(choice + tokens, best.to(tl.int64))
    tl.atomic_add(load + best, tl.sigmoid(tl.max(scores, 1)))
    tl.atomic_add(counts + experts, tl.histogram(best, EXPERTS))
    tl.atomic_max(peaks + experts, tl.min(scores, 0))


KERNEL, SIGNATURE = route, "*fp32 *fp32 *i64 *fp32 *i32 *fp32"
CONSTANTS, OPTIONS = {"TOKENS": 16, "EXPERTS": 32}, {"num_warps": 4}

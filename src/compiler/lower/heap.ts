/**
 * `malloc` and `free`, with no lock.
 *
 * The heap is a cursor, a bitmap with one bit for each granule, and the granules. A thread claims a run of bits with
 * `or`, and gives back what it got if any were taken. Freed neighbours merge by themselves. A block's first granule
 * holds its length.
 */
import type { Builder } from "../ir/builder.ts";
import type { AtomicKind, Value } from "../ir/ir.ts";
import type { LowerExternal, Lowering } from "./lowering.ts";

const GRANULE_BYTES = 16;
const BITMAP_START = 16;
/** How many evenly spaced places are tried before the whole heap is searched. */
const PROBES = 16;
/** Mixed into a block's length, so that `free` can tell a block from other data. */
const SEAL = 0x9e3779b9;

class Heap {
  readonly b: Builder;
  readonly address: Value;
  readonly granules: Value;
  readonly #firstGranule: Value;

  constructor(context: Lowering) {
    const { b } = context;
    const { address, bytes } = context.heap();
    const bitmapWords = b.binary("udiv", b.sub(b.binary("umax", bytes, 32), 32), 4 + 32 * GRANULE_BYTES);
    this.b = b;
    this.address = address;
    this.granules = b.mul(bitmapWords, 32);
    this.#firstGranule = b.and(b.add(b.mul(bitmapWords, 4), BITMAP_START + GRANULE_BYTES - 1), -GRANULE_BYTES);
  }

  offsetOf(granule: Value): Value {
    return this.b.add(this.#firstGranule, this.b.mul(granule, GRANULE_BYTES));
  }

  sealOf(granule: Value): Value {
    return this.b.mul(this.b.add(granule, 1), SEAL);
  }

  update(kind: AtomicKind, offset: Value, operand: Value): Value {
    const { b } = this;
    return b.atomic(
      { space: "global", bytes: 4, kind, neverAwaited: true },
      b.add(this.address, b.zext(offset)),
      operand,
    );
  }

  updateBits(kind: AtomicKind, granule: Value, operand: Value): Value {
    const { b } = this;
    return this.update(kind, b.add(b.mul(b.shr(granule, 5), 4), BITMAP_START), operand);
  }

  /** Visits each word of the bitmap that has bits of the granules from `start` to before `end`. */
  eachWord(start: Value, end: Value, visit: (at: Value, mask: Value, breakIf: (stop: Value) => void) => void): void {
    const { b } = this;
    const next = b.variable("granule", start);
    b.loop((breakIf) => {
      const at = b.get(next);
      breakIf(b.ule(end, at));
      visit(at, b.call("heap_mask", at, end), breakIf);
      b.set(next, b.add(b.or(at, 31), 1));
    });
  }

  release(start: Value, end: Value): void {
    this.eachWord(start, end, (at, mask) => this.updateBits("and", at, this.b.not(mask)));
  }

  /** Gives zero if the granules are now ours, and otherwise the next one after those that stood in the way. */
  claim(start: Value, end: Value): Value {
    const { b } = this;
    const obstacle = b.variable("obstacle", b.u32(0));
    const claimedEnd = b.variable("claimed", start);
    this.eachWord(start, end, (at, mask, breakIf) => {
      const taken = b.and(this.updateBits("or", at, mask), mask);
      b.when(b.ne(taken, 0), () => {
        this.updateBits("and", at, b.not(b.xor(mask, taken)));
        b.set(obstacle, b.call("heap_after", at, taken));
        b.set(claimedEnd, at);
      });
      breakIf(b.ne(taken, 0));
    });
    this.release(start, b.get(claimedEnd));
    return b.get(obstacle);
  }
}

export const lowerMalloc: LowerExternal = (context, [size]) => {
  const { b } = context;
  const heap = new Heap(context);
  const { granules } = heap;
  const length = b.call("heap_length", b.zext(size));
  // Threads start at places of their own and hop alike, so they keep out of each other's way.
  const start = b.variable("start", b.binary("urem", heap.update("add", b.u32(0), length), granules));
  const probes = b.variable("probes", b.u32(0));
  const searched = b.variable("searched", b.u32(0));
  b.loop((breakIf) => {
    b.when(b.or(b.ult(granules, length), b.ult(granules, b.get(searched))), () =>
      context.fault("heap-overflow", "malloc found no room in the heap; free more, or raise heapBytes"),
    );
    const at = b.get(start);
    const end = b.add(at, length);
    const obstacle = b.variable("obstacle", granules);
    b.when(b.ule(end, granules), () => b.set(obstacle, heap.claim(at, end)));
    breakIf(b.eq(b.get(obstacle), 0));
    const probing = b.ult(b.get(probes), PROBES);
    const step = b.select(probing, b.binary("udiv", granules, PROBES), b.sub(b.get(obstacle), at));
    b.set(start, b.binary("urem", b.add(at, step), granules));
    b.set(searched, b.add(b.get(searched), b.select(probing, 0, step)));
    b.set(probes, b.add(b.get(probes), 1));
  });
  const header = heap.offsetOf(b.get(start));
  heap.update("exchange", header, b.xor(length, heap.sealOf(b.get(start))));
  return b.add(heap.address, b.zext(b.add(header, GRANULE_BYTES)));
};

export const lowerFree: LowerExternal = (context, [pointer]) => {
  const { b } = context;
  const heap = new Heap(context);
  const refuseIf = (condition: Value): void =>
    b.when(condition, () =>
      context.fault("illegal-address", "free was given a pointer that malloc did not return, or one already freed"),
    );
  b.when(b.ne(pointer, 0), () => {
    const offset = b.sub(b.lo(pointer), b.add(b.lo(heap.address), heap.offsetOf(b.u32(1))));
    const start = b.binary("udiv", offset, GRANULE_BYTES);
    const elsewhere = b.or(b.ne(b.hi(pointer), b.hi(heap.address)), b.ule(heap.granules, start));
    refuseIf(b.or(elsewhere, b.ne(b.and(offset, GRANULE_BYTES - 1), 0)));
    const seal = heap.sealOf(start);
    const length = b.xor(heap.update("exchange", heap.offsetOf(start), seal), seal);
    refuseIf(b.ule(b.sub(heap.granules, start), b.sub(length, 1)));
    heap.release(start, b.add(start, length));
  });
  return undefined;
};

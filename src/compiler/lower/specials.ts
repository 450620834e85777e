import type { Value } from "../ir/ir.ts";
import type { KernelLowering } from "./kernel-lowering.ts";

/** There is no clock to read, so each reading is this much later than the last: timed waits still end. */
const TICKS_PER_READING = 1024;

/** A special register as a `u32`, or as a `u64` where it is that wide. */
export function readSpecial(context: KernelLowering, name: string): Value {
  const { b, compilation, symbols } = context;
  const { block, knownGrid, dynamicSharedBytes, cooperative } = compilation.variant;
  const thread = b.graph.threadIndex(compilation.threads);
  const [register, component] = name.split(".");
  const axis = "xyzw".indexOf(component);
  if (axis === 3) return b.u32(0);
  const ownBit = (): Value => b.shl(1, context.lane());
  const upToOwnBit = (): Value => b.sub(b.shl(2, context.lane()), 1);

  switch (register) {
    case "tid":
      return b.binary("urem", b.binary("udiv", thread, [1, block[0], block[0] * block[1]][axis]), block[axis]);
    case "ntid":
      return b.u32(block[axis]);
    case "ctaid":
      return knownGrid?.[axis] === 1
        ? b.u32(0)
        : b.graph.blockIndex(axis, knownGrid?.[axis] ?? (axis ? 0xffff : 0x7fffffff));
    case "nctaid":
      return knownGrid ? b.u32(knownGrid[axis]) : b.graph.word({ kind: "gridSize", axis });
    case "laneid":
      return context.lane();
    case "warpid":
      return b.shr(thread, 5);
    case "nwarpid":
      return b.u32(64);
    case "nsmid":
    case "gridid":
      return b.u32(1);
    case "lanemask_eq":
      return ownBit();
    case "lanemask_lt":
      return b.sub(ownBit(), 1);
    case "lanemask_le":
      return upToOwnBit();
    case "lanemask_ge":
      return b.sub(0, ownBit());
    case "lanemask_gt":
      return b.not(upToOwnBit());
    case "dynamic_smem_size":
      return b.u32(dynamicSharedBytes);
    case "total_smem_size":
      return b.u32(compilation.regions.shared.bytes);
    case "envreg1":
    case "envreg2":
      return cooperative
        ? b.extract(symbols.hiddenPointer(b, "gridBarrier"), register === "envreg1" ? 1 : 0)
        : b.u32(0);
    default: {
      if (!/^(?:clock|globaltimer)/.test(register)) return b.u32(0);
      const now = b.add(b.get(context.clock), TICKS_PER_READING);
      b.set(context.clock, now);
      return register.endsWith("_hi") ? b.hi(now) : now;
    }
  }
}

import { WARP_SIZE } from "../machine/lanes.ts";
import type { Step, Warp } from "../machine/state.ts";
import { HIGH } from "./layout.ts";

const laneValues: Readonly<Record<string, (lane: number) => number>> = {
  laneid: (lane) => lane,
  lanemask_eq: (lane) => 1 << lane,
  lanemask_lt: (lane) => ~(-1 << lane),
  lanemask_le: (lane) => ~(-2 << lane),
  lanemask_gt: (lane) => -2 << lane,
  lanemask_ge: (lane) => -1 << lane,
};

/** Time is the count of warp-instructions, so a run is repeatable. The machine is one multiprocessor. */
const clock = (warp: Warp): number => warp.grid.clock;
const clockHigh = (warp: Warp): number => Math.floor(clock(warp) / 0x1_0000_0000);

/** Any register not listed reads as zero. */
const warpValues: Readonly<Record<string, (warp: Warp, axis: number) => number>> = {
  ntid: (warp, axis) => warp.grid.launch.block[axis],
  ctaid: (warp, axis) => warp.block.id[axis],
  nctaid: (warp, axis) => warp.grid.launch.grid[axis],
  warpid: (warp) => warp.index,
  nwarpid: () => 64,
  nsmid: () => 1,
  gridid: (warp) => warp.grid.launch.serial,
  clock,
  clock64: clock,
  clock_hi: clockHigh,
  globaltimer: clock,
  globaltimer_lo: clock,
  globaltimer_hi: clockHigh,
  dynamic_smem_size: (warp) => warp.grid.launch.dynamicSharedBytes,
  total_smem_size: (warp) => warp.block.shared.size,
  // Cooperative groups find their grid barrier at the address `%envreg1:%envreg2`.
  envreg1: (warp) => warp.grid.launch.gridSyncId,
};

/** Puts a special register, as 64 bits, in the columns from `d`. */
export function readSpecial(register: string, d: number): Step {
  const [name, component] = register.split(".");
  const axis = "xyz".indexOf(component);
  const ofLane = laneValues[name];
  const ofWarp = warpValues[name];
  const start = name === "tid" ? axis * WARP_SIZE : -1;
  return (warp, mask) => {
    const { words, threadIds } = warp;
    const value = ofWarp?.(warp, axis) ?? 0;
    const high = Math.floor(value / 0x1_0000_0000) | 0;
    const low = value | 0;
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      words[d + l] = start >= 0 ? threadIds[start + l] : ofLane ? ofLane(l) : low;
      words[d + l + HIGH] = high;
    }
  };
}

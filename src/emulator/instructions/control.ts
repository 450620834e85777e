import { alignUp } from "../../ptx/types.ts";
import { fault } from "../machine/faults.ts";
import { firstLane, forEachLane, lanesWhere } from "../machine/lanes.ts";
import type { Step, Warp } from "../machine/state.ts";
import { exit } from "../machine/warp-sync.ts";
import type { Decode } from "./decoder.ts";
import { HIGH, wordsOf } from "./layout.ts";

export const branch: Decode = (x) => {
  const operand = x.operand(0);
  const target = operand.kind === "label" ? operand.label.target : 0;
  return (warp, mask) => {
    warp.split(mask).pc = target;
  };
};

/** Calls `visit` for each set of lanes that have the same word in `column`. */
export function forEachValue(
  words: Int32Array,
  column: number,
  mask: number,
  visit: (value: number, lanes: number) => void,
): void {
  for (let rest = mask; rest !== 0; ) {
    const value = words[column + firstLane(rest)];
    const lanes = lanesWhere(rest, (l) => words[column + l] === value);
    rest &= ~lanes;
    visit(value, lanes);
  }
}

export const branchByIndex: Decode = (x) => {
  const column = x.source(0, "u32");
  const operand = x.operand(1);
  const labels = operand.kind === "labels" ? operand.labels : [];
  return (warp, mask) =>
    forEachValue(warp.words, column, mask, (index, lanes) => {
      const label = labels[index];
      if (!label)
        fault(
          warp,
          firstLane(lanes),
          "bad-operand",
          `brx.idx has ${labels.length} targets, but the index is ${index >>> 0}`,
        );
      warp.split(lanes).pc = label.target;
    });
};

export const returnFromCall: Step = (warp, mask) => {
  const { frame } = warp.path;
  if (!frame.caller) return exit(warp, mask);
  frame.caller.leave(warp, mask, frame);
  Object.assign(warp.split(mask), { frame: frame.caller.frame, pc: frame.caller.pc, cameFrom: -1 });
};

export const trap: Step = (warp, mask) => fault(warp, firstLane(mask), "trap", "the kernel executed a trap");

/** What CUDA allows a thread. */
const MAX_LOCAL_BYTES = 512 * 1024;

/** Moves a lane's stack pointer up by an aligned stretch, and returns its start. `dynamic` stretches count as stack. */
export function push(warp: Warp, lane: number, bytes: number, alignment: number, isDynamic: boolean): number {
  const stack = warp.stackOf(lane);
  const { launch, kernelFrame } = warp.grid;
  const start = alignUp(stack.size, alignment);
  const limit = isDynamic ? launch.stackBytes : MAX_LOCAL_BYTES;
  if (start + bytes - kernelFrame.routine.frameBytes > limit) {
    const remedy = isDynamic ? "; bound the recursion, or raise the context's stackBytes" : "";
    fault(warp, lane, "stack-overflow", `stack overflow: the thread needs more than ${limit} bytes${remedy}`);
  }
  stack.resize(start + bytes);
  return start;
}

/** A step that gives each lane a local address. */
function givingAddress(d: number, isLong: boolean, addressOf: (warp: Warp, lane: number) => number): Step {
  return (warp, mask) =>
    forEachLane(mask, (l) => {
      warp.words[d + l] = addressOf(warp, l);
      if (isLong) warp.words[d + HIGH + l] = 0;
    });
}

export const allocateOnStack: Decode = (x) => {
  const size = x.source(1);
  const isLong = wordsOf(x.type) > 1;
  const alignment = Math.max(8, (x.operands[2] && x.immediate(2)) ?? 0);
  return givingAddress(x.target(), isLong, (warp, l) => {
    const bytes = isLong && warp.words[size + HIGH + l] !== 0 ? Infinity : warp.words[size + l] >>> 0;
    const start = push(warp, l, bytes, alignment, true);
    for (const observer of warp.grid.observers) observer.allocated?.(warp.stackOf(l), start, start);
    return start;
  });
};

export const saveStack: Decode = (x) =>
  givingAddress(x.target(), wordsOf(x.type) > 1, (warp, l) => warp.stackOf(l).size);

export const restoreStack: Decode = (x) => {
  const a = x.source(0);
  return (warp, mask) =>
    forEachLane(mask, (l) => {
      const pointer = warp.words[a + l] >>> 0;
      if (pointer > warp.stackOf(l).size)
        fault(warp, l, "bad-operand", "stackrestore is given no address from stacksave");
      warp.stackOf(l).size = pointer;
    });
};

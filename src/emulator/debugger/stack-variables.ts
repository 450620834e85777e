/** Follows the variables that live on threads' stacks: where each lies, and whether it has been written. */
import type { SourceScope } from "../../ptx/debug-info/debug-info.ts";
import { forEachLane } from "../machine/lanes.ts";
import type { Region } from "../machine/memory.ts";
import type { Routine, Warp } from "../machine/state.ts";
import { symbolsOf } from "./symbols.ts";

interface Slot {
  readonly name: string;
  /** Within the frame. */
  readonly start: number;
  readonly size: number;
}

interface StackState {
  /** The calls that may be under way, outermost first. */
  frames: { readonly base: number; readonly slots: readonly Slot[] }[];
  /** 1 for each byte of a variable that its call has not written. */
  unset: Uint8Array;
}

function slotsIn(scope: SourceScope | undefined, routine: Routine): Slot[] {
  const own = scope?.variables.flatMap(({ name, type, location }) => {
    if (location.kind !== "memory") return [];
    const found = [...routine.frameOffsets].find(([each]) => each.name === location.symbol && each.space === "local");
    return found ? [{ name, start: found[1] + location.offset, size: type.size }] : [];
  });
  return [...(own ?? []), ...(scope?.children.flatMap((child) => slotsIn(child, routine)) ?? [])];
}

export class StackVariables {
  readonly #slots = new Map<Routine, readonly Slot[]>();
  readonly #stacks = new WeakMap<Region, StackState>();

  /** `lanes` are about to execute the routine's first instruction. */
  entered(warp: Warp, routine: Routine, lanes: number): void {
    const { module } = warp.grid.executable.linked;
    const slots = this.#slots.get(routine) ?? slotsIn(symbolsOf(module, routine.definition).scope, routine);
    this.#slots.set(routine, slots);
    const bank = warp.bankOf(routine).words;
    forEachLane(lanes, (lane) => {
      const [stack, base] = [warp.stackOf(lane), bank[routine.frameColumn + lane]];
      const state = this.#stacks.get(stack) ?? { frames: [], unset: new Uint8Array() };
      this.#stacks.set(stack, state);
      if (state.unset.length < stack.size) {
        const grown = new Uint8Array(stack.bytes.length);
        grown.set(state.unset);
        state.unset = grown;
      }
      state.frames = [...state.frames.filter((frame) => frame.base < base), { base, slots }];
      state.unset.fill(0, base, stack.size);
      for (const { start, size } of slots) state.unset.fill(1, base + start, base + start + size);
    });
  }

  written(region: Region, offset: number, size: number): void {
    this.#stacks.get(region)?.unset.fill(0, offset, offset + size);
  }

  isUnset(region: Region, offset: number, size: number): boolean {
    const marks = this.#stacks.get(region)?.unset.subarray(offset, offset + size);
    return marks?.length === size && marks.every(Boolean);
  }

  /** The variable that holds a byte, and where it starts on the stack. */
  variableAt(region: Region, offset: number): { readonly name: string; readonly start: number } | undefined {
    const { base = 0, slots = [] } = this.#stacks.get(region)?.frames.findLast((frame) => frame.base <= offset) ?? {};
    const slot = slots.find(({ start, size }) => base + start <= offset && offset < base + start + size);
    return slot && { name: slot.name, start: base + slot.start };
  }
}

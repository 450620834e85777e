import { type ByteRange, forEachRow } from "../../runtime/ranges.ts";
import { READ, WRITE } from "../machine/access-flags.ts";
import { accessName } from "../machine/addressing.ts";
import { describeAccess, faultAt } from "../machine/faults.ts";
import type { Region } from "../machine/memory.ts";
import type { Observer, Op } from "../machine/state.ts";
import { Reporter } from "./reporter.ts";
import { useOf, type ValueUse } from "./value-use.ts";

/** Which bytes have been written. Global memory that it has not been told about counts as written. */
export class Definedness {
  readonly #written = new WeakMap<Region, Uint8Array>();

  #marksOf(region: Region): Uint8Array | undefined {
    const marks = this.#written.get(region);
    const isTracked = marks !== undefined || region.space === "shared" || region.space === "local";
    if (!isTracked || (marks && marks.length >= region.size)) return marks;
    const grown = new Uint8Array(region.bytes.length);
    grown.set(marks ?? []);
    this.#written.set(region, grown);
    return grown;
  }

  /** Makes the region unwritten from `start` on. */
  forget(region: Region, start: number): void {
    if (!this.#written.has(region)) this.#written.set(region, new Uint8Array(region.bytes.length));
    this.#marksOf(region)?.fill(0, start, region.size);
  }

  hostWrote(region: Region, range: ByteRange): void {
    const marks = this.#written.get(region);
    if (marks) forEachRow(range, (offset) => marks.fill(1, offset, offset + range.width));
  }

  observer(reporter: Reporter): Observer {
    const uses = new Map<Op, ValueUse>();
    const isHarmless = (op: Op, { space }: Region): boolean => {
      const use = uses.get(op) ?? useOf(op);
      uses.set(op, use);
      return use === "ignored" || (use === "copied" && space === "local");
    };
    return {
      blockStarted: ({ shared, warps, grid }) => {
        for (const region of [shared, ...warps.flatMap((warp) => warp.stacks)]) this.forget(region, 0);
        for (const [{ initialiser, size }, start] of grid.executable.shared.offsets) {
          if (initialiser) this.#marksOf(shared)?.fill(1, start, start + size);
        }
      },
      allocated: (region, base, start) => {
        this.forget(region, base);
        this.#marksOf(region)?.fill(1, base, start);
      },
      accessed: (warp, lane, region, offset, size, flags) => {
        const marks = this.#marksOf(region);
        if (!marks) return;
        // A wide read may take in padding, so it counts only if none of it has been written.
        let isWritten = 0;
        for (let at = offset; at < offset + size; at++) isWritten |= marks[at];
        if (flags & WRITE) marks.fill(1, offset, offset + size);
        const { op } = warp;
        if (isWritten || !(flags & READ) || isHarmless(op, region)) return;
        reporter.report(Reporter.keyOf("uninitialized", op), () => {
          const { where, memory } = describeAccess(warp, region, offset);
          const message = `${size}-byte ${region.space} ${accessName(flags)} of uninitialised memory ${where}`;
          return faultAt(warp, lane, op, "uninitialized", message, { memory });
        });
      },
    };
  }
}

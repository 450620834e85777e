import { LOCAL_WINDOW, PARAM_WINDOW, SHARED_WINDOW } from "../../ptx/addresses.ts";
import type { StateSpace } from "../../ptx/types.ts";
import type { ReportKind } from "../reports.ts";
import { READ, WRITE } from "./access-flags.ts";
import { describeAccess, fault } from "./faults.ts";
import { hex } from "./lanes.ts";
import type { Region } from "./memory.ts";
import type { Warp } from "./state.ts";

/** A decoded address operand: two columns and a constant. */
export interface Address {
  /** Undefined for a generic address. */
  readonly space: StateSpace | undefined;
  readonly low: number;
  readonly high: number;
  readonly offset: number;
}

/** The region that an address with this high word lies in, if any. */
export function regionAt(warp: Warp, lane: number, space: StateSpace | undefined, high: number): Region | undefined {
  const isGeneric = space === undefined;
  if (space === "shared" || (isGeneric && high === SHARED_WINDOW)) return warp.block.shared;
  if (space === "local" || (isGeneric && high === LOCAL_WINDOW)) return warp.stackOf(lane);
  if (space === "param" || (isGeneric && high === PARAM_WINDOW)) return warp.grid.parameters;
  if (space === "const") return warp.grid.constants;
  return warp.grid.environment.memory.regions.get(high);
}

/** Checks a lane's access at `extra` bytes past an address operand. Returns its offset in `warp.region`, which it sets. */
export function locate(
  warp: Warp,
  lane: number,
  address: Address,
  size: number,
  flags: number,
  extra = 0,
  alignment = size,
): number {
  const { words } = warp;
  const sum = (words[address.low + lane] >>> 0) + address.offset + extra;
  // Rounding counts an address a little before an allocation as one of it, with a negative offset.
  const high = (words[address.high + lane] + Math.round(sum / 0x1_0000_0000)) | 0;
  return locateAt(warp, lane, address.space, high, sum | 0, size, flags, alignment);
}

function locateAt(
  warp: Warp,
  lane: number,
  space: StateSpace | undefined,
  high: number,
  offset: number,
  size: number,
  flags: number,
  alignment: number,
): number {
  const region = regionAt(warp, lane, space, high);
  if (!region) return strayAccess(warp, lane, high, offset, size, flags);
  if (offset < 0 || offset + size > region.size) badAccess(warp, lane, "out-of-bounds", region, offset, size, flags);
  if ((offset & (alignment - 1)) !== 0) badAccess(warp, lane, "misaligned", region, offset, size, flags);
  warp.region = region;
  return offset;
}

/** Tells the observers of an access to `warp.region`. */
export function noteAccess(warp: Warp, lane: number, offset: number, size: number, flags: number): void {
  for (const observer of warp.grid.observers) observer.accessed?.(warp, lane, warp.region, offset, size, flags);
}

export const accessName = (flags: number): "read" | "write" | "atomic" =>
  flags & WRITE ? (flags & READ ? "atomic" : "write") : "read";

export function badAccess(
  warp: Warp,
  lane: number,
  kind: ReportKind,
  region: Region,
  offset: number,
  size: number,
  flags: number,
): never {
  const { where, memory } = describeAccess(warp, region, offset);
  return fault(warp, lane, kind, `${kind} ${size}-byte ${region.space} ${accessName(flags)} ${where}`, { memory });
}

function strayAccess(warp: Warp, lane: number, high: number, offset: number, size: number, flags: number): never {
  const address = BigInt.asUintN(64, (BigInt(high) << 32n) + BigInt(offset));
  const access = `${size}-byte ${accessName(flags)}`;
  const freed = warp.grid.environment.memory.freed.get(high);
  const details = { memory: { space: "global", address, allocation: freed ?? "no allocation" } } as const;
  if (freed !== undefined)
    fault(warp, lane, "freed", `${access} at byte ${offset} of ${freed}, which has been freed`, details);
  const cause = high === 0 ? "through a null pointer" : "in no allocation";
  return fault(warp, lane, "out-of-bounds", `out-of-bounds ${access} at ${hex(address)}, ${cause}`, details);
}

/** The bytes at a generic address, checked as an access by the lane. */
export function bytesAt(warp: Warp, lane: number, address: bigint, size: number, flags: number): Uint8Array {
  const high = Number(BigInt.asIntN(32, (address + 0x8000_0000n) >> 32n));
  const offset = locateAt(warp, lane, undefined, high, Number(BigInt.asIntN(32, address)), size, flags, 1);
  if (flags & WRITE) noteAccess(warp, lane, offset, size, flags);
  return warp.region.bytes.subarray(offset, offset + size);
}

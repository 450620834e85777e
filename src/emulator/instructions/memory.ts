import type { Operand } from "../../ptx/ast.ts";
import { bytesOf, isSigned, type ScalarType } from "../../ptx/types.ts";
import { BLOCK_SCOPE, READ, RELEASE, SILENT, STRONG, WRITE } from "../machine/access-flags.ts";
import { locate, noteAccess } from "../machine/addressing.ts";
import { fault } from "../machine/faults.ts";
import { forEachLane } from "../machine/lanes.ts";
import type { Region } from "../machine/memory.ts";
import type { Step, Warp } from "../machine/state.ts";
import { extendBits, nothing } from "./columns.ts";
import type { Decode, Decoder } from "./decoder.ts";
import { HIGH, wordsOf } from "./layout.ts";
import { loadWords, storeWords } from "./word-access.ts";

/** The registers of one access, as parts of at most a word that lie side by side in memory. */
export interface Payload {
  readonly columns: readonly number[];
  readonly partBytes: number;
  readonly bytes: number;
  readonly signed: boolean;
}

export function payloadOf(x: Decoder, index: number, role: "source" | "target", type: ScalarType = x.type): Payload {
  const place = (element: Operand): number =>
    role === "source" ? x.source(element, type) : x.widenedTarget(element, type);
  const firsts = x.elements(index).map(place);
  const columns = firsts.flatMap((first) => Array.from({ length: wordsOf(type) }, (_, word) => first + word * HIGH));
  return {
    columns,
    partBytes: Math.min(bytesOf(type), 4),
    bytes: firsts.length * bytesOf(type),
    signed: isSigned(type),
  };
}

export const readPart = ({ words }: Region, at: number, bytes: number, signed: boolean): number =>
  bytes === 4 ? words[at >> 2] : extendBits(words[at >> 2] >> (8 * (at & 3)), 8 * bytes, signed);

/** Fills a lane's registers from `warp.region`. */
export function readPayload(warp: Warp, lane: number, at: number, { columns, partBytes, signed }: Payload): void {
  for (let part = 0; part < columns.length; part++) {
    warp.words[columns[part] + lane] = readPart(warp.region, at + part * partBytes, partBytes, signed);
  }
}

/** Stores a lane's registers in `warp.region`. Returns `SILENT` if that changed nothing. */
export function writePayload(
  { words, region }: Warp,
  lane: number,
  at: number,
  { columns, partBytes }: Payload,
): number {
  let changes = 0;
  for (let part = 0; part < columns.length; part++) {
    const value = words[columns[part] + lane];
    const offset = at + part * partBytes;
    changes |= (readPart(region, offset, partBytes, false) ^ value) << (32 - 8 * partBytes);
    // Another worker may be writing the rest of the word.
    if (partBytes === 4) region.words[offset >> 2] = value;
    else for (let byte = 0; byte < partBytes; byte++) region.bytes[offset + byte] = value >> (8 * byte);
  }
  return changes === 0 ? SILENT : 0;
}

export const scopeFlags = (x: Decoder): number =>
  (x.has("cta") ? BLOCK_SCOPE : 0) | (x.has("release") || x.has("acq_rel") ? RELEASE : 0);

const isStrong = (x: Decoder): boolean => ["volatile", "relaxed", "acquire", "release"].some((word) => x.has(word));
const orderFlags = (x: Decoder): number => (isStrong(x) ? STRONG | scopeFlags(x) : 0);

/** Marks an instruction that spin loops are made of, by what it has left in `columns`. */
export function polls(x: Decoder, columns: readonly number[]): void {
  const slot = x.layout.reserve(1);
  x.endsRun = true;
  x.after.push((warp, mask) => {
    let digest = mask;
    for (const column of columns) {
      for (let l = 0; l < 32; l++)
        if ((mask >> l) & 1) digest = Math.imul(digest, 0x0100_0193) ^ warp.words[column + l];
    }
    warp.polled(slot, digest);
  });
}

const fenceCell = new Int32Array(1);

/** Any atomic orders this thread's plain accesses for the other workers, which a CPU need not do unasked. */
function fenceWorkers(): void {
  Atomics.add(fenceCell, 0, 0);
}

export const load: Decode = (x) => {
  const address = x.address(1);
  const payload = payloadOf(x, 0, "target");
  const flags = READ | orderFlags(x);
  const isTraced = x.space !== "param";
  if (x.has("acquire")) x.after.push(fenceWorkers);
  if (isStrong(x) || x.has("cv")) polls(x, [address.low, ...payload.columns]);
  const general: Step = (warp, mask) => {
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const at = locate(warp, l, address, payload.bytes, flags);
      readPayload(warp, l, at, payload);
      if (isTraced) noteAccess(warp, l, at, payload.bytes, flags);
    }
  };
  return payload.partBytes === 4 ? loadWords(address, payload.columns, general) : general;
};

export const store: Decode = (x) => {
  const address = x.address(0);
  const payload = payloadOf(x, 1, "source");
  const flags = WRITE | orderFlags(x);
  const isTraced = x.space !== "param";
  if (x.has("release")) x.before.push(fenceWorkers);
  const general: Step = (warp, mask) => {
    for (let l = 0; l < 32; l++) {
      if (!((mask >> l) & 1)) continue;
      const at = locate(warp, l, address, payload.bytes, flags);
      const silence = writePayload(warp, l, at, payload);
      if (isTraced) noteAccess(warp, l, at, payload.bytes, flags | silence);
    }
  };
  return payload.partBytes === 4 ? storeWords(address, payload.columns, general) : general;
};

/** `cp.async` completes at once, so there is never anything to wait for. */
export const copyAsync: Decode = (x) => {
  if (x.operands.length < 3) return nothing;
  const [to, from] = [x.address(0, "shared"), x.address(1, "global")];
  const size = x.immediate(2) ?? 0;
  const limit = x.operands.length > (x.has("L2::cache_hint") ? 4 : 3) ? x.operand(3) : undefined;
  const isPredicate = limit?.kind === "register" && limit.register.type === "pred";
  const column = limit ? (isPredicate ? x.predicate(limit) : x.source(limit, "u32")) : x.constant(size);
  const staged = new Uint8Array(size);
  return (warp, mask) =>
    forEachLane(mask, (l) => {
      const length = isPredicate ? ((warp.words[column] >> l) & 1 ? 0 : size) : warp.words[column + l] >>> 0;
      if (length > size) fault(warp, l, "bad-operand", `cp.async is to read ${length} bytes of a ${size}-byte copy`);
      staged.fill(0);
      if (length > 0) {
        const source = locate(warp, l, from, length, READ, 0, size);
        staged.set(warp.region.bytes.subarray(source, source + length));
        noteAccess(warp, l, source, length, READ);
      }
      const at = locate(warp, l, to, size, WRITE);
      const isSilent = staged.every((byte, index) => byte === warp.region.bytes[at + index]);
      warp.region.bytes.set(staged, at);
      noteAccess(warp, l, at, size, isSilent ? WRITE | SILENT : WRITE);
    });
};

export const fence: Decode = (x) => {
  const isBlockScoped = x.has("cta");
  polls(x, []);
  return (warp, mask) => {
    fenceWorkers();
    for (const observer of warp.grid.observers) observer.fenced?.(warp, mask, isBlockScoped);
  };
};

export const sleep: Decode = (x) => {
  polls(x, []);
  return nothing;
};

/** `memcpy`, `memmove` and `memset`. */
import { alignmentAfter, type Leaf } from "../types.ts";
import { regroup } from "./bits.ts";
import type { Code, Part } from "./code.ts";
import { addressValue, byteLeaves, convertSpace, load, type Memory, shifted, store } from "./transfers.ts";

/** More accesses than this become a loop. Locals get more, as only at constant addresses can they become registers. */
const MAX_UNROLLED = 32;
const MAX_UNROLLED_LOCAL = 256;
/** CUDA's limit for the parameters of a kernel. */
const MAX_PARAMETER_BYTES = 32768;

const WIDEST = 16;

/** Moves some bytes at the given places. */
type Step = (places: readonly Memory[], bytes: number) => void;

const at = (memory: Memory, offset: number): Memory => ({
  ...memory,
  address: shifted(memory.address, offset),
  alignment: alignmentAfter(memory.alignment, offset),
});

const unitOf = (places: readonly Memory[]): number => Math.min(WIDEST, ...places.map(({ alignment }) => alignment));

function isUnrolled(places: readonly Memory[], bytes: Part): bytes is bigint {
  if (typeof bytes !== "bigint") return false;
  const spaces = places.map(({ address }) => address.space);
  // The parameters of a device function have no address to step through.
  if (spaces.includes("param")) return bytes <= MAX_PARAMETER_BYTES;
  return Number(bytes) / unitOf(places) <= (spaces.includes("local") ? MAX_UNROLLED_LOCAL : MAX_UNROLLED);
}

/** Steps by `unit` over the bytes from `start` up to `end`, or from the last of them down. */
function loop(
  code: Code,
  places: readonly Memory[],
  [start, end]: Part[],
  unit: number,
  step: Step,
  down = false,
): void {
  const bases = places.map(({ address }) => addressValue(code, address));
  const index = code.variable(64, down ? end : start);
  const advance = (): void => code.assign(index, 64, code.compute(64, "add.s64", index, down ? -unit : unit));
  code.when(code.compute(1, "setp.ne.u64", start, end), () =>
    code.doWhile(() => {
      if (down) advance();
      const moved = places.map(({ address: { space }, order }, place) => {
        const base = code.compute(64, "add.s64", bases[place], index);
        return { address: { space, base, offset: 0n }, alignment: unit, order };
      });
      step(moved, unit);
      if (!down) advance();
      return code.compute(1, "setp.ne.u64", index, down ? start : end);
    }),
  );
}

function sweep(code: Code, places: readonly Memory[], bytes: Part, step: Step): void {
  const unit = unitOf(places);
  if (typeof bytes === "string") {
    const whole = unit === 1 ? bytes : code.compute(64, "and.b64", bytes, -unit);
    loop(code, places, [0n, whole], unit, step);
    if (unit > 1) loop(code, places, [whole, bytes], 1, step);
    return;
  }
  const looped = isUnrolled(places, bytes) ? 0n : bytes & -BigInt(unit);
  if (looped > 0n) loop(code, places, [0n, looped], unit, step);
  for (let done = 0; done < bytes - looped; done += WIDEST) {
    const moved = places.map((place) => at(place, Number(looped) + done));
    step(moved, Math.min(WIDEST, Number(bytes - looped) - done));
  }
}

const copyStep =
  (code: Code): Step =>
  ([to, from], bytes) => {
    const leaves = byteLeaves(bytes, Math.max(to.alignment, from.alignment));
    store(code, to, leaves, load(code, from, leaves));
  };

export function copy(code: Code, to: Memory, from: Memory, bytes: Part): void {
  sweep(code, [to, from], bytes, copyStep(code));
}

/** The two may overlap. */
export function move(code: Code, to: Memory, from: Memory, bytes: Part): void {
  const places = [to, from];
  if (isUnrolled(places, bytes)) {
    copyStep(code)(places, Number(bytes));
    return;
  }
  const unit = typeof bytes === "bigint" ? alignmentAfter(unitOf(places), Number(bytes)) : 1;
  const [target, source] = places.map(({ address }) =>
    convertSpace(code, addressValue(code, address), address.space, "generic"),
  );
  const goesDown = code.compute(1, "setp.gt.u64", target, source);
  code.when(goesDown, () => loop(code, places, [0n, bytes], unit, copyStep(code), true));
  code.when(code.compute(1, "not.pred", goesDown), () => loop(code, places, [0n, bytes], unit, copyStep(code)));
}

export function fill(code: Code, to: Memory, byte: Part, bytes: Part): void {
  const repeated = ({ bits }: Leaf): Part => regroup(code, Array(4).fill(byte), [8, 8, 8, 8], [bits])[0];
  sweep(code, [to], bytes, ([place], count) => {
    const leaves = byteLeaves(count, place.alignment);
    store(code, place, leaves, leaves.map(repeated));
  });
}

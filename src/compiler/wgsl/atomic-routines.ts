/** The atomics on words and on their halves. */
import type { NativeAtomic, WordAtomicRoutine } from "../ir/callee.ts";
import { type Parts, type RoutineText, routine } from "./routine-parts.ts";

const nativeAtomic = (name: NativeAtomic, updated: string): RoutineText =>
  routine(["value"], (p) => `${p.replace(updated, () => `let old = ${p.atomic(name, "value")};`)}\nreturn old;`);

/** Retries a compare-and-swap, unless the word would stay as it is. */
const update = (p: Parts, updated: string): string =>
  p.replace(
    updated,
    () => `
      var old = ${p.call("load", "at")};
      for (var failures = 0u; ; failures++) {
        let updated = ${updated};
        if (updated == old) {
          break;
        }
        ${p.trySwap("updated")}
        if (failures > 32u) {
          old = ${p.call("load", `at + ${p.backOff("failures")}`)};
        }
      }`,
  );

export const atomicRoutines: Readonly<Record<WordAtomicRoutine, RoutineText>> = {
  atomicAdd: nativeAtomic("atomicAdd", "old + value"),
  atomicAnd: nativeAtomic("atomicAnd", "old & value"),
  atomicOr: nativeAtomic("atomicOr", "old | value"),
  atomicXor: nativeAtomic("atomicXor", "old ^ value"),
  atomicExchange: nativeAtomic("atomicExchange", "value"),
  atomicMin: nativeAtomic("atomicMin", "min(old, value)"),
  atomicMax: nativeAtomic("atomicMax", "max(old, value)"),

  // Swapping a value for itself is only a read. A weak compare-and-swap may fail although the values were equal.
  compare_exchange: routine(["expected", "value"], (p) => {
    const unlocked = (): string => `
      var old: u32;
      if (expected == value) {
        old = ${p.read()};
      } else {
        loop {
          ${p.swap("expected", "value")}
          if (attempt.exchanged | (old != expected)) {
            break;
          }
        }
      }`;
    return `${p.replace("select(old, value, old == expected)", unlocked)}\nreturn old;`;
  }),

  update: routine(["value", "limit"], (p) => `${update(p, p.combine("old", "value", "limit"))}\nreturn old;`),

  update16: routine(["shift", "value", "replacement"], (p) => {
    const half = p.combine("(old >> shift) & 0xffffu", "value", "replacement");
    const updated = `(old & ~(0xffffu << shift)) | ((${half} & 0xffffu) << shift)`;
    return `${update(p, updated)}\nreturn (old >> shift) & 0xffffu;`;
  }),

  // Takes the sum out of the cell, adds to it, and puts it back; whatever arrived meanwhile is added in turn. Contenders
  // merge their sums instead of retrying. For cells that nothing reads until the adding is over.
  add_f32_unseen: routine(
    ["value"],
    (p) => `
      var carried = value;
      while (carried != 0u) {
        let sum = bitcast<f32>(${p.call("atomicExchange", "at", "0u")}) + bitcast<f32>(carried);
        carried = ${p.call("atomicExchange", "at", "bitcast<u32>(sum)")};
      }
      return 0u;`,
  ),
};

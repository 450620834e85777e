/** The functions that work on memory. `wgsl/array-routines.ts` writes each for the array that it is used on. */

import type { ArrayOperation, ArrayRoutine, Callee, NativeAtomic, Resource } from "./callee.ts";
import { intrinsics } from "./intrinsics.ts";
import type { AtomicKind } from "./ir.ts";
import { isGlobal, type MemoryArray } from "./regions.ts";
import type { Type } from "./types.ts";

interface Routine {
  /** Those after the index. */
  readonly operands: readonly Type[];
  readonly result: Type;
  readonly cost: number;
  /** The strongest thing that it does to memory, if that is more than a plain access. */
  readonly through?: "atomic" | "swap" | "lock";
  readonly uses?: readonly Resource[];
}

const nativeAtomic: Routine = { operands: ["u32"], result: "u32", cost: 4, through: "atomic" };
const lockedUpdate: Routine = { operands: ["u64", "u64"], result: "u64", cost: 60, through: "lock" };
const wideExtreme: Routine = { operands: ["u64"], result: "u64", cost: 4, through: "atomic", uses: ["wideExtremes"] };
const mergedStore: Routine = {
  operands: ["u32", "u32", "u32"],
  result: "void",
  cost: 24,
  through: "swap",
  uses: ["subgroups"],
};
const wordByWord: Routine = { operands: ["u64"], result: "u64", cost: 11, through: "atomic" };
const wrappingCount: Routine = { operands: ["u32", "u32"], result: "u32", cost: 40, through: "lock" };

export const arrayRoutines: Readonly<Record<ArrayRoutine, Routine>> = {
  load: { operands: [], result: "u32", cost: 2 },
  load2: { operands: [], result: "u64", cost: 4 },
  load4: { operands: [], result: "u32x4", cost: 8 },
  load_span: { operands: ["u32"], result: "u32x4", cost: 12 },
  store: { operands: ["u32"], result: "void", cost: 2, through: "atomic" },
  store2: { operands: ["u64"], result: "void", cost: 4, through: "atomic" },
  store4: { operands: ["u32x4"], result: "void", cost: 8, through: "atomic" },
  store_bits: { operands: ["u32", "u32"], result: "void", cost: 24, through: "swap" },
  store_masked: { operands: ["u32", "u32"], result: "void", cost: 24, through: "swap" },
  store8_by_subgroup: mergedStore,
  store16_by_subgroup: mergedStore,
  atomicStoreMin: wideExtreme,
  atomicStoreMax: wideExtreme,
  atomicAdd: nativeAtomic,
  atomicAnd: nativeAtomic,
  atomicOr: nativeAtomic,
  atomicXor: nativeAtomic,
  atomicExchange: nativeAtomic,
  atomicMin: nativeAtomic,
  atomicMax: nativeAtomic,
  compare_exchange: { operands: ["u32", "u32"], result: "u32", cost: 8, through: "swap" },
  update: { operands: ["u32", "u32"], result: "u32", cost: 24, through: "swap", uses: intrinsics.back_off.uses },
  update16: {
    operands: ["u32", "u32", "u32"],
    result: "u32",
    cost: 24,
    through: "swap",
    uses: intrinsics.back_off.uses,
  },
  add_f32_unseen: { operands: ["u32"], result: "u32", cost: 24, through: "atomic" },
  update64: lockedUpdate,
  change64: lockedUpdate,
  load128: { operands: [], result: "u32x4", cost: 30, through: "lock" },
  store128: { operands: ["u32x4"], result: "void", cost: 60, through: "lock" },
  extreme64_unseen: lockedUpdate,
  add64_unseen: wordByWord,
  and64_unseen: wordByWord,
  or64_unseen: wordByWord,
  xor64_unseen: wordByWord,
  add_f64_unseen: { operands: ["u64"], result: "u64", cost: 80, through: "lock" },
  count64: { operands: ["u64"], result: "u64", cost: 40, through: "lock" },
  count_up: wrappingCount,
  count_down: wrappingCount,
};

/** The atomics that WGSL has for 32-bit words. */
export const nativeAtomics: Partial<Record<AtomicKind, NativeAtomic>> = {
  add: "atomicAdd",
  and: "atomicAnd",
  or: "atomicOr",
  xor: "atomicXor",
  exchange: "atomicExchange",
  umin: "atomicMin",
  umax: "atomicMax",
};

const suffixOf = ({ routine, combine, lanes }: ArrayOperation): string =>
  [routine, combine?.name, lanes && (lanes.before ? "in_lane_order" : "by_subgroup")].filter(Boolean).join("_");

/** Takes the index of a word, then the routine's operands. */
export function arrayFunction(array: MemoryArray, operation: ArrayOperation): Callee {
  const { operands, result, cost, through, uses = [] } = arrayRoutines[operation.routine];
  const helpers = [operation.combine, operation.lanes?.total].filter((helper) => helper !== undefined);
  const takesLock = through === "lock" || (array.locked && through !== undefined);
  const lock: Resource[] = [isGlobal(array.region) ? "globalLocks" : "sharedLocks", "lockTimeout", "runTimeZero"];
  return {
    name: `${array.region.name}_${suffixOf(operation)}`,
    parameters: ["u32", ...operands],
    result,
    hasEffects: true,
    cost: helpers.reduce((sum, helper) => sum + helper.cost, cost),
    uses: [array, ...uses, ...helpers.flatMap((helper) => helper.uses), ...(takesLock ? lock : [])],
    definition: { kind: "arrayRoutine", array, operation },
  };
}

/**
 * Takes the index of a word and the high word of its address. With `slabs`, the address's entry in the allocation table
 * and the number of a fault follow. Then come the routine's operands.
 */
export function dispatcher(
  arrays: readonly MemoryArray[],
  slabs: readonly MemoryArray[] | undefined,
  operation: ArrayOperation,
  accessWords: number,
  spanWords?: number,
): Callee {
  const { operands, result } = arrayRoutines[operation.routine];
  const targets = [...arrays, ...(slabs ?? [])].map((array) => arrayFunction(array, operation));
  const compared = arrays.slice(0, slabs ? undefined : -1).filter(({ region }) => region.kind === "allocation");
  const names = [...arrays.map(({ region }) => region.name), ...(slabs ? ["table"] : [])];
  return {
    name: `${names.join("_or_")}_${suffixOf(operation)}${spanWords ?? ""}`,
    parameters: ["u32", "u32", ...(slabs ? (["u32x4", "u32"] as const) : []), ...operands],
    result,
    hasEffects: true,
    cost: 3 * targets.length + Math.max(0, ...targets.map(({ cost }) => cost)),
    uses: [
      ...targets.flatMap(({ uses }) => uses),
      ...compared.map(({ region }): Resource => ({ kind: "argument", offset: region.pointerOffset + 4 })),
      ...(slabs ?? []).map(({ region }): Resource => ({ kind: "slabNumber", index: region.buffer })),
      ...(slabs ? intrinsics.note_stray_access.uses : []),
    ],
    definition: { kind: "dispatcher", arrays, slabs, operation, accessWords, spanWords },
  };
}

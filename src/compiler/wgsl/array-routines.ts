/** The bodies of the functions on one array. WGSL has no generics, and not every device passes pointers to buffers. */
import type { ArrayOperation, ArrayRoutine } from "../ir/callee.ts";
import { intrinsics } from "../ir/intrinsics.ts";
import type { MemoryArray } from "../ir/regions.ts";
import { atomicRoutines } from "./atomic-routines.ts";
import { sumLanesFirst } from "./lane-sums.ts";
import { lockedRoutines } from "./locked-routines.ts";
import type { ModuleScope } from "./module-scope.ts";
import { Parts, type RoutineText, routine } from "./routine-parts.ts";

/** On an array of `atomic<vec2u>`, which has no other operation and gives no result. */
const wideExtreme = (name: string): RoutineText =>
  routine(["value"], (p) => `${name}(&${p.cell("at / 2u")}, value);\nreturn value;`);

const inVectors = ({ array }: Parts): boolean => array.region.kind === "table" && array.width === 4;

/** The usual case, in which every lane takes part and the first starts a word, needs only the cheap shuffles of quads. */
const storeBySubgroup = (bytes: 1 | 2): RoutineText =>
  routine(
    ["byte", "value", "lane"],
    (p) => `
      let word = ${p.apply(bytes === 1 ? intrinsics.quad_union : intrinsics.pair_union, "value << (8u * byte)")};
      let is_in_order = (${bytes === 1 ? "quadBroadcast(at, 0u)" : "quadSwapX(at)"} == at) & (byte == ((${bytes}u * lane) & 3u));
      if (subgroupBallot(is_in_order).x != 0xffffffffu) {
        let piece = ${p.apply(intrinsics.merge_narrow, "4u * at + byte", "value", `${bytes}u`, "lane")};
        ${p.call("store_masked", "at", "piece.x", "piece.y")};
      } else if (byte == 0u) {
        ${p.call("store", "at", "word")};
      }`,
  );

/** It waits for memory once rather than twice. The last thread to set bits sees any blend with another's, and mends it. */
const clearAndSet = (p: Parts): string => `
  ${p.call("atomicAnd", "at", "~mask | bits")};
  if (((${p.call("atomicOr", "at", "bits")} | bits) & mask) != bits) {
    ${p.call("store_bits", "at", "mask", "bits")};
  }`;

const WITH_BITS = "(old & ~mask) | bits";

const routines: Readonly<Record<ArrayRoutine, RoutineText>> = {
  load: routine([], (p) => `let old = ${p.read()};\n${p.observe("old")}\nreturn old;`),
  load2: routine([], (p) =>
    inVectors(p)
      ? `let words = ${p.vector()};\nreturn select(words.xy, words.zw, at % 4u == 2u);`
      : `return vec2u(${p.call("load", "at")}, ${p.call("load", "at + 1u")});`,
  ),
  load4: routine([], (p) =>
    inVectors(p) ? `return ${p.vector()};` : `return vec4u(${p.call("load2", "at")}, ${p.call("load2", "at + 2u")});`,
  ),
  load_span: routine(["count"], (p) =>
    inVectors(p)
      ? `
        let first = ${p.vector()};
        var second = vec4u();
        if (at % 4u + count > 4u) {
          second = ${p.vector("at + 4u")};
        }
        let even = select(first, vec4u(first.zw, second.xy), at % 4u >= 2u);
        return select(even, vec4u(even.yzw, select(second.x, second.z, at % 4u >= 2u)), at % 2u == 1u);`
      : `return ${p.call("load4", "at")};`,
  ),
  store: routine(["value"], (p) =>
    p.array.coherent || p.array.locked ? `${p.call("atomicExchange", "at", "value")};` : p.write("value"),
  ),
  store2: routine(["value"], (p) => `${p.call("store", "at", "value.x")};\n${p.call("store", "at + 1u", "value.y")};`),
  store4: routine(["value"], (p) =>
    inVectors(p)
      ? `${p.vector()} = value;`
      : `${p.call("store2", "at", "value.xy")};\n${p.call("store2", "at + 2u", "value.zw")};`,
  ),

  // Clearing and then setting the bits would show a reader a byte that no thread stored.
  store_bits: routine(["mask", "bits"], (p) =>
    p.array.atomic
      ? p.replace(
          WITH_BITS,
          () => `var old = ${p.call("load", "at")};\nwhile ((old & mask) != bits) {${p.trySwap(WITH_BITS)}\n}`,
        )
      : `let old = ${p.read()};\n${p.write(WITH_BITS)}`,
  ),

  store_masked: routine(
    ["mask", "bits"],
    (p) => `
      if (mask == 0xffffffffu) {
        ${p.call("store", "at", "bits")};
      } else if (mask != 0u) {
        ${p.array.unread ? clearAndSet(p) : `${p.call("store_bits", "at", "mask", "bits")};`}
      }`,
  ),

  store8_by_subgroup: storeBySubgroup(1),
  store16_by_subgroup: storeBySubgroup(2),

  atomicStoreMin: wideExtreme("atomicStoreMin"),
  atomicStoreMax: wideExtreme("atomicStoreMax"),
  ...atomicRoutines,
  ...lockedRoutines,
};

export function writeArrayRoutine(
  scope: ModuleScope,
  array: MemoryArray,
  operation: ArrayOperation,
): { parameters: string[]; body: string } {
  const { operands, body } = routines[operation.routine];
  const parts = new Parts(scope, array, operation);
  return {
    parameters: ["at", ...operands],
    body: operation.lanes ? sumLanesFirst(parts, operation, operands) : body(parts),
  };
}

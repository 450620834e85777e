import { arrayFunction, arrayRoutines } from "../ir/array-routines.ts";
import type { Definition } from "../ir/callee.ts";
import { intrinsics } from "../ir/intrinsics.ts";
import { type MemoryArray, windowIds } from "../ir/regions.ts";
import { wgslTypes } from "./literals.ts";
import type { ModuleScope } from "./module-scope.ts";

/** Early returns would become flags, which drivers compile slowly and run as branches. */
const choose = (arms: readonly (readonly [test: string, body: string])[], otherwise: string): string =>
  `${arms.map(([test, body]) => `if (${test}) {\n${body}\n} else `).join("")}{\n${otherwise}\n}`;

/** Picks an array by the high word of an address, and does a routine there. */
export function writeDispatcher(
  { args, linker }: ModuleScope,
  { arrays, slabs, operation, accessWords, spanWords }: Extract<Definition, { kind: "dispatcher" }>,
): { parameters: string[]; body: string } {
  const { operands, result } = arrayRoutines[operation.routine];
  const values = operands.map((_, index) => `value${index}`);
  const forward = (array: MemoryArray, at = "at"): string =>
    `${result === "void" ? "" : "result = "}${linker.call(arrayFunction(array, operation), at, ...values)};`;
  const idOf = ({ region: { kind, pointerOffset } }: MemoryArray): string =>
    kind in windowIds
      ? `${windowIds[kind as keyof typeof windowIds]}u`
      : args.read({ kind: "argument", offset: pointerOffset + 4 });
  const throughTable = (buffers: readonly MemoryArray[]): string => {
    // Only an aligned access is sure to end in the allocation where it starts.
    const aligned = accessWords > 1 ? ` & (at % ${accessWords}u == 0u)` : "";
    const inside = spanWords ? `at + ${spanWords - 1}u < (entry.z + 3u) / 4u` : `(at * 4u < entry.z)${aligned}`;
    const arms = buffers.map((slab) => {
      const number = args.read({ kind: "slabNumber", index: slab.region.buffer });
      return [`inside & (entry.x == ${number})`, forward(slab, "entry.y / 4u + at")] as const;
    });
    const stray = `${linker.call(intrinsics.note_stray_access, "site")};`;
    return `let inside = ${inside};\n${choose(arms, stray)}`;
  };
  const choice = choose(
    arrays.slice(0, slabs ? undefined : -1).map((array) => [`id == ${idOf(array)}`, forward(array)]),
    slabs ? throughTable(slabs) : forward(arrays[arrays.length - 1]),
  );
  return {
    parameters: ["at", "id", ...(slabs ? ["entry", "site"] : []), ...values],
    body: result === "void" ? choice : `var result = ${wgslTypes[result]}();\n${choice}\nreturn result;`,
  };
}

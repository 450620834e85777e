import type { Builder } from "../../ir/builder.ts";
import type { Access, Callee, Type, Value } from "../../ir/ir.ts";
import type { Region } from "../../ir/regions.ts";
import type { Kernel } from "../../kernel.ts";
import { windowIds } from "../../lower/movement.ts";
import { argumentWord } from "../../lower/symbols.ts";
import { wgslTypes } from "../../wgsl/literals.ts";
import { elementIndex } from "./indices.ts";

/**
 * Performs `operation`, one of the `REGION_` functions of shaders/atomics.wgsl, on the word at `address`. With one
 * region it is a plain call. Otherwise it goes through a generated function that picks the region by the high word.
 */
export function callPort(
  kernel: Kernel,
  b: Builder,
  { regions = [], traced, bytes }: Access,
  operation: string,
  type: Type,
  address: Value,
  ...operands: Value[]
): Value {
  if (isDirect(regions))
    return b.effect(`${regions[0].name}_${operation}`, type, elementIndex(b, address, 2, regions[0]), ...operands);
  if (traced) {
    // Its slab is known, and its place there does not depend on the address.
    const id = argumentWord(b, traced.pointerOffset + 4);
    const last = b.sub(b.call("allocation_words", "u32", id), Math.ceil(bytes / 4));
    const at = b.add(b.call("allocation_start", "u32", id), b.binary("umin", elementIndex(b, address, 2), last));
    return b.effect(`slab${kernel.bufferOf(traced)}_${operation}`, type, at, ...operands);
  }
  const site = regions.includes(kernel.table)
    ? kernel.faultSite(
        "illegal-address",
        b.place,
        "illegal address: the pointer is null, freed, misaligned or outside its array",
      )
    : 0;
  const callee = dispatcher(kernel, regions, operation, type, operands, bytes);
  return b.effect(callee, type, b.shr(b.lo(address), 2), b.hi(address), site, ...operands);
}

export const isDirect = (regions: readonly Region[]): boolean => regions.length === 1 && regions[0].kind !== "table";

function dispatcher(
  kernel: Kernel,
  regions: readonly Region[],
  operation: string,
  type: Type,
  operands: Value[],
  bytes: number,
): Callee {
  const name = `${regions.map((region) => region.name).join("_or_")}_${operation}`;
  const parameters = operands.map((operand, index) => `, value${index}: ${wgslTypes[operand.type]}`).join("");
  const isVoid = type === "void";
  const forward = (target: string, at: string): string =>
    `${isVoid ? "" : "result = "}${target}_${operation}(${at}${operands.map((_, index) => `, value${index}`).join("")});`;
  // Early returns would become flags, which drivers compile slowly and run as branches.
  const choose = (arms: readonly (readonly [test: string, body: string])[], otherwise: string): string =>
    `${arms.map(([test, body]) => `if (${test}) { ${body} }\n  else `).join("")}{ ${otherwise} }`;
  const throughTable = (): string => {
    // Only an aligned access is sure to end in the allocation where it starts.
    const aligned = bytes > 4 ? ` & (at % ${bytes / 4}u == 0u)` : "";
    const slabs = Array.from(
      { length: kernel.variant.reachableBuffers },
      (_, index) =>
        [`inside & (entry.x == slab${index}_number())`, forward(`slab${index}`, "entry.y / 4u + at")] as const,
    );
    return `let row = id - FIRST_ALLOCATION_ID;
  let entry = allocation_table[row];
  let inside = (row < arrayLength(&allocation_table)) & (at * 4u < entry.z)${aligned};
  ${choose(slabs, "note_stray_access(site);")}`;
  };
  const idOf = ({ kind, name }: Region): string =>
    kind in windowIds ? `${windowIds[kind as keyof typeof windowIds]}u` : `${name}_id()`;
  const last = regions[regions.length - 1];
  const body = choose(
    regions.slice(0, -1).map((region) => [`id == ${idOf(region)}`, forward(region.name, "at")]),
    last.kind === "table" ? throughTable() : forward(last.name, "at"),
  );
  const head = `fn ${name}(at: u32, id: u32, site: u32${parameters})`;
  const source = isVoid
    ? `${head} {\n  ${body}\n}`
    : `${head} -> ${wgslTypes[type]} {\n  var result = ${wgslTypes[type]}();\n  ${body}\n  return result;\n}`;
  return { name, source };
}

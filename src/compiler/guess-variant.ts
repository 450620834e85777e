import type { PtxFunction, PtxModule } from "../ptx/ast.ts";
import { layOutParameters } from "../ptx/layout.ts";
import type { Dim3 } from "../ptx/types.ts";
import { allocationRoot, Provenance } from "./analysis/provenance.ts";
import { layOutArguments } from "./arguments.ts";
import { createCompilation } from "./compilation.ts";
import { Graph } from "./ir/graph.ts";
import { isAccess } from "./ir/ir.ts";
import { valuesWhere } from "./ir/rewrite.ts";
import { lowerKernel } from "./lower/lower-kernel.ts";
import { expandTextures } from "./passes/expand/textures.ts";
import { promoteMemory } from "./passes/promote-memory.ts";
import { promoteVariables } from "./passes/promote-variables.ts";
import { simplify } from "./passes/simplify.ts";
import type { Variant } from "./plan.ts";
import { baselineTarget } from "./target.ts";

const DEFAULT_THREADS = 256;
/** Further arrays share a slab, as the runtime would have them do. */
const MAX_BUFFERS = 4;

/**
 * A likely launch, for tools that have only the PTX: the arguments that the kernel uses as addresses are taken for
 * separate arrays.
 */
export function guessVariant(
  module: PtxModule,
  entry: PtxFunction,
  block: Dim3 | undefined,
  dynamicSharedBytes: number,
): Variant {
  const { hidden } = layOutArguments(module, entry);
  const constants = hidden.find(({ role }) => role === "constants")?.offset;
  const variantWith = (offsets: readonly number[]): Variant => ({
    block: block ?? entry.requiredBlock ?? [Math.min(entry.maxThreads ?? DEFAULT_THREADS, DEFAULT_THREADS), 1, 1],
    dynamicSharedBytes,
    cooperative: hidden.some(({ role }) => role === "gridBarrier"),
    pointers: offsets.map((offset, index) => ({
      offset,
      allocation: index,
      buffer: Math.min(index, MAX_BUFFERS - 1),
      uniform: offset === constants,
    })),
    reachableBuffers: Math.min(Math.max(offsets.length, 1), MAX_BUFFERS),
  });

  const { offsets } = layOutParameters(entry);
  const candidates = entry.parameters.flatMap((parameter, index) =>
    parameter.kind === "variable" && parameter.alignment >= 8 && parameter.type !== "f64"
      ? Array.from({ length: Math.floor(parameter.size / 8) }, (_, word) => offsets[index] + 8 * word)
      : [],
  );
  const compilation = createCompilation(module, entry, baselineTarget, variantWith(candidates), {});
  const graph = new Graph();
  lowerKernel(graph, compilation);
  promoteVariables(graph);
  simplify(graph);
  promoteMemory(graph, compilation);
  expandTextures(graph);
  const addresses = valuesWhere(graph, isAccess).map(({ args }) => args[0]);
  const provenance = new Provenance(graph, compilation.variant, addresses, false);
  const rootSets = addresses
    .map((address) => candidates.filter((_, index) => provenance.of(address) & allocationRoot(index)))
    .sort((a, b) => a.length - b.length);
  // What is added to a known pointer is an offset.
  const pointers = new Set<number>();
  for (const set of rootSets)
    if (!set.some((offset) => pointers.has(offset))) for (const offset of set) pointers.add(offset);
  return variantWith([...candidates.filter((offset) => pointers.has(offset)), ...hidden.map(({ offset }) => offset)]);
}

import type { PtxFunction, PtxModule } from "../ptx/ast.ts";
import { layOutShared, sharedVariablesOf } from "../ptx/shared-layout.ts";
import { alignUp } from "../ptx/types.ts";
import { layOutArguments } from "./arguments.ts";
import { createRegion, type Region } from "./ir/regions.ts";
import type { ArgumentLayout, CompileOptions, Variant } from "./plan.ts";
import { Report } from "./report.ts";
import type { Target } from "./target.ts";

/** Limits that an earlier attempt at this kernel passed, which only the finished shader shows. */
export interface Overflows {
  readonly bindings: boolean;
  readonly workgroupMemory: boolean;
}

/** The memory that is there whatever the kernel's code does. */
export interface Regions {
  readonly shared: Region;
  readonly param: Region;
  /** The state of named and counting barriers. */
  readonly counters: Region;
  readonly table: Region;
  /** By their number in the variant. */
  readonly allocations: readonly Region[];
}

/** One variant of a kernel to be compiled. Nothing here changes, except that the report grows. */
export interface Compilation {
  readonly module: PtxModule;
  readonly entry: PtxFunction;
  readonly target: Target;
  readonly variant: Variant;
  readonly options: CompileOptions;
  readonly overflows: Overflows;
  readonly layout: ArgumentLayout;
  readonly regions: Regions;
  readonly threads: number;
  /** How many of the block's threads each invocation runs. */
  readonly threadsPerInvocation: number;
  /** Slower, general forms may be skipped where an analysis allows it. */
  readonly fastForms: boolean;
  readonly report: Report;
}

/** A block has this many named barriers, each with a count of arrivals and a tally of votes. */
export const BARRIERS = 16;

function allocationsOf({ pointers }: Variant, { hidden }: ArgumentLayout): Region[] {
  const allocations: Region[] = [];
  for (const { allocation, offset, buffer } of pointers) {
    const name = hidden.find((pointer) => pointer.offset === offset)?.role ?? `array${allocation}`;
    allocations[allocation] ??= { ...createRegion("allocation", name), allocation, pointerOffset: offset, buffer };
  }
  return allocations;
}

export function createCompilation(
  module: PtxModule,
  entry: PtxFunction,
  target: Target,
  variant: Variant,
  options: CompileOptions,
  overflows: Overflows = { bindings: false, workgroupMemory: false },
): Compilation {
  const layout = layOutArguments(module, entry);
  const threads = variant.block[0] * variant.block[1] * variant.block[2];
  const { staticBytes, dynamicOffset } = layOutShared(sharedVariablesOf(module, entry));
  const sharedBytes = variant.dynamicSharedBytes > 0 ? dynamicOffset + variant.dynamicSharedBytes : staticBytes;
  return {
    module,
    entry,
    target,
    variant,
    options,
    overflows,
    layout,
    regions: {
      shared: createRegion("shared", "shared_memory", alignUp(sharedBytes, 16)),
      param: createRegion("param", "parameters", layout.bytes),
      counters: createRegion("system", "barrier_counters", 2 * 4 * BARRIERS),
      table: createRegion("table", "table"),
      allocations: allocationsOf(variant, layout),
    },
    threads,
    threadsPerInvocation: Math.ceil(threads / (target.maxInvocations & ~31)),
    fastForms: !options.generalForms,
    report: new Report(module.file, entry),
  };
}

/** A device of plain arrays that is slow in random ways, to test the scheduler with no GPU and no emulator. */
import type { Allocation, Backend, BasicOperation, LaunchPlan } from "../../src/runtime/backend.ts";
import { Context } from "../../src/runtime/context.ts";
import { OutOfMemoryError } from "../../src/runtime/errors.ts";
import { gather, packedBytes, repeatPattern, scatter } from "../../src/runtime/ranges.ts";
import { SerialRunner } from "../../src/runtime/serial-runner.ts";
import { mix } from "./random-program.ts";

export interface PlainDevice {
  readonly context: Context;
  /** The kinds of operation in each submission so far. */
  readonly submissions: string[][];
  readonly freed: string[];
  readonly unhandled: unknown[];
}

export interface Delays {
  /** What a launch waits for, as it would for its pipeline. */
  compile?(kernel: string): Promise<void> | undefined;
  /** What an allocation waits for. If that rejects, there was no memory. */
  allocate?(label: string): Promise<void> | undefined;
  execute?(): Promise<void> | undefined;
}

export async function openPlainDevice(delays: Delays = {}): Promise<PlainDevice> {
  const memory = new Map<Allocation, Uint8Array>();
  const submissions: string[][] = [];
  const freed: string[] = [];
  const unhandled: unknown[] = [];
  const bytesOf = (allocation: Allocation): Uint8Array => {
    const bytes = memory.get(allocation);
    if (!bytes) throw new Error(`${allocation.label} was used after it was freed`);
    return bytes;
  };
  const execute = async (operation: BasicOperation): Promise<void> => {
    await delays.execute?.();
    const [first, second] = operation.allocations.map(bytesOf);
    if (operation.kind === "write") scatter(first, operation.target, operation.data);
    if (operation.kind === "read") gather(first, operation.source, operation.data);
    if (operation.kind === "copy") scatter(first, operation.target, gather(second, operation.source));
    if (operation.kind === "fill")
      scatter(first, operation.target, repeatPattern(operation.pattern, packedBytes(operation.target)));
    if (operation.kind === "free" && memory.delete(operation.allocation)) freed.push(operation.allocation.label);
    if (operation.kind === "launch" && operation.code.entry.name === "trap_if" && operation.parameters[0])
      throw new Error("trap");
    if (operation.kind === "launch" && operation.code.entry.name === "mix") {
      mix(
        new Uint32Array(first.buffer),
        new Uint32Array(second.buffer),
        operation.parameters[4],
        operation.parameters[5],
      );
    }
  };
  const runner = new SerialRunner(execute);
  const limits = {
    nativeBlockThreads: 1024,
    nativeSharedBytes: 49152,
    computeUnits: 1,
    maxAllocationBytes: 2 ** 24,
    maxFillPatternBytes: 128,
  };
  const backend: Backend = {
    limits,
    allocate({ id, bytes, label, initial }) {
      const allocation: Allocation = { id, bytes, label, exposed: false };
      allocation.pending = delays
        .allocate?.(label)
        ?.catch(() => {
          allocation.error = new OutOfMemoryError(`no memory for ${label}`);
        })
        .then(() => {
          allocation.pending = undefined;
        });
      memory.set(allocation, new Uint8Array(bytes));
      bytesOf(allocation).set(initial ?? []);
      return allocation;
    },
    prepare({ code }): LaunchPlan {
      let pending = delays.compile?.(code.entry.name)?.then(() => {
        pending = undefined;
      });
      return { iterative: false, volatile: false, obstacle: () => pending };
    },
    submit(jobs) {
      submissions.push(jobs.map(({ operation }) => operation.kind));
      return runner.submit(jobs);
    },
    dispose: () => memory.clear(),
  };
  const device = {
    kind: "emulator",
    name: "plain",
    vendor: "",
    isSoftware: true,
    limits,
    features: new Set<string>(),
  } as const;
  const flags = {
    baseline: false,
    exact: false,
    doubles: "exact" as const,
    generalForms: false,
    specialize: false,
    profiling: false,
  };
  const context = await Context.open(
    device,
    () => backend,
    { ...flags, heapBytes: 1024, logBytes: 1024 },
    { onPrint() {}, onUnhandledError: (error) => unhandled.push(error) },
  );
  return { context, submissions, freed, unhandled };
}

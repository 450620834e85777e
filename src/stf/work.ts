/** What a WGSL body and a CUDA kernel both come down to. */
import type { Context, DeviceArray, Kernel, KernelArgument, LaunchShape, ModuleSource } from "../index.ts";
import type { Member } from "./arguments.ts";
import type { LogicalData } from "./data.ts";
import { getOrAdd } from "./get-or-add.ts";
import type { Footprint } from "./history.ts";
import type { Intervals } from "./intervals.ts";
import { MAX_INDEX } from "./shape.ts";
import { Step } from "./step.ts";

/** One device's part in a task. */
export interface Share {
  readonly context: Context;
  readonly member: Member;
  readonly footprints: ReadonlyMap<LogicalData, Footprint>;
}

export interface KernelSource {
  readonly language: "wgsl" | "ptx";
  readonly text: string;
  readonly entry: string;
  readonly file: string;
}

export interface Scratch {
  readonly bytes: number;
  /** Each device fills its own slice of `gathered` memory for the first to read. `merged` memory is system storage. */
  readonly sharing?: "gathered" | "merged";
}

export interface Pass {
  readonly member: Member;
  /** The elements of a datum that the device holds, and those that the task may touch there. */
  view(data: LogicalData): Footprint & { readonly array: DeviceArray; readonly first: number };
  /** Zeroed before the task, unless it is `gathered`. */
  readonly scratch: Readonly<Record<string, DeviceArray | undefined>>;
  /** How many times the devices have synchronised with each other. */
  readonly round: number;
  /** This is the last dispatch of a reduction: one workgroup, which combines the others' results. */
  readonly finishing: boolean;
}

export interface Work {
  readonly source: KernelSource;
  /** One named `status` is read by the host, see `Status`. */
  readonly scratch: Readonly<Record<string, Scratch>>;
  /** How many dispatches to enqueue before first asking whether any workgroup is still waiting. */
  readonly dispatches?: number;
  /** The application's array, which `merged` scratch starts from and ends in. */
  readonly systemMemory?: Uint8Array;
  shape(member: Member): LaunchShape;
  values(pass: Pass): KernelArgument[];
}

/** The words of the `status` scratch, and what they hold. The shader and the header know them too. */
export const Status = { waiting: 0, fault: 1, barrier: 2, bytes: 16 } as const;
export const Waiting = { forDevice: 1, forSystem: 2 } as const;
/** A stray index is reported as `strayIndex` plus the datum's place in `Signature.data`. */
export const Fault = { divergence: 1, strayIndex: 2 } as const;

/** Describes evenly spaced intervals to a kernel: begin, end, the first's end, the gap and the period. */
export function boundsOf(set: Intervals): number[] {
  const [begin = 0, firstEnd = 0, secondBegin = firstEnd, secondEnd = 0] = set;
  return [begin, set.at(-1) ?? 0, firstEnd, secondBegin - firstEnd, set.length > 4 ? secondEnd - firstEnd : MAX_INDEX];
}

export interface LoadedKernel {
  readonly loading: Step;
  /** Set once `loading` is complete. */
  kernel?: Kernel;
}

const loadedKernels = new WeakMap<Context, Map<string, Map<string, LoadedKernel>>>();

/** Loads each kernel once on a device, however many task contexts use it. */
export function load(context: Context, { language, text, entry, file }: KernelSource): LoadedKernel {
  const byText = getOrAdd(loadedKernels, context, () => new Map<string, Map<string, LoadedKernel>>());
  return getOrAdd(
    getOrAdd(byText, text, () => new Map<string, LoadedKernel>()),
    entry,
    () => {
      const source: ModuleSource = language === "wgsl" ? { wgsl: text, file } : { ptx: text, file };
      const run = async (): Promise<void> => {
        const module = await context.loadModule(source);
        loaded.kernel = module.kernel(entry).withoutLayouts();
      };
      const loaded: LoadedKernel = { loading: new Step({ run }).start() };
      return loaded;
    },
  );
}

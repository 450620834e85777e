import type { PtxFunction, PtxModule } from "../ptx/ast.ts";
import { CompileError } from "../ptx/diagnostics.ts";
import { layOutArguments } from "./arguments.ts";
import type { Extras } from "./extras.ts";
import { Graph } from "./ir/graph.ts";
import type { Value } from "./ir/ir.ts";
import { createRegion, type Region } from "./ir/regions.ts";
import type {
  ArgumentLayout,
  CompileOptions,
  FaultSite,
  GeneralForm,
  GeneralFormName,
  Place,
  Premises,
  Variant,
} from "./plan.ts";
import type { Target } from "./target.ts";

/**
 * How threads wait for each other.
 * - `subgroups`: in lockstep, and a warp is a subgroup.
 * - `exchange`: in lockstep, and lanes trade words through workgroup memory.
 * - `phases`: each thread runs until it must wait, the workgroup meets, and those whose wait is over go on.
 */
export type Schedule = "subgroups" | "exchange" | "phases";

/** Limits that an earlier attempt at this kernel passed, which only the finished shader shows. */
export interface Overflows {
  readonly bindings: boolean;
  readonly workgroupMemory: boolean;
}

export interface KernelOptions extends Omit<CompileOptions, "verify" | "onPass"> {
  /** May be left out unless the module `needsExtras`. */
  readonly extras?: Extras;
  readonly afterPass?: (name: string, graph: Graph) => void;
}

/** The exchange has a row for each published word, then the rows that tell who is there. */
export interface ExchangeShape {
  readonly wordRows: number;
  readonly rows: number;
  /** With two banks used in turn, a warp operation needs one barrier rather than two. */
  readonly banks: number;
}

/** One compilation: what the passes share besides the graph. */
export class Kernel {
  readonly module: PtxModule;
  readonly entry: PtxFunction;
  readonly target: Target;
  readonly variant: Variant;
  readonly options: KernelOptions;
  readonly overflows: Overflows;
  readonly layout: ArgumentLayout;
  readonly graph: Graph;
  readonly threads: number;

  readonly shared = createRegion("shared", "shared_memory");
  readonly local = createRegion("local", "local_memory");
  readonly param = createRegion("param", "parameters");
  /** The state of named and counting barriers. */
  readonly counters = createRegion("system", "barrier_counters");
  /** Where lanes publish words for each other; a row of `threads` words for each. */
  readonly exchange = createRegion("system", "exchange");
  /** The variables of a suspended block's threads. */
  readonly saved = createRegion("system", "saved_state");
  readonly table = createRegion("table", "table");
  /** By their number in the variant. */
  readonly allocations: Region[] = [];

  schedule: Schedule = "exchange";
  exchangeShape: ExchangeShape = { wordRows: 0, rows: 0, banks: 1 };
  /** The barriers that order storage buffers as well as workgroup memory. */
  storageBarriers = new Set<Value>();
  resumable = false;
  /** Has fences, so its global memory must be coherent between blocks. */
  coherent = false;
  /** Words of scratch that each block has been given so far. */
  scratchWords = 0;
  readonly escapingAllocations = new Set<number>();
  premises: Premises = { pointers: [], terms: [], unexposedAllocations: [] };
  readonly faultSites: FaultSite[] = [];
  readonly #siteNumbers = new Map<string, number>();
  readonly #generalForms = new Map<string, GeneralForm>();

  constructor(
    module: PtxModule,
    entry: PtxFunction,
    target: Target,
    variant: Variant,
    options: KernelOptions,
    overflows: Overflows,
  ) {
    this.module = module;
    this.entry = entry;
    this.target = target;
    this.variant = variant;
    this.options = options;
    this.overflows = overflows;
    this.layout = layOutArguments(module, entry);
    this.graph = new Graph(variant.knownWords);
    this.threads = variant.block[0] * variant.block[1] * variant.block[2];
    this.param.bytes = this.layout.bytes;
    for (const { allocation, offset } of variant.pointers) {
      const name = this.layout.hidden.find((hidden) => hidden.offset === offset)?.role ?? `array${allocation}`;
      this.allocations[allocation] ??= createRegion("allocation", name, allocation, offset);
    }
  }

  /** Slower, general forms may be skipped where an analysis allows it. */
  get fastForms(): boolean {
    return !this.options.generalForms;
  }

  /** How many of the block's threads each invocation runs. */
  get threadsPerInvocation(): number {
    return Math.ceil(this.threads / (this.target.maxInvocations & ~31));
  }

  /** Warps never straddle the slots of a folded block, nor end in a partial subgroup. */
  get invocations(): number {
    const wholeWarps = this.threadsPerInvocation > 1 || this.schedule === "subgroups";
    return wholeWarps ? Math.ceil(this.threads / this.threadsPerInvocation / 32) * 32 : this.threads;
  }

  get generalForms(): GeneralForm[] {
    return [...this.#generalForms.values()].sort((a, b) => a.span.start - b.span.start);
  }

  /** The variant's number for the `GPUBuffer` that holds an allocation. */
  bufferOf({ pointerOffset }: Region): number | undefined {
    return this.variant.pointers.find(({ offset }) => offset === pointerOffset)?.buffer;
  }

  note(form: GeneralFormName, place: Place | undefined, reason: string): void {
    const { span, source } = place ?? { span: this.entry.span, source: undefined };
    const key = `${form} ${span.start}`;
    if (!this.#generalForms.has(key)) this.#generalForms.set(key, { form, reason, span, source });
  }

  /** The number by which the shader reports this fault. */
  faultSite(kind: FaultSite["kind"], place: Place | undefined, message: string): number {
    const { span, source } = place ?? { span: this.entry.span, source: undefined };
    const key = `${span.start} ${message}`;
    const number = this.#siteNumbers.get(key) ?? this.faultSites.push({ kind, message, span, source }) - 1;
    this.#siteNumbers.set(key, number);
    return number;
  }

  error(code: string, place: Place | undefined, message: string, remedy: string): CompileError {
    return new CompileError([
      { code, message, file: this.module.file, span: (place ?? this.entry).span, notes: [remedy] },
    ]);
  }
}

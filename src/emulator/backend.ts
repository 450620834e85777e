import { alignUp } from "../ptx/types.ts";
import type {
  Allocation,
  AllocationRequest,
  Backend,
  BackendHost,
  BasicOperation,
  Job,
  Launch,
} from "../runtime/backend.ts";
import { OutOfMemoryError } from "../runtime/errors.ts";
import { hostPictures } from "../runtime/host-pictures.ts";
import { type ByteRange, gather, packedBytes, repeatPattern, scatter } from "../runtime/ranges.ts";
import { SerialRunner } from "../runtime/serial-runner.ts";
import { type Instruments, Launcher } from "./launcher.ts";
import { emulatorLimits } from "./limits.ts";
import { READ, WRITE } from "./machine/access-flags.ts";
import { GlobalMemory, Region } from "./machine/memory.ts";
import { checkEmulatorOptions, type EmulatorChanges, type EmulatorOptions } from "./options.ts";
import { EmulatorFault } from "./reports.ts";

/** Kernels can reach it only once its address has been given out, so that a pointer which strays into it faults. */
class HostAllocation implements Allocation {
  readonly id: number;
  readonly bytes: number;
  readonly label: string;
  #exposed = false;

  constructor(
    private readonly memory: GlobalMemory,
    readonly region: Region,
  ) {
    this.id = region.id;
    this.bytes = region.size;
    this.label = region.label;
  }

  get exposed(): boolean {
    return this.#exposed;
  }

  set exposed(exposed: boolean) {
    if (exposed && !this.#exposed) this.memory.add(this.region);
    this.#exposed = exposed;
  }
}

const regionOf = (allocation: Allocation): Region => (allocation as HostAllocation).region;

class EmulatorBackend implements Backend {
  readonly limits = emulatorLimits;
  readonly hostPictures = hostPictures;
  readonly #memory: GlobalMemory;
  readonly #instruments: Instruments;
  readonly #launcher: Launcher;
  readonly #runner: SerialRunner;
  readonly #onReport: EmulatorOptions["onReport"];

  constructor(host: BackendHost, options: EmulatorOptions, instruments: Instruments) {
    this.#memory = new GlobalMemory(host.settings);
    this.#instruments = instruments;
    this.#launcher = new Launcher(host, options, this.#memory, instruments);
    this.#onReport = options.onReport;
    this.#runner = new SerialRunner(
      (operation) => this.#execute(operation),
      (job) => host.hasUnorderedCommands() && instruments.checkers?.streams?.start(job),
    );
  }

  allocate({ id, bytes, label, initial }: AllocationRequest): HostAllocation {
    let storage: ArrayBufferLike;
    try {
      storage = new (this.#launcher.threads > 1 ? SharedArrayBuffer : ArrayBuffer)(alignUp(bytes, 8));
    } catch (cause) {
      throw new OutOfMemoryError(`the emulator could not get ${bytes} bytes for ${label}`, { cause });
    }
    const region = new Region("global", id, label, bytes, storage);
    if (initial) region.bytes.set(initial);
    else this.#instruments.checkers?.allocated(region);
    return new HostAllocation(this.#memory, region);
  }

  prepare(launch: Launch): undefined {
    this.#launcher.check(launch);
    for (const allocation of launch.allocations) allocation.exposed = true;
  }

  submit(jobs: readonly Job[]): Promise<void> {
    return this.#runner.submit(jobs);
  }

  configure(changes: EmulatorChanges): void {
    this.#launcher.configure(changes);
  }

  dispose(): void {
    this.#launcher.dispose();
    this.#memory.regions.clear();
  }

  #execute(operation: BasicOperation): Promise<void> | undefined {
    const read = (source: ByteRange, into?: Uint8Array): Uint8Array =>
      gather(regionOf(source.allocation).bytes, source, into);
    switch (operation.kind) {
      case "launch":
        return this.#launcher.run(operation);
      case "read":
        read(operation.source, operation.data);
        return this.#checkOrder(operation.source, READ);
      case "write":
        return this.#write(operation.target, operation.data);
      case "copy":
        this.#write(operation.target, read(operation.source));
        return this.#checkOrder(operation.source, READ);
      case "fill":
        return this.#write(operation.target, repeatPattern(operation.pattern, packedBytes(operation.target)));
      case "free":
        this.#memory.free(regionOf(operation.allocation));
    }
  }

  #write(target: ByteRange, packed: Uint8Array): undefined {
    const region = regionOf(target.allocation);
    scatter(region.bytes, target, packed);
    this.#instruments.checkers?.written(region, target);
    this.#checkOrder(target, WRITE);
  }

  #checkOrder(range: ByteRange, flags: number): undefined {
    const race = this.#instruments.checkers?.streams?.transferred(regionOf(range.allocation), range, flags);
    if (race instanceof EmulatorFault) this.#onReport?.(race.reports[0]);
    if (race) throw race;
  }
}

/** Checkers and tracing are loaded only for a context that asks for them. */
export async function createEmulatorBackend(host: BackendHost, options: EmulatorOptions = {}): Promise<Backend> {
  checkEmulatorOptions(options);
  const { checkers, tracers } = options;
  return new EmulatorBackend(host, options, {
    checkers: checkers ? new (await import("./checkers/checkers.ts")).Checkers(checkers) : undefined,
    trace: tracers?.length ? (await import("./tracing/tracing.ts")).tracing(tracers) : undefined,
  });
}

import type { BackendHost, KernelCode, Launch, PtxCode } from "../runtime/backend.ts";
import { DeviceError, LaunchError } from "../runtime/errors.ts";
import type { Checkers } from "./checkers/checkers.ts";
import type { Attachment } from "./debugger/debugger.ts";
import { LazyExecutable } from "./instructions/executable.ts";
import { link, needsOneThread } from "./linking.ts";
import { faultAt, ThreadFault } from "./machine/faults.ts";
import { volume } from "./machine/geometry.ts";
import { firstLane, WARP_SIZE } from "./machine/lanes.ts";
import type { LaunchShape } from "./machine/launch.ts";
import { type GlobalMemory, Region } from "./machine/memory.ts";
import type { Executable, Grid, Observer, Warp } from "./machine/state.ts";
import type { EmulatorChanges, EmulatorOptions } from "./options.ts";
import { EmulatorFault, type Finding } from "./reports.ts";
import { GridScheduler, MAX_RESIDENT_WARPS, TURN } from "./scheduler/grid.ts";
import { TimeSlices } from "./time-slices.ts";
import { canShareMemory, defaultWorkers, type ParallelLaunch, WorkerPool } from "./workers/pool.ts";

export interface Instruments {
  readonly checkers?: Checkers;
  readonly trace?: (grid: Grid) => Observer;
}

interface PreparedKernel {
  readonly executable: Executable;
  readonly threads: number;
  readonly options: EmulatorOptions;
}

/** A launch shorter than this would gain nothing from workers. */
const ALONE_MS = 5;
const DEFAULT_STACK_BYTES = 64 * 1024;
/** Below the runtime's allocations. Cooperative groups keep a size and a counter there. */
const GRID_SYNC_ID = 0x40;
const GRID_SYNC_BYTES = 8;

/** Runs a context's launches, one at a time. */
export class Launcher {
  readonly #host: BackendHost;
  #options: EmulatorOptions;
  readonly #memory: GlobalMemory;
  readonly #instruments: Instruments;
  readonly #pool = new WorkerPool();
  readonly #executables = new WeakMap<KernelCode, Executable>();
  /** Under the present options, and under those that each launch was enqueued with. */
  #kernels = new WeakMap<KernelCode, PreparedKernel>();
  readonly #enqueued = new WeakMap<Launch, PreparedKernel>();
  readonly #slices = new TimeSlices();
  readonly #disposal = new AbortController();
  #launches = 0;

  constructor(host: BackendHost, options: EmulatorOptions, memory: GlobalMemory, instruments: Instruments) {
    this.#host = host;
    this.#options = options;
    this.#memory = memory;
    this.#instruments = instruments;
  }

  /** How many may share a launch. */
  get threads(): number {
    const { checkers, trace } = this.#instruments;
    const isObserved = Boolean(checkers ?? trace ?? this.#options.debugger);
    return isObserved || !canShareMemory() ? 1 : (this.#options.workers ?? defaultWorkers());
  }

  configure(changes: EmulatorChanges): void {
    this.#options = { ...this.#options, ...changes };
    this.#kernels = new WeakMap();
  }

  /** Throws if the launch can never run. */
  check(launch: Launch): void {
    this.#enqueued.set(launch, this.#kernelOf(launch));
    const most = Math.floor(MAX_RESIDENT_WARPS / Math.ceil(volume(launch.block) / WARP_SIZE));
    if (launch.cooperative && volume(launch.grid) > most) {
      throw new LaunchError(
        `the emulator holds at most ${most} such blocks in a cooperative launch; use a smaller grid`,
      );
    }
  }

  #kernelOf({ code }: Launch): PreparedKernel {
    let kernel = this.#kernels.get(code);
    if (!kernel) {
      const linked = link(code as PtxCode, this.#options.externals);
      const executable =
        this.#executables.get(code) ?? new LazyExecutable(linked, this.#instruments.checkers?.has("memory") ?? false);
      const threads = needsOneThread(linked, this.#options.externals) ? 1 : this.threads;
      kernel = { executable, threads, options: this.#options };
      this.#executables.set(code, executable);
      this.#kernels.set(code, kernel);
    }
    return kernel;
  }

  dispose(): void {
    this.#disposal.abort(new DeviceError("the context was disposed"));
    this.#pool.terminate();
  }

  async run(launch: Launch): Promise<void> {
    const { executable, threads, options } = this.#enqueued.get(launch) ?? this.#kernelOf(launch);
    const { grid: gridSize, block, dynamicSharedBytes, cooperative, parameters } = launch;
    const shape: LaunchShape = {
      grid: gridSize,
      block,
      dynamicSharedBytes,
      parameters,
      gridSyncId: cooperative ? GRID_SYNC_ID : 0,
      stackBytes: this.#host.settings.stackBytes ?? DEFAULT_STACK_BYTES,
      logBytes: this.#host.settings.logBytes,
      loopBudget: this.#host.settings.loopBudget,
      serial: ++this.#launches,
    };
    const memory = this.#memory;
    if (cooperative) memory.add(new Region("global", GRID_SYNC_ID, "the grid's barrier", GRID_SYNC_BYTES));
    const parallel =
      threads === 1 || cooperative ? undefined : this.#pool.parallelLaunch(threads, executable.linked, shape, memory);
    let claimed = 0;
    const grid = new GridScheduler(executable, shape, {
      memory,
      blocks: parallel?.queue ?? { claim: () => claimed++, progressed: () => {}, isDeadlocked: () => true },
      externals: options.externals,
      print: (text, index) => (parallel?.hasWorkers ? parallel.print(text, index) : this.#host.print(text)),
    });
    const findings = await this.#observe(grid, launch, parallel).finally(async () => {
      memory.regions.delete(GRID_SYNC_ID);
      const printed = await parallel?.end();
      if (printed) this.#host.print(printed);
    });
    if (findings.length > 0) throw new EmulatorFault(findings);
  }

  /** Runs the grid under its instruments, and returns all that was found wrong. */
  async #observe(grid: GridScheduler, launch: Launch, parallel: ParallelLaunch | undefined): Promise<Finding[]> {
    const findings: Finding[] = [];
    const record = (finding: Finding): void => {
      findings.push(finding);
      this.#options.onReport?.(finding.report);
    };
    const attachment = this.#options.debugger?.attach(grid);
    const report = (found: ThreadFault): void => {
      record(found.finding);
      attachment?.faulted(found, false);
    };
    const { checkers, trace } = this.#instruments;
    // The debugger goes first, so that the others see an instruction only once it is really about to run.
    grid.observers.push(
      ...[attachment, trace?.(grid), ...(checkers?.observe(grid, report, attachment !== undefined) ?? [])].filter(
        (each) => each !== undefined,
      ),
    );
    const signals = [this.#disposal.signal, launch.control?.signal].filter((signal) => signal !== undefined);
    let ranToEnd = false;
    try {
      await this.#drive(grid, launch, parallel, signals, attachment);
      if (parallel?.finding) record(parallel.finding);
      else ranToEnd = true;
    } catch (error) {
      if (!(error instanceof ThreadFault)) throw error;
      for (const observer of grid.observers) observer.flush?.();
      record(error.finding);
      attachment?.faulted(error, true);
      await attachment?.resumed(signals);
    } finally {
      for (const observer of grid.observers) observer.ended?.();
    }
    if (ranToEnd && findings.length > 0) launch.control?.onFindings?.(new EmulatorFault(findings.splice(0)));
    return findings;
  }

  async #drive(
    grid: GridScheduler,
    launch: Launch,
    parallel: ParallelLaunch | undefined,
    signals: AbortSignal[],
    attachment?: Attachment,
  ): Promise<void> {
    const { control } = launch;
    const { instructionBudget = Infinity } = this.#enqueued.get(launch)?.options ?? this.#options;
    const blocks = volume(grid.launch.grid);
    const started = performance.now();
    let isDone = false;
    for (const signal of signals) signal.throwIfAborted();
    while (!parallel?.hasFailed) {
      if (!isDone) isDone = grid.run(TURN);
      else if (!(await parallel?.isBusy())) break;
      if (isDone) parallel?.queue.finish();
      if (grid.instructions + (parallel?.queue.othersInstructions ?? 0) > instructionBudget)
        throw overBudget(grid, instructionBudget);
      if (grid.isPaused) await attachment?.resumed(signals);
      if (!this.#slices.isOver(control?.sliceMs)) continue;
      control?.onProgress?.(grid.blocksDone + (parallel?.queue.othersBlocks ?? 0), blocks);
      await this.#slices.next();
      for (const signal of signals) signal.throwIfAborted();
      if (!isDone && performance.now() - started > ALONE_MS) parallel?.assignIdleWorkers();
    }
    if (!parallel?.hasFailed) control?.onProgress?.(blocks, blocks);
  }
}

function overBudget(grid: GridScheduler, budget: number): ThreadFault {
  const warps = grid.resident.flatMap((block) => block.warps);
  const warp = warps.find(({ paths }) => paths.some((path) => !path.wait)) ?? (grid.current as Warp);
  const lane = firstLane(warp.path.mask);
  const message = `the launch used up its budget of ${budget} thread-instructions; look for an endless loop, or raise instructionBudget`;
  return faultAt(warp, lane, warp.op, "instruction-budget", message);
}

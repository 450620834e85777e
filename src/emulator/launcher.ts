import type { BackendHost, KernelCode, Launch, PtxCode } from "../runtime/backend.ts";
import { DeviceError, LaunchError } from "../runtime/errors.ts";
import type { Checkers } from "./checkers/checkers.ts";
import type { Attachment } from "./debugger/debugger.ts";
import { link, needsOneThread } from "./linking.ts";
import { Faulted, type Finding, faultAt } from "./machine/faults.ts";
import { volume } from "./machine/geometry.ts";
import { Grid, type LaunchShape, MAX_RESIDENT_WARPS, TURN } from "./machine/grid.ts";
import { firstLane, WARP_SIZE } from "./machine/lanes.ts";
import { type GlobalMemory, Region } from "./machine/memory.ts";
import type { Observer } from "./machine/observer.ts";
import { Program } from "./machine/program.ts";
import type { Warp } from "./machine/warp.ts";
import type { EmulatorOptions } from "./options.ts";
import { EmulatorFault } from "./reports.ts";
import { TimeSlices } from "./time-slices.ts";
import type { Crew, Shift } from "./workers/crew.ts";

export interface Instruments {
  readonly checkers?: Checkers;
  readonly trace?: (grid: Grid) => Observer;
}

interface Kernel {
  readonly program: Program;
  readonly needsOneThread: boolean;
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
  readonly #options: EmulatorOptions;
  readonly #memory: GlobalMemory;
  readonly #instruments: Instruments;
  readonly #crew: Crew | undefined;
  readonly #kernels = new WeakMap<KernelCode, Kernel>();
  readonly #slices = new TimeSlices();
  readonly #disposal = new AbortController();
  #launches = 0;

  constructor(
    host: BackendHost,
    options: EmulatorOptions,
    memory: GlobalMemory,
    instruments: Instruments,
    crew: Crew | undefined,
  ) {
    this.#host = host;
    this.#options = options;
    this.#memory = memory;
    this.#instruments = instruments;
    this.#crew = crew;
  }

  /** Throws if the launch can never run. */
  check(launch: Launch): void {
    this.#kernelOf(launch);
    const most = Math.floor(MAX_RESIDENT_WARPS / Math.ceil(volume(launch.block) / WARP_SIZE));
    if (launch.cooperative && volume(launch.grid) > most) {
      throw new LaunchError(
        `the emulator holds at most ${most} such blocks in a cooperative launch; use a smaller grid`,
      );
    }
  }

  #kernelOf({ code }: Launch): Kernel {
    let kernel = this.#kernels.get(code);
    if (!kernel) {
      const linked = link(code as PtxCode, this.#options.externals);
      kernel = {
        program: new Program(linked, this.#instruments.checkers?.has("memory") ?? false),
        needsOneThread: needsOneThread(linked, this.#options.externals),
      };
      this.#kernels.set(code, kernel);
    }
    return kernel;
  }

  dispose(): void {
    this.#disposal.abort(new DeviceError("the context was disposed"));
  }

  async run(launch: Launch): Promise<void> {
    const { program, needsOneThread } = this.#kernelOf(launch);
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
    const shift = needsOneThread || cooperative ? undefined : this.#crew?.shiftFor(program.linked, shape, memory);
    let claimed = 0;
    const grid = new Grid(program, shape, {
      memory,
      blocks: shift?.roster ?? { claim: () => claimed++, progressed: () => {}, isHopeless: () => true },
      externals: this.#options.externals,
      print: (text, index) => (shift?.hasHelp ? shift.print(text, index) : this.#host.print(text)),
    });
    const findings = await this.#observe(grid, launch, shift).finally(async () => {
      memory.regions.delete(GRID_SYNC_ID);
      const printed = await shift?.end();
      if (printed) this.#host.print(printed);
    });
    if (findings.length > 0) throw new EmulatorFault(findings);
  }

  /** Runs the grid under its instruments, and returns all that was found wrong. */
  async #observe(grid: Grid, launch: Launch, shift: Shift | undefined): Promise<Finding[]> {
    const findings: Finding[] = [];
    const record = (finding: Finding): void => {
      findings.push(finding);
      this.#options.onReport?.(finding.report);
    };
    const attachment = this.#options.debugger?.attach(grid);
    const report = (found: Faulted): void => {
      record(found.finding);
      attachment?.faulted(found, false);
    };
    const { checkers, trace } = this.#instruments;
    // The debugger goes first, so that the others see an instruction only once it is really about to run.
    grid.observers.push(
      ...[attachment, trace?.(grid), ...(checkers?.observe(grid, report) ?? [])].filter((each) => each !== undefined),
    );
    const signals = [this.#disposal.signal, launch.control?.signal].filter((signal) => signal !== undefined);
    try {
      await this.#drive(grid, launch, shift, signals, attachment);
      if (shift?.finding) record(shift.finding);
    } catch (error) {
      if (!(error instanceof Faulted)) throw error;
      record(error.finding);
      attachment?.faulted(error, true);
      await attachment?.resumed(signals);
    } finally {
      for (const observer of grid.observers) observer.ended?.();
    }
    return findings;
  }

  async #drive(
    grid: Grid,
    { control }: Launch,
    shift: Shift | undefined,
    signals: AbortSignal[],
    attachment?: Attachment,
  ): Promise<void> {
    const { instructionBudget = Infinity } = this.#options;
    const blocks = volume(grid.launch.grid);
    const started = performance.now();
    let isDone = false;
    for (const signal of signals) signal.throwIfAborted();
    while (!shift?.hasFailed) {
      if (!isDone) isDone = grid.run(TURN);
      else if (!(await shift?.isBusy())) break;
      if (isDone) shift?.roster.finish();
      if (grid.instructions + (shift?.roster.othersInstructions ?? 0) > instructionBudget)
        throw overBudget(grid, instructionBudget);
      if (grid.isPaused) await attachment?.resumed(signals);
      if (!this.#slices.isOver(control?.sliceMs)) continue;
      control?.onProgress?.(grid.blocksDone + (shift?.roster.othersBlocks ?? 0), blocks);
      await this.#slices.next();
      for (const signal of signals) signal.throwIfAborted();
      if (!isDone && performance.now() - started > ALONE_MS) shift?.recruit();
    }
    if (!shift?.hasFailed) control?.onProgress?.(blocks, blocks);
  }
}

function overBudget(grid: Grid, budget: number): Faulted {
  const warps = grid.resident.flatMap((block) => block.warps);
  const warp = warps.find(({ paths }) => paths.some((path) => !path.wait)) ?? (grid.current as Warp);
  const lane = firstLane(warp.path.mask);
  const message = `the launch used up its budget of ${budget} thread-instructions; look for an endless loop, or raise instructionBudget`;
  return faultAt(warp, lane, warp.op, "instruction-budget", message);
}

import type { Binding, Shader } from "../compiler/plan.ts";
import { type Status, UNFINISHED_WORD } from "../compiler/status.ts";
import { alignUp, type Dim3 } from "../ptx/types.ts";
import type { Job, Launch, Translation } from "../runtime/backend.ts";
import { KernelFault, LaunchError } from "../runtime/errors.ts";
import type { BackingStore, GpuAllocation } from "./allocation.ts";
import type { CompiledShader } from "./compiled-shader.ts";
import { blockRange, type Dispatch, volumeOf, wholeGrid } from "./dispatches.ts";
import { MAX_WORKGROUPS } from "./flags.ts";
import type { Pattern, PtxPlanner } from "./ptx-planner.ts";
import type { GpuPlan, Services } from "./services.ts";
import { SlicePacer } from "./slice-pacer.ts";
import type { Specializer } from "./specialization.ts";
import type { BufferOffset, Submission } from "./submission.ts";
import { blocksInSlice, UNKNOWN_MS } from "./watchdog-guard.ts";

/** A grid whose blocks need more scratch than this for each compute unit runs in several dispatches. */
const SCRATCH_BYTES_PER_UNIT = 2 ** 21;
const BARRIER_BYTES = 16;
/** How often a grid that synchronises is dispatched before the host looks whether it has finished. */
const FIRST_ROUNDS = 4;
const MAX_ROUNDS = 256;
const ORIGIN: Dim3 = [0, 0, 0];
const NO_SLABS: readonly BackingStore[] = [];

/** The shaders for the buffers that were reachable at one time. */
interface BoundBuffers {
  readonly variant: Specializer;
  readonly slabs: readonly BackingStore[];
  readonly epoch: number;
  /** The group that each shader last used, and the buffers in it that can change. */
  readonly groups: Map<
    CompiledShader,
    { group: GPUBindGroup; table?: GPUBuffer; status?: GPUBuffer; scratch?: GPUBuffer }
  >;
}

/** The blocks of a resumable shader between dispatches. Their layout is the shader's, so that is kept too. */
interface SavedState {
  readonly compiled: CompiledShader;
  readonly bound: BoundBuffers;
  /** `stateBytes` for the blocks, then the grid barrier. */
  readonly state: GPUBuffer;
  readonly stateBytes: number;
}

/** A launch that takes several submissions. */
interface Run {
  nextBlock: number;
  /** For the next submission, and in all so far. */
  rounds: number;
  roundsRun: number;
  saved?: SavedState;
}

export class PtxPlan implements GpuPlan {
  readonly iterative: boolean;
  readonly volatile: boolean;
  readonly #services: Services;
  readonly #parameterWords: number;
  /** The latest, and the latest that can run. */
  #wanted: BoundBuffers;
  #bound: BoundBuffers;
  #runs: WeakMap<Job, Run> | undefined;
  #pacer: SlicePacer | undefined;
  /** A bound on one dispatch of a grid that synchronises, from the last ones. */
  #roundMs = UNKNOWN_MS;

  constructor(
    private readonly planner: PtxPlanner,
    private pattern: Pattern,
    private readonly allocations: readonly GpuAllocation[],
    private readonly stores: readonly BackingStore[],
    { parameters, control }: Launch,
  ) {
    this.#services = planner.services;
    this.#parameterWords = parameters.length;
    this.#wanted = this.#findBuffers();
    this.#bound = this.#wanted;
    const { shader, usesSlabs, logs } = this.#bound.variant.general;
    this.iterative = shader.resumable || control !== undefined;
    this.volatile = usesSlabs || logs || shader.premises.unexposedAllocations.length > 0;
  }

  get shader(): Shader {
    return this.#wanted.variant.general.shader;
  }

  get translation(): Translation {
    const { wgsl, ptxLines, generalForms } = this.shader;
    return { wgsl, ptxLines, generalForms };
  }

  obstacle(): Promise<unknown> | undefined {
    const { memory, status } = this.#services;
    const isStale = this.#wanted.slabs !== NO_SLABS && this.#wanted.epoch !== memory.epoch;
    if (isStale || this.#mayLoadDistances(this.shader)) this.#wanted = this.#findBuffers();
    const { variant, slabs } = this.#wanted;
    for (const { pending, error } of slabs === NO_SLABS ? this.stores : slabs) {
      if (error) throw error;
      if (pending) return pending;
    }
    const obstacle = variant.general.pipeline.obstacle() ?? (variant.general.logs ? status.obstacle() : undefined);
    if (obstacle) return obstacle;
    this.#bound = this.#wanted;
    return undefined;
  }

  encode(submission: Submission, launch: Launch, job: Job): void {
    if (this.#bound.variant.general.shader.resumable) this.#encodeRounds(submission, launch, job);
    else if (launch.control) this.#encodeSlice(submission, launch, job);
    else this.#encodeBlocks(submission, launch, job, 0, volumeOf(launch.grid));
  }

  abandon(job: Job): void {
    const saved = this.#runs?.get(job)?.saved;
    this.#runs?.delete(job);
    if (!saved) return;
    this.#services.pools.storage.give(saved.state);
    for (const store of saved.bound.slabs) this.#services.memory.unpin(store);
  }

  #findBuffers(): BoundBuffers {
    const { memory } = this.#services;
    const stores = [...new Set([...this.stores, ...memory.reachable])];
    const variant = this.planner.variant(this.pattern, stores.length, this.#parameterWords);
    const { shader } = variant.general;
    for (const index of shader.escapingAllocations) this.allocations[index].exposed = true;
    if (this.#mayLoadDistances(shader)) {
      this.pattern = { ...this.pattern, untraced: "loaded-offsets" };
      return this.#findBuffers();
    }
    return { variant, slabs: variant.general.usesSlabs ? stores : NO_SLABS, epoch: memory.epoch, groups: new Map() };
  }

  #mayLoadDistances({ premises }: Shader): boolean {
    return premises.unexposedAllocations.some((index) => this.allocations[index].exposed);
  }

  #encodeBlocks(submission: Submission, launch: Launch, job: Job, first: number, end: number): void {
    this.#services.watchdog.pace(submission, launch, job, end - first, (ms) =>
      this.#encodePaced(submission, launch, job, first, end, ms / (end - first)),
    );
  }

  #encodePaced(submission: Submission, launch: Launch, job: Job, first: number, end: number, blockMs: number): void {
    const bound = this.#bound;
    const { grid, parameters } = launch;
    const compiled = bound.variant.choose(parameters, grid);
    const perBlock = compiled.shader.scratchBytesPerBlock;
    const limit = Math.min(perBlock === 0 ? Infinity : this.#blocksAtOnce(perBlock), blocksInSlice(compiled, blockMs));
    const scratch =
      perBlock === 0 ? undefined : submission.scratch(this.#scratchBytes(perBlock, Math.min(limit, end - first)));
    let dispatches: readonly Dispatch[];
    if (end - first < volumeOf(grid) || end > limit) dispatches = blockRange(grid, first, end, limit);
    else
      dispatches = grid[0] > MAX_WORKGROUPS ? wholeGrid(grid) : [{ firstBlock: ORIGIN, size: grid, isFolded: false }];
    if (!compiled.hasStatus) {
      this.#dispatch(submission, launch, compiled, bound, dispatches, blockMs, scratch, undefined);
      return;
    }
    this.#services.status.watch(submission, compiled, this.planner.code, job, (status) =>
      this.#dispatch(submission, launch, compiled, bound, dispatches, blockMs, scratch, status),
    );
  }

  /** Runs as many blocks as fit the launch's time slice. */
  #encodeSlice(submission: Submission, launch: Launch, job: Job): void {
    const run = this.#runOf(job);
    const total = volumeOf(launch.grid);
    this.#pacer ??= new SlicePacer(this.#services.limits.computeUnits);
    const pacer = this.#pacer;
    const first = run.nextBlock;
    run.nextBlock = Math.min(total, first + pacer.blocksFor(launch.control?.sliceMs));
    const interval = submission.time(() => this.#encodeBlocks(submission, launch, job, first, run.nextBlock));
    this.#afterStep(submission, job, () => {
      const deviceMs = interval.ended > 0 ? interval.ended - interval.started : undefined;
      pacer.record(run.nextBlock - first, performance.now() - submission.openedAt, deviceMs);
      job.unfinished = run.nextBlock < total;
      launch.control?.onProgress?.(run.nextBlock, total);
    });
  }

  /** Dispatches a grid that synchronises several times: each takes every block as far as the next grid-wide wait. */
  #encodeRounds(submission: Submission, launch: Launch, job: Job): void {
    const { grid } = launch;
    const run = this.#runOf(job);
    run.saved ??= this.#createState(submission, launch);
    const { compiled, bound, state, stateBytes } = run.saved;
    const { rounds } = run;
    const total = volumeOf(grid);
    const blockMs = this.#roundMs / total;
    const dispatches = blockRange(grid, 0, total, blocksInSlice(compiled, blockMs));
    // All launches share the barrier's address, so each keeps the barrier's content between its submissions.
    const barrier = this.#services.shared("gridBarrier").binding;
    const encode = (status: BufferOffset): void => {
      submission.encoder.copyBufferToBuffer(state, stateBytes, barrier.buffer, barrier.offset, BARRIER_BYTES);
      for (let round = 0; round < rounds; round++) {
        submission.encoder.clearBuffer(status.buffer, status.offset + 4 * UNFINISHED_WORD, 4);
        this.#dispatch(submission, launch, compiled, bound, dispatches, blockMs, state, status);
      }
      submission.encoder.copyBufferToBuffer(barrier.buffer, barrier.offset, state, stateBytes, BARRIER_BYTES);
    };
    this.#services.status.watch(
      submission,
      compiled,
      this.planner.code,
      job,
      encode,
      ({ unfinishedBlocks }: Status) => {
        job.unfinished = unfinishedBlocks > 0;
        run.roundsRun += rounds;
        if (job.unfinished) this.#checkBudget(run.roundsRun);
        launch.control?.onProgress?.(total - unfinishedBlocks, total);
      },
    );
    run.rounds = Math.min(MAX_ROUNDS, launch.control ? rounds : 4 * rounds);
    this.#afterStep(submission, job, () => {
      // The rounds after the grid's end did nothing, and all but one may have been such.
      const elapsed = performance.now() - submission.openedAt;
      this.#roundMs = Math.max(elapsed / rounds, job.unfinished ? 0 : Math.min(this.#roundMs, elapsed));
    });
  }

  /** A shader's own count of iterations starts afresh in each dispatch, so the host counts those. */
  #checkBudget(rounds: number): void {
    const { loopBudget = Infinity } = this.#services.host.settings;
    if (rounds <= loopBudget) return;
    const { module, entry } = this.planner.code;
    throw new KernelFault({
      kind: "loop-budget",
      message: `the grid waited for its blocks more than ${loopBudget} times; raise loopBudget`,
      kernel: entry.name,
      block: ORIGIN,
      thread: ORIGIN,
      file: module.file,
      span: entry.span,
    });
  }

  #createState(submission: Submission, { parameters, grid }: Launch): SavedState {
    const { pools, memory } = this.#services;
    const bound = this.#bound;
    const compiled = bound.variant.choose(parameters, grid);
    const stateBytes = this.#scratchBytes(compiled.shader.scratchBytesPerBlock, volumeOf(grid));
    const state = pools.storage.take(stateBytes + BARRIER_BYTES);
    submission.encoder.clearBuffer(state, 0, stateBytes + BARRIER_BYTES);
    for (const store of bound.slabs) memory.pin(store);
    return { compiled, bound, state, stateBytes };
  }

  #runOf(job: Job): Run {
    this.#runs ??= new WeakMap();
    const run = this.#runs.get(job) ?? { nextBlock: 0, rounds: FIRST_ROUNDS, roundsRun: 0 };
    this.#runs.set(job, run);
    return run;
  }

  #afterStep(submission: Submission, job: Job, report: () => void): void {
    submission.afterRun(() => {
      try {
        if (!job.hasFailed()) report();
      } catch (error) {
        job.fail(error);
      }
      if (job.hasFailed() || !job.unfinished) this.abandon(job);
    });
  }

  #blocksAtOnce(perBlock: number): number {
    const { computeUnits, maxAllocationBytes } = this.#services.limits;
    const budget = Math.min(Math.max(32, computeUnits) * SCRATCH_BYTES_PER_UNIT, maxAllocationBytes / 2);
    return Math.max(1, Math.floor(budget / perBlock));
  }

  #scratchBytes(perBlock: number, blocks: number): number {
    const bytes = alignUp(Math.max(perBlock * blocks, 1), 16);
    const limit = this.#services.limits.maxAllocationBytes;
    if (bytes + BARRIER_BYTES <= limit) return bytes;
    throw new LaunchError(
      `${this.planner.code.entry.name} needs ${perBlock} bytes of state for each of ${blocks} blocks at once, but ` +
        `maxStorageBufferBindingSize is ${limit}; launch fewer or smaller blocks`,
    );
  }

  #dispatch(
    submission: Submission,
    { parameters, grid }: Launch,
    compiled: CompiledShader,
    bound: BoundBuffers,
    dispatches: readonly Dispatch[],
    blockMs: number,
    scratch: GPUBuffer | undefined,
    status: BufferOffset | undefined,
  ): void {
    const group = this.#group(compiled, bound, scratch, status?.buffer);
    compiled.beginLaunch(parameters, grid, compiled.usesSlabs ? bound.slabs : NO_SLABS);
    let firstSlot = 0;
    for (const dispatch of dispatches) {
      submission.spend(blockMs * volumeOf(dispatch.size));
      const pass = submission.passFor(compiled.pipeline.built, group, status?.offset);
      compiled.dispatch(submission, pass, dispatch, firstSlot);
      if (compiled.shader.resumable) firstSlot += volumeOf(dispatch.size);
    }
  }

  #group(
    compiled: CompiledShader,
    { slabs, groups }: BoundBuffers,
    scratch: GPUBuffer | undefined,
    status: GPUBuffer | undefined,
  ): GPUBindGroup {
    const { device, memory, limits, status: reader } = this.#services;
    const table = compiled.usesSlabs ? memory.table.upToDate() : undefined;
    const last = groups.get(compiled);
    if (last && last.table === table && last.status === status && last.scratch === scratch) return last.group;
    const resourceOf = (binding: Binding): GPUBufferBinding => {
      if (binding.kind === "allocation") return this.allocations[binding.allocation].binding;
      if (binding.kind === "slab") return { buffer: slabs[binding.index].buffer };
      if (binding.kind === "locks") return { buffer: this.#services.pools.locks };
      const buffer = { table, status, scratch }[binding.kind] as GPUBuffer;
      return {
        buffer,
        size:
          binding.kind === "status" ? reader.bindingBytes(compiled) : Math.min(buffer.size, limits.maxAllocationBytes),
      };
    };
    const entries = compiled.shader.bindings.map((each, binding) => ({ binding, resource: resourceOf(each) }));
    const group = device.createBindGroup({ layout: compiled.pipeline.layouts[0], entries });
    groups.set(compiled, { group, table, status, scratch });
    return group;
  }
}

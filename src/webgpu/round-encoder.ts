/** Dispatches a grid that synchronises several times: each round takes every block as far as the next grid-wide wait. */
import { type Status, UNFINISHED_WORD } from "../compiler/status.ts";
import type { Job, Launch, PtxCode } from "../runtime/backend.ts";
import { KernelFault } from "../runtime/errors.ts";
import type { BoundBuffers, BufferBinder } from "./buffer-binder.ts";
import type { CompiledShader } from "./compiled-shader.ts";
import { blockRange, ORIGIN, volumeOf } from "./dispatches.ts";
import type { Services } from "./services.ts";
import { afterStep, BARRIER_BYTES, scratchBytes } from "./steps.ts";
import type { BufferOffset, Submission } from "./submission.ts";
import { blocksInSlice, UNKNOWN_MS } from "./watchdog-guard.ts";

/** How often the grid is dispatched before the host looks whether it has finished. */
const FIRST_ROUNDS = 4;
const MAX_ROUNDS = 256;

/** A launch between submissions. The layout of its blocks' state is the shader's, so that is kept too. */
interface Run {
  readonly compiled: CompiledShader;
  readonly bound: BoundBuffers;
  /** `stateBytes` for the blocks, then the grid barrier. */
  readonly state: GPUBuffer;
  readonly stateBytes: number;
  /** For the next submission, and in all so far. */
  rounds: number;
  roundsRun: number;
}

export class RoundEncoder {
  readonly #runs = new WeakMap<Job, Run>();
  /** A bound on one round, from the last ones. */
  #roundMs = UNKNOWN_MS;

  constructor(
    private readonly services: Services,
    private readonly code: PtxCode,
    private readonly binder: BufferBinder,
  ) {}

  encode(submission: Submission, launch: Launch, job: Job): void {
    const { grid } = launch;
    const run = this.#runs.get(job) ?? this.#start(submission, launch);
    this.#runs.set(job, run);
    const { compiled, bound, state, stateBytes, rounds } = run;
    const total = volumeOf(grid);
    const blockMs = this.#roundMs / total;
    const dispatches = blockRange(grid, 0, total, blocksInSlice(compiled, blockMs));
    // All launches share the barrier's address, so each keeps the barrier's content between its submissions.
    const barrier = this.services.shared("gridBarrier").binding;
    const encode = (status: BufferOffset): void => {
      submission.encoder.copyBufferToBuffer(state, stateBytes, barrier.buffer, barrier.offset, BARRIER_BYTES);
      for (let round = 0; round < rounds; round++) {
        submission.encoder.clearBuffer(status.buffer, status.offset + 4 * UNFINISHED_WORD, 4);
        this.binder.dispatch(submission, launch, compiled, bound, dispatches, blockMs, state, status);
      }
      submission.encoder.copyBufferToBuffer(barrier.buffer, barrier.offset, state, stateBytes, BARRIER_BYTES);
    };
    this.services.status.watch(submission, compiled, this.code, job, encode, ({ unfinishedBlocks }: Status) => {
      job.unfinished = unfinishedBlocks > 0;
      run.roundsRun += rounds;
      if (job.unfinished) this.#checkBudget(run.roundsRun);
      launch.control?.onProgress?.(total - unfinishedBlocks, total);
    });
    run.rounds = Math.min(MAX_ROUNDS, launch.control ? rounds : 4 * rounds);
    afterStep(submission, job, () => {
      // The rounds after the grid's end did nothing, and all but one may have been such.
      const elapsed = performance.now() - submission.openedAt;
      this.#roundMs = Math.max(elapsed / rounds, job.unfinished ? 0 : Math.min(this.#roundMs, elapsed));
    });
    submission.afterRun(() => {
      if (job.hasFailed() || !job.unfinished) this.abandon(job);
    });
  }

  abandon(job: Job): void {
    const run = this.#runs.get(job);
    this.#runs.delete(job);
    if (!run) return;
    this.services.pools.storage.give(run.state);
    for (const store of run.bound.slabs) this.services.memory.unpin(store);
  }

  /** A shader's own count of iterations starts afresh in each dispatch, so the host counts those. */
  #checkBudget(rounds: number): void {
    const { loopBudget = Infinity } = this.services.host.settings;
    if (rounds <= loopBudget) return;
    const { module, entry } = this.code;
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

  #start(submission: Submission, { parameters, grid }: Launch): Run {
    const { pools, memory } = this.services;
    const bound = this.binder.bound;
    const compiled = bound.variant.choose(parameters, grid);
    const stateBytes = scratchBytes(
      this.code,
      this.services.limits,
      compiled.shader.scratchBytesPerBlock,
      volumeOf(grid),
    );
    const state = pools.storage.take(stateBytes + BARRIER_BYTES);
    submission.encoder.clearBuffer(state, 0, stateBytes + BARRIER_BYTES);
    for (const store of bound.slabs) memory.pin(store);
    return { compiled, bound, state, stateBytes, rounds: FIRST_ROUNDS, roundsRun: 0 };
  }
}

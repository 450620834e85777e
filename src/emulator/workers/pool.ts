import { InternalError } from "../../ptx/diagnostics.ts";
import type { Thread } from "../../runtime/threads.ts";
import { volume } from "../machine/geometry.ts";
import type { LaunchShape, Linked } from "../machine/launch.ts";
import type { GlobalMemory } from "../machine/memory.ts";
import type { Finding } from "../reports.ts";
import type { Assignment, Outcome, Printed } from "./protocol.ts";
import { spawn } from "./spawn.ts";
import { MAX_SHARED_BLOCKS, WorkQueue } from "./work-queue.ts";

/** A page has shared memory only when it is cross-origin isolated. */
export const canShareMemory = (): boolean =>
  typeof SharedArrayBuffer === "function" && globalThis.crossOriginIsolated !== false;

export function defaultWorkers(): number {
  const cores =
    globalThis.navigator?.hardwareConcurrency ??
    globalThis.process?.getBuiltinModule?.("node:os").availableParallelism();
  return Math.min(cores ?? 1, 8);
}

/** A worker. One that never starts is never idle, and the launch goes on without it. */
class PooledWorker {
  isIdle = false;
  readonly #thread: Thread<Assignment> | undefined;
  #linked: Linked | undefined;
  #settle: ((outcome: Outcome) => void) | undefined;

  constructor() {
    this.#thread = spawn(
      (outcome) => this.#done(outcome, true),
      (error) => this.#done({ printed: [], error }, false),
    );
  }

  assign(assignment: Assignment): Promise<Outcome> {
    this.#thread?.post({ ...assignment, linked: assignment.linked === this.#linked ? undefined : assignment.linked });
    this.#thread?.keepAlive(true);
    this.#linked = assignment.linked;
    this.isIdle = false;
    return new Promise((resolve) => {
      this.#settle = resolve;
    });
  }

  terminate(): void {
    this.#thread?.terminate();
    this.#done({ printed: [] }, false);
  }

  #done(outcome: Outcome, isAlive: boolean): void {
    this.isIdle = isAlive;
    this.#thread?.keepAlive(false);
    this.#settle?.(outcome);
    this.#settle = undefined;
  }
}

/** A context's workers. They start when a launch first outlasts a time slice. */
export class WorkerPool {
  readonly #workers: PooledWorker[] = [];
  #isTerminated = false;

  /** Undefined if the launch cannot be shared. Blocks of the device heap are not in shared memory. */
  parallelLaunch(
    threads: number,
    linked: Linked,
    launch: LaunchShape,
    memory: GlobalMemory,
  ): ParallelLaunch | undefined {
    const blocks = volume(launch.grid);
    if (blocks === 1 || blocks > MAX_SHARED_BLOCKS || memory.hasHeapBlocks) return undefined;
    for (const region of memory.regions.values()) region.share();
    const startWorkers = (): PooledWorker[] => {
      while (!this.#isTerminated && this.#workers.length < threads - 1) this.#workers.push(new PooledWorker());
      return this.#workers.slice(0, Math.min(threads, blocks) - 1);
    };
    return new ParallelLaunch(WorkQueue.create(threads), startWorkers, linked, launch, memory);
  }

  terminate(): void {
    for (const worker of this.#workers.splice(0)) worker.terminate();
    this.#isTerminated = true;
  }
}

const BUSY_POLL_MS = 10;

/** The workers' part in one launch. */
export class ParallelLaunch {
  readonly queue: WorkQueue;
  /** The first fault that a worker met. */
  finding: Finding | undefined;
  readonly #startWorkers: () => PooledWorker[];
  readonly #describe: () => Omit<Assignment, "slot">;
  readonly #working = new Map<PooledWorker, Promise<void>>();
  readonly #printed: Printed[] = [];
  #error: unknown;

  constructor(
    queue: WorkQueue,
    startWorkers: () => PooledWorker[],
    linked: Linked,
    launch: LaunchShape,
    { regions, freed }: GlobalMemory,
  ) {
    this.queue = queue;
    this.#startWorkers = startWorkers;
    this.#describe = () => ({
      linked,
      launch,
      regions: [...regions.values()].map(({ id, label, size, bytes }) => ({ id, label, size, storage: bytes.buffer })),
      freed,
      queue: queue.buffer,
    });
  }

  get hasWorkers(): boolean {
    return this.#working.size > 0;
  }

  /** Brings in the workers that have become ready. */
  assignIdleWorkers(): void {
    for (const worker of this.#startWorkers()) {
      if (!worker.isIdle || this.#working.has(worker)) continue;
      const outcome = worker.assign({ ...this.#describe(), slot: this.queue.takeSlot() });
      const collect = ({ printed, finding, error }: Outcome): void => {
        for (const line of printed) this.#printed.push(line);
        this.finding ??= finding;
        this.#error ??= error;
      };
      this.#working.set(worker, outcome.then(collect));
    }
  }

  get hasFailed(): boolean {
    return this.finding !== undefined || this.#error !== undefined;
  }

  print(text: string, block: number): void {
    this.#printed.push([block, text]);
  }

  /** Waits a moment for the workers, and says whether any is still at it. */
  isBusy(): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, BUSY_POLL_MS, true);
      Promise.all(this.#working.values()).then(() => {
        clearTimeout(timer);
        resolve(false);
      });
    });
  }

  /** Stops the workers. Returns what was printed since they joined, in the order of the blocks. */
  async end(): Promise<string> {
    this.queue.stop();
    await Promise.all(this.#working.values());
    if (this.#error !== undefined)
      throw new InternalError(`an emulator worker failed: ${this.#error}`, { cause: this.#error });
    return this.#printed
      .sort(([a], [b]) => a - b)
      .map(([, text]) => text)
      .join("");
  }
}

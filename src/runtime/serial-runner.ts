import { InternalError } from "../ptx/diagnostics.ts";
import type { BasicOperation, Job, Operation } from "./backend.ts";

/**
 * `Backend.submit` for a device that runs one operation at a time. It unrolls sequences, skips the dependants of
 * failures, takes the times, and fails a job with whatever `execute` throws.
 */
export class SerialRunner {
  readonly #execute: (operation: BasicOperation) => Promise<void> | void;
  readonly #onStart: ((job: Job) => void) | undefined;
  #idle: Promise<void> = Promise.resolve();

  constructor(execute: (operation: BasicOperation) => Promise<void> | void, onStart?: (job: Job) => void) {
    this.#execute = execute;
    this.#onStart = onStart;
  }

  submit(jobs: readonly Job[]): Promise<void> {
    const operations = jobs.map(({ operation }) =>
      operation.kind === "write" ? { ...operation, data: operation.data.slice() } : operation,
    );
    this.#idle = this.#idle.then(async () => {
      for (const [index, job] of jobs.entries()) if (!job.hasFailed()) await this.#run(job, operations[index]);
    });
    return this.#idle;
  }

  async #run(job: Job, operation: Operation): Promise<void> {
    job.started = performance.now();
    try {
      this.#onStart?.(job);
      if (operation.kind === "native") throw new InternalError("WebGPU commands reached a device without WebGPU");
      for (const step of operation.kind === "sequence" ? operation.steps : [operation]) await this.#execute(step);
    } catch (error) {
      job.fail(error);
    }
    job.ended = performance.now();
  }
}

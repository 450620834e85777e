import { InternalError } from "../ptx/diagnostics.ts";
import type { BasicOperation, Job } from "./backend.ts";

/**
 * `Backend.submit` for a device that runs one operation at a time. It unrolls sequences, skips the dependants of
 * failures, takes the times, and fails a job with whatever `execute` throws.
 */
export class SerialRunner {
  readonly #execute: (operation: BasicOperation) => Promise<void> | void;
  #idle: Promise<void> = Promise.resolve();

  constructor(execute: (operation: BasicOperation) => Promise<void> | void) {
    this.#execute = execute;
  }

  submit(jobs: readonly Job[]): Promise<void> {
    for (const { operation } of jobs) if (operation.kind === "write") operation.data = operation.data.slice();
    this.#idle = this.#idle.then(async () => {
      for (const job of jobs) if (!job.hasFailed()) await this.#run(job);
    });
    return this.#idle;
  }

  async #run(job: Job): Promise<void> {
    const { operation } = job;
    job.started = performance.now();
    try {
      if (operation.kind === "native") throw new InternalError("WebGPU commands reached a device without WebGPU");
      for (const step of operation.kind === "sequence" ? operation.steps : [operation]) await this.#execute(step);
    } catch (error) {
      job.fail(error);
    }
    job.ended = performance.now();
  }
}

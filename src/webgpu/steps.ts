/** What the launches that take scratch memory, or several submissions, have in common. */
import { alignUp } from "../ptx/types.ts";
import type { DeviceLimits, Job, PtxCode } from "../runtime/backend.ts";
import { LaunchError } from "../runtime/errors.ts";
import type { Submission } from "./submission.ts";

/** A grid's barrier is kept after the state of its blocks. */
export const BARRIER_BYTES = 16;

export function scratchBytes({ entry }: PtxCode, limits: DeviceLimits, perBlock: number, blocks: number): number {
  const bytes = alignUp(Math.max(perBlock * blocks, 1), 16);
  const limit = limits.maxAllocationBytes;
  if (bytes + BARRIER_BYTES <= limit) return bytes;
  throw new LaunchError(
    `${entry.name} needs ${perBlock} bytes of state for each of ${blocks} blocks at once, but ` +
      `maxStorageBufferBindingSize is ${limit}; launch fewer or smaller blocks`,
  );
}

/** Calls `report` once the submission has run, unless the job has failed. What it throws fails the job. */
export function afterStep(submission: Submission, job: Job, report: () => void): void {
  submission.afterRun(() => {
    try {
      if (!job.hasFailed()) report();
    } catch (error) {
      job.fail(error);
    }
  });
}

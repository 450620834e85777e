/**
 * Keeps the dependants of a faulting kernel from running, with no trip to the host. Until the host has read the status
 * of a kernel that can fault, all that depends on it is dispatched indirectly, through a gate that reads the fault word.
 */
import gateWgsl from "../../shaders/gate.wgsl?raw";
import type { Dim3 } from "../ptx/types.ts";
import type { Job } from "../runtime/backend.ts";
import { createOwnKernel, type OwnKernel } from "./own-kernels.ts";
import type { Pools } from "./pools.ts";
import type { Spot, Submission } from "./submission.ts";

const GATE_BYTES = 16;

/** A launch that can fault. Statuses are read in the order of `number`. */
export interface Suspect {
  readonly number: number;
  isRead: boolean;
}

/** Words of which any that is not zero means a fault upstream. They matter until `latest` has been read. */
interface Doubt {
  readonly words: readonly Spot[];
  readonly latest: Suspect;
}

function merge(a: Doubt | undefined, b: Doubt): Doubt {
  if (!a || a === b) return b;
  return {
    words: [...new Set([...a.words, ...b.words])],
    latest: a.latest.number > b.latest.number ? a.latest : b.latest,
  };
}

export class Gates {
  /** Of the jobs in flight, in their order. */
  readonly #doubts = new Map<Job, Doubt>();
  /** Of the job that is being encoded. */
  #doubt: Doubt | undefined;
  #suspects = 0;
  #kernel: OwnKernel | undefined;
  #last: { readonly cause: GPUBuffer; readonly gate: GPUBuffer; readonly group: GPUBindGroup } | undefined;

  constructor(private readonly pools: Pools) {}

  /** Whether what is encoded now must go through a gate, which WebGPU's own copies cannot. */
  get isInDoubt(): boolean {
    return this.#doubt !== undefined;
  }

  beginJob(job: Job): void {
    if (this.#doubts.size === 0) return;
    for (const cause of job.causes) {
      const doubt = this.#doubts.get(cause);
      // A job that is to run although a cause has failed was enqueued after that failure was reported.
      if (doubt && !doubt.latest.isRead && !cause.hasFailed()) this.#doubt = merge(this.#doubt, doubt);
    }
  }

  /** What follows depends on the launch that has just been encoded with this status. */
  suspect(status: Spot): Suspect {
    const latest = { number: this.#suspects++, isRead: false };
    this.#doubt = merge(this.#doubt, { words: [status], latest });
    return latest;
  }

  endJob(submission: Submission, job: Job): void {
    if (!this.#doubt) return;
    this.#doubts.set(job, this.#doubt);
    this.#doubt = undefined;
    submission.afterRun(() => void this.#doubts.delete(job));
  }

  /** Passes a fault on through the jobs in flight, so that the host can decide for those that are not yet. */
  spreadFault(): void {
    for (const job of this.#doubts.keys()) job.hasFailed();
  }

  /** Encodes the decision on a dispatch, if there is one to make, and gives the place of its workgroup counts. */
  decide(submission: Submission, [x, y, z]: Dim3): Spot | undefined {
    const doubt = this.#doubt;
    if (!doubt) return undefined;
    const dynamic = { type: "storage", hasDynamicOffset: true } as const;
    this.#kernel ??= createOwnKernel(this.pools, "gate", gateWgsl, [dynamic, dynamic]);
    const gate = submission.gateSlot();
    for (const [index, cause] of doubt.words.entries()) {
      const pass = submission.passWith(this.#kernel.pipeline, undefined);
      pass.setBindGroup(0, this.#group(this.#kernel, cause.buffer, gate.buffer), [cause.offset, gate.offset]);
      submission.setUniform(Uint32Array.of(x, y, z, Number(index > 0)));
      pass.dispatchWorkgroups(1);
    }
    this.#doubt = { words: [gate], latest: doubt.latest };
    return { buffer: gate.buffer, offset: gate.offset + 4 };
  }

  #group({ layout }: OwnKernel, cause: GPUBuffer, gate: GPUBuffer): GPUBindGroup {
    if (this.#last?.cause === cause && this.#last.gate === gate) return this.#last.group;
    const entries = [cause, gate].map((buffer, binding) => ({ binding, resource: { buffer, size: GATE_BYTES } }));
    this.#last = { cause, gate, group: this.pools.device.createBindGroup({ layout, entries }) };
    return this.#last.group;
  }
}

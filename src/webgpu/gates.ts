/**
 * Keeps the dependants of a faulting kernel from running, with no trip to the host. A gated shader starts by reading a
 * uniform word, and returns unless it is zero. Until the host has read the status of a launch that can fault, that
 * word, for all that depends on the launch, is its fault word. (An indirect dispatch of no workgroups would need no
 * change to shaders, but costs as much as seventy launches in Dawn.)
 */
import gateWgsl from "../../shaders/gate.wgsl?raw";
import type { Job } from "../runtime/backend.ts";
import { withoutComments } from "../runtime/wgsl-comments.ts";
import { Usage } from "./flags.ts";
import { createOwnKernel, type OwnKernel } from "./own-kernels.ts";
import type { Pools } from "./pools.ts";
import type { Spot, Submission } from "./submission.ts";

/** Makes an entry point read its gate from `group`, which has `Pools.uniformLayout`. Lines keep their numbers. */
export function withGate(wgsl: string, entryPoint: string, group: number): string {
  const header = new RegExp(String.raw`\bfn\s+${entryPoint}\s*\([^{]*\{`).exec(
    withoutComments(wgsl),
  ) as RegExpExecArray;
  const body = header.index + header[0].length;
  return `${wgsl.slice(0, body)} if (warploom_gate != 0u) { return; }${wgsl.slice(body)}
@group(${group}) @binding(0) var<uniform> warploom_gate: u32;`;
}

/** A launch that can fault. Statuses are read in the order of `number`. */
export interface Suspect {
  readonly number: number;
  isRead: boolean;
}

/** A word that is not zero if there was a fault upstream. Once `suspect` is read, its buffer may be lent again. */
interface Doubt extends Spot {
  readonly suspect: Suspect;
  /** It can be bound as a uniform: no kernel writes its buffer. */
  readonly isGate: boolean;
}

const NO_DOUBTS: readonly Doubt[] = [];

export class Gates {
  /** The context has a kernel that can fault. Until it does, its shaders have no gates. */
  isArmed = false;
  /** Of the jobs in flight, in their order. */
  readonly #inFlight = new Map<Job, readonly Doubt[]>();
  /** Of the job that is being encoded. */
  #doubts = NO_DOUBTS;
  #suspects = 0;
  #zero: Spot | undefined;
  #kernel: OwnKernel | undefined;
  #last: { readonly buffers: readonly GPUBuffer[]; readonly group: GPUBindGroup } | undefined;

  constructor(private readonly pools: Pools) {}

  /** Whether what is encoded now must go through a gate, which WebGPU's own copies cannot. */
  get isInDoubt(): boolean {
    return this.#doubts.length > 0;
  }

  beginJob(job: Job): void {
    if (this.#inFlight.size === 0) return;
    // A job that is to run although a cause has failed was enqueued after that failure was reported.
    const inherited = job.causes.flatMap((cause) =>
      cause.hasFailed() ? NO_DOUBTS : (this.#inFlight.get(cause) ?? NO_DOUBTS),
    );
    this.#doubts = [...new Set(inherited)].filter(({ suspect }) => !suspect.isRead);
  }

  /** What follows depends on the launch that has just been encoded with this status. */
  suspect(status: Spot): Suspect {
    const suspect = { number: this.#suspects++, isRead: false };
    this.#doubts = [...this.#doubts, { ...status, suspect, isGate: false }];
    return suspect;
  }

  endJob(submission: Submission, job: Job): void {
    if (!this.isInDoubt) return;
    this.#inFlight.set(job, this.#doubts);
    this.#doubts = NO_DOUBTS;
    submission.afterRun(() => void this.#inFlight.delete(job));
  }

  /** Passes a fault on through the jobs in flight, so that the host can decide for those that are not yet. */
  spreadFault(): void {
    for (const job of this.#inFlight.keys()) job.hasFailed();
  }

  /** The gate of the next dispatch. It may take a dispatch to make. */
  current(submission: Submission): Spot {
    this.#zero ??= {
      buffer: this.pools.device.createBuffer({ size: 16, usage: Usage.storage | Usage.uniform }),
      offset: 0,
    };
    const doubts = this.#doubts;
    if (doubts.length === 0) return this.#zero;
    if (doubts.length === 1 && doubts[0].isGate) return doubts[0];
    const words: readonly Spot[] = doubts.length === 1 ? [doubts[0], this.#zero] : doubts;
    const gate = words.reduce((first, second) => this.#merge(submission, first, second));
    const { suspect } = doubts.reduce((a, b) => (a.suspect.number > b.suspect.number ? a : b));
    this.#doubts = [{ ...gate, suspect, isGate: true }];
    return this.#doubts[0];
  }

  dispose(): void {
    this.#zero?.buffer.destroy();
  }

  #merge(submission: Submission, first: Spot, second: Spot): Spot {
    const word = { type: "storage", hasDynamicOffset: true } as const;
    this.#kernel ??= createOwnKernel(this.pools, "gate", gateWgsl, [word, word, word], 0);
    const { pipeline, layout } = this.#kernel;
    const gate = submission.gateSlot();
    const buffers = [first.buffer, second.buffer, gate.buffer];
    if (!this.#last?.buffers.every((buffer, index) => buffer === buffers[index])) {
      const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer, size: 4 } }));
      this.#last = { buffers, group: this.pools.device.createBindGroup({ layout, entries }) };
    }
    const pass = submission.passWith(pipeline, undefined);
    pass.setBindGroup(0, this.#last.group, [first.offset, second.offset, gate.offset]);
    pass.dispatchWorkgroups(1);
    return gate;
  }
}

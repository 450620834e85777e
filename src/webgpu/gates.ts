/**
 * Keeps the dependants of a faulting kernel from running, with no trip to the host. A gated shader starts by reading a
 * uniform word, and returns unless it is zero. Until the host has read the status of a launch that can fault, that
 * word, for all that depends on the launch, is its fault word. (An indirect dispatch of no workgroups would need no
 * change to shaders, but costs as much as seventy launches in Dawn.)
 */
import gateWgsl from "../../shaders/gate.wgsl?raw";
import type { Job } from "../runtime/backend.ts";
import { withoutComments } from "../runtime/wgsl-reflection.ts";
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

/** Words of which any that is not zero means a fault upstream. They matter until `latest` has been read. */
interface Doubt {
  readonly words: readonly Spot[];
  readonly latest: Suspect;
  /** Its one word is a gate already. */
  readonly isMerged: boolean;
}

function combine(a: Doubt | undefined, b: Doubt): Doubt {
  if (!a || a === b) return b;
  const latest = a.latest.number > b.latest.number ? a.latest : b.latest;
  return { words: [...new Set([...a.words, ...b.words])], latest, isMerged: false };
}

export class Gates {
  /** The context has a kernel that can fault. Until it does, its shaders have no gates. */
  isArmed = false;
  /** Of the jobs in flight, in their order. */
  readonly #doubts = new Map<Job, Doubt>();
  /** Of the job that is being encoded. */
  #doubt: Doubt | undefined;
  #suspects = 0;
  #zero: Spot | undefined;
  #kernel: OwnKernel | undefined;
  #last: { readonly buffers: readonly GPUBuffer[]; readonly group: GPUBindGroup } | undefined;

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
      if (doubt && !doubt.latest.isRead && !cause.hasFailed()) this.#doubt = combine(this.#doubt, doubt);
    }
  }

  /** What follows depends on the launch that has just been encoded with this status. */
  suspect(status: Spot): Suspect {
    const latest = { number: this.#suspects++, isRead: false };
    this.#doubt = combine(this.#doubt, { words: [status], latest, isMerged: false });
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

  /** The gate of the next dispatch. It may take a dispatch to make. */
  current(submission: Submission): Spot {
    this.#zero ??= {
      buffer: this.pools.device.createBuffer({ size: 16, usage: Usage.storage | Usage.uniform }),
      offset: 0,
    };
    const doubt = this.#doubt;
    if (!doubt) return this.#zero;
    if (doubt.isMerged) return doubt.words[0];
    const words = doubt.words.length === 1 ? [doubt.words[0], this.#zero] : doubt.words;
    const gate = words.reduce((first, second) => this.#merge(submission, first, second));
    this.#doubt = { words: [gate], latest: doubt.latest, isMerged: true };
    return gate;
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

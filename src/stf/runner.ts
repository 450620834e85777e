import type { DeviceArray, Kernel, Queue } from "../index.ts";
import type { Signature } from "./arguments.ts";
import type { Command } from "./commands.ts";
import type { LogicalData } from "./data.ts";
import { getOrAdd } from "./get-or-add.ts";
import type { Footprint } from "./history.ts";
import type { Submitter } from "./submitter.ts";
import type { Window } from "./transfers.ts";
import { type LoadedKernel, load, type Pass, type Share, type Work } from "./work.ts";

/** A share with what it needs to run. Its windows are taken now, as later tasks may move the data to wider ones. */
export class Runner {
  readonly share: Share;
  readonly queue: Queue;
  readonly loaded: LoadedKernel;
  readonly windows = new Map<LogicalData, Window>();
  readonly scratch: Record<string, DeviceArray<Uint8Array>> = {};
  readonly #owned: DeviceArray[] = [];
  readonly #work: Work;

  constructor(work: Work, share: Share, submitter: Submitter) {
    this.#work = work;
    this.share = share;
    this.queue = submitter.queueOf(share.context);
    this.loaded = load(share.context, work.source);
    for (const data of share.footprints.keys()) this.windows.set(data, data.copies.windowOn(share.context));
  }

  allocateScratch(label: string, { reductions }: Signature): void {
    const { context, member } = this.share;
    const allocate = (name: string, bytes: number): DeviceArray<Uint8Array> =>
      context.allocate(Uint8Array, bytes, { label: `${name} of ${label}` });
    for (const [name, { bytes, sharing }] of Object.entries(this.#work.scratch)) {
      if (sharing === "gathered" && member.count === 1) {
        const { partials } = this.windows.get(reductions[0].data) as Window;
        const size = 2 ** Math.ceil(Math.log2(bytes));
        this.scratch[name] = getOrAdd(partials, `${size} ${name}`, () => allocate(name, size));
      } else {
        this.scratch[name] = allocate(name, bytes);
        this.#owned.push(this.scratch[name]);
      }
    }
  }

  freeScratch(): void {
    for (const array of this.#owned) array.dispose();
  }

  dispatch(round: number, finishing = false): Command {
    const { member, footprints } = this.share;
    const view: Pass["view"] = (data) => {
      const { reads, writes } = footprints.get(data) as Footprint;
      const { array, first } = this.windows.get(data) as Window;
      return { reads, writes, array, first };
    };
    const shape = this.#work.shape(member);
    return {
      kind: "launch",
      kernel: this.loaded.kernel as Kernel,
      shape: finishing ? { grid: 1, block: shape.block } : shape,
      values: this.#work.values({ member, view, scratch: this.scratch, round, finishing }),
    };
  }
}

/** Runs a task from the host, where its dispatches or its devices must meet. */
import { type DeviceArray, WarploomError } from "../index.ts";
import type { Signature } from "./arguments.ts";
import { type Command, enqueue } from "./commands.ts";
import { intersection, NONE } from "./intervals.ts";
import type { Runner } from "./runner.ts";
import { download, type Traffic, upload, type Window } from "./transfers.ts";
import { Fault, type Scratch, Status, Waiting, type Work } from "./work.ts";

const MOST_DISPATCHES_AT_ONCE = 256;

/** Unlike `Promise.all`, lets every device finish before it rejects. */
async function onEach<T>(runners: readonly Runner[], act: (runner: Runner) => Promise<T>): Promise<T[]> {
  const results = runners.map(act);
  await Promise.allSettled(results);
  return Promise.all(results);
}

export class Conductor {
  readonly #label: string;
  readonly #signature: Signature;
  readonly #work: Work;
  readonly #runners: readonly Runner[];
  readonly #traffic: Traffic;
  /** System storage as all devices last saw it. */
  readonly #agreed = new Map<string, Uint8Array>();

  constructor(label: string, signature: Signature, work: Work, runners: readonly Runner[], traffic: Traffic) {
    this.#label = label;
    this.#signature = signature;
    this.#work = work;
    this.#runners = runners;
    this.#traffic = traffic;
  }

  async run(): Promise<void> {
    const { systemMemory } = this.#work;
    // Only the outermost level can span devices, so there is at most one.
    const [system] = this.#sharedScratch("merged");
    if (systemMemory && system) {
      const initial = new Uint8Array(this.#work.scratch[system].bytes);
      initial.set(systemMemory);
      await this.#agreeOn(system, initial);
    }
    for (let round = 0; ; round++) {
      const waiting = await onEach(this.#runners, (runner) => this.#runRound(runner, round));
      if (!waiting.includes(true)) break;
      await Promise.all([
        this.#exchangeHalos(),
        system && this.#merged(system).then((bytes) => this.#agreeOn(system, bytes)),
      ]);
    }
    if (systemMemory && system) systemMemory.set((await this.#merged(system)).subarray(0, systemMemory.length));
    if (this.#signature.reductions.length === 0) return;
    await Promise.all(this.#sharedScratch("gathered").map((name) => this.#gather(name)));
    const [first] = this.#runners;
    await enqueue(first.queue, [first.dispatch(0, true)], this.#label);
  }

  /** Dispatches until the device has finished or waits for the others, and tells whether it waits. */
  async #runRound(runner: Runner, round: number): Promise<boolean> {
    const { queue, scratch } = runner;
    const status = scratch.status.as(Uint32Array);
    const dispatch = runner.dispatch(round);
    const clear: Command = { kind: "fill", target: status.subarray(Status.waiting, Status.waiting + 1), value: 0 };
    for (let count = this.#work.dispatches ?? 1; ; count = Math.min(2 * count, MOST_DISPATCHES_AT_ONCE)) {
      const last = enqueue(queue, [...Array(count - 1).fill(dispatch), clear, dispatch], this.#label);
      const words = await queue.read(status, { waitFor: [last] });
      if (words[Status.fault] !== 0) throw this.#faultOf(words[Status.fault], runner);
      if ((words[Status.waiting] & Waiting.forDevice) === 0) return words[Status.waiting] !== 0;
    }
  }

  #faultOf(code: number, { share }: Runner): Error {
    const cause =
      code === Fault.divergence
        ? "the threads of a workgroup took different paths around th.sync(); a condition that leads to, past or out of a wide sync must be the same for all"
        : `${this.#signature.data[code - Fault.strayIndex].name} was used outside the rows of device ${share.member.index} of the grid; widen its halo, and write only the device's own rows`;
    return new WarploomError(`${this.#label}: ${cause}`);
  }

  #sharedScratch(sharing: Scratch["sharing"]): string[] {
    return Object.keys(this.#work.scratch).filter((name) => this.#work.scratch[name].sharing === sharing);
  }

  /** Gives each device what it reads of the rows that the others write. */
  async #exchangeHalos(): Promise<void> {
    const moves = this.#runners.flatMap((owner) =>
      [...owner.share.footprints].flatMap(([data, { writes }]) =>
        this.#runners.map(async (reader) => {
          const elements = intersection(writes, reader.share.footprints.get(data)?.reads ?? NONE);
          if (reader === owner || elements.length === 0) return;
          const staging = new data.type((elements.at(-1) as number) - elements[0]);
          const shifted = elements.map((bound) => bound - elements[0]);
          const [source, target] = [owner, reader].map(({ windows }) => {
            const window = windows.get(data) as Window;
            return { ...window, first: window.first - elements[0] };
          });
          await download(source, staging, shifted, this.#traffic);
          await upload(target, staging, shifted, this.#traffic);
        }),
      ),
    );
    await Promise.all(moves);
  }

  /** Each device has its own copy of system storage. This has what any of them has changed. */
  async #merged(name: string): Promise<Uint8Array> {
    const { bytes } = this.#work.scratch[name];
    const before = this.#agreed.get(name) ?? new Uint8Array(bytes);
    const merged = before.slice();
    for (const copy of await onEach(this.#runners, ({ queue, scratch }) => queue.read(scratch[name]))) {
      copy.forEach((byte, at) => {
        if (byte === before[at]) return;
        if (merged[at] !== before[at] && merged[at] !== byte) {
          throw new WarploomError(
            `${this.#label}: two devices changed byte ${at} of th.storage between syncs; give each device its own elements`,
          );
        }
        merged[at] = byte;
      });
    }
    return merged;
  }

  async #agreeOn(name: string, bytes: Uint8Array): Promise<void> {
    this.#agreed.set(name, bytes);
    await onEach(this.#runners, async ({ queue, scratch }) => queue.write(scratch[name], bytes));
  }

  async #gather(name: string): Promise<void> {
    const [first, ...others] = this.#runners;
    const sliceBytes = this.#work.scratch[name].bytes / this.#runners.length;
    await onEach(others, async ({ queue, scratch, share: { member } }) => {
      const slice = (array: DeviceArray<Uint8Array>): DeviceArray<Uint8Array> =>
        array.subarray(member.index * sliceBytes, (member.index + 1) * sliceBytes);
      await first.queue.write(slice(first.scratch[name]), await queue.read(slice(scratch[name])));
    });
  }
}

import { footprintsOf, type Signature } from "./arguments.ts";
import { type Command, CommandList } from "./commands.ts";
import { Conductor } from "./conductor.ts";
import type { Grid } from "./places.ts";
import { Runner } from "./runner.ts";
import type { Sequenced } from "./sequencer.ts";
import { type Order, Step } from "./step.ts";
import type { Submitter } from "./submitter.ts";
import type { Share, Work } from "./work.ts";

/** Runs a task's kernel on its devices: as plain commands where it can, and otherwise under a `Conductor`. */
export class Execution implements Sequenced {
  readonly label: string;
  readonly shares: readonly Share[];
  /** It may be submitted again: it needs neither the host nor zeroed scratch, and its windows hold all of its data. */
  readonly isRepeatable: boolean;
  readonly #submitter: Submitter;
  readonly #signature: Signature;
  readonly #work: Work;
  readonly #needsHost: boolean;
  #runners: readonly Runner[] | undefined;
  #commands: CommandList | undefined;

  constructor(submitter: Submitter, label: string, signature: Signature, work: Work, { devices, partition }: Grid) {
    this.label = label;
    this.shares = devices.map((context, index): Share => {
      const member = { index, count: devices.length, partition };
      return { context, member, footprints: footprintsOf(signature, member) };
    });
    this.#submitter = submitter;
    this.#signature = signature;
    this.#work = work;
    this.#needsHost = devices.length > 1 || work.dispatches !== undefined;
    this.isRepeatable = !this.#needsHost && Object.values(work.scratch).every(({ sharing }) => sharing === "gathered");
  }

  submit(order: Order): Step {
    this.#runners ??= this.shares.map((share) => new Runner(this.#work, share, this.#submitter));
    const runners = this.#runners;
    for (const { loaded } of runners) order.needs.push(loaded.loading);
    const step = this.#needsHost ? this.#conduct(runners, order) : this.#enqueue(runners[0], order);
    if (this.isRepeatable) return step;
    step.onEnd(() => {
      for (const runner of runners) runner.freeScratch();
    });
    return step;
  }

  /** What has been submitted still runs. */
  dispose(): void {
    this.#commands?.dropGraph();
  }

  #conduct(runners: readonly Runner[], order: Order): Step {
    const run = (): Promise<void> => {
      for (const runner of runners) runner.allocateScratch(this.label, this.#signature);
      return new Conductor(this.label, this.#signature, this.#work, runners, this.#submitter.statistics).run();
    };
    return this.#submitter.submit(new Step({ run }, order));
  }

  #enqueue(runner: Runner, order: Order): Step {
    if (this.#commands) this.#commands.keepGraph();
    else this.#commands = new CommandList(runner.share.context, this.label, () => this.#commandsOf(runner), true);
    return this.#submitter.submitCommands(this.#commands, order);
  }

  #commandsOf(runner: Runner): Command[] {
    runner.allocateScratch(this.label, this.#signature);
    const main = runner.dispatch(0);
    return this.#signature.reductions.length > 0 ? [main, runner.dispatch(0, true)] : [main];
  }
}

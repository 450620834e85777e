import { BatchSize, computeTuning, copyTuning } from "./batch-size.ts";
import type { Command } from "./command.ts";

export const isTransfer = ({ operation: { kind } }: Command): boolean =>
  kind === "write" || kind === "read" || kind === "copy" || kind === "fill";

/** A volatile launch may borrow a buffer for its log, so a batch takes few of them. */
function weightOf({ operation }: Command): number {
  if (operation.kind === "launch") return operation.plan?.volatile ? 4 : 1;
  return operation.kind === "sequence" ? operation.steps.length || 1 : 1;
}

class Batch {
  open: Command[] = [];
  /** Operations taken since the last submission, sealed ones too. */
  weight = 0;

  constructor(public size: BatchSize) {}
}

/**
 * The commands of the next submission. Transfers gather ahead of launches, so that independent launches share one
 * compute pass and uploads need no staging. A transfer that depends on an open launch seals both batches, and new
 * ones begin behind them in the same submission.
 */
export class Batches {
  readonly copy = new Batch(new BatchSize(copyTuning));
  readonly compute = new Batch(new BatchSize(computeTuning));
  #sealed: Command[] = [];
  #computeNumber = 0;

  get isEmpty(): boolean {
    return this.copy.weight + this.compute.weight === 0;
  }

  /** Returns whether a batch is now full. */
  add(command: Command): boolean {
    const batch = isTransfer(command) ? this.copy : this.compute;
    if (batch === this.compute) command.computeBatch = this.#computeNumber;
    else if (command.causes.some((cause) => this.#isOpenLaunch(cause, command))) this.#seal();
    batch.open.push(command);
    batch.weight += weightOf(command);
    if (batch.weight < batch.size.target) return false;
    batch.size.closedFull();
    return true;
  }

  closeEarly(): void {
    if (this.copy.weight > 0) this.copy.size.closedEarly(this.copy.weight);
    if (this.compute.weight > 0) this.compute.size.closedEarly(this.compute.weight);
  }

  take(): Command[] {
    this.#seal();
    const commands = this.#sealed;
    this.#sealed = [];
    this.copy.weight = 0;
    this.compute.weight = 0;
    return commands;
  }

  #isOpenLaunch(cause: Command, command: Command): boolean {
    return cause.computeBatch === this.#computeNumber && cause.scheduler === command.scheduler;
  }

  #seal(): void {
    for (const command of this.copy.open) this.#sealed.push(command);
    for (const command of this.compute.open) this.#sealed.push(command);
    this.copy.open = [];
    this.compute.open = [];
    this.#computeNumber++;
  }
}

import { BatchSize, computeTuning, copyTuning } from "./batch-size.ts";
import { type Command, Stage } from "./command.ts";

export const isTransfer = ({ operation: { kind } }: Command): boolean =>
  kind === "write" || kind === "read" || kind === "copy" || kind === "fill";

/** A volatile launch may borrow a buffer for its log, so a batch takes few of them. */
function weightOf({ operation }: Command): number {
  if (operation.kind === "launch") return operation.plan?.volatile ? 4 : 1;
  return operation.kind === "sequence" ? operation.steps.length || 1 : 1;
}

interface Batch {
  size: BatchSize;
  /** Of the operations taken since the last submission. */
  weight: number;
}

/**
 * The commands of the next submission, in phases: transfers in the even ones, all else in the odd ones. Each command
 * joins the earliest phase that its causes allow, so independent launches share one compute pass whatever was enqueued
 * between them, and most uploads come first, where they need no staging.
 */
export class Batches {
  readonly copy: Batch = { size: new BatchSize(copyTuning), weight: 0 };
  readonly compute: Batch = { size: new BatchSize(computeTuning), weight: 0 };
  /** What submitting would give back. */
  freedBytes = 0;
  #phases: Command[][] = [];
  /** These follow everything, having no causes to go by. */
  #frees: Command[] = [];

  get isEmpty(): boolean {
    return this.copy.weight + this.compute.weight === 0;
  }

  /** Returns whether a batch is now full. */
  add(command: Command): boolean {
    const batch = isTransfer(command) ? this.copy : this.compute;
    let phase = 0;
    for (const cause of command.causes) if (cause.stage === Stage.Batched) phase = Math.max(phase, cause.phase);
    command.phase = batch === this.copy ? phase + (phase % 2) : phase | 1;
    while (this.#phases.length <= command.phase) this.#phases.push([]);
    (command.operation.kind === "free" ? this.#frees : this.#phases[command.phase]).push(command);
    if (command.operation.kind === "free") this.freedBytes += command.operation.allocation.bytes;
    batch.weight += weightOf(command);
    if (batch.weight < batch.size.target) return false;
    batch.size.closedFull();
    return true;
  }

  closeEarly(): void {
    for (const { size, weight } of [this.copy, this.compute]) if (weight > 0) size.closedEarly(weight);
  }

  take(): Command[] {
    const commands = ([] as Command[]).concat(...this.#phases, this.#frees);
    this.#phases = [];
    this.#frees = [];
    this.freedBytes = 0;
    this.copy.weight = 0;
    this.compute.weight = 0;
    return commands;
  }
}

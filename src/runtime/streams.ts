import { isTransfer } from "./batches.ts";
import { type Command, Stage } from "./command.ts";

/** A logical stream. */
export class Lane {
  tail: Command | undefined;
  /** The last barrier that it has waited for. */
  barrier: Command | undefined;
  /** When its pool last handed it out. */
  token = 0;
  /** A dependant has just continued it, so the round robin passes over it once. */
  delayed = false;

  constructor(
    readonly name: string,
    readonly pool?: LanePool,
  ) {}

  get isBlocked(): boolean {
    return this.tail?.stage === Stage.Waiting;
  }
}

/** Lanes that are made when first needed and handed out round robin. */
class LanePool {
  readonly lanes: Lane[] = [];
  #counter = 0;

  constructor(
    readonly name: string,
    readonly size: number,
  ) {}

  /** Passes over delayed and blocked lanes, unless all are. */
  next(): Lane {
    for (let tries = 0; ; tries++) {
      const token = this.#counter++;
      const slot = token % this.size;
      this.lanes[slot] ??= new Lane(`${this.name} ${slot}`, this);
      const lane = this.lanes[slot];
      const skip = tries < this.size && (lane.delayed || lane.isBlocked);
      lane.delayed = false;
      if (skip) continue;
      lane.token = token;
      return lane;
    }
  }

  /** The lane of the first dependency that is still running, and is the last on a lane handed out in this lap. */
  reusable(waitList: readonly Command[]): Lane | undefined {
    for (const cause of waitList) {
      const lane = cause.lane;
      if (lane?.pool !== this || lane.tail !== cause || cause.stage === Stage.Done) continue;
      if (this.#counter - lane.token > this.size) continue;
      lane.delayed = true;
      return lane;
    }
    return undefined;
  }
}

/**
 * A queue's streams, and the order that they add to its commands' wait lists. Sharing a pooled lane is no dependency:
 * a command never waits for, or fails with, a stranger that the round robin happened to put before it.
 */
export class StreamSet {
  readonly #compute: LanePool;
  readonly #transfer: LanePool;
  readonly #explicit = new Set<Lane>();
  /** Former tails that nothing follows yet. */
  #loose: Command[] = [];
  #pruneAt = 256;
  #barrier: Command | undefined;

  constructor(computeStreams: number, transferStreams: number) {
    this.#compute = new LanePool("compute", computeStreams);
    this.#transfer = new LanePool("transfer", transferStreams);
  }

  open(name: string): Lane {
    const lane = new Lane(name);
    this.#explicit.add(lane);
    return lane;
  }

  close(lane: Lane): void {
    this.#explicit.delete(lane);
    this.#keepTail(lane);
  }

  /** Puts the command last on an in-order lane. */
  append(command: Command, lane: Lane): void {
    command.follow(lane.tail);
    if (lane.barrier !== this.#barrier) command.follow(this.#barrier);
    lane.barrier = this.#barrier;
    lane.tail = command;
    command.lane = lane;
  }

  /** Puts the command on a pooled lane, after nothing but its wait list and the last barrier. */
  spread(command: Command): void {
    const pool = isTransfer(command) ? this.#transfer : this.#compute;
    let lane = pool.reusable(command.causes);
    if (!lane) {
      lane = pool.next();
      this.#keepTail(lane);
    }
    command.follow(this.#barrier);
    lane.tail = command;
    command.lane = lane;
  }

  /** Makes the command follow all that was enqueued before it. */
  join(command: Command): void {
    for (const lane of [...this.#compute.lanes, ...this.#transfer.lanes]) {
      this.#keepTail(lane);
      lane.tail = undefined;
    }
    for (const { tail } of this.#explicit) command.follow(tail);
    for (const loose of this.#loose) command.follow(loose);
    this.#loose = [];
  }

  /** Makes all later commands follow this one. */
  raiseBarrier(command: Command): void {
    this.#barrier = command;
  }

  #keepTail({ tail }: Lane): void {
    if (!tail || tail.isHistory || this.#loose.push(tail) < this.#pruneAt) return;
    this.#loose = this.#loose.filter((command) => !command.isHistory);
    this.#pruneAt = 256 + 2 * this.#loose.length;
  }
}

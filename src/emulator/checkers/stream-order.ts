import type { Job } from "../../runtime/backend.ts";

/** Commands that each follow the one before. A stream's commands usually share one. */
export type Chain = Turn[];

/** A command's place among those that have run. */
export class Turn {
  readonly chain: Chain;
  readonly #position: number;
  /** A vector clock: how many commands of each chain it is known to follow. */
  readonly #follows = new Map<Chain, number>();
  /** It also follows every command that had ended by this time. */
  readonly #horizon: number;

  constructor(
    readonly job: Job,
    turns: WeakMap<Job, Turn>,
    chains: Chain[],
  ) {
    let horizon = job.number;
    for (const cause of job.causes) {
      const turn = turns.get(cause);
      // A host task, a promise or another context's command may have waited for anything that ended before it.
      horizon = Math.max(horizon, turn ? turn.#horizon : (cause.endedAt ?? 0));
      for (const [chain, count] of turn ? turn.#follows : [])
        this.#follows.set(chain, Math.max(count, this.#follows.get(chain) ?? 0));
    }
    this.#horizon = horizon;
    this.chain = chains.find((chain) => this.followsAll(chain)) ?? chains[chains.push([]) - 1];
    this.#position = this.chain.push(this) - 1;
    this.#follows.set(this.chain, this.chain.length);
  }

  follows(other: Turn): boolean {
    return other.#position < (this.#follows.get(other.chain) ?? 0) || (other.job.endedAt ?? Infinity) <= this.#horizon;
  }

  followsAll(chain: Chain): boolean {
    return this.follows(chain[chain.length - 1]);
  }
}

/** Says which commands are sure to have come before another, whatever order the device happened to choose. */
export class StreamOrder {
  readonly #turns = new WeakMap<Job, Turn>();
  readonly #chains: Chain[] = [];

  /** Jobs must be given in the order in which they run. */
  start(job: Job): Turn {
    const turn = new Turn(job, this.#turns, this.#chains);
    this.#turns.set(job, turn);
    return turn;
  }
}

import { InternalError } from "../../ptx/diagnostics.ts";
import type { Finding } from "../machine/faults.ts";
import { volume } from "../machine/geometry.ts";
import type { LaunchShape } from "../machine/grid.ts";
import type { GlobalMemory } from "../machine/memory.ts";
import type { Linked } from "../machine/program.ts";
import type { Assignment, Outcome, Printed } from "./protocol.ts";
import { MAX_SHARED_BLOCKS, Roster } from "./roster.ts";
import { spawn, type Thread } from "./spawn.ts";

/** A page has shared memory only when it is cross-origin isolated. */
export const canShareMemory = (): boolean =>
  typeof SharedArrayBuffer === "function" && globalThis.crossOriginIsolated !== false;

export function defaultWorkers(): number {
  const cores =
    globalThis.navigator?.hardwareConcurrency ??
    globalThis.process?.getBuiltinModule?.("node:os").availableParallelism();
  return Math.min(cores ?? 1, 8);
}

/** A worker. One that never starts is never idle, and the launch goes on without it. */
class Helper {
  isIdle = false;
  readonly #thread: Thread | undefined;
  #linked: Linked | undefined;
  #settle: ((outcome: Outcome) => void) | undefined;

  constructor() {
    this.#thread = spawn(
      (outcome) => this.#done(outcome, true),
      (error) => this.#done({ printed: [], error }, false),
    );
  }

  assign(assignment: Assignment): Promise<Outcome> {
    this.#thread?.post({ ...assignment, linked: assignment.linked === this.#linked ? undefined : assignment.linked });
    this.#thread?.keepAlive(true);
    this.#linked = assignment.linked;
    this.isIdle = false;
    return new Promise((resolve) => {
      this.#settle = resolve;
    });
  }

  dismiss(): void {
    this.#thread?.terminate();
    this.#done({ printed: [] }, false);
  }

  #done(outcome: Outcome, isAlive: boolean): void {
    this.isIdle = isAlive;
    this.#thread?.keepAlive(false);
    this.#settle?.(outcome);
    this.#settle = undefined;
  }
}

/** A context's workers. They start when a launch first outlasts a time slice. */
export class Crew {
  readonly #size: number;
  #helpers: Helper[] | undefined;

  constructor(size: number) {
    this.#size = size;
  }

  /** Undefined if the launch cannot be shared. Blocks of the device heap are not in shared memory. */
  shiftFor(linked: Linked, launch: LaunchShape, memory: GlobalMemory): Shift | undefined {
    const blocks = volume(launch.grid);
    if (blocks === 1 || blocks > MAX_SHARED_BLOCKS || memory.hasHeapBlocks) return undefined;
    const hire = (): Helper[] => {
      this.#helpers ??= Array.from({ length: this.#size }, () => new Helper());
      return this.#helpers.slice(0, blocks - 1);
    };
    return new Shift(Roster.create(this.#size + 1), hire, linked, launch, memory);
  }

  dismiss(): void {
    for (const helper of this.#helpers ?? []) helper.dismiss();
    this.#helpers = [];
  }
}

const BUSY_POLL_MS = 10;

/** The workers' part in one launch. */
export class Shift {
  readonly roster: Roster;
  /** The first fault that a worker met. */
  finding: Finding | undefined;
  readonly #hire: () => Helper[];
  readonly #describe: () => Omit<Assignment, "seat">;
  readonly #working = new Map<Helper, Promise<void>>();
  readonly #printed: Printed[] = [];
  #error: unknown;

  constructor(
    roster: Roster,
    hire: () => Helper[],
    linked: Linked,
    launch: LaunchShape,
    { regions, freed }: GlobalMemory,
  ) {
    this.roster = roster;
    this.#hire = hire;
    this.#describe = () => ({
      linked,
      launch,
      regions: [...regions.values()].map(({ id, label, size, bytes }) => ({ id, label, size, storage: bytes.buffer })),
      freed,
      roster: roster.buffer,
    });
  }

  get hasHelp(): boolean {
    return this.#working.size > 0;
  }

  /** Brings in the workers that have become ready. */
  recruit(): void {
    for (const helper of this.#hire()) {
      if (!helper.isIdle || this.#working.has(helper)) continue;
      const outcome = helper.assign({ ...this.#describe(), seat: this.roster.takeSeat() });
      const collect = ({ printed, finding, error }: Outcome): void => {
        for (const line of printed) this.#printed.push(line);
        this.finding ??= finding;
        this.#error ??= error;
      };
      this.#working.set(helper, outcome.then(collect));
    }
  }

  get hasFailed(): boolean {
    return this.finding !== undefined || this.#error !== undefined;
  }

  print(text: string, block: number): void {
    this.#printed.push([block, text]);
  }

  /** Waits a moment for the workers, and says whether any is still at it. */
  isBusy(): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, BUSY_POLL_MS, true);
      Promise.all(this.#working.values()).then(() => {
        clearTimeout(timer);
        resolve(false);
      });
    });
  }

  /** Stops the workers. Returns what was printed since they joined, in the order of the blocks. */
  async end(): Promise<string> {
    this.roster.stop();
    await Promise.all(this.#working.values());
    if (this.#error !== undefined)
      throw new InternalError(`an emulator worker failed: ${this.#error}`, { cause: this.#error });
    return this.#printed
      .sort(([a], [b]) => a - b)
      .map(([, text]) => text)
      .join("");
  }
}

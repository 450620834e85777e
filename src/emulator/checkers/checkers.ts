import { UsageError } from "../../runtime/errors.ts";
import type { ByteRange } from "../../runtime/ranges.ts";
import { badAccess } from "../machine/addressing.ts";
import type { ThreadFault } from "../machine/faults.ts";
import type { Placement } from "../machine/launch.ts";
import type { Region } from "../machine/memory.ts";
import type { Grid, Observer } from "../machine/state.ts";
import { ALL_CHECKERS, type Checker, DEFAULT_CHECKERS } from "./names.ts";
import { RaceChecker } from "./races.ts";
import { Reporter } from "./reporter.ts";
import { StreamRaceChecker } from "./stream-races.ts";
import { SynchronisationChecker } from "./synchronisation.ts";
import { Definedness } from "./uninitialised.ts";

/** Fails an access to the space between variables: the guard zones of shared memory, and a module's padding. */
function variableBounds({ executable }: Grid): Observer {
  const masks = new Map<number, Uint8Array>();
  const maskOf = (region: Region, { offsets }: Placement): Uint8Array => {
    const inside = new Uint8Array(region.size);
    for (const [{ size }, start] of offsets) inside.fill(1, start, size ? start + size : undefined);
    if (region.space === "shared") inside.fill(1, executable.shared.dynamicOffset);
    masks.set(region.id, inside);
    return inside;
  };
  return {
    accessed(warp, lane, region, offset, size, flags) {
      const placement = executable.placementIn(region);
      if (!placement) return;
      // Compilers widen an access into a variable's padding, so only its first byte must be inside.
      if (!(masks.get(region.id) ?? maskOf(region, placement))[offset])
        badAccess(warp, lane, "out-of-bounds", region, offset, size, flags);
    },
  };
}

/** A context's checkers. */
export class Checkers {
  readonly #enabled: readonly Checker[];
  /** Present if races are looked for. */
  readonly streams: StreamRaceChecker | undefined;
  readonly #definedness = new Definedness();

  constructor(choice: true | readonly Checker[]) {
    this.#enabled = choice === true ? DEFAULT_CHECKERS : choice;
    const unknown = this.#enabled.find((name) => !ALL_CHECKERS.includes(name));
    if (unknown !== undefined)
      throw new UsageError(`there is no checker "${unknown}"; there are ${ALL_CHECKERS.join(", ")}`);
    this.streams = this.has("races") ? new StreamRaceChecker() : undefined;
  }

  has(checker: Checker): boolean {
    return this.#enabled.includes(checker);
  }

  /** The host has made an array without giving it content. */
  allocated(region: Region): void {
    if (this.has("unwritten")) this.#definedness.forget(region, 0);
  }

  written(region: Region, range: ByteRange): void {
    this.#definedness.hostWrote(region, range);
  }

  observe(grid: Grid, deliver: (found: ThreadFault) => void, isUrgent: boolean): Observer[] {
    const reporter = new Reporter(deliver);
    return [
      this.has("memory") && variableBounds(grid),
      (this.has("uninitialized") || this.has("unwritten")) && this.#definedness.observer(reporter),
      this.has("races") && new RaceChecker(reporter, isUrgent),
      this.streams?.observer(grid, reporter),
      this.has("synchronization") && new SynchronisationChecker(reporter),
    ].filter((observer) => typeof observer === "object");
  }
}

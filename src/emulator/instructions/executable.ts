import { SHARED_WINDOW } from "../../ptx/addresses.ts";
import type { PtxFunction } from "../../ptx/ast.ts";
import { layOutShared } from "../../ptx/shared-layout.ts";
import type { Linked, Placement } from "../machine/launch.ts";
import type { Region } from "../machine/memory.ts";
import type { Executable, Routine } from "../machine/state.ts";
import { decodeRoutine } from "./routine.ts";

/** A whole number of rows of banks, so that guard zones change no bank conflict. */
const GUARD_ZONE_BYTES = 128;

/** Decodes each function when it is first called. */
export class LazyExecutable implements Executable {
  readonly linked: Linked;
  readonly shared: Placement & { readonly dynamicOffset: number };
  readonly routines: Routine[] = [];
  readonly #decoded = new Map<PtxFunction, Routine>();

  constructor(linked: Linked, hasGuardZones: boolean) {
    this.linked = linked;
    this.shared = { id: SHARED_WINDOW, ...layOutShared(linked.sharedVariables, hasGuardZones ? GUARD_ZONE_BYTES : 0) };
  }

  placementIn(region: Region): Placement | undefined {
    return [this.shared, this.linked.globals, this.linked.constants].find(({ id }) => id === region.id);
  }

  routineOf(definition: PtxFunction): Routine {
    let routine = this.#decoded.get(definition);
    if (!routine) {
      routine = decodeRoutine(this, definition, this.routines.length);
      this.routines.push(routine);
      this.#decoded.set(definition, routine);
    }
    return routine;
  }
}

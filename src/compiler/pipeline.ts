/** The passes, in order. Each file says what its pass assumes and leaves. */
import { findStorageBarriers } from "./analysis/barrier-scope.ts";
import type { Kernel } from "./kernel.ts";
import { boundFloats } from "./passes/bound-floats.ts";
import { chooseSchedule } from "./passes/choose-schedule.ts";
import { hideNegations } from "./passes/hide-negations.ts";
import { inferRanges } from "./passes/infer-ranges.ts";
import { keepRounding } from "./passes/keep-rounding.ts";
import { keepSpecialValues } from "./passes/keep-special-values.ts";
import { markWaits } from "./passes/mark-waits.ts";
import { lowerAccesses } from "./passes/memory/lower-accesses.ts";
import { planRegions } from "./passes/memory/plan-regions.ts";
import { normaliseLoops } from "./passes/normalise-loops.ts";
import { promoteMemory } from "./passes/promote-memory.ts";
import { promoteVariables } from "./passes/promote-variables.ts";
import { resolveAddresses } from "./passes/resolve-addresses.ts";
import { shapeFmas } from "./passes/shape-fmas.ts";
import { simplify } from "./passes/simplify.ts";
import { splitWide } from "./passes/split-wide.ts";
import { lowerLockstep } from "./passes/sync/exchange.ts";
import { buildPhaseLoop } from "./passes/sync/phase-loop.ts";
import { typeFloatPhis } from "./passes/type-float-phis.ts";

type Pass = readonly [name: string, run: (kernel: Kernel) => void];

const simplifying: Pass = ["simplify", ({ graph }) => simplify(graph)];
const normalising: Pass = ["normalise-loops", normaliseLoops];

export const passes: readonly Pass[] = [
  ["promote-variables", ({ graph }) => promoteVariables(graph)],
  simplifying,
  ["promote-memory", promoteMemory],
  ["bound-floats", ({ graph }) => boundFloats(graph)],
  normalising,
  ["infer-ranges", ({ graph }) => inferRanges(graph)],
  ["resolve-addresses", resolveAddresses],
  ["shape-fmas", ({ graph, target }) => shapeFmas(graph, target)],
  ["keep-rounding", ({ graph }) => keepRounding(graph)],
  ["keep-special-values", ({ graph }) => keepSpecialValues(graph)],
  ["roll-doubles", ({ graph, options }) => options.extras?.rollDoubles(graph)],
  ["mark-waits", markWaits],
  ["choose-schedule", chooseSchedule],
  ["plan-regions", planRegions],
  [
    "scope-barriers",
    (kernel) => {
      kernel.storageBarriers = findStorageBarriers(kernel);
    },
  ],
  ["lower-accesses", lowerAccesses],
  ["split-wide", ({ graph }) => splitWide(graph)],
  simplifying,
  ["type-float-phis", ({ graph }) => typeFloatPhis(graph)],
  ["hide-negations", ({ graph }) => hideNegations(graph)],
  normalising,
  [
    "lower-waits",
    (kernel) => {
      if (kernel.schedule !== "phases") return lowerLockstep(kernel);
      buildPhaseLoop(kernel);
      normaliseLoops(kernel);
    },
  ],
];

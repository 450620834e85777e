import { computed } from "@preact/signals";
import type { ProfileCounts } from "warploom/emulator";
import { sourcePlace } from "../problems.ts";
import type { Place } from "../project/state.ts";
import { freshOutcome } from "../run/runner.ts";

export interface LineProfile extends ProfileCounts, Place {
  /** Of all the instructions that warps executed. */
  readonly share: number;
}

function rowsOf(of: "CUDA" | "PTX"): LineProfile[] {
  const { profiler, project } = freshOutcome.value ?? {};
  if (!profiler || !project) return [];
  const total = profiler.total.warpInstructions;
  const rows = new Map<string, LineProfile>();
  for (const { place, ...counts } of profiler.lines("ptx")) {
    const at = of === "PTX" ? { file: place.ptxFile, line: place.ptxLine } : sourcePlace(project, place.source);
    if (!at) continue;
    const key = `${at.line} ${at.file}`;
    for (const name of Object.keys(counts) as (keyof ProfileCounts)[]) counts[name] += rows.get(key)?.[name] ?? 0;
    rows.set(key, { ...at, ...counts, share: counts.warpInstructions / total });
  }
  return [...rows.values()];
}

export const profileRows = { CUDA: computed(() => rowsOf("CUDA")), PTX: computed(() => rowsOf("PTX")) };

/** For a file's margin: each line's share of the work, after Profile. */
export function heatOf(file: string): Map<number, number> {
  const rows = freshOutcome.value?.mode === "Profile" ? [...profileRows.CUDA.value, ...profileRows.PTX.value] : [];
  return new Map(rows.filter((row) => row.file === file).map(({ line, share }) => [line, share]));
}

/** All that is known to be wrong with the project as it stands. */
import { computed, useComputed } from "@preact/signals";
import type { Underline } from "../../code/underlines.ts";
import { freshBuild } from "../build/builder.ts";
import { inspection } from "../build/inspection.ts";
import { launchProblems } from "../launch/state.ts";
import { distinct, type Problem } from "../problems.ts";
import { compilesAlike } from "../project/project.ts";
import { project } from "../project/state.ts";
import { freshOutcome } from "./runner.ts";

const freshInspection = computed(() =>
  inspection.value && compilesAlike(inspection.value.build.project, project.value) ? inspection.value : undefined,
);

export const problems = computed((): Problem[] => {
  const found = [freshOutcome, freshBuild, freshInspection].flatMap(({ value }) => value?.problems ?? []);
  return distinct([...found, ...launchProblems.value]);
});

/** `name` must stay the same for as long as the component lives. */
export function useUnderlines(name: string): Underline[] {
  return useComputed(() =>
    problems.value.flatMap(({ places, message, severity }) =>
      places.filter(({ file }) => file === name).map((place) => ({ ...place, message, severity })),
    ),
  ).value;
}

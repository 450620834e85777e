/** The open project's launch file. */
import { computed } from "@preact/signals";
import { type LaunchFile, type LaunchSpec, parseLaunchFile } from "warploom/launch";
import { inspection } from "../build/inspection.ts";
import { say } from "../notices.tsx";
import { fromLaunchFileError, type Problem } from "../problems.ts";
import { LAUNCH_FILE } from "../project/project.ts";
import { edit, generation, kind, project } from "../project/state.ts";
import { fitLaunches } from "./fit.ts";
import { formatLaunchFile } from "./format.ts";
import { findMismatches } from "./mismatches.ts";
import type { KernelOutline } from "./outline.ts";

const text = computed(() => project.value.launch);

export const launchFile = computed((): { file?: LaunchFile; error?: unknown } => {
  try {
    return { file: text.value ? parseLaunchFile(text.value, LAUNCH_FILE) : { launches: [] } };
  } catch (error) {
    return { error };
  }
});

export const launchProblems = computed((): Problem[] => {
  if (kind.value === "program") return [];
  const { file, error } = launchFile.value;
  if (!file) return [fromLaunchFileError(error)];
  const mismatches = findMismatches(file, inspection.value?.kernels ?? []);
  return mismatches.map((message) => ({ message, severity: "warning", places: [] }));
});

let fitted: { readonly generation: number; readonly kernels: readonly KernelOutline[] } | undefined;

/** Fits the launches to the kernels of a new build. */
export function followKernels(kernels: readonly KernelOutline[]): void {
  const { file } = launchFile.peek();
  if (!file || kernels.length === 0) return;
  const before = fitted?.generation === generation.peek() ? fitted.kernels : undefined;
  fitted = { generation: generation.peek(), kernels };
  const next = fitLaunches(file, kernels, before);
  const contentOf = ({ buffers = {}, launches }: LaunchFile): string =>
    JSON.stringify([buffers, launches], (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value,
    );
  if (contentOf(next) === contentOf(file)) return;
  const launch = text.peek();
  edit({ launch: formatLaunchFile(next) });
  const isKept = ({ kernel, block }: LaunchSpec): boolean =>
    next.launches.some((each) => each.kernel === kernel && `${each.block}` === `${block}`);
  const hasLostBuffer = Object.keys(file.buffers ?? {}).some((name) => !Object.hasOwn(next.buffers ?? {}, name));
  if (hasLostBuffer || !file.launches.every(isKept))
    say(`The launch has changed to fit ${next.launches[0].kernel}.`, {
      label: "Undo",
      onClick: () => edit({ launch }),
    });
}

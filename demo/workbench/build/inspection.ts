/** What kernels a build has, and what is wrong with its PTX. */
import { signal } from "@preact/signals";
import { isCalled, titleOf } from "../../code/kernels.ts";
import { Translator } from "../../code/translator.ts";
import { type KernelOutline, outlineOf } from "../launch/outline.ts";
import { fromPtxDiagnostic, type Problem } from "../problems.ts";
import { cudaOf } from "../project/project.ts";
import type { Build } from "./compile.ts";

export interface Inspection {
  readonly build: Build;
  readonly kernels: readonly KernelOutline[];
  readonly problems: readonly Problem[];
}

export const inspection = signal<Inspection | undefined>(undefined);

const translator = new Translator();
let underWay: { readonly build: Build; readonly result: Promise<Inspection | undefined> } | undefined;

async function examine(build: Build): Promise<Inspection | undefined> {
  const cuda = cudaOf(build.project);
  const [kernels, problems]: [KernelOutline[], Problem[]] = [[], []];
  for (const { file, ptx } of build.modules) {
    const found = await translator.translate({ ptx, launches: [] });
    if (!found) return undefined;
    kernels.push(...found.kernels.map((kernel) => outlineOf(kernel, ptx, cuda)));
    problems.push(...found.diagnostics.map((diagnostic) => fromPtxDiagnostic(build, { ...diagnostic, file })));
    if (found.failure) problems.push({ message: found.failure, severity: "error", places: [] });
    // By itself, one file of several may lack what the others define.
    if (build.modules.length > 1) continue;
    for (const diagnostic of found.kernels.flatMap(({ unsupported }) => unsupported))
      problems.push({ ...fromPtxDiagnostic(build, { ...diagnostic, file }), severity: "warning" });
  }
  inspection.value = { build, kernels, problems };
  return inspection.value;
}

/** Gives nothing if it is cancelled or overtaken. */
export function inspect(build: Build): Promise<Inspection | undefined> {
  if (underWay?.build !== build) underWay = { build, result: examine(build) };
  return underWay.result;
}

export function cancelInspection(): void {
  translator.cancel();
  underWay = undefined;
}

/** A kernel's name as people know it. */
export function displayName(name: string): string {
  const kernel = inspection.value?.kernels.find((each) => isCalled(each, name));
  return kernel ? titleOf(kernel) : name;
}

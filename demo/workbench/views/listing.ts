/** The PTX and WGSL that go with the file on show, and which of their lines belong together. */
import { computed, effect, signal } from "@preact/signals";
import { cudaLinesOf, linkedLines, type Pane, readersOf } from "../../code/line-links.ts";
import type { Translated, TranslationRequest } from "../../code/translate.ts";
import { Translator } from "../../code/translator.ts";
import { lastGoodBuild } from "../build/builder.ts";
import { focus } from "../debug/session.ts";
import { launchFile } from "../launch/state.ts";
import { compilesAlike, isCode, isPtx } from "../project/project.ts";
import { activeFile, cursor, kind, project } from "../project/state.ts";
import { outcome, runningBuild } from "../run/runner.ts";
import { baseline } from "../run/settings.ts";

/** What the cursor calls the WGSL pane. No file can have this name. */
export const WGSL_FILE = "/wgsl";
/** For a kernel that has not been launched yet. */
const USUAL_BLOCK = [128];

const shownBuild = computed(() => runningBuild.value ?? lastGoodBuild.value);
export const isListingFresh = computed(
  () => shownBuild.value && compilesAlike(shownBuild.value.project, project.value),
);

const activeName = computed(() => activeFile.value.name);

export const shownModule = computed(() => {
  const modules = shownBuild.value?.modules ?? [];
  const wanted = [focus.value?.thread.place?.ptxFile, `${activeName.value}.ptx`, activeName.value];
  return wanted.flatMap((name) => modules.filter(({ file }) => file === name)).at(0) ?? modules.at(0);
});

export const sourceName = computed(() => {
  const isSource = (name: string): boolean => isCode(name) && !isPtx(name);
  return [activeName.value, ...project.value.files.map(({ name }) => name)].find(isSource) ?? "";
});

const ptx = computed(() => shownModule.value?.ptx ?? "");
const cudaLines = computed(() => cudaLinesOf(ptx.value, sourceName.value));
const readers = computed(() => readersOf(ptx.value));

const translation = signal<{ ptx: string; result: Translated } | undefined>(undefined);
export const translated = computed(() => (translation.value?.ptx === ptx.value ? translation.value.result : undefined));

export const linked = computed((): Record<Pane, number[]> => {
  const panes: readonly [string | undefined, Pane][] = [
    [sourceName.value, "CUDA"],
    [shownModule.value?.file, "PTX"],
    [WGSL_FILE, "WGSL"],
  ];
  const { file = "", line = 0 } = cursor.value ?? {};
  const pane = panes.find(([name]) => name === file)?.[1];
  const maps = { cudaLines: cudaLines.value, readers: readers.value, ptxLines: translated.value?.ptxLines ?? [] };
  return linkedLines(maps, pane && isListingFresh.value ? { pane, line } : undefined);
});

/** As text, so that an edit which leaves it the same translates nothing. */
const request = computed(() => {
  const launches = (kind.value === "program" ? outcome.value?.launches : launchFile.value.file?.launches) ?? [];
  const shapes = new Map(launches.toReversed().map(({ kernel, block, shared }) => [kernel, { kernel, block, shared }]));
  return JSON.stringify({ launches: [...shapes.values()], otherBlock: USUAL_BLOCK, baseline: baseline.value });
});

const translator = new Translator();

/** Keeps `translated` up to date until the result is called. */
export function keepTranslating(): () => void {
  return effect(() => {
    const wanted: TranslationRequest = { ...JSON.parse(request.value), ptx: ptx.value };
    if (!wanted.ptx) return;
    translator.translate(wanted).then((result) => {
      if (result) translation.value = { ptx: wanted.ptx, result };
    });
  });
}

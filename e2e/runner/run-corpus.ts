import type { Adapter } from "../support/adapters.ts";
import type { CorpusFile } from "../support/corpus.ts";
import type { Imitated } from "../support/quirks.ts";
import { type Remote, startWorker, withTimeLimit } from "../support/remote.ts";
import { type Browser, startBrowser } from "../support/remote-browser.ts";
import type { Check, Verdict } from "./check-file.ts";
import pageCode from "./page.ts?page";

/** Where and how the files run. */
export interface Setting {
  readonly adapter: Adapter | "emulator";
  readonly browser?: Browser;
  readonly deno?: boolean;
  readonly imitate?: readonly Imitated[];
  readonly baseline?: boolean;
  readonly generalForms?: boolean;
  readonly subgroupMatrices?: boolean;
  readonly sanitize?: boolean;
}

export interface RunOptions {
  readonly jobs: number;
  /** Seconds a file. */
  readonly timeout: number;
  readonly repeat: number;
  /** Seconds after which no more files are started. */
  readonly budget?: number;
  readonly quiet?: boolean;
  readonly verbose?: boolean;
}

function describe({
  adapter,
  browser,
  deno,
  imitate,
  baseline,
  generalForms,
  subgroupMatrices,
  sanitize,
}: Setting): string {
  const flags = [
    baseline && "--baseline",
    generalForms && "--general-forms",
    subgroupMatrices && "--subgroup-matrices",
    sanitize && "--sanitize",
  ];
  return [
    adapter,
    browser && `in ${browser}`,
    deno && "in Deno",
    imitate && `imitating ${imitate.join(" and ")}`,
    ...flags,
  ]
    .filter(Boolean)
    .join(" ");
}

async function start({ adapter, browser, deno }: Setting): Promise<Remote<Check, Verdict>> {
  const driver = adapter === "emulator" ? undefined : adapter;
  return browser ? startBrowser(browser, driver ?? "swiftshader", pageCode) : startWorker(driver, deno);
}

function checkFor({ name, folder, ptx }: CorpusFile, setting: Setting, repeat: number): Check {
  const { adapter, imitate, baseline, generalForms, subgroupMatrices, sanitize } = setting;
  const device = adapter === "emulator" ? "emulator" : "webgpu";
  return {
    folder,
    ptx,
    device,
    imitate,
    baseline,
    generalForms,
    subgroupMatrices,
    sanitize,
    repeat,
    exact: name.includes("f32exact-"),
  };
}

/** Prints a line for each file and one for all. Returns whether all passed. */
export async function runCorpus(files: readonly CorpusFile[], setting: Setting, options: RunOptions): Promise<boolean> {
  const secondsSince = (time: number): string => ((performance.now() - time) / 1000).toFixed(1);
  const began = performance.now();
  const waiting = [...files];
  let device = "no device";
  let passed = 0;

  const next = (): CorpusFile | undefined =>
    performance.now() - began < (options.budget ?? Number.POSITIVE_INFINITY) * 1000 ? waiting.shift() : undefined;

  const work = async (): Promise<void> => {
    let remote: Remote<Check, Verdict> | undefined;
    for (let file = next(); file; file = next()) {
      remote ??= await start(setting);
      const fileBegan = performance.now();
      let problem: string;
      try {
        const check = { ...checkFor(file, setting, options.repeat), text: await file.compile?.() };
        const verdict = await withTimeLimit(remote.send(check), options.timeout);
        device = verdict.device;
        const { differences } = verdict;
        const more = differences.length > 1 && !options.verbose ? ` (and ${differences.length - 1} more)` : "";
        problem = differences.join(`${more}\n`);
      } catch (error) {
        problem = (error as Error).message;
        // It may have crashed, or be stuck in a kernel.
        await remote.close();
        remote = undefined;
      }
      if (!problem) passed++;
      const detail = options.verbose ? problem.replaceAll("\n", "\n      ") : problem.split("\n")[0].slice(0, 300);
      const line = `${problem ? "FAIL" : "ok  "} ${secondsSince(fileBegan).padStart(5)} s  ${file.name}  ${detail}`;
      if (problem || !options.quiet) console.log(line.trimEnd());
    }
    await remote?.close();
  };
  await Promise.all(Array.from({ length: options.jobs }, work));

  const tried = files.length - waiting.length;
  console.log(`${passed} of ${tried} passed on ${describe(setting)} (${device}) in ${secondsSince(began)} s`);
  if (waiting.length > 0) console.log(`${waiting.length} files, from ${waiting[0].name} on, did not fit in the budget`);
  return passed === tried;
}

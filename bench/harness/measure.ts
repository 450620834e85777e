import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Adapter } from "../../e2e/support/adapters.ts";
import { type Remote, startWorker, withTimeLimit } from "../../e2e/support/remote.ts";
import { startBrowser } from "../../e2e/support/remote-browser.ts";
import { type NativeCase, startNative } from "./native.ts";
import pageCode from "./page.ts?page";
import type { Host, Row } from "./report.ts";
import type { Step, StepResult } from "./timed-case.ts";

export interface MeasureOptions {
  readonly hosts: readonly Host[];
  readonly adapter: Adapter;
  readonly native: boolean;
  readonly baseline?: boolean;
  readonly captured?: boolean;
  /** Seconds a step. */
  readonly timeout: number;
}

/** A case that has run and been checked on each host, and waits with its memory in place to be timed. */
export interface ReadyCase {
  time(): Promise<Row[]>;
  close(): Promise<void>;
}

interface Contestant {
  readonly row: Row;
  /** Absent when it could not run. */
  readonly remote?: Remote<Step, StepResult>;
}

const causeOf = (error: unknown): string => (error as Error).message.split("\n").slice(0, 12).join("\n    ");

async function enter(
  row: Row,
  prepare: Step,
  native: NativeCase | undefined,
  options: MeasureOptions,
): Promise<Contestant> {
  const remote: Remote<Step, StepResult> =
    row.host === "node" ? startWorker(options.adapter) : await startBrowser("chromium", options.adapter, pageCode);
  try {
    const [{ device, firstResultMs }, nativeDevice] = await withTimeLimit(
      Promise.all([remote.send(prepare), native?.device]),
      options.timeout,
    );
    const verdict =
      native && (await remote.send({ step: "compare", nativeFolder: native.folder, captured: options.captured }));
    return { remote, row: { ...row, device, firstResultMs, nativeDevice, problem: verdict?.differences?.[0] } };
  } catch (error) {
    await remote.close();
    return { row: { ...row, problem: causeOf(error) } };
  }
}

async function timeOne({ row, remote }: Contestant, nativeMs: number | undefined, seconds: number): Promise<Row> {
  try {
    const ms = remote && (await withTimeLimit(remote.send({ step: "time" }), seconds)).ms;
    return { ...row, ms, nativeMs, ratio: ms && nativeMs && ms / nativeMs };
  } catch (error) {
    await remote?.close();
    return { ...row, nativeMs, problem: causeOf(error) };
  }
}

export async function prepareCase(folder: string, options: MeasureOptions): Promise<ReadyCase> {
  const { baseline, timeout } = options;
  const launchFile = baseline && existsSync(join(folder, "baseline.json")) ? "baseline.json" : "case.json";
  const native = options.native ? startNative(join(folder, launchFile)) : undefined;
  const nativeRuns = native && withTimeLimit(native.device, timeout).then(Boolean, () => false);
  const prepare: Step = { step: "prepare", folder, launchFile, baseline };
  const contestants = await Promise.all(
    options.hosts.map((host) => enter({ case: basename(folder), host }, prepare, native, options)),
  );
  const timesNative = await nativeRuns;
  return {
    async time() {
      const nativeMs = timesNative ? await native?.time() : undefined;
      const rows: Row[] = [];
      for (const contestant of contestants) rows.push(await timeOne(contestant, nativeMs, timeout));
      return rows;
    },
    async close() {
      native?.close();
      await Promise.all(contestants.map(({ remote }) => remote?.close()));
    },
  };
}

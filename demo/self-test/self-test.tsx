import "../styles/self-test.css";
import { signal, useSignal } from "@preact/signals";
import { Check, Copy, Download, Play, Square } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { currentDevice } from "../app/device.ts";
import { route } from "../app/route.ts";
import { Button, Segmented } from "../ui/controls.tsx";
import { Empty } from "../ui/feedback.tsx";
import { download } from "../ui/files.ts";
import { plural } from "../ui/format.ts";
import { findCases, type TestCase } from "./cases.ts";
import { failuresOf, reportOf, shortProblems, summaryOf } from "./report.ts";
import { SelfTestRun } from "./run.ts";

const limitChoices = ["Device's limits", "Baseline"] as const;

/** The last report outlives a visit to another page. */
const lastRun = signal<SelfTestRun | undefined>(undefined);

function stateOf(run: SelfTestRun | undefined, testCase: TestCase): string {
  const outcome = run?.outcomes.value.find(({ name }) => name === testCase.name);
  if (outcome) return outcome.problems.length > 0 ? "failed" : "passed";
  return run?.current?.name === testCase.name && !run.ending.value ? "running" : "not run";
}

function Cases({ cases, run }: { readonly cases: readonly TestCase[]; readonly run?: SelfTestRun }): VNode {
  return (
    <dl class="cases">
      {[...new Set(cases.map(({ group }) => group))].map((title) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd>
            {cases
              .filter(({ group }) => group === title)
              .map((testCase) => {
                const state = stateOf(run, testCase);
                const label = `${testCase.name}: ${state}`;
                return <span key={testCase.name} role="img" aria-label={label} title={label} data-state={state} />;
              })}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Failures({ run }: { readonly run: SelfTestRun }): VNode {
  return (
    <ul class="failures" aria-label="Failures">
      {failuresOf(run).map((failure) => (
        <li key={failure.name}>
          <h3>{failure.name}</h3>
          <pre>{shortProblems(failure).join("\n")}</pre>
        </li>
      ))}
    </ul>
  );
}

function Report({ run }: { readonly run?: SelfTestRun }): VNode {
  const report = run && reportOf(run);
  const copied = useSignal("");
  const save = (): void => download("warploom-self-test.txt", report ?? "");
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(`\`\`\`\n${report}\n\`\`\`\n`);
    copied.value = report ?? "";
  };
  const isCopied = copied.value === report;
  return (
    <section class="panel report" aria-label="Report">
      <header>
        <h3>Report</h3>
        <div class="row">
          <Button icon={Download} label="Save" iconOnly disabled={!run} onClick={save} />
          <Button
            icon={isCopied ? Check : Copy}
            label={isCopied ? "Copied" : "Copy"}
            disabled={!run}
            onClick={() => void copy().catch(save)}
          />
        </div>
      </header>
      {report ? (
        <pre>{report}</pre>
      ) : (
        <Empty>The report names your browser and GPU, and what went wrong. Nothing is sent anywhere.</Empty>
      )}
    </section>
  );
}

export function SelfTest(): VNode {
  const { detail } = route.value;
  const chosen = useMemo(() => findCases(detail), [detail]);
  const limits = useSignal<(typeof limitChoices)[number]>(limitChoices[0]);
  useEffect(() => () => lastRun.value?.stop(), []);
  const run = lastRun.value;
  const isRunning = run !== undefined && !run.ending.value;
  const cases = run?.cases ?? chosen;
  const start = (): void => {
    lastRun.value = new SelfTestRun(chosen, { device: currentDevice().name, baseline: limits.value === "Baseline" });
  };
  return (
    <main class="self-test">
      <div class="intro">
        <h1>
          Does your GPU give <em>NVIDIA's answers?</em>
        </h1>
        <p>
          This page runs {plural(chosen.length, "test program")} on your device, and compares what they compute with the
          results of NVIDIA hardware. If one fails, please paste the report into a bug report.
        </p>
      </div>
      <section class="panel trial" aria-label="Cases">
        <div class="row">
          {isRunning ? (
            <Button icon={Square} label="Stop" primary onClick={() => run.stop()} />
          ) : (
            <Button icon={Play} label="Run" primary disabled={chosen.length === 0} onClick={start} />
          )}
          <Segmented
            label="Limits"
            options={limitChoices}
            value={limits.value}
            onChange={(choice) => {
              limits.value = choice;
            }}
          />
        </div>
        <div role="status">
          <h2>{run ? summaryOf(run) : "Not run yet"}</h2>
          <small>{run ? (run.ending.value ?? run.current?.name) : "It can take several minutes."}</small>
        </div>
        <progress aria-label="Progress" max={cases.length} value={run?.outcomes.value.length ?? 0} />
        <Cases cases={cases} run={run} />
        {run && <Failures run={run} />}
      </section>
      <Report run={run} />
    </main>
  );
}

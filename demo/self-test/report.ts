import { version } from "../../package.json";
import { formatTime } from "../ui/format.ts";
import type { Outcome, SelfTestRun } from "./run.ts";

const MAX_PROBLEMS = 3;
const MAX_PROBLEM_LENGTH = 500;
const SLOWEST = 5;

export const failuresOf = ({ outcomes }: SelfTestRun): Outcome[] =>
  outcomes.value.filter(({ problems }) => problems.length > 0);

export function summaryOf(run: SelfTestRun): string {
  const [tried, failed] = [run.outcomes.value.length, failuresOf(run).length];
  const left = run.cases.length - tried;
  return `${tried - failed} passed, ${failed} failed${left > 0 ? `, ${left} not run` : ""}`;
}

/** Few and short enough for a bug report, even when every case fails. */
export function shortProblems({ problems }: Outcome): string[] {
  const shown = problems.slice(0, MAX_PROBLEMS).map((problem) => problem.slice(0, MAX_PROBLEM_LENGTH));
  return problems.length > MAX_PROBLEMS ? [...shown, `and ${problems.length - MAX_PROBLEMS} more`] : shown;
}

export function reportOf(run: SelfTestRun): string {
  const slowest = run.outcomes.value.toSorted((a, b) => b.ms - a.ms).slice(0, SLOWEST);
  const failures = failuresOf(run).map((failure) =>
    [`FAIL ${failure.name}`, ...shortProblems(failure)].join("\n").replaceAll("\n", "\n  "),
  );
  return [
    `Warploom ${version} self-test\n${run.ending.value ?? "Running"}: ${summaryOf(run)}`,
    ...failures,
    `Browser: ${navigator.userAgent}`,
    ...run.description.value,
    `Slowest: ${slowest.map(({ name, ms }) => `${name} ${formatTime(ms)}`).join(", ")}`,
  ].join("\n\n");
}

import { Bug, CircleCheck, CircleX, TriangleAlert } from "lucide-preact";
import type { VNode } from "preact";
import { Button } from "../../ui/controls.tsx";
import { Empty } from "../../ui/feedback.tsx";
import { formatCount, plural } from "../../ui/format.ts";
import { freshBuild } from "../build/builder.ts";
import { locationOf } from "../debug/session.ts";
import type { Problem, ProblemPlace } from "../problems.ts";
import { kind, project } from "../project/state.ts";
import { problems } from "../run/findings.ts";
import { isAllClear, type Outcome, streamsOf } from "../run/outcome.ts";
import { freshOutcome, outcome, run, running } from "../run/runner.ts";
import { loopBudget, raiseLoopBudget } from "../run/settings.ts";
import { PlaceLink } from "./place-link.tsx";

function Party({ place }: { readonly place: ProblemPlace }): VNode {
  const { by } = place;
  return (
    <div class="row">
      <PlaceLink place={place} />
      {by && (
        <small>
          block ({by.block.join(", ")}), thread ({by.thread.join(", ")})
        </small>
      )}
      {by?.launch && (
        <Button
          icon={Bug}
          label="Debug this thread"
          onClick={() => run("Debug", { target: by, at: locationOf(place) })}
        />
      )}
    </div>
  );
}

function Entry({ problem: { message, severity, kind, places } }: { readonly problem: Problem }): VNode {
  const Icon = severity === "error" ? CircleX : TriangleAlert;
  const runLonger = (): void => {
    raiseLoopBudget();
    run(outcome.value?.mode ?? "Run");
  };
  return (
    <li data-severity={severity}>
      <Icon size={15} aria-label={severity} />
      <p>{message}</p>
      {places.map((place, index) => (
        <Party key={index} place={place} />
      ))}
      {kind === "loop-budget" && loopBudget.value && (
        <div class="row">
          <small>The budget is {formatCount(loopBudget.value)} iterations for each thread.</small>
          <Button label="Raise it and run again" onClick={runLonger} />
        </div>
      )}
    </li>
  );
}

/** Nothing here says that all is well unless the checkers saw the code as it stands run to its end. */
function Verdict({ result }: { readonly result: Outcome }): VNode | null {
  const { status, launchCount = 0, exitStatus, problems: found, device } = result;
  if (found.length > 0 || !device) return null;
  if (isAllClear(result)) {
    const code = kind.value === "ptx" ? " of the PTX" : "";
    return (
      <p class="verdict good" role="status">
        <CircleCheck size={16} aria-hidden />
        The checkers found nothing wrong in {plural(launchCount, "launch", "launches")}
        {code}, on this input.
        {streamsOf(result).length > 0 && " They do not look for a missing wait for a stream."}
      </p>
    );
  }
  const unfinished =
    status === "failed" && `The program failed with status ${exitStatus}, so the check is not complete.`;
  return (
    <p class="verdict" role="status">
      <TriangleAlert size={16} aria-hidden />
      {launchCount === 0 ? "No kernel ran, so nothing was checked." : unfinished} The console has what was printed.
    </p>
  );
}

export function ProblemsView(): VNode {
  const checked = freshOutcome.value?.mode === "Check" && freshOutcome.value.device ? freshOutcome.value : undefined;
  const log = freshBuild.value?.log;
  if (problems.value.length === 0 && !checked) {
    if (running.value) return <Empty>Running…</Empty>;
    const hasChanged = outcome.value?.mode === "Check" && !freshOutcome.value;
    return (
      <Empty>
        {hasChanged ? `${project.value.name} has changed since it was checked.` : "This code has not been checked."}{" "}
        Check looks for races, bad addresses, uninitialised memory and broken barriers.
      </Empty>
    );
  }
  return (
    <div class="scroller">
      {checked && <Verdict result={checked} />}
      <ol class="problems" aria-label="Problems">
        {problems.value.map((problem, index) => (
          <Entry key={index} problem={problem} />
        ))}
      </ol>
      {log && (
        <details class="log">
          <summary>All that the compiler said</summary>
          <pre>{log}</pre>
        </details>
      )}
    </div>
  );
}

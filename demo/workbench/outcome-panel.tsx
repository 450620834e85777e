import "../styles/outcome.css";
import type { VNode } from "preact";
import { Tabs } from "../ui/controls.tsx";
import { Empty } from "../ui/feedback.tsx";
import { Timeline } from "../ui/timeline.tsx";
import { DebuggerView } from "./debugger-view.tsx";
import { stop } from "./debugging.ts";
import { ProfileView } from "./profile-view.tsx";
import { ResultsView } from "./results-view.tsx";
import { freshOutcome, outcome, printed, problems, running, view, views } from "./runner.ts";
import { cursor, displayName } from "./session.ts";

function ProblemList(): VNode {
  return (
    <ol class="entries scroller" aria-label="Problems">
      {problems.value.map(({ message, places: [place] }, index) => (
        <li key={index}>
          {place && place.pane !== "JSON" ? (
            <button
              type="button"
              onClick={() => {
                cursor.value = { pane: place.pane === "CUDA" ? "CUDA" : "PTX", line: place.line };
              }}
            >
              {place.pane} {place.line}
            </button>
          ) : (
            <span />
          )}
          <pre>{message}</pre>
        </li>
      ))}
    </ol>
  );
}

function Body(): VNode {
  const { buffers, file, trace, mode, status } = outcome.value ?? {};
  const waiting = (advice: string): VNode => <Empty>{running.value ? "Running…" : advice}</Empty>;
  switch (view.value) {
    case "Results":
      if (file && buffers?.length) return <ResultsView file={file} buffers={buffers} />;
      return waiting(buffers ? "This launch has no buffers." : "Run the kernel to see its buffers.");
    case "Output":
      if (printed.value) return <pre class="output scroller">{printed.value}</pre>;
      return waiting("What a kernel prints with printf appears here.");
    case "Problems":
      if (problems.value.length > 0) return <ProblemList />;
      if (mode === "Check" && status === "finished") return <Empty>The checkers found nothing wrong.</Empty>;
      return waiting("No problems so far. Check looks for races, bad accesses and broken barriers.");
    case "Profile":
      if (freshOutcome.value?.profiler) return <ProfileView />;
      return waiting("Profile counts each line's instructions, divergence, bank conflicts and coalescing.");
    case "Debugger":
      if (stop.value) return <DebuggerView stop={stop.value} />;
      return waiting("Debug stops at your breakpoints or, with none, at the kernel's first instruction.");
    case "Timeline":
      if (!trace) return waiting("Run the kernel to see when each command ran, and in which batch.");
      return (
        <div class="output scroller">
          <Timeline trace={trace} nameOf={displayName} />
        </div>
      );
  }
}

export function OutcomePanel(): VNode {
  const counts = { Problems: problems.value.length, Output: printed.value.match(/.*\n|.+/g)?.length };
  return (
    <section class="panel" aria-label="Outcome">
      <header>
        <Tabs
          label="Outcome"
          options={views}
          value={view.value}
          counts={counts}
          onChange={(chosen) => {
            view.value = chosen;
          }}
        />
      </header>
      <Body />
    </section>
  );
}

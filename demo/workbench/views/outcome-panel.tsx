import "../../styles/outcome.css";
import type { VNode } from "preact";
import { Tabs } from "../../ui/controls.tsx";
import { Empty } from "../../ui/feedback.tsx";
import { DebuggerView } from "../debug/debugger-view.tsx";
import { problems } from "../run/findings.ts";
import { freshOutcome, outcome, running } from "../run/runner.ts";
import { ConsoleView } from "./console-view.tsx";
import { MemoryView, resultBuffers } from "./memory-view.tsx";
import { ProblemsView } from "./problems-view.tsx";
import { ProfileView } from "./profile-view.tsx";
import { TimelineView } from "./timeline-view.tsx";
import { view, views } from "./view.ts";

function Waiting({ advice }: { readonly advice: string }): VNode {
  const hasChanged = outcome.value && !freshOutcome.value;
  return (
    <Empty>
      {running.value ? "Running…" : `${hasChanged ? "The project has changed since it ran. " : ""}${advice}`}
    </Empty>
  );
}

function Body(): VNode {
  const { trace, launches, launchCount, profiler } = freshOutcome.value ?? {};
  switch (view.value) {
    case "Console":
      return <ConsoleView />;
    case "Problems":
      return <ProblemsView />;
    case "Debugger":
      return <DebuggerView />;
    case "Memory":
      if (resultBuffers.value.length > 0) return <MemoryView />;
      return (
        <Waiting
          advice={
            launches
              ? "The run used no device memory."
              : "Run shows device memory here, as a table, a plot or an image."
          }
        />
      );
    case "Profile":
      if (profiler?.total.warpInstructions) return <ProfileView total={profiler.total} />;
      if (profiler && !launchCount) return <Empty>No kernel ran, so there is nothing to profile.</Empty>;
      return <Waiting advice="Profile counts each line's instructions, divergence, bank conflicts and coalescing." />;
    case "Timeline":
      if (trace && launches) return <TimelineView {...{ trace, launches }} />;
      return <Waiting advice="Run shows here when each copy and launch ran, and on which stream." />;
  }
}

export function OutcomePanel(): VNode {
  return (
    <section class="panel outcome" aria-label="Outcome">
      <header>
        <Tabs
          label="Outcome"
          options={views}
          value={view.value}
          counts={{ Problems: problems.value.length }}
          onChange={(chosen) => {
            view.value = chosen;
          }}
        />
      </header>
      <Body />
    </section>
  );
}

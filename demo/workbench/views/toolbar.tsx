import { Bug, Download, FolderOpen, Gauge, GraduationCap, Link, Play, ShieldCheck, Square } from "lucide-preact";
import type { VNode } from "preact";
import { Button } from "../../ui/controls.tsx";
import { TextField } from "../../ui/fields.tsx";
import { formatTime, plural } from "../../ui/format.ts";
import { compiling } from "../build/builder.ts";
import { focus } from "../debug/session.ts";
import { downloadProject, share } from "../documents.ts";
import { edit, generation, project } from "../project/state.ts";
import { answer } from "../run/console.ts";
import { freshOutcome, halt, progress, run, running } from "../run/runner.ts";
import { showLibrary } from "./library.tsx";

function describeActivity(): string {
  if (focus.value) return "Paused";
  if (answer.value) return "Waiting for input";
  if (compiling.value) return compiling.value.step;
  if (running.value) return "Running";
  const { status, ms = 0, launchCount = 0, device } = freshOutcome.value ?? {};
  if (status !== "finished") return status === "failed" ? "Failed" : status === "stopped" ? "Stopped" : "";
  return launchCount > 0
    ? `Ran ${plural(launchCount, "launch", "launches")} in ${formatTime(ms)} on ${device}`
    : "Ran, and launched no kernel";
}

function Activity(): VNode {
  const step = compiling.value;
  const isBusy = (running.value || step) && !focus.value && !answer.value;
  return (
    <div class="activity">
      {(running.value || step) && <Button icon={Square} label="Stop" onClick={halt} />}
      {isBusy && <progress aria-label="Progress" value={step ? step.done / step.total || undefined : progress.value} />}
      <output aria-label="Activity">{describeActivity()}</output>
    </div>
  );
}

export function Toolbar(): VNode {
  return (
    <>
      <div class="row project-bar">
        <Button
          icon={FolderOpen}
          label="Projects"
          hint="Start, open or download a project"
          onClick={() => showLibrary("Projects")}
        />
        <Button icon={GraduationCap} label="Lessons" onClick={() => showLibrary("Lessons")} />
        <TextField
          key={generation.value}
          label="Project name"
          value={project.value.name}
          onChange={(name) => edit({ name: name || "Untitled" })}
        />
        <Button icon={Download} label="Download the project" iconOnly onClick={() => downloadProject(project.value)} />
        <Button icon={Link} label="Share" hint="Copy a link that holds the project" iconOnly onClick={share} />
      </div>
      <div class="row run-bar">
        <Button icon={Play} label="Run" primary hint="Ctrl+Enter" onClick={() => run("Run")} />
        <Button icon={ShieldCheck} label="Check" hint="Look for races and bad accesses" onClick={() => run("Check")} />
        <Button icon={Gauge} label="Profile" hint="Count what each line costs" onClick={() => run("Profile")} />
        <Button icon={Bug} label="Debug" hint="Step through the kernels" onClick={() => run("Debug")} />
        <Activity />
      </div>
    </>
  );
}

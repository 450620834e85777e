import "../styles/workbench.css";
import { Bug, FolderOpen, Gauge, Link, Play, ShieldCheck, Square, X } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { route } from "../app/route.ts";
import { Button, FileButton, Select } from "../ui/controls.tsx";
import { Notice } from "../ui/feedback.tsx";
import { useDroppedFiles } from "../ui/files.ts";
import { formatTime } from "../ui/format.ts";
import { CodePanes } from "./code-panes.tsx";
import { resume, stop } from "./debugging.ts";
import { keepDraft, message, openDraft, openExample, openFiles, openLink, share } from "./documents.ts";
import { examples } from "./examples.ts";
import { LaunchPanel } from "./launch-panel.tsx";
import { OutcomePanel } from "./outcome-panel.tsx";
import { halt, outcome, progress, run, running } from "./runner.ts";
import { buildOnEdits, compiling, generation, held, project } from "./session.ts";

function onShortcut(event: KeyboardEvent): void {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    // A field of the form gives up what was typed only when it changes.
    if (event.target instanceof HTMLInputElement) event.target.dispatchEvent(new Event("change"));
    run("Run");
  } else if (stop.value && event.key === "F8") resume("continue");
  else if (stop.value && event.key === "F10") resume(event.shiftKey ? "instruction" : "over");
  else return;
  event.preventDefault();
}

function describeActivity(): string {
  if (compiling.value) return `Compiling with ${compiling.value}`;
  if (running.value) return stop.value ? "Paused" : "Running";
  const { status, ms = 0, device } = outcome.value ?? {};
  if (status === "finished") return `Ran in ${formatTime(ms)} on ${device}`;
  return status === "failed" ? "Failed" : status === "stopped" ? "Stopped" : "";
}

function Activity(): VNode {
  const isBusy = (running.value && !stop.value) || compiling.value;
  return (
    <div class="activity">
      {(running.value || compiling.value) && <Button icon={Square} label="Stop" onClick={halt} />}
      {isBusy && <progress aria-label="Progress" value={compiling.value ? undefined : progress.value} />}
      <output aria-label="Activity">{describeActivity()}</output>
    </div>
  );
}

function Toolbar(): VNode {
  const { cuda, ptx } = project.value;
  const example = Object.keys(examples).find((name) => examples[name].cuda === cuda && examples[name].ptx === ptx);
  return (
    <div class="row toolbar">
      <Button icon={Play} label="Run" primary hint="Ctrl+Enter" onClick={() => run("Run")} />
      <Button icon={ShieldCheck} label="Check" hint="Run the emulator's checkers" onClick={() => run("Check")} />
      <Button icon={Gauge} label="Profile" hint="Count what each line costs" onClick={() => run("Profile")} />
      <Button icon={Bug} label="Debug" hint="Step through it on the emulator" onClick={() => run("Debug")} />
      <Activity />
      <Select label="Example" options={Object.keys(examples)} value={example ?? "Your kernel"} onChange={openExample} />
      <FileButton icon={FolderOpen} label="Open" accept=".ptx,.cu,.json" onFiles={openFiles} />
      <Button icon={Link} label="Share" onClick={share} />
    </div>
  );
}

export function Workbench(): VNode {
  const { detail: code } = route.value;
  useEffect(() => {
    if (code) openLink(code);
    else openDraft();
  }, [code]);
  useEffect(buildOnEdits, []);
  useEffect(keepDraft, []);
  useEffect(() => {
    addEventListener("keydown", onShortcut);
    return () => {
      removeEventListener("keydown", onShortcut);
      halt();
    };
  }, []);
  useDroppedFiles(openFiles);

  return (
    <>
      {held.value && (
        <Notice>
          This project came from a link. Nothing in it is compiled or run until you ask.
          <Button
            label="Compile it"
            onClick={() => {
              held.value = false;
            }}
          />
        </Notice>
      )}
      {message.value && (
        <Notice>
          {message.value}
          <Button
            icon={X}
            label="Dismiss"
            iconOnly
            onClick={() => {
              message.value = "";
            }}
          />
        </Notice>
      )}
      <main class="workbench">
        <h1 class="unseen">Workbench</h1>
        <Toolbar />
        <CodePanes key={`code ${generation.value}`} />
        <LaunchPanel key={`launch ${generation.value}`} />
        <OutcomePanel />
      </main>
    </>
  );
}

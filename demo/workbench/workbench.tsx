import "../styles/workbench.css";
import { useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { route } from "../app/route.ts";
import { Button } from "../ui/controls.tsx";
import { Notice } from "../ui/feedback.tsx";
import { useDroppedFiles } from "../ui/files.ts";
import { buildOnEdits, wantBuilds } from "./build/builder.ts";
import { steps } from "./debug/debugger-view.tsx";
import { focus, resume } from "./debug/session.ts";
import { downloadProject, dropOutdatedLink, openFiles, openLast, openLink } from "./documents.ts";
import { LessonCard } from "./lessons/lesson-card.tsx";
import { Toast } from "./notices.tsx";
import { generation, held, project, release } from "./project/state.ts";
import { hasUnwritten, storeFailure } from "./project/store.ts";
import { halt, run, running, stopDebuggingOnEdits } from "./run/runner.ts";
import { CompiledDrawer } from "./views/compiled-drawer.tsx";
import { Library, shelf } from "./views/library.tsx";
import { OutcomePanel } from "./views/outcome-panel.tsx";
import { SetupDrawer } from "./views/setup-drawer.tsx";
import { SourcePanel } from "./views/source-panel.tsx";
import { Toolbar } from "./views/toolbar.tsx";

function onShortcut(event: KeyboardEvent): void {
  const pressed = `${event.shiftKey ? "Shift+" : ""}${event.key}`;
  const step = pressed === "F8" ? "continue" : steps.find(({ key }) => key === pressed)?.how;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    // A field of the form gives up what was typed only when it changes.
    if (event.target instanceof HTMLInputElement) event.target.dispatchEvent(new Event("change"));
    run("Run");
  } else if (focus.value && step) resume(step);
  else return;
  event.preventDefault();
}

// Unwritten edits outlast a visit to another page of the site, and so does this.
addEventListener("beforeunload", (event) => {
  if (hasUnwritten()) event.preventDefault();
});

function Warnings(): VNode {
  const compile = (): void => {
    release();
    wantBuilds();
  };
  return (
    <>
      {held.value && (
        <Notice>
          This project came from a link. Nothing in it is compiled or run until you ask.
          <Button label="Compile it" onClick={compile} />
        </Notice>
      )}
      {storeFailure.value !== undefined && (
        <Notice>
          The browser is not keeping your projects: its storage is full or turned off.
          <Button label="Download this one" onClick={() => downloadProject(project.value)} />
        </Notice>
      )}
    </>
  );
}

export function Workbench(): VNode | null {
  const main = useRef<HTMLElement>(null);
  const { detail: code } = route.value;
  useEffect(() => {
    if (code) openLink(code);
    else openLast();
  }, [code]);
  useEffect(buildOnEdits, []);
  useEffect(dropOutdatedLink, []);
  useEffect(stopDebuggingOnEdits, []);
  useEffect(() => {
    addEventListener("keydown", onShortcut);
    return () => {
      removeEventListener("keydown", onShortcut);
      halt();
    };
  }, []);
  useDroppedFiles(openFiles);
  // On a phone, what a run shows lies below the code. The debugger needs both in sight.
  useSignalEffect(() => {
    const panels = running.value === "Debug" ? [".outcome", ".source"] : running.value ? [".outcome"] : [];
    for (const panel of panels) main.current?.querySelector(panel)?.scrollIntoView({ block: "nearest" });
  });

  if (generation.value === 0) return null;
  return (
    <>
      <Warnings />
      <main class="workbench" ref={main}>
        <h1 class="unseen">Workbench</h1>
        <Toolbar />
        <div class="column" key={`code ${generation.value}`}>
          <SourcePanel />
          <SetupDrawer />
        </div>
        <div class="column" key={`results ${generation.value}`}>
          <LessonCard />
          <OutcomePanel />
          <CompiledDrawer />
        </div>
      </main>
      {shelf.value ? <Library shown={shelf.value} /> : <Toast />}
    </>
  );
}

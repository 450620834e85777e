/** The ways that a project comes and goes: examples, files, links and the tab's own draft. */
import { effect, signal } from "@preact/signals";
import { replaceRoute } from "../app/route.ts";
import { recall, remember } from "../app/storage.ts";
import { messageOf } from "../ui/format.ts";
import { breakpoints } from "./debugging.ts";
import { examples } from "./examples.ts";
import type { Project } from "./project.ts";
import { chosen } from "./results-view.tsx";
import { reset, run, view } from "./runner.ts";
import { build, compiler, cursor, edit, held, open, project, snapshot } from "./session.ts";
import { decodeProject, encodeProject } from "./share.ts";

/** What the page has to say about the last of these steps. */
export const message = signal("");

/** The project whose link is in the address bar. */
let shared: Project | undefined;

function replace(next: Project, options?: { hold: boolean }): void {
  reset();
  open(next, options);
  breakpoints.value = [];
  chosen.value = {};
  message.value = "";
  view.value = "Results";
}

export function openExample(name: string): void {
  replace(examples[name]);
  // Marking the last store shows, unasked, that the panes are linked.
  cursor.value = {
    pane: "CUDA",
    line: examples[name].cuda.split("\n").findLastIndex((text) => text.includes("] =")) + 1,
  };
  run("Run");
}

export async function openLink(code: string): Promise<void> {
  try {
    shared = await decodeProject(code);
    replace(shared, { hold: true });
  } catch (error) {
    openDraft();
    message.value = messageOf(error);
  }
}

/** Brings back what this tab last showed, without running it: it may be what made someone reload. */
export function openDraft(): void {
  if (project.value.cuda || project.value.ptx) return;
  const draft = recall("sessionStorage", "draft");
  if (!draft) {
    openExample(Object.keys(examples)[0]);
    return;
  }
  const { hold, ...texts } = JSON.parse(draft);
  replace(texts, { hold });
}

export function keepDraft(): () => void {
  return effect(() => {
    const { cuda, ptx } = project.value;
    // A reload would open a link that was left in the address bar, and lose the edits.
    if (shared && shared !== project.value) {
      shared = undefined;
      replaceRoute("#/workbench");
    }
    if (cuda || ptx) remember("sessionStorage", "draft", JSON.stringify({ ...snapshot(), hold: held.value }));
  });
}

async function readText(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  // PowerShell redirects a compiler's output as UTF-16, and NVRTC ends it with a NUL.
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes).replace(/\0+$/, "").replace(/\r\n?/g, "\n");
}

export async function openFiles(files: readonly File[]): Promise<void> {
  const [cuda, ptx, launch] = await Promise.all(
    [/\.cu$/i, /\.ptx$/i, /\.json$/i].map((ending) => {
      const file = files.find(({ name }) => ending.test(name));
      return file ? readText(file) : "";
    }),
  );
  if (cuda && !ptx && !compiler.value) {
    message.value =
      "There is no CUDA compiler here. Open the output of nvcc -ptx -lineinfo together with the .cu file.";
  } else if (cuda || ptx) {
    replace({ cuda, ptx, launch });
    build();
  } else if (launch) edit({ launch });
  else message.value = "The workbench opens .ptx files, .cu files and launch files (.json) that are not empty.";
}

/** Puts the project's link in the address bar and on the clipboard. */
export async function share(): Promise<void> {
  try {
    await build();
    const code = await encodeProject(snapshot());
    shared = project.value;
    history.replaceState(null, "", `#/workbench/${code}`);
  } catch (error) {
    message.value = messageOf(error);
    return;
  }
  try {
    await navigator.clipboard.writeText(location.href);
    message.value = "The link is copied. It holds the whole project, and nothing was uploaded.";
  } catch {
    message.value = "The link is in the address bar. It holds the whole project, and nothing was uploaded.";
  }
}

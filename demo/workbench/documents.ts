/** The ways that a project comes and goes. None of them overwrites another. */
import { batch, effect } from "@preact/signals";
import { LOOP_BUDGET } from "../app/device.ts";
import { replaceRoute } from "../app/route.ts";
import { recall } from "../app/storage.ts";
import { decodeText, download } from "../ui/files.ts";
import { messageOf } from "../ui/format.ts";
import { forgetBuilds } from "./build/builder.ts";
import { clearBreakpoints } from "./debug/breakpoints.ts";
import { examples } from "./examples.ts";
import { type Lesson, projectOf } from "./lessons/lesson.ts";
import { lessons } from "./lessons/lessons.ts";
import { dismiss, say } from "./notices.tsx";
import { packProject, unpackProject } from "./project/archive.ts";
import { addFiles, readFiles, withFiles } from "./project/file-actions.ts";
import {
  isCompiled,
  isPtx,
  LAUNCH_FILE,
  newProject,
  type Project,
  type ProjectFile,
  unusedName,
} from "./project/project.ts";
import { decodeProject, encodeProject } from "./project/share.ts";
import { bookmark, generation, keptId, kind, load, project, save } from "./project/state.ts";
import { forget, type KeptProject, keep, keptProjects, refresh, takeUp } from "./project/store.ts";
import { reset } from "./run/runner.ts";
import { loopBudget } from "./run/settings.ts";
import { setupDrawer } from "./views/view.ts";

/** The project whose link is in the address bar. */
let linked: Project | undefined;

function open(next: Project, options?: Parameters<typeof load>[1]): void {
  batch(() => {
    reset();
    dismiss();
    forgetBuilds();
    clearBreakpoints();
    loopBudget.value = LOOP_BUDGET;
    setupDrawer.value = {};
    load(next, options);
  });
}

/** Opens and keeps a project that exists nowhere else. */
export function openNew(next: Project): void {
  const taken = keptProjects.peek().map(({ project }) => project.name);
  open({ ...next, name: unusedName(next.name, taken) });
  save();
}

export function openKept(record: KeptProject): void {
  if (record.id === keptId.peek()) return;
  takeUp(record);
  open(record.project, record);
  bookmark(record.id);
}

export function openExample(name: string): void {
  open(examples.find(({ project }) => project.name === name)?.project ?? examples[0].project);
  bookmark(`example ${name}`);
}

export function startLesson(lesson: Lesson): void {
  open(projectOf(lesson));
  bookmark(`lesson ${lesson.id}`);
}

/** Takes up the latest attempt, if there is one. */
export function openLesson(lesson: Lesson): void {
  const attempt = keptProjects.peek().find(({ project }) => project.lesson === lesson.id);
  if (attempt) openKept(attempt);
  else startLesson(lesson);
}

/** Brings back what was last open, without running it: it may be what made someone reload. */
export async function openLast(): Promise<void> {
  await refresh();
  if (generation.peek() > 0) return;
  const key = recall("sessionStorage", "project") ?? recall("localStorage", "project") ?? "";
  const record = keptProjects.peek().find(({ id }) => id === key);
  const lesson = lessons.find(({ id }) => key === `lesson ${id}`);
  if (record) openKept(record);
  else if (lesson) startLesson(lesson);
  else openExample(key.replace("example ", ""));
}

export async function openLink(code: string): Promise<void> {
  try {
    const shared = await decodeProject(code);
    batch(() => {
      linked = shared;
      open(shared, { isHeld: true });
    });
    await refresh();
  } catch (error) {
    await openLast();
    say(messageOf(error));
  }
}

/** A reload would open a link that was left in the address bar, and hide what has been done since. */
export function dropOutdatedLink(): () => void {
  return effect(() => {
    if (project.value === linked || !linked) return;
    linked = undefined;
    replaceRoute("#/workbench");
  });
}

/** Puts the project's link in the address bar and on the clipboard. */
export async function share(): Promise<void> {
  try {
    const shared = project.peek();
    history.replaceState(null, "", `#/workbench/${await encodeProject(shared)}`);
    linked = shared;
  } catch (error) {
    return say(messageOf(error));
  }
  try {
    await navigator.clipboard.writeText(location.href);
    say("The link is copied. It holds the whole project, and nothing was uploaded.");
  } catch {
    say("The link is in the address bar. It holds the whole project, and nothing was uploaded.");
  }
}

const stemOf = (name: string): string => name.replace(/\.[^.]*$/, "");

/** Sources open as a new project. Headers and data join the one that is open. */
function place(files: readonly ProjectFile[]): void {
  const sources = files.filter(({ name }) => isCompiled(name) || isPtx(name));
  const rest = files.filter((file) => !sources.includes(file));
  const holdsLaunches = ({ name, content }: ProjectFile): boolean =>
    name === LAUNCH_FILE || (/\.json$/i.test(name) && decodeText(content as Uint8Array).includes('"launches"'));
  const launchFile = sources.length > 0 || kind.peek() !== "program" ? rest.find(holdsLaunches) : undefined;
  const launch = launchFile ? decodeText(launchFile.content as Uint8Array) : "";
  const others = rest.filter((file) => file !== launchFile);
  if (sources.length > 0) {
    const cudaFirst = sources.toSorted((a, b) => Number(isPtx(a.name)) - Number(isPtx(b.name)));
    openNew(newProject(stemOf(sources[0].name), withFiles([], [...cudaFirst, ...others]), { launch }));
  } else if (launchFile) openNew({ ...project.peek(), files: withFiles(project.peek().files, others), launch });
  else say(`Added to the project: ${addFiles(others).join(", ")}.`);
}

export async function openFiles(files: readonly File[]): Promise<void> {
  try {
    const read = await readFiles(files);
    const archive = read.find(({ name }) => /\.zip$/i.test(name));
    if (archive) {
      const unpacked = unpackProject(stemOf(archive.name), archive.content as Uint8Array);
      const beside = read.filter((file) => file !== archive);
      openNew({ ...unpacked, files: withFiles(unpacked.files, beside) });
    } else if (read.length > 0) place(read);
  } catch (error) {
    say(`${files.map(({ name }) => name).join(", ")} cannot be opened: ${messageOf(error)}.`);
  }
}

export function downloadProject(wanted: Project): void {
  download(`${wanted.name || "project"}.zip`, packProject(wanted));
}

export function deleteProject(record: KeptProject): void {
  if (record.id === keptId.peek()) openExample("");
  forget(record.id);
  say(`${record.project.name} is deleted.`, { label: "Undo", onClick: () => keep(record) });
}

/** The project that is open. Every edit is kept at once. */
import { batch, computed, signal } from "@preact/signals";
import { remember } from "../../app/storage.ts";
import { kindOf, newProject, type Project, type ProjectFile } from "./project.ts";
import { keep, newId } from "./store.ts";

export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column?: number;
  readonly length?: number;
}

export const project = signal<Project>(newProject("", [{ name: "main.cu", content: "" }]));
export const kind = computed(() => kindOf(project.value));
/** Counts the projects that have been opened: each starts with fresh editors. */
export const generation = signal(0);
/** Its id in the store. An example, a lesson or a link has none until it is edited. */
export const keptId = signal<string | undefined>(undefined);
/** A stranger's project is only shown. No compiler sees it while this is set. */
export const held = signal(false);
/** The line that was last pointed at, in any pane. */
export const cursor = signal<Place | undefined>(undefined);

const wantedFile = signal("");
export const activeFile = computed(
  (): ProjectFile => project.value.files.find(({ name }) => name === wantedFile.value) ?? project.value.files[0],
);

export function showFile(name: string): void {
  wantedFile.value = name;
}

/** Says what to open next time: in this tab, and in a new one. */
export function bookmark(key: string): void {
  remember("sessionStorage", "project", key);
  remember("localStorage", "project", key);
}

export function load(next: Project, { id, isHeld = false }: { id?: string; isHeld?: boolean } = {}): void {
  batch(() => {
    project.value = next;
    keptId.value = id;
    held.value = isHeld;
    cursor.value = undefined;
    wantedFile.value = "";
    generation.value++;
  });
}

export function save(): void {
  const id = keptId.peek() ?? newId();
  keptId.value = id;
  bookmark(id);
  keep({ id, savedAt: Date.now(), isHeld: held.peek(), project: project.peek() });
}

export function edit(change: Partial<Project>): void {
  project.value = { ...project.peek(), ...change };
  save();
}

export function editFile(name: string, change: Partial<ProjectFile>): void {
  edit({ files: project.peek().files.map((file) => (file.name === name ? { ...file, ...change } : file)) });
}

/** Lets the compilers see a project that came from a link. */
export function release(): void {
  if (!held.peek()) return;
  held.value = false;
  if (keptId.peek()) save();
}

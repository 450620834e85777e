/** Adding, renaming and removing the open project's files. */
import { batch } from "@preact/signals";
import { decodeText } from "../../ui/files.ts";
import { renameBreakpoints } from "../debug/breakpoints.ts";
import { say } from "../notices.tsx";
import { MOST_PROJECT_BYTES } from "./archive.ts";
import { isCode, isFileName, LAUNCH_FILE, MANIFEST_FILE, type ProjectFile, unusedName } from "./project.ts";
import { edit, editFile, project, showFile } from "./state.ts";

export async function readFiles(files: readonly File[]): Promise<ProjectFile[]> {
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_PROJECT_BYTES)
    throw new Error(`a project holds at most ${MOST_PROJECT_BYTES / 2 ** 20} MB`);
  const reads = files.map(async (file) => {
    const bytes = new Uint8Array(await file.arrayBuffer());
    return { name: file.name.replace(/[\\\p{Cc}]/gu, "_"), content: isCode(file.name) ? decodeText(bytes) : bytes };
  });
  return Promise.all(reads);
}

/** None takes the place of another: a name that is taken gets a number. */
export function withFiles(files: readonly ProjectFile[], added: readonly ProjectFile[]): ProjectFile[] {
  const all = [...files];
  for (const { name, content } of added)
    all.push({ name: unusedName(name, [LAUNCH_FILE, MANIFEST_FILE, ...all.map((file) => file.name)]), content });
  return all;
}

/** Returns the names that they got. */
export function addFiles(added: readonly ProjectFile[]): string[] {
  const files = withFiles(project.peek().files, added);
  edit({ files });
  return files.slice(-added.length).map(({ name }) => name);
}

export function renameFile(from: string, to: string): void {
  if (to === from) return;
  if (!isFileName(to)) say(`A file cannot be called "${to}".`);
  else if (project.peek().files.some(({ name }) => name === to)) say(`There is already a file called ${to}.`);
  else {
    batch(() => {
      editFile(from, { name: to });
      renameBreakpoints(from, to);
      showFile(to);
    });
  }
}

export function removeFile(gone: ProjectFile): void {
  edit({ files: project.peek().files.filter((file) => file !== gone) });
  say(`${gone.name} is removed.`, { label: "Undo", onClick: () => showFile(addFiles([gone])[0]) });
}

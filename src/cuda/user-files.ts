import type { Files } from "./run-tool.ts";
import type { SourceFiles } from "./types.ts";

/** Files that are given as data lie in this folder, deep enough for their names to start with a few `../`. */
export const GIVEN_FOLDER = "/given/a/b/c/d";

/** An absolute path without `.` and `..`. */
export function resolvePath(folder: string, path: string): string {
  const parts: string[] = [];
  for (const part of (path.startsWith("/") ? path : `${folder}/${path}`).split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

export function givenFiles(files: SourceFiles): Files {
  const bytesOf = (contents: string | Uint8Array) =>
    typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
  return new Map(Object.entries(files).map(([path, contents]) => [resolvePath(GIVEN_FOLDER, path), bytesOf(contents)]));
}

export const isSource = (path: string): boolean => /\.(cu|cpp|cc|cxx|c)$/.test(path);

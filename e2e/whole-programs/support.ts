import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { afterAll } from "vitest";
import { createCudaCompiler } from "../../src/toolchain/builtin/index.ts";
import { prepareCompiler } from "../support/prepare-compiler.ts";

await prepareCompiler();
const compiler = await createCudaCompiler();
afterAll(() => compiler.dispose());

/** Every file in a folder, by its path from there. */
export function filesIn(folder: string): Record<string, Uint8Array> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), new Uint8Array(readFileSync(path))]));
}

export async function build(folder: string, sources: string[], flags: string[] = []): Promise<Uint8Array> {
  return (await compiler.build(filesIn(folder), { sources, flags })).program;
}

/** A program of `cases/`. Its first argument chooses what it does. */
export const buildCase = (source: string): Promise<Uint8Array> => build("e2e/whole-programs/cases", [source]);

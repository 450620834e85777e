// Runs a TypeScript program of this project with no build:  node scripts/run.mjs ENTRY.ts [ARGUMENTS]
// or writes it as one file, to run on another machine:      node scripts/run.mjs --bundle OUT.mjs ENTRY.ts
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { bundle } from "./bundle.mjs";

/** @param {string} entry @param {string} file */
async function write(entry, file) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, await bundle(resolve(entry), "node"));
}

const [first, ...rest] = process.argv.slice(2);
if (first === "--bundle") {
  await write(rest[1], rest[0]);
} else {
  const file = fileURLToPath(new URL(`../.cache/run-${process.pid}.mjs`, import.meta.url));
  await write(first, file);
  process.on("exit", () => rmSync(file, { force: true }));
  process.argv = [process.argv[0], file, ...rest];
  await import(pathToFileURL(file).href);
}

/** The PTX of `warploom/algorithms` is committed. Its first line has the digest of its sources. */
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { projectRoot } from "./entry-points.ts";

export const KERNELS = "src/algorithms/kernels";

export const kernelFiles = (): string[] =>
  readdirSync(join(projectRoot, KERNELS)).flatMap((file) => (file.endsWith(".cu") ? [file.slice(0, -3)] : []));

function read(path: string): string {
  const file = join(projectRoot, path);
  return existsSync(file) ? readFileSync(file, "utf8").replaceAll("\r\n", "\n") : "";
}

/** A source, and the headers of the algorithms that it includes. */
function sourcesOf(path: string, found = new Set<string>()): Set<string> {
  if (found.has(path)) return found;
  found.add(path);
  for (const [, near, far] of read(path).matchAll(/^#include (?:"(.+)"|<(warploom\/algorithms\/.+)>)/gm))
    sourcesOf(near ? posix.join(path, "..", near) : `include/${far}`, found);
  return found;
}

export function stampOf(name: string): string {
  const text = [...sourcesOf(`${KERNELS}/${name}.cu`)].map(read).join("\0");
  const digest = createHash("sha256").update(text).digest("hex").slice(0, 16);
  return `// Built from ${name}.cu by \`npm run build:algorithms\`. The digest of its sources is ${digest}.\n`;
}

export const isStale = (name: string): boolean => !read(`${KERNELS}/${name}.ptx`).startsWith(stampOf(name));

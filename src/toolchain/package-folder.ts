import { createRequire } from "node:module";
import { dirname } from "node:path";

/** The folder of Warploom's own package. */
export function packageFolder(): string {
  return dirname(createRequire(import.meta.url).resolve("warploom/package.json"));
}

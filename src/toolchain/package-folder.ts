import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The folder of Warploom's own package. */
export function packageFolder(): string {
  return dirname(createRequire(import.meta.url).resolve("warploom/package.json"));
}

/** An installed package has no sources. */
export const isCheckout = (): boolean => existsSync(join(packageFolder(), "src"));

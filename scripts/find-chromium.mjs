import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";

/** @param {readonly string[]} names */
export function findOnPath(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The browser named by CHROMIUM_PATH, else one on PATH, else Playwright's download. */
export function findChromium() {
  const installed =
    process.env.CHROMIUM_PATH || findOnPath(["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]);
  if (installed) return installed;
  /** @type {string} */
  const downloaded = createRequire(import.meta.url)("playwright-core").chromium.executablePath();
  return existsSync(downloaded) ? downloaded : undefined;
}

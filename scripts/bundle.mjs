import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { rolldown } from "rolldown";

const root = fileURLToPath(new URL("..", import.meta.url));

/** @type {import("rolldown").Plugin} */
const asViteDoes = {
  name: "as-vite-does",
  async resolveId(id, importer) {
    const entry = /^warploom(\/\w+)?$/.exec(id);
    if (entry) return `${root}src${entry[1] ?? ""}/index.ts`;
    const query = /\?(raw|page)$/.exec(id);
    if (query) return `${(await this.resolve(id.slice(0, query.index), importer))?.id}${query[0]}`;
  },
  async load(id) {
    const [path, query] = id.split("?");
    if (query === "raw") return { code: await readFile(path, "utf8"), moduleType: "text" };
    if (query === "page") return { code: await bundle(path, "browser"), moduleType: "text" };
  },
};

/**
 * One self-contained module from a TypeScript entry. Only Dawn and the test tools stay outside it. An import that ends
 * in `?page` gives the text of that module's own bundle for a browser.
 *
 * @param {string} input
 * @param {"node" | "browser"} platform
 * @returns {Promise<string>}
 */
export async function bundle(input, platform) {
  const external = ["webgpu", "playwright-core", "vite"];
  const build = await rolldown({ input, platform, external, plugins: [asViteDoes], transform: { target: "es2022" } });
  const { output } = await build.generate({ format: "es", codeSplitting: false });
  await build.close();
  return output[0].code;
}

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
 * Node cannot load a worker's script as TypeScript. Where nothing is built, a whole program's worker therefore gets its
 * script from a data URL.
 */
export const inlineProgramWorker = {
  name: "inline-program-worker",
  enforce: /** @type {const} */ ("pre"),
  /** @param {string} code @param {string} id */
  async transform(code, id) {
    if (id !== `${root}src/program/spawn.ts`) return undefined;
    const script = `${await bundle(`${root}src/program/worker.ts`, "browser")}\n//# sourceURL=worker.js`;
    const url = `data:text/javascript;base64,${Buffer.from(script).toString("base64")}`;
    return `${code.replaceAll('"./worker.ts", import.meta.url', "script")}\nconst script = "${url}";`;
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
  const plugins = [asViteDoes, inlineProgramWorker];
  const build = await rolldown({ input, platform, external, plugins, transform: { target: "es2022" } });
  const { output } = await build.generate({ format: "es", codeSplitting: false });
  await build.close();
  return output[0].code;
}

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin, type Rolldown, type UserConfig } from "vite";
import manifest from "./package.json" with { type: "json" };
import { cudaInNode, entryPoints, projectRoot, sourceAliases } from "./scripts/entry-points.ts";
import { warploom } from "./src/vite/index.ts";

/** A minifier cannot reach into strings, so pages would download every comment in `shaders/`. */
const shadersWithoutComments: Plugin = {
  name: "shaders-without-comments",
  enforce: "pre",
  load(id) {
    if (!id.endsWith(".wgsl?raw")) return undefined;
    const wgsl = readFileSync(id.slice(0, -"?raw".length), "utf8").replace(/^ *\/\/.*\n| *\/\/.*/gm, "");
    return `export default ${JSON.stringify(wgsl)};`;
  },
};

/** Names a chunk after the part of `src/` that it comes from. */
function chunkFileNames({ moduleIds }: Rolldown.PreRenderedChunk): string {
  const parts = moduleIds.map((id) => /.*\bsrc\/(\w+)/.exec(id)?.[1]);
  return `chunks/${parts.findLast(Boolean) ?? "shared"}-[hash].js`;
}

/** The compiler's threads in Node load it by its path. */
const WASI_SHIM = fileURLToPath(import.meta.resolve("@bjorn3/browser_wasi_shim"));

const library: UserConfig = {
  // Workers' scripts are found relative to the code that starts them.
  base: "./",
  plugins: [shadersWithoutComments],
  worker: { format: "es", plugins: () => [shadersWithoutComments], rolldownOptions: { output: { minify: true } } },
  build: {
    target: "es2022",
    minify: false,
    // The devDependencies that the source imports are bundled, so that only those who run programs ever load them.
    license: { fileName: "LICENSES.md" },
    lib: {
      entry: { ...entryPoints, "cuda-node": cudaInNode, "wasi-shim": WASI_SHIM, cli: "src/cli/main.ts" },
      formats: ["es"],
    },
    rolldownOptions: {
      external: [/^node:/, ...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })],
      output: { chunkFileNames },
    },
  },
};

const playground: UserConfig = {
  root: `${projectRoot}demo`,
  base: "./",
  resolve: { alias: sourceAliases },
  optimizeDeps: {
    // Only workers import these. Found late, they would make the dev server reload the page.
    include: ["@bjorn3/browser_wasi_shim", "nanotar"],
    // The scan for dependencies does not take this from tsconfig.json.
    rolldownOptions: { transform: { jsx: { importSource: "preact" } } },
  },
  plugins: [warploom({ declarations: false, serveCompiler: true })],
  worker: { format: "es", plugins: () => [warploom({ declarations: false })] },
  build: { target: "es2022", outDir: `${projectRoot}site`, emptyOutDir: true },
};

export default defineConfig(({ mode }) => (mode === "library" ? library : playground));

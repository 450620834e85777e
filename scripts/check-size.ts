// Measures what importing the built package costs a page, minified and gzipped, and holds it to its budget.
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { build, type Rolldown } from "vite";

const budgets = { alone: 150_000, withWebGpu: 220_000, withEmulator: 160_000 };

const { output } = (await build({
  configFile: false,
  logLevel: "warn",
  build: {
    write: false,
    target: "es2022",
    modulePreload: false,
    chunkSizeWarningLimit: Number.POSITIVE_INFINITY,
    rolldownOptions: { input: "dist/index.js", preserveEntrySignatures: "strict" },
  },
})) as Rolldown.RolldownOutput;
const chunks = output.filter((file) => file.type === "chunk");

/** These chunks, and all that loading them loads. */
function loadedWith(roots: readonly Rolldown.OutputChunk[]): Set<Rolldown.OutputChunk> {
  const loaded = new Set(roots);
  for (const { imports } of loaded) for (const chunk of chunks) if (imports.includes(chunk.fileName)) loaded.add(chunk);
  return loaded;
}

function report(what: string, loaded: Iterable<{ code: string | Uint8Array }>, budget?: number): void {
  const bytes = [...loaded].reduce((sum, { code }) => sum + gzipSync(code, { level: 9 }).length, 0);
  console.log(`${(bytes / 1000).toFixed(1).padStart(6)} kB  ${what}${budget ? ` (budget ${budget / 1000} kB)` : ""}`);
  if (budget && bytes > budget) process.exitCode = 1;
}

const alone = loadedWith(chunks.filter(({ isEntry }) => isEntry));

/** The entry point with one backend. What that imports later, such as the emulator's checkers, is on demand. */
function withBackend(folder: string): Set<Rolldown.OutputChunk> {
  const backend = chunks.filter(
    ({ fileName, moduleIds }) =>
      moduleIds.some((id) => id.includes(`/dist/chunks/${folder}-`)) &&
      [...alone].some(({ dynamicImports }) => dynamicImports.includes(fileName)),
  );
  if (backend.length === 0) throw new Error(`no chunk of dist/ looks like the ${folder} backend`);
  return loadedWith([...alone, ...backend]);
}

const [withWebGpu, withEmulator] = [withBackend("webgpu"), withBackend("emulator")];
report('import "warploom"', alone, budgets.alone);
report("with the WebGPU backend and the compiler", withWebGpu, budgets.withWebGpu);
report("with the emulator", withEmulator, budgets.withEmulator);
for (const chunk of chunks.filter((each) => !withWebGpu.has(each) && !withEmulator.has(each)))
  report(`on demand: ${basename(chunk.moduleIds[0] ?? chunk.name)}`, [chunk]);
for (const file of output) if (file.type === "asset") report(`on demand: ${file.names[0]}`, [{ code: file.source }]);

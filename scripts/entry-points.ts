import { fileURLToPath } from "node:url";
import type { Alias } from "vite";

export const projectRoot = fileURLToPath(new URL("..", import.meta.url));

/** The package's entry points: the name of each built file, and its source. */
export const entryPoints = {
  index: "src/index.ts",
  algorithms: "src/algorithms/index.ts",
  compiler: "src/compiler/index.ts",
  cuda: "src/cuda/index.ts",
  emulator: "src/emulator/index.ts",
  launch: "src/launch/index.ts",
  node: "src/node/index.ts",
  program: "src/program/index.ts",
  stf: "src/stf/index.ts",
  vite: "src/vite/index.ts",
};

/** What `warploom/cuda` is in Node. */
export const cudaInNode = "src/toolchain/builtin/index.ts";

/** Lets the demo, the tests and the examples import `warploom` as users do, with no build. */
export const sourceAliases: Alias[] = Object.entries(entryPoints).map(([name, source]) => ({
  find: new RegExp(name === "index" ? "^warploom$" : `^warploom/${name}$`),
  replacement: projectRoot + source,
}));

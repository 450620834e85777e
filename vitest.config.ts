import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { adapterEnvironment, defaultAdapter } from "./e2e/support/adapters.ts";
import { inlineProgramWorker } from "./scripts/bundle.mjs";
import { cudaInNode, projectRoot, sourceAliases } from "./scripts/entry-points.ts";
import { warploom } from "./src/vite/index.ts";

export default defineConfig({
  plugins: [warploom({ declarations: false }), inlineProgramWorker],
  resolve: { alias: [{ find: /^warploom\/cuda$/, replacement: projectRoot + cudaInNode }, ...sourceAliases] },
  test: {
    include: ["{src,demo,e2e,bench,scripts}/**/*.test.ts"],
    env: adapterEnvironment(defaultAdapter()),
    // Dawn is a native add-on, and a software adapter takes seconds to create a pipeline.
    pool: "forks",
    // Vitest would leave one of two cores idle.
    maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, type Page } from "@playwright/test";
import { createServer, type InlineConfig } from "vite";
import { projectRoot, sourceAliases } from "../../scripts/entry-points.ts";

export { expect } from "@playwright/test";

/** Runs a Vite dev server on a free port for as long as `use` takes. */
export async function withDevServer(config: InlineConfig, use: (url: string) => Promise<void>): Promise<void> {
  const cacheDir = mkdtempSync(join(tmpdir(), "warploom-vite-"));
  const server = await createServer({
    cacheDir,
    logLevel: "warn",
    ...config,
    server: { host: "127.0.0.1", port: 0, watch: null, ...config.server },
  });
  try {
    await server.listen();
    await use(server.resolvedUrls?.local[0] ?? "");
  } finally {
    await server.close();
    rmSync(cacheDir, { recursive: true, force: true });
  }
}

interface Servers {
  /** The playground, as `npm start` serves it. */
  playgroundUrl: string;
  /** The whole checkout, with TypeScript compiled on request. */
  projectUrl: string;
}

interface Pages {
  /** An empty page on `projectUrl`, where `import("/src/index.ts")` and `fetch("/e2e/corpus/…")` work. */
  blankPage: Page;
}

export const test = base.extend<Pages, Servers>({
  playgroundUrl: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    ({}, use) => withDevServer({ configFile: `${projectRoot}vite.config.ts` }, use),
    { scope: "worker" },
  ],
  projectUrl: [
    // biome-ignore lint/correctness/noEmptyPattern: as above
    ({}, use) =>
      withDevServer(
        {
          configFile: false,
          root: projectRoot,
          resolve: { alias: sourceAliases },
          optimizeDeps: { noDiscovery: true },
        },
        use,
      ),
    { scope: "worker" },
  ],
  blankPage: async ({ page, projectUrl }, use) => {
    await page.goto(`${projectUrl}e2e/support/blank.html`);
    await use(page);
  },
});

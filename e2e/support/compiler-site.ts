import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, preview } from "vite";
import { projectRoot } from "../../scripts/entry-points.ts";
import { warploom } from "../../src/vite/index.ts";

export interface Site {
  /** The application's sources, with the built package in its `node_modules`. */
  readonly root: string;
  readonly url: string;
  readonly server: Awaited<ReturnType<typeof preview>>;
  close(): Promise<void>;
}

/** Builds the application in `e2e/builtin/app`, and serves it as static files from a folder, with no special headers. */
export async function serveCompilerSite(): Promise<Site> {
  // Vite would otherwise switch this whole process to production.
  process.env.NODE_ENV ??= "development";
  const root = mkdtempSync(join(tmpdir(), "warploom-site-"));
  const installed = join(root, "node_modules/warploom");
  cpSync(join(projectRoot, "e2e/builtin/app"), root, { recursive: true });
  cpSync(join(projectRoot, "package.json"), join(installed, "package.json"));
  await build({ root: projectRoot, mode: "library", logLevel: "error", build: { outDir: join(installed, "dist") } });
  const config = { root, base: "/folder/", configFile: false, logLevel: "error", appType: "mpa" } as const;
  await build({ ...config, plugins: [warploom({ serveCompiler: true })] });
  const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
  return {
    root,
    url: server.resolvedUrls?.local[0] ?? "",
    server,
    close: () => server.close().finally(() => rmSync(root, { recursive: true })),
  };
}

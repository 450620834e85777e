// The built emulator in an application: in Node, and in pages that have no WebGPU and forbid eval.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, preview } from "vite";
import { projectRoot } from "../../scripts/entry-points.ts";
import { expect, test, withDevServer } from "../support/test.ts";

const isolation = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
const outcome = {
  device: "emulator",
  fellBack: true,
  usedWorkers: true,
  totals: [4096, 8192, 256],
  printedInOrder: true,
  overrun: "illegal-address",
  stuck: "deadlock",
  endless: "TimeoutError",
};
/** Workers start in the background, so it may take a few launches before one has their help. */
const TRIES = 100;

let root: string;

test.beforeAll(async () => {
  // Vite would otherwise switch this whole process to production.
  process.env.NODE_ENV ??= "development";
  root = mkdtempSync(join(tmpdir(), "warploom-emulator-"));
  const installed = join(root, "node_modules/warploom");
  cpSync(join(import.meta.dirname, "app"), root, { recursive: true });
  cpSync(join(projectRoot, "package.json"), join(installed, "package.json"));
  await build({ root: projectRoot, mode: "library", logLevel: "error", build: { outDir: join(installed, "dist") } });
  await build({ root, configFile: false, logLevel: "error" });
});

test.afterAll(() => rmSync(root, { recursive: true }));

async function outcomeAt(page, url, tries) {
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
  await page.goto(`${url}?tries=${tries}`);
  await expect(page.locator("output")).toContainText(/./, { timeout: 90_000 });
  const text = await page.locator("output").textContent();
  expect(text).toMatch(/^{/);
  return JSON.parse(text);
}

async function outcomeUnder(page, headers, tries) {
  const server = await preview({ root, configFile: false, preview: { host: "127.0.0.1", port: 0, headers } });
  return outcomeAt(page, server.resolvedUrls.local[0], tries).finally(() => server.close());
}

test("shares blocks among worker threads in Node, and lets the process end", () => {
  cpSync(join(root, "scenario.js"), join(root, "scenario.mjs"));
  const script = `import { readFileSync } from "node:fs";
    import { runScenario } from "./scenario.mjs";
    console.log(JSON.stringify(await runScenario(readFileSync("kernels.ptx"), "emulator", ${TRIES})));`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
    cwd: root,
    encoding: "utf8",
  });
  expect(JSON.parse(printed)).toEqual({ ...outcome, fellBack: false });
});

test("falls back from WebGPU and uses workers, under a policy without eval", async ({ page }) => {
  const headers = { ...isolation, "Content-Security-Policy": "default-src 'self'" };
  expect(await outcomeUnder(page, headers, TRIES)).toEqual({ ...outcome, violations: [] });
});

test("runs on one thread in a page that is not isolated", async ({ page }) => {
  const headers = { "Content-Security-Policy": "default-src 'self'" };
  expect(await outcomeUnder(page, headers, 2)).toEqual({ ...outcome, usedWorkers: false, violations: [] });
});

test("runs on one thread under a policy without workers", async ({ page }) => {
  const headers = { ...isolation, "Content-Security-Policy": "default-src 'self'; worker-src 'none'" };
  expect(await outcomeUnder(page, headers, 2)).toEqual({ ...outcome, usedWorkers: false, violations: ["worker-src"] });
});

test("uses workers under Vite's dev server", ({ page }) =>
  withDevServer({ root, configFile: false, server: { headers: isolation } }, async (url) => {
    expect(await outcomeAt(page, url, TRIES)).toEqual({ ...outcome, violations: [] });
  }));

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { build, preview } from "vite";
import { projectRoot } from "../../scripts/entry-points.ts";
import { test as base, expect } from "../support/test.ts";

export { expect };

export const viewport = { width: 1400, height: 1000 };

export const test = base.extend<object, { siteUrl: string; warmPage: Page }>({
  /** The playground as it is published: built, and served from a folder that is not the root. */
  siteUrl: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const outDir = mkdtempSync(join(tmpdir(), "warploom-site-"));
      const config = { configFile: `${projectRoot}vite.config.ts`, logLevel: "error", build: { outDir } } as const;
      // A dev server earlier in this process leaves its own mode behind.
      const mode = process.env.NODE_ENV;
      process.env.NODE_ENV = "production";
      await build(config);
      const server = await preview({ ...config, base: "/warploom/", preview: { host: "127.0.0.1", port: 0 } });
      process.env.NODE_ENV = mode ?? "development";
      await use(server.resolvedUrls?.local[0] ?? "");
      await server.close();
      rmSync(outDir, { recursive: true, force: true });
    },
    { scope: "worker", timeout: 120_000 },
  ],
  /** Loading the compiler and precompiling its headers take longer than any test, so the workbench's tests share a page. */
  warmPage: [
    async ({ browser, siteUrl }, use) => {
      const page = await browser.newPage({ viewport, reducedMotion: "reduce" });
      await page.goto(`${siteUrl}#/workbench`);
      await use(page);
      await page.close();
    },
    { scope: "worker" },
  ],
  page: async ({ page }, use) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    // Demos then start paused, and leave the CPU alone.
    await page.emulateMedia({ reducedMotion: "reduce" });
    await use(page);
    expect(errors).toEqual([]);
  },
});

export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole("button", { name, exact: true });
export const field = (within: Page | Locator, name: string): Locator => within.getByLabel(name, { exact: true });
export const tab = (page: Page, name: string): Locator => page.getByRole("tab", { name: new RegExp(`^${name}`) });

export const pane = (page: Page, language: string): Locator => page.locator(`.editor[data-language=${language}]`);
export const line = (page: Page, language: string, text: string): Locator =>
  pane(page, language).locator(".cm-line", { hasText: text });

export async function hideWebGpu(page: Page): Promise<void> {
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
}

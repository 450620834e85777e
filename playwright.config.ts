import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./e2e/support/chromium.ts";

// Workers inherit the variable, so each run has a folder of its own and several can go at once.
process.env.WARPLOOM_TEST_RUN ??= String(process.pid);

export default defineConfig({
  testDir: "e2e",
  testMatch: "**/*.spec.ts",
  outputDir: `test-results/${process.env.WARPLOOM_TEST_RUN}`,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  // A software adapter already uses every core.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { launchOptions: chromiumOptions(process.env.WARPLOOM_ADAPTER === "gpu" ? "gpu" : "swiftshader") },
});

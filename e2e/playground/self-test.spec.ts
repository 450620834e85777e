import { readFileSync } from "node:fs";
import { button, expect, test } from "./site.ts";

/** Runs before the worker's own code, and destroys the real device that is given one kernel. */
const loseDeviceAt = (kernel: string) => `{
  const create = GPUDevice.prototype.createComputePipelineAsync;
  GPUDevice.prototype.createComputePipelineAsync = function (descriptor) {
    if (descriptor.label === "${kernel}") this.destroy();
    return create.call(this, descriptor);
  };
}`;

const corpusFile = (path: string) => readFileSync(`e2e/corpus/programs/${path}`, "utf8");

test("the self-test goes on after a wrong result and a lost device, and reports both", async ({ page, siteUrl }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const { kernel } = JSON.parse(corpusFile("basic-stencil-halo/case.json")).launches[0];
  await page.route("**/worker-*.js", async (route) => {
    await route.fulfill({
      contentType: "text/javascript",
      body: loseDeviceAt(kernel) + (await (await route.fetch()).text()),
    });
  });
  let downloads = 0;
  await page.route("**/*.ptx", async (route) => {
    downloads++;
    const ptx = await (await route.fetch()).text();
    await route.fulfill({
      body: ptx === corpusFile("basic-vector-add/nvcc.ptx") ? ptx.replace("add.f32", "sub.f32") : ptx,
    });
  });
  await page.goto(`${siteUrl}#/self-test/basic-stencil,basic-vector-add,warp-scan,library-printf-run-time`);
  await expect(page.getByRole("img", { name: /: not run$/ })).toHaveCount(4);
  expect(downloads).toBe(0);

  await button(page, "Run").click();
  await expect(page.getByRole("heading", { level: 2 })).toHaveText("2 passed, 2 failed", { timeout: 100_000 });
  await button(page, "Copy").click();
  await expect(button(page, "Copied")).toBeVisible();
  const report = await page.evaluate(() => navigator.clipboard.readText());
  expect(report).toMatch(/FAIL programs\/basic-stencil-halo\n {2}DeviceError: the device was lost/);
  expect(report).toMatch(/FAIL programs\/basic-vector-add\n {2}.* differ, first \[0\] = .*, expected /);
  for (const part of [
    /Browser: .*Chrome/,
    /Adapter: vendor=/,
    /Limits: .*maxBufferSize=\d/,
    /Features: \w/,
    /Probes: .*fusedMultiplyAdd=/,
  ])
    expect(report).toMatch(part);
});

test("it offers a broad part of the corpus, and Stop ends it with a report", async ({ page, siteUrl }) => {
  await page.goto(`${siteUrl}#/self-test`);
  await button(page, "Run").click();
  expect(await page.locator(".cases span").count()).toBeGreaterThan(150);
  await expect(page.getByRole("img", { name: /: passed$/ }).first()).toBeVisible();
  await button(page, "Stop").click();
  await expect(page.getByLabel("Report")).toContainText(/Stopped during \S+: \d+ passed, 0 failed, \d+ not run/);
  await expect.poll(() => page.workers().length).toBe(0);
  await expect(button(page, "Run")).toBeEnabled();
});

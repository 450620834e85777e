import { button, expect, field, pane, tab, test } from "./site.ts";

test("the transformer's loss falls, and it learns the visitor's text", async ({ page, siteUrl }) => {
  const step = async () => Number((await page.locator(".loss output").textContent())?.replace(/\D/g, ""));
  const loss = async (series: string) => Number(await page.locator(`[data-series=${series}] dd`).textContent());
  const [reading, writing] = [page.locator(".reading"), page.locator(".writing p")];
  const open = (name: string, buffer: Buffer) =>
    field(page, "Open a text").setInputFiles({ name, mimeType: "text/plain", buffer });

  await page.setViewportSize({ width: 360, height: 740 });
  await page.addInitScript(() => localStorage.setItem("warploom.detail.webgpu", "Tiny"));
  await page.goto(`${siteUrl}#/gallery/transformer`);
  await expect(page.getByText("Press Play")).toBeVisible({ timeout: 90_000 });
  await expect(page.locator(".readout")).toHaveAttribute("data-still", "true", { timeout: 90_000 });
  await expect(page.locator(".letters")).toHaveText("Call me Ishmael.");
  // Guessing among 80 symbols costs 6.3 bits.
  expect(await loss("learnt")).toBeGreaterThan(6);
  await button(page, "Play").click();
  await expect.poll(step, { intervals: [100] }).toBeGreaterThan(40);
  await button(page, "Pause").click();
  await expect(page.locator(".readout")).toHaveAttribute("data-still", "true");
  expect(await loss("learnt")).toBeLessThan(4.5);
  expect(await loss("unseen")).toBeLessThan(4.8);
  const reached = await step();
  expect(await writing.textContent()).toHaveLength(reached);

  await page.locator("canvas").click({ position: { x: 170, y: 30 } });
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".letters [data-chosen=true]")).toHaveText("s");

  await button(page, "Learn this").click();
  await expect(page.getByText("There is nothing in your text to learn from.")).toBeVisible();
  await open("report.docx", Buffer.from("PK\x03\x04\0\0"));
  await expect(page.getByText("report.docx is not plain text in UTF-8")).toBeVisible();
  expect(await step()).toBe(reached);

  await field(page, "Your text").fill("织布 🧵 weft");
  await button(page, "Learn this").click();
  await expect(reading).toContainText("your text: 10 characters, of 9 kinds");
  await expect(writing).toContainText("织布 🧵 weft\n织布 🧵 weft", { timeout: 90_000 });
  await button(page, "Pause").click();
  await expect(page.locator("[data-series=unseen]")).toHaveCount(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await tab(page, "WGSL").click();
  await expect(pane(page, "WGSL").locator(".linked", { hasText: "exp2" }).first()).toBeVisible();
});

import { expect, test } from "@playwright/test";

for (const device of ["webgpu", "emulator"]) {
  test(`sums a list that does not fill its last warp, on ${device}`, async ({ page }) => {
    await page.goto("/");
    const numbers = Array.from({ length: 1001 }, (_, index) => index - 100);
    expect(await page.evaluate(([list, on]) => window.sum(list, on), [numbers, device])).toBe(400400);
  });
}

/** Nothing that is typed is lost. These tests run nothing, so the compiler is kept from loading. */
import { readFileSync } from "node:fs";
import { button, expect, field, hideWebGpu, tab } from "./site.ts";
import { drop, enter, linkTo, pick, retype, source, test, viewport } from "./workbench.ts";

test.use({ viewport });
test.beforeEach(async ({ context, page }) => {
  await context.route("**/warploom-compiler/**", (route) => route.abort());
  await hideWebGpu(page);
});

const text = (page) => source(page).getByRole("textbox");
const kept = (page) => page.getByRole("list", { name: "Your projects" }).locator("b");

test("an example, a file and a link each open beside one's own work, which outlasts a reload", async ({
  page,
  siteUrl,
}) => {
  await page.goto(`${siteUrl}#/workbench`);
  await retype(page, "// mine");
  await enter(page, "Project name", "Mine");
  await pick(page, "Examples", "SAXPY");
  await expect(text(page)).toContainText("void saxpy");
  await drop(page, { "dropped.cu": "// dropped" });
  await expect(text(page)).toHaveText("// dropped");
  await page.goto(linkTo(siteUrl, "", { launches: [] }, "// linked"));
  await expect(text(page)).toHaveText("// linked");
  await pick(page, "Projects", "Mine");
  await page.reload();
  await expect(text(page)).toHaveText("// mine");

  await test.step("Tab indents, and Escape lets it leave", async () => {
    await text(page).press("Tab");
    expect(await text(page).textContent()).toBe("  // mine");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    await expect(text(page)).not.toBeFocused();
  });

  await test.step("a compiler that cannot be fetched is said to be", async () => {
    await button(page, "Run").click();
    await expect(page.getByRole("list", { name: "Problems" })).toContainText(/compiler/);
  });

  await test.step("data never replaces a file, and a removed file comes back", async () => {
    await drop(page, { "in.bin": Uint8Array.of(0, 1, 255) });
    await expect(tab(page, "in.bin")).toBeVisible();
    await drop(page, { "in.bin": Uint8Array.of(7) });
    await tab(page, "in.bin").click();
    await button(page, "Remove this file").click();
    await expect(field(page, "Files").getByRole("tab")).toHaveText(["main.cu", "in_2.bin"]);
    await button(page, "Undo").click();
    await expect(page.locator(".source pre")).toHaveText("00 01 ff");
  });

  await test.step("a project is downloaded, deleted, brought back, and opened from its archive", async () => {
    const download = page.waitForEvent("download");
    await button(page, "Download the project").click();
    expect((await download).suggestedFilename()).toBe("Mine.zip");
    await button(page, "Projects").click();
    await expect(kept(page)).toHaveText(["Mine", "dropped"]);
    await button(page, "Delete dropped").click();
    await expect(kept(page)).toHaveText(["Mine"]);
    await button(page, "Undo").click();
    await expect(kept(page)).toHaveText(["Mine", "dropped"]);
    const buffer = readFileSync(await (await download).path());
    await field(page, "Open files").setInputFiles([
      { name: "Mine.zip", mimeType: "application/zip", buffer },
      { name: "beside.h", mimeType: "text/plain", buffer: Buffer.from("// beside") },
    ]);
    await expect(field(page, "Project name")).toHaveValue("Mine_2");
    await expect(text(page)).toHaveText("// mine");
    await expect(field(page, "Files").getByRole("tab")).toHaveText(["main.cu", "in_2.bin", "in.bin", "beside.h"]);
  });
});

test("two tabs that edit one project both keep their work", async ({ page, siteUrl, context }) => {
  await page.goto(`${siteUrl}#/workbench`);
  await drop(page, { "both.cu": "// start" });
  await expect(text(page)).toHaveText("// start");
  const other = await context.newPage();
  await other.goto(`${siteUrl}#/workbench`);
  await expect(text(other)).toHaveText("// start");
  await retype(other, "// theirs");
  await pick(other, "Projects", "both");
  await retype(page, "// ours");
  await pick(page, "Projects", "both (other tab)");
  await expect(text(page)).toHaveText("// theirs");
  await pick(page, "Projects", "both");
  await expect(text(page)).toHaveText("// ours");
});

test("storage that refuses is reported, and the page holds the work meanwhile", async ({ page, siteUrl }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("turned off", "SecurityError");
    };
  });
  await page.goto(`${siteUrl}#/workbench`);
  await retype(page, "// mine");
  await expect(page.getByText("The browser is not keeping your projects")).toBeVisible();
  await pick(page, "Examples", "SAXPY");
  await pick(page, "Projects", "Hello, threads");
  await expect(text(page)).toHaveText("// mine");
});

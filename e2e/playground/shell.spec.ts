import { button, expect, field, hideWebGpu, tab, test } from "./site.ts";

test("a policy is drawn as devices, workgroups and threads", async ({ page, siteUrl }) => {
  await page.goto(`${siteUrl}#/policies`);
  const heading = page.getByRole("heading", { level: 2 });
  await expect(heading).toHaveText("2 devices × 12 workgroups × 32 invocations");
  await expect(page.locator(".devices rect")).toHaveCount(2 * 12 * 32);
  await field(page, "Thread").fill("420");
  await expect(field(page, "Thread")).toHaveAttribute(
    "aria-valuetext",
    /member 13 › 4, device 1, workgroup 1, invocation 4/,
  );

  await button(field(page, "Level 0"), "con").click();
  await expect(page.locator("output")).toHaveText("con(con(32))");
  await expect(heading).toHaveText("2 devices × 6 workgroups × 32 invocations, launched cooperatively");
  await field(field(page, "Level 1"), "Width").selectOption("1000 wide");
  await expect(page.getByRole("alert")).toContainText("256");
});

test("on a phone a policy's refusal is in sight, and the page can do what it advises", async ({ page, siteUrl }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await page.goto(`${siteUrl}#/policies`);
  await field(field(page, "Level 1"), "Width").selectOption("1000 wide");
  await expect(page.getByRole("alert")).toContainText('give it the scopes "workgroup" and "invocation"');
  await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });
  await field(field(page, "Level 1"), "Scopes").selectOption("Scopes: workgroup, invocation");
  await field(page, "Compute units").fill("16");
  await expect(page.getByRole("heading", { level: 2 })).toContainText("2 devices × 20 workgroups × 50 invocations");
});

test("a policy is kept, and adding or removing a level keeps the focus in the form", async ({ page, siteUrl }) => {
  await page.goto(`${siteUrl}#/policies`);
  await button(page, "Add a level").press("Enter");
  await expect(button(field(page, "Level 2"), "con")).toBeFocused();
  await field(page, "Devices").fill("3");
  await page.reload();
  await expect(page.locator("output")).toHaveText("par(con(32, con(32)))");
  await expect(field(page, "Devices")).toHaveValue("3");
  await button(field(page, "Level 2"), "Remove").press("Enter");
  await expect(button(field(page, "Level 1"), "con")).toBeFocused();
  await button(field(page, "Level 0"), "Remove").press("Enter");
  await expect(button(field(page, "Level 0"), "con")).toBeFocused();
});

test("the theme follows the system, and a choice is kept", async ({ page, siteUrl }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(`${siteUrl}#/policies`);
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(16, 17, 25)");
  await button(page, "Light theme").press("Enter");
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(245, 241, 232)");
});

test("a page whose code does not arrive says so", async ({ page, siteUrl }) => {
  await page.route("**/policies-*.js", (route) => route.abort());
  await page.goto(`${siteUrl}#/policies`);
  await expect(page.getByText("This page could not be loaded")).toBeVisible();
});

test("every page fits a phone, and the keyboard reaches the workbench's views", async ({ page, siteUrl }) => {
  await hideWebGpu(page);
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto(siteUrl);
  const pages = { Gallery: ".readout", Policies: ".devices", "Self-test": ".cases", Workbench: ".source" };
  for (const [name, content] of Object.entries(pages)) {
    await page.getByRole("link", { name }).press("Enter");
    await expect(page.locator(content)).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
  }
  await tab(page, "Console").press("ArrowLeft");
  await expect(tab(page, "Timeline")).toBeFocused();
  await expect(page.getByText("when each copy and launch ran")).toBeVisible();
  await button(page, "Lessons").press("Enter");
  await button(page, "Reduction").press("Enter");
  await expect(page.getByRole("heading", { name: "Reduction" })).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

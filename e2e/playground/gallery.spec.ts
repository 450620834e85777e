import type { Page } from "@playwright/test";
import { brightness, distance, Picture } from "./picture.ts";
import { button, expect, field, hideWebGpu, line, pane, tab, test } from "./site.ts";

test.use({ viewport: { width: 1000, height: 800 } });

const readout = (page: Page) => page.locator(".readout");
const frames = async (page: Page) => Number(await readout(page).getAttribute("data-frame"));

/** The picture once the demo has come to rest. */
async function still(page: Page) {
  await expect(page.locator(".readout[data-still=true], .curtain[role=alert]")).toHaveClass("readout", {
    timeout: 90_000,
  });
  return Picture.of(page.locator("canvas"));
}

async function openTiny(page: Page, url: string) {
  await page.goto(url);
  await field(page, "Detail").selectOption("Tiny");
  await still(page);
}

async function after(page: Page, action: () => Promise<unknown>) {
  const before = await frames(page);
  await action();
  await expect.poll(() => frames(page)).toBeGreaterThan(before);
  return still(page);
}

async function play(page: Page, count: number) {
  const before = await frames(page);
  await button(page, "Play").click();
  await expect.poll(() => frames(page), { intervals: [50] }).toBeGreaterThan(before + count);
  await button(page, "Pause").click();
  return still(page);
}

async function drag(page: Page, [x0, y0]: number[], [x1, y1]: number[], steps = 1) {
  const box = await page.locator("canvas").boundingBox();
  if (!box) throw new Error("the canvas is not shown");
  await page.mouse.move(box.x + x0 * box.width, box.y + y0 * box.height);
  await page.mouse.down();
  await page.mouse.move(box.x + x1 * box.width, box.y + y1 * box.height, { steps });
  await page.mouse.up();
}

test("the first page draws two galaxies that move, and links CUDA to PTX and WGSL", async ({ page, siteUrl }) => {
  await page.goto(siteUrl);
  const first = await still(page);
  await expect(readout(page)).toContainText("24,576 stars");
  for (const core of [first.at(0.325, 0.43), first.at(0.793, 0.62)]) {
    expect(core[0]).toBeGreaterThan(180);
    expect(core[0]).toBeGreaterThan(core[2] + 30);
  }
  expect(brightness(first.at(0.9, 0.1))).toBeLessThan(20);

  expect((await play(page, 5)).changeFrom(first)).toBeGreaterThan(0.08);
  await expect(readout(page)).toContainText(/\d m?s a frame/);
  const spiral = await after(page, () => button(page, "Spiral").click());
  expect(brightness(spiral.at(0.5, 0.5))).toBeGreaterThan(150);
  const edgeOn = await after(page, () => drag(page, [0.5, 0.7], [0.5, 0.1]));
  const isLit = (colour: [number, number, number]) => brightness(colour) > 30;
  expect(edgeOn.share(isLit)).toBeLessThan(spiral.share(isLit) / 3);

  await expect(pane(page, "PTX").locator(".linked", { hasText: "rsqrt.approx" }).first()).toBeVisible();
  await line(page, "CUDA", "__syncthreads").last().click();
  await expect(pane(page, "PTX").locator(".linked")).toHaveText([/bar\.sync/]);
  await tab(page, "WGSL").click();
  await expect(pane(page, "WGSL").locator(".linked").first()).toContainText(/barrier/i);
});

test("ink goes where it is stirred, by pointer or by keys", async ({ page, siteUrl }) => {
  await page.goto(`${siteUrl}#/gallery/fluid`);
  const calm = await still(page);
  expect(brightness(calm.at(0.05, 0.1))).toBeLessThan(30);
  const stirred = await after(page, () => drag(page, [0.03, 0.1], [0.05, 0.1]));
  expect(stirred.at(0.05, 0.1)[1]).toBeGreaterThan(90);
  expect(distance(stirred.at(0.7, 0.6), calm.at(0.7, 0.6))).toBeLessThan(12);
  const nudged = await after(page, () => page.keyboard.press("ArrowDown"));
  expect(nudged.at(0.05, 0.16)[1]).toBeGreaterThan(stirred.at(0.05, 0.16)[1] + 20);
  const paused = await play(page, 8);
  expect(paused.changeFrom(nudged)).toBeGreaterThan(0.03);
  for (const swirl of ["0.5", "0.7"]) await after(page, () => field(page, "Swirl").fill(swirl));
  expect((await still(page)).changeFrom(paused)).toBe(0);
});

test("the path tracer shows its spheres, and its noise falls as paths add up", async ({ page, siteUrl }) => {
  await page.goto(`${siteUrl}#/gallery/tracer`);
  await field(page, "Detail").selectOption("Tiny");
  const noisy = await still(page);
  await expect(readout(page)).toContainText("1 path a pixel");
  const smooth = await play(page, 8);
  expect(smooth.detail).toBeLessThan(0.8 * noisy.detail);
  const [red, blue] = [smooth.at(0.25, 0.45), smooth.at(0.63, 0.2)];
  expect(red[0]).toBeGreaterThan(red[2] + 70);
  expect(blue[2]).toBeGreaterThan(blue[0] + 40);
  const dim = await after(page, () => field(page, "Bounces").fill("1"));
  expect(brightness(dim.at(0.5, 0.5))).toBeLessThan(brightness(smooth.at(0.5, 0.5)) / 2);
});

test("the zoom dives, and at 10^11 doubles resolve what floats cannot", async ({ page, siteUrl }) => {
  await page.goto(`${siteUrl}#/gallery/mandelbrot`);
  await field(page, "Detail").selectOption("Tiny");
  await button(page, "Star").click();
  const start = await still(page);
  expect((await play(page, 10)).changeFrom(start)).toBeGreaterThan(0.1);
  expect(Number(await field(page, "Zoom").inputValue())).toBeGreaterThan(4.2);
  const doubles = await after(page, () => field(page, "Zoom").fill("11"));
  await expect(readout(page)).toContainText("3.1e-13");
  expect(doubles.detail).toBeGreaterThan(0.1);
  const floats = await after(page, () => button(page, "float").click());
  expect(floats.detail).toBeLessThan(0.02);

  await button(page, "double").click();
  await button(page, "Restart").click();
  await expect(field(page, "Zoom")).toHaveValue("4");
  expect((await still(page)).changeFrom(start)).toBe(0);
});

test("filters apply to a dropped image, and a file that is none is refused", async ({ page, siteUrl }) => {
  await page.goto(`${siteUrl}#/gallery/filters`);
  await field(page, "Detail").selectOption("Tiny");
  expect((await still(page)).at(0.2, 0.26)[0]).toBeGreaterThan(180);
  const dataTransfer = await page.evaluateHandle(async () => {
    const canvas = new OffscreenCanvas(320, 200);
    const painter = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
    for (const [colour, top] of [["rgb(200 40 20)", 0] as const, ["rgb(120 200 240)", 100] as const]) {
      painter.fillStyle = colour;
      painter.fillRect(0, top, 320, 100);
    }
    const transfer = new DataTransfer();
    transfer.items.add(new File([await canvas.convertToBlob()], "flag.png", { type: "image/png" }));
    return transfer;
  });
  const woven = await after(page, () => page.dispatchEvent("canvas", "drop", { dataTransfer }));
  expect(distance(woven.at(0.2, 0.2), [200, 40, 20])).toBeLessThan(3);
  expect(woven.detail).toBeGreaterThan(0.2);

  const inked = await after(page, () => button(page, "Ink").click());
  expect(brightness(inked.at(0.7, 0.2))).toBeGreaterThan(200);
  expect(brightness(inked.at(0.7, 0.5))).toBeLessThan(190);
  const oiled = await after(page, () => button(page, "Oil").click());
  expect(distance(oiled.at(0.7, 0.75), [120, 200, 240])).toBeLessThan(25);
  const printed = await after(page, () => button(page, "Halftone").click());
  expect(printed.detail).toBeGreaterThan(0.3);
  const plain = await after(page, () => field(page, "Divide").fill("1"));
  expect(distance(plain.at(0.7, 0.75), [120, 200, 240])).toBeLessThan(3);

  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "notes.png", mimeType: "image/png", buffer: Buffer.from("text") });
  await expect(page.getByText("cannot read notes.png as an image")).toBeVisible();
});

test("a portrait keeps its top, and what is transparent shows paper", async ({ page, siteUrl }) => {
  await openTiny(page, `${siteUrl}#/gallery/filters`);
  await after(page, () => field(page, "Divide").fill("1"));
  const dataTransfer = await page.evaluateHandle(async () => {
    const canvas = new OffscreenCanvas(200, 400);
    const painter = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
    painter.fillStyle = "rgb(200 40 20)";
    painter.fillRect(0, 0, 200, 60);
    const transfer = new DataTransfer();
    transfer.items.add(new File([await canvas.convertToBlob()], "hat.png", { type: "image/png" }));
    return transfer;
  });
  const shown = await after(page, () => page.dispatchEvent("canvas", "drop", { dataTransfer }));
  expect(distance(shown.at(0.5, 0.07), [200, 40, 20])).toBeLessThan(3);
  expect(brightness(shown.at(0.5, 0.6))).toBeGreaterThan(230);
});

test("arrow keys move the divide from where it is, in full screen too", async ({ page, siteUrl }) => {
  await openTiny(page, `${siteUrl}#/gallery/filters`);
  const divide = () => field(page, "Divide").evaluate((input: HTMLInputElement) => input.valueAsNumber);
  await button(page, "Full screen").click();
  await expect(page.locator(".picture:fullscreen")).toBeFocused();
  await page.keyboard.press("ArrowLeft");
  await expect.poll(divide).toBeCloseTo(0.355, 3);
  for (let press = 0; press < 30; press++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowRight");
  await expect.poll(divide).toBeCloseTo(0.025, 3);
  // Automatic detail replaces the canvas in the same way.
  await button(page, "Restart").dispatchEvent("click");
  await expect.poll(divide).toBeCloseTo(0.38, 3);
  await expect(page.locator(".picture")).toBeFocused();
});

test("a failed translation says why, and a folded line then marks its WGSL", async ({ page, siteUrl }) => {
  await page.route("**/translate-worker-*.js", (route) => route.abort(), { times: 1 });
  await openTiny(page, `${siteUrl}#/gallery/filters`);
  await tab(page, "WGSL").click();
  await expect(page.getByRole("alert")).toContainText("The WGSL cannot be shown: the compiler's worker failed");
  await button(page, "Try again").click();
  await expect(pane(page, "CUDA").locator(".linked")).toContainText("float round =");
  await expect(pane(page, "WGSL").locator(".linked", { hasText: "sqrt" }).first()).toBeVisible();
});

test("the device and its detail are kept", async ({ page, siteUrl }) => {
  await openTiny(page, `${siteUrl}#/gallery/filters`);
  await page.getByRole("link", { name: "Ink in water" }).click();
  await expect(page.getByRole("heading", { name: "Ink in water" })).toBeVisible();
  await expect(field(page, "Detail")).toHaveValue("Tiny");
  await field(page, "Device").selectOption("Emulator");
  await page.reload();
  await expect(field(page, "Device")).toHaveValue("Emulator");
  await expect(field(page, "Detail")).toHaveValue("Automatic detail");
});

test("on a phone the code is legible, and no name on the timeline is cut", async ({ page, siteUrl }) => {
  await hideWebGpu(page);
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto(`${siteUrl}#/gallery/islands`);
  await expect(pane(page, "CUDA").locator(".cm-scroller")).toHaveCSS("font-size", "12px");
  for (const name of ["plates", "ridges", "rain", "clouds", "terrain", "light", "ground", "picture"])
    await expect(page.getByText(new RegExp(`^${name}: [\\d.]+ m?s$`))).toBeVisible();
  const cut = await page.locator(".timeline li span").evaluateAll((labels) =>
    labels.filter((label) => {
      const [own, bar] = [label, label.parentElement as Element].map((each) => each.getBoundingClientRect());
      return own.top < bar.bottom && own.right > bar.right + 0.5;
    }),
  );
  expect(cut).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("tasks build islands, with their graph and their streams drawn", async ({ page, siteUrl }) => {
  await page.goto(`${siteUrl}#/gallery/islands`);
  const isSea = ([red, green, blue]: number[]) => blue > green && blue > red + 40;
  const sea = (await still(page)).share(isSea);
  expect(sea).toBeGreaterThan(0.25);
  expect(sea).toBeLessThan(0.65);
  expect((await after(page, () => field(page, "Sea level").fill("0.7"))).share(isSea)).toBeGreaterThan(sea + 0.2);

  const names = ["plates", "ridges", "rain", "clouds", "terrain", "light", "ground", "picture"];
  await expect(page.locator(".task-graph text")).toHaveText(names);
  await expect(page.locator(".task-graph path")).toHaveCount(8);
  expect((await page.locator(".timeline [data-kind=launch]").allTextContents()).sort()).toEqual(names.sort());
  expect(await page.locator(".timeline ol:has([data-kind=launch])").count()).toBeGreaterThan(1);
  await expect(page.locator(".timeline [data-kind=batch]").first()).toBeVisible();
});

test("without WebGPU the page says so, and every demo runs on the emulator", async ({ page, siteUrl }) => {
  await hideWebGpu(page);
  await page.goto(siteUrl);
  await expect(page.getByText("This browser offers no WebGPU")).toBeVisible();
  await expect(field(page, "Device")).toHaveValue("Emulator");
  expect((await still(page)).at(0.325, 0.43)[0]).toBeGreaterThan(150);
  for (const title of ["Ink in water", "Path tracer", "Deep zoom", "Photo filters", "Task graph"]) {
    await page.getByRole("link", { name: title }).click();
    await expect(page.getByRole("heading", { name: title })).toBeVisible();
    expect((await still(page)).detail, title).toBeGreaterThan(0.08);
  }
  await page.getByRole("link", { name: "Transformer" }).click();
  await expect(page.locator(".loss output")).toHaveText("Step 1");
  const threads = await still(page);
  expect(threads.share(([red]) => red > 60)).toBeGreaterThan(0.05);
  expect(brightness(threads.at(0.5, 0.05))).toBeLessThan(20);
});

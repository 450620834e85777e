import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { projectRoot } from "../../scripts/entry-points.ts";
import { button, expect, field, hideWebGpu, line, pane, tab, test } from "./site.ts";

test.use({ viewport: { width: 1400, height: 1000 } });

const example = (name: string) => readFileSync(`${projectRoot}demo/workbench/examples/${name}`, "utf8");
const activity = (page: Page) => field(page, "Activity");
const cells = (page: Page, table: string) => page.getByRole("table", { name: table }).locator("td");
const problems = (page: Page) => page.getByRole("list", { name: "Problems" });

const kernel = (body: string) => `.version 8.0\n.target sm_75\n.address_size 64\n${body}\n`;
const endless = kernel(`.visible .entry spin(.param .u64 flag) {
  .reg .b64 %rd; .reg .b32 %r; .reg .pred %p;
  ld.param.u64 %rd, [flag];
again:
  ld.global.u32 %r, [%rd];
  add.u32 %r, %r, 2;
  st.global.u32 [%rd], %r;
  setp.ne.u32 %p, %r, 1;
  @%p bra again;
  ret;
}`);
const spinOnce = {
  buffers: { flag: { type: "u32", length: 1 } },
  launches: [{ kernel: "spin", grid: [1], block: [1], args: [{ buffer: "flag" }] }],
};

async function openExample(page: Page, siteUrl: string, name: string) {
  await page.goto(`${siteUrl}#/workbench`);
  await field(page, "Example").selectOption(name);
  await expect(activity(page)).toContainText("Ran in");
}

async function start(page: Page, mode = "Run", outcome = "Ran in") {
  await button(page, mode).click();
  await expect(activity(page)).toContainText(outcome);
}

async function retype(page: Page, language: string, text: string) {
  await pane(page, language).getByRole("textbox").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function expectValues(page: Page, buffer: string, values: number[]) {
  await tab(page, "Results").click();
  await field(page, "Buffer").selectOption(buffer);
  await button(page, "Table").click();
  await expect
    .poll(async () => (await cells(page, buffer).allTextContents()).slice(0, values.length))
    .toEqual(values.map(String));
}

const linkTo = (siteUrl: string, ptx: string, launch: object, cuda = "") =>
  `${siteUrl}#/workbench/1.${deflateSync(JSON.stringify({ cuda, ptx, launch: JSON.stringify(launch) })).toString("base64url")}`;

test("it opens on a kernel's result, as an image, a table and a plot, with linked lines", async ({ page, siteUrl }) => {
  await page.goto(`${siteUrl}#/workbench`);
  await expect(activity(page)).toContainText(/Ran in .* on (?!the emulator)/);
  // All seven waves reach the centre in step, 48 units from their sources, so it is nearly as low as a value can be.
  const [red, , blue] = await field(page, "Image").evaluate((canvas: HTMLCanvasElement) => [
    ...(canvas.getContext("2d")?.getImageData(192, 96, 1, 1).data ?? []),
  ]);
  expect(red).toBeLessThan(50);
  expect(blue).toBeLessThan(140);
  await button(page, "Table").click();
  await field(page, "First index").fill(`${96 * 384 + 192}`);
  await field(page, "First index").blur();
  expect(Number(await cells(page, "pond").first().textContent())).toBeCloseTo(7 * Math.cos((2 * Math.PI * 48) / 14), 1);
  await button(page, "Plot").click();
  expect((await page.locator(".plot polyline").getAttribute("points"))?.split(" ")).toHaveLength(1600);

  await line(page, "CUDA", "pond[y * width + x] = sum").click();
  await expect(pane(page, "PTX").locator(".linked", { hasText: "st.global.f32" })).toBeVisible();
  await pane(page, "WGSL").locator(".linked", { hasText: /\] = / }).click();
  await expect(pane(page, "CUDA").locator(".linked")).toHaveText([/pond\[y/]);
  await tab(page, "Timeline").click();
  await expect(page.locator(".timeline [data-kind=launch]")).toHaveText(["ripples"]);
});

test("the form, the JSON and the PTX can be edited, and their errors are underlined", async ({ page, siteUrl }) => {
  await openExample(page, siteUrl, "SAXPY");
  await expectValues(page, "y", [2, 4.5, 7]);
  await expect(page.locator(".argument code")).toHaveText(["n", "a", "x", "y"]);
  await expect(page.getByText("Read-only with no compiler here")).toBeVisible();
  await expect(pane(page, "CUDA").getByRole("textbox")).toHaveAttribute("aria-readonly", "true");

  await field(page, "Name of y").fill("sum");
  await field(page, "Argument 2").fill("10");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expectValues(page, "sum", [2, 12, 22]);

  await retype(page, "PTX", example("saxpy.ptx").replace("fma.rn.f32", "fmoo.rn.f32"));
  await expect(pane(page, "PTX").locator(".cm-lintRange-error")).toContainText(["fmoo"]);
  await start(page, "Run", "Failed");
  await expect(problems(page).getByRole("listitem")).toHaveText([/fmoo/]);
  await retype(page, "PTX", example("saxpy.ptx").replace(/fma\.rn\.f32(.*), %f\d+;/, "mul.f32$1;"));
  await start(page);
  await expectValues(page, "sum", [0, 10, 20]);
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);

  await field(page, "Length of x").fill("many");
  await field(page, "Length of x").blur();
  await expect(page.locator(".complaint")).toContainText("buffers.x.length");
  await tab(page, "JSON").click();
  await expect(pane(page, "JSON").locator(".cm-lintRange-error")).toBeVisible();

  await page.reload();
  await expect(line(page, "JSON", '"length": "many"')).toBeVisible();
  await expect(activity(page)).not.toContainText(/Ran|Failed/);
});

test("a dropped file gets a launch from its kernel's parameters", async ({ page, siteUrl }) => {
  await openExample(page, siteUrl, "Shuffles and printf");
  await expectValues(page, "sums", [8256, 24640, 41024, 57408]);
  await tab(page, "Output").click();
  await expect(page.locator("pre.output")).toContainText("block 3 adds up to 57408");

  const utf16 = [...Buffer.from(`\ufeff${example("saxpy.ptx").replaceAll("\n", "\r\n")}`, "utf16le")];
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "mine.ptx"));
    return transfer;
  }, utf16);
  await page.dispatchEvent(".workbench", "drop", { dataTransfer });
  await expect(field(page, "Kernel")).toHaveValue("saxpy");
  await expect(page.locator(".argument code")).toHaveText(["int", "float", "float const*", "float*"]);
  await start(page);
  await expectValues(page, "arg4", [0, 1, 2]);
});

test("the checkers put a race on its source lines", async ({ page, siteUrl }) => {
  await openExample(page, siteUrl, "A race to check");
  await start(page, "Check", "Failed");
  await expect(problems(page)).toContainText(/race/);
  await expect(pane(page, "CUDA").locator(".cm-line:has(.cm-lintRange-error)")).toHaveText([
    /staged\[i\] =/,
    /staged\[127 - i\]/,
  ]);
  await retype(page, "PTX", example("race.ptx").replace(/st\.shared.*/, "$& bar.sync 0;"));
  await start(page, "Check");
  await expect(page.getByText("The checkers found nothing wrong.")).toBeVisible();
  await expectValues(page, "values", [127, 126, 125]);
});

test("the profile finds bank conflicts", async ({ page, siteUrl }) => {
  await openExample(page, siteUrl, "Bank conflicts to profile");
  await start(page, "Profile");
  // Each of the 128 rows of the 4 tiles is read from one bank, which takes 31 extra passes.
  await expect(page.locator(".profile .bad")).toHaveText([`${(128 * 31).toLocaleString("en-US")}`]);
  await expect(page.locator(".profile tr:has(.bad) th")).toContainText("tile[threadIdx.x][row]");
  await expect(line(page, "CUDA", "out[")).toHaveAttribute("data-share", /\d%/);
});

test("the debugger breaks and steps, and shows lanes, registers and shared memory", async ({ page, siteUrl }) => {
  await openExample(page, siteUrl, "Shuffles and printf");
  await line(page, "CUDA", "sums[blockIdx.x] = sum").click();
  await page.keyboard.press("F9");
  await expect(pane(page, "CUDA").locator(".breakpoint")).toHaveCount(1);
  await start(page, "Debug", "Paused");
  await expect(pane(page, "CUDA").locator(".current")).toContainText("sums[blockIdx.x]");
  await expect(field(page, "1 of 32 lanes active")).toBeVisible();
  await expect(cells(page, "Registers").filter({ hasText: /^528$/ }).first()).toBeVisible();
  await button(page, "Shared").click();
  await expect(cells(page, "Shared memory")).toHaveText(["528", "1552", "2576", "3600"]);

  const instruction = await pane(page, "PTX").locator(".current").textContent();
  await button(page, "Next instruction").click();
  await expect(pane(page, "PTX").locator(".current")).not.toHaveText(instruction ?? "");
  await page.keyboard.press("F10");
  // nvcc computes the address first, and finishes the sum after it.
  await expect(pane(page, "CUDA").locator(".current")).toContainText("warpSums[3]");
  await button(page, "Continue").click();
  await expect(page.locator(".whereabouts")).toContainText("block (1, 0, 0)");
  await pane(page, "CUDA").locator(".breakpoint").click();
  await button(page, "Continue").click();
  await expect(activity(page)).toContainText("on the emulator");
  await expectValues(page, "sums", [8256, 24640, 41024, 57408]);
});

test("a shared link opens the project, and compiles nothing until asked", async ({ page, siteUrl, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openExample(page, siteUrl, "SAXPY");
  await field(page, "Argument 2").fill("7");
  await button(page, "Share").click();
  await expect(page.getByText("The link is copied")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());

  const friend = await context.newPage();
  await friend.addInitScript(() => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = function (...args) {
      document.body.dataset.device = "opened";
      return requestDevice.apply(this, args);
    };
  });
  await friend.clock.install();
  await friend.goto(link);
  await expect(field(friend, "Argument 2")).toHaveValue("7");
  await field(friend, "Value of y").fill("1");
  await field(friend, "Value of y").blur();
  await friend.clock.runFor(5000);
  // The edit took the link out of the address bar. The draft is still a stranger's.
  await friend.reload();
  await expect(friend.getByText("Nothing in it is compiled or run until you ask")).toBeVisible();
  await friend.clock.runFor(5000);
  expect(friend.workers()).toEqual([]);
  await expect(friend.locator("body")).not.toHaveAttribute("data-device");
  await start(friend);
  await expectValues(friend, "y", [1, 8, 15]);
  await expect(friend.locator("body")).toHaveAttribute("data-device");
  expect(friend.workers()).toHaveLength(1);

  await page.goto(link.slice(0, -20));
  await expect(page.getByText("This link is damaged or was cut short")).toBeVisible();
  await expect(field(page, "Argument 2")).toHaveValue("7");
});

test("names and printed text stay text", async ({ page, siteUrl }) => {
  const markup = "<img src=x id=injected>";
  const bytes = [...Buffer.from(`${markup}\n\0`)];
  const ptx = kernel(`.extern .func (.param .b32 status) vprintf(.param .b64 format, .param .b64 values);
.global .b8 text[${bytes.length}] = {${bytes}};
.visible .entry __proto__() { // ${markup}
  .reg .b64 %rd; .param .b64 format; .param .b64 values; .param .b32 status;
  cvta.global.u64 %rd, text;
  st.param.b64 [format], %rd;
  st.param.b64 [values], 0;
  call.uni (status), vprintf, (format, values);
  ret;
}`);
  const buffers = { [markup]: { type: "i32", values: [5] } };
  await page.goto(
    linkTo(siteUrl, ptx, { buffers, launches: [{ kernel: "__proto__", grid: [1], block: [1] }] }, markup),
  );
  await start(page);
  await expectValues(page, markup, [5]);
  await tab(page, "Output").click();
  await expect(page.locator("pre.output")).toHaveText(markup);
  await retype(page, "PTX", markup);
  await start(page, "Run", "Failed");
  await expect(page.locator("#injected")).toHaveCount(0);
});

test("the loop budget ends a runaway kernel on WebGPU, and a flood of launches is refused", async ({
  page,
  siteUrl,
}) => {
  await page.goto(linkTo(siteUrl, endless, spinOnce));
  await start(page, "Run", "Failed");
  await expect(problems(page)).toContainText(/loop/);
  await field(page, "Repeat").fill("1000000");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(problems(page)).toContainText("1,000,000 launches");
  // The field still has the focus, and must not put its launch file into the example.
  await field(page, "Example").selectOption("SAXPY");
  await expectValues(page, "y", [2, 4.5, 7]);
});

test("without WebGPU, long work shows its progress and can be stopped", async ({ page, siteUrl }) => {
  await hideWebGpu(page);
  await openExample(page, siteUrl, "SAXPY");
  await expect(activity(page)).toContainText("on the emulator");
  await field(page, "Grid").fill("100000000");
  await start(page, "Run", "Running");
  await expect.poll(() => field(page, "Progress").evaluate((bar: HTMLProgressElement) => bar.value)).toBeGreaterThan(0);
  await start(page, "Stop", "Stopped");
  await field(page, "Grid").fill("4");
  await start(page);
  await expectValues(page, "y", [2, 4.5, 7]);
});

test("on the dev server, CUDA compiles as it is typed, and a link's only when asked", async ({
  page,
  playgroundUrl,
}) => {
  const { compiler } = await (await page.request.get(`${playgroundUrl}__warploom/compile`)).json();
  const posts: string[] = [];
  page.on("request", (request) => request.method() === "POST" && posts.push(request.url()));
  const source = "__global__ void square(int* out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }";
  const launch = {
    buffers: { out: { type: "i32", length: 4 } },
    launches: [{ kernel: "square", grid: [1], block: [4], args: [{ buffer: "out" }] }],
  };
  await page.clock.install();
  await page.goto(linkTo(playgroundUrl, "", launch, source));
  await expect(page.getByText(compiler ? `${compiler} compiles it` : "Read-only with no compiler here")).toBeVisible();
  await page.clock.runFor(5000);
  expect(posts).toEqual([]);
  test.skip(!compiler, "the rest needs nvcc or clang");

  await start(page);
  await expectValues(page, "out", [0, 1, 4, 9]);
  await retype(page, "CUDA", source.replace("* threadIdx.x;", "* missing;"));
  await expect(pane(page, "CUDA").locator(".cm-lintRange-error")).toContainText(["missing"]);
  await start(page, "Run", "Failed");
  // The PTX of the last CUDA that compiled must not come back as this CUDA's.
  await page.reload();
  await start(page, "Run", "Failed");
  await retype(page, "CUDA", source.replace("* threadIdx.x;", "* 3;"));
  await start(page);
  await expectValues(page, "out", [0, 3, 6, 9]);
});

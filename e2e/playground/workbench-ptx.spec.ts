/** Projects that hold their PTX, and so need no CUDA compiler. */
import { readFileSync } from "node:fs";
import { projectRoot } from "../../scripts/entry-points.ts";
import { button, expect, field, hideWebGpu, line, pane, tab } from "./site.ts";
import {
  activity,
  drawer,
  drop,
  enter,
  expectValues,
  linkTo,
  printed,
  problems,
  retype,
  row,
  source,
  sourceLine,
  start,
  test,
  viewport,
} from "./workbench.ts";

test.use({ viewport });

const read = (path: string) => readFileSync(`${projectRoot}e2e/${path}`, "utf8");
const saxpy = { cuda: read("playground/kernels/saxpy.cu"), ptx: read("playground/kernels/saxpy.ptx") };
const saxpyLaunch = {
  buffers: { x: { type: "f32", length: 1000, iota: [0, 1] }, y: { type: "f32", length: 1000, fill: 2 } },
  launches: [
    { kernel: "saxpy", grid: [4], block: [256], args: [{ i32: 1000 }, { f32: 2.5 }, { buffer: "x" }, { buffer: "y" }] },
  ],
};

const kernel = (body: string) => `.version 8.0\n.target sm_75\n.address_size 64\n${body}\n`;

test("a version 1 link opens, with linked lines, and its form, JSON and PTX can be edited", async ({
  page,
  siteUrl,
}) => {
  await page.goto(linkTo(siteUrl, saxpy.ptx, saxpyLaunch, saxpy.cuda));
  await start(page, "Run", /Ran 1 launch in .* on (?!the emulator)/);
  await expectValues(page, "y", [2, 4.5, 7]);
  await expect(page.locator(".argument code")).toHaveText(["n", "a", "x", "y"]);

  await tab(page, "PTX").click();
  await sourceLine(page, "y[i] = a").click();
  await expect(drawer(page, "Compiled code").locator(".linked", { hasText: "st.global.f32" })).toBeVisible();
  await tab(page, "WGSL").click();
  await pane(page, "WGSL").locator(".linked", { hasText: /\] = / }).click();
  await expect(source(page).locator(".linked")).toHaveText([/y\[i\] = a/]);

  await field(page, "Name of y").fill("sum");
  await field(page, "Argument 2").fill("10");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expectValues(page, "sum", [2, 12, 22]);

  await test.step("a mistake in the PTX is the PTX's", async () => {
    await tab(page, "kernel.ptx").click();
    await retype(page, saxpy.ptx.replace("fma.rn.f32", "fmoo.rn.f32"));
    await start(page, "Run", "Failed");
    await expect(source(page).locator(".cm-lintRange-error")).toContainText(["fmoo"]);
    await expect(problems(page)).toHaveText([/fmoo.*kernel\.ptx:\d+$/s]);
    await expect(pane(page, "CUDA").locator(".cm-lintRange-error")).toHaveCount(0);
  });

  await test.step("typing in the CUDA leaves edits to the PTX alone", async () => {
    await retype(page, saxpy.ptx.replace(/fma\.rn\.f32(.*), %f\d+;/, "mul.f32$1;"));
    await tab(page, "saxpy.cu").click();
    await expect(page.getByText("This project runs its PTX as it is")).toBeVisible();
    await retype(page, `${saxpy.cuda}// more`);
    await start(page);
    await expectValues(page, "sum", [0, 10, 20]);
    await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  });

  await field(page, "Type of x").selectOption("i32");
  await expect(page.locator(".complaint")).toContainText(
    "x of saxpy is declared float const* and is given the buffer x, which holds i32",
  );
  await enter(page, "Length of x", "many");
  await expect(page.locator(".complaint")).toContainText("buffers.x.length");
  await tab(page, "JSON").click();
  await expect(pane(page, "JSON").locator(".cm-lintRange-error")).toBeVisible();

  await page.reload();
  await expect(line(page, "JSON", '"length": "many"')).toBeVisible();
  await expect(activity(page)).not.toContainText(/Ran|Failed/);
});

test("a link compiles and runs nothing until asked, even after an edit and a reload", async ({
  page,
  siteUrl,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(linkTo(siteUrl, saxpy.ptx, saxpyLaunch, saxpy.cuda));
  await field(page, "Argument 2").fill("7");
  await button(page, "Share").click();
  await expect(page.getByText("The link is copied")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toContain("#/workbench/2.");

  const friend = await context.newPage();
  const downloads: string[] = [];
  friend.on("request", (request) => request.url().includes("warploom-compiler") && downloads.push(request.url()));
  await friend.addInitScript(() => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = function (...args) {
      document.body.dataset.device = "opened";
      return requestDevice.apply(this, args);
    };
  });
  await friend.clock.install();
  await friend.goto(linkTo(siteUrl, "", saxpyLaunch, saxpy.cuda));
  await sourceLine(friend, "int i =").click();
  await friend.keyboard.press("F9");
  await friend.keyboard.type(" ");
  await friend.clock.runFor(5000);
  await friend.goto(link);
  await expect(field(friend, "Argument 2")).toHaveValue("7");
  await enter(friend, "Value of y", "1");
  await friend.clock.runFor(5000);
  // The edit took the link out of the address bar. The project is still a stranger's.
  await friend.reload();
  await expect(friend.getByText("Nothing in it is compiled or run until you ask")).toBeVisible();
  await friend.clock.runFor(5000);
  expect([friend.workers(), downloads]).toEqual([[], []]);
  await expect(friend.locator("body")).not.toHaveAttribute("data-device");
  await start(friend);
  await expectValues(friend, "y", [1, 8, 15]);
  await expect(friend.locator("body")).toHaveAttribute("data-device");

  await page.goto(link.slice(0, -20));
  await expect(page.getByText("This link is damaged or was cut short")).toBeVisible();
  await expect(field(page, "Argument 2")).toHaveValue("7");
});

test("dropped PTX gets a launch, and that of nvcc -G is debugged in CUDA's terms", async ({ page, siteUrl }) => {
  await hideWebGpu(page);
  await page.goto(`${siteUrl}#/workbench`);
  await drop(page, { "mine.ptx": Buffer.from(`\ufeff${saxpy.ptx.replaceAll("\n", "\r\n")}`, "utf16le") });
  await expect(page.locator(".argument code")).toHaveText(["int", "float", "float const*", "float*"]);
  await start(page);
  await expectValues(page, "arg4", [0, 3, 6]);

  const names = ["kernel.cu", "nvcc-debug.ptx", "case.json"];
  await drop(
    page,
    Object.fromEntries(names.map((name) => [name, read(`corpus/programs/basic-struct-argument/${name}`)])),
  );
  await sourceLine(page, "float x = in.data").click();
  await page.keyboard.press("F9");
  await enter(page, "Condition at line 19", "c == 65 && r == 3");
  await start(page, "Debug", "Paused");
  await expect(row(page, "Variables", "in")).toHaveText([/<in>, rows = 9, cols = 70, stride = 80}/, "View"]);
  await expect(row(page, "Variables", "c")).toHaveText(["65", "int"]);
  await expect(field(drawer(page, "Outcome"), "Block")).toHaveValue("1, 3");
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
  await tab(page, "Console").click();
  await expect(printed(page)).toHaveText(markup);
  await tab(page, "kernel.ptx").click();
  await retype(page, markup);
  await start(page, "Run", "Failed");
  await expect(page.locator("#injected")).toHaveCount(0);
});

const counting = kernel(`.visible .entry count(.param .u64 out, .param .u32 n) {
  .reg .b64 %rd; .reg .b32 %r, %n; .reg .pred %p;
  ld.param.u64 %rd, [out];
  ld.param.u32 %n, [n];
  mov.u32 %r, 0;
again:
  add.u32 %r, %r, 1;
  st.volatile.global.u32 [%rd], %r;
  setp.lt.u32 %p, %r, %n;
  @%p bra again;
  ret;
}`);
const countTo = (n: number, grid: number, block: number) => ({
  buffers: { out: { type: "u32", length: 1 } },
  launches: [{ kernel: "count", grid: [grid], block: [block], args: [{ buffer: "out" }, { u32: n }] }],
});

test("on WebGPU, the loop budget can be raised, a flood is refused, and Stop frees the device", async ({
  page,
  siteUrl,
}) => {
  await page.goto(linkTo(siteUrl, counting, countTo(2_000_000, 1, 1)));
  await start(page, "Run", "Failed");
  await expect(problems(page)).toContainText("raise the loop budget");
  await start(page, "Raise it and run again");
  await expectValues(page, "out", [2_000_000]);
  await field(page, "Repeat").fill("1000000");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(problems(page)).toContainText("1,000,000 launches");

  // The field still has the focus, and must not put its launch file into the next project. That would run for hours.
  const long = countTo(20_000, 2 ** 13, 32);
  await page.goto(linkTo(siteUrl, counting, { ...long, launches: [{ ...long.launches[0], repeat: 1000 }] }));
  await expect(field(page, "Repeat")).toHaveValue("1000");
  await start(page, "Run", "Running");
  await expect(field(page, "Progress")).toHaveAttribute("value");
  await start(page, "Stop", "Stopped");
  await page.goto(linkTo(siteUrl, counting, countTo(5, 1, 1)));
  await expect(field(page, "Repeat")).toHaveValue("1");
  await start(page);
  await expectValues(page, "out", [5]);
});

test("a running kernel can be paused, and a condition that makes no sense stops and says why", async ({
  page,
  siteUrl,
}) => {
  await hideWebGpu(page);
  await page.goto(linkTo(siteUrl, counting, countTo(1000, 2 ** 20, 32)));
  await start(page, "Debug", "Paused");
  await start(page, "Continue", "Running");
  await start(page, "Pause", "Paused");
  await expect(page.locator(".whereabouts")).toContainText("Paused in count");
  await sourceLine(page, "add.u32").click();
  await page.keyboard.press("F9");
  await button(page, "Breakpoints").click();
  await enter(page, "Condition at line 10", "%r ==");
  await expect(page.getByText("Every thread stops here")).toBeVisible();
  await enter(page, "Condition at line 10", "%r == 777");
  await button(page, "Registers").click();
  await button(page, "Continue").click();
  await expect(row(page, "Registers", "%r")).toHaveText("777 in every lane");
});

test("the dev server serves the workbench too", async ({ page, playgroundUrl }) => {
  await hideWebGpu(page);
  await page.goto(linkTo(playgroundUrl, saxpy.ptx, saxpyLaunch));
  await start(page);
  await expectValues(page, "y", [2, 4.5, 7]);
});

/** Whole programs, compiled in the page. */
import { readFileSync } from "node:fs";
import { button, expect, field, tab } from "./site.ts";
import {
  activity,
  drop,
  enter,
  expectValues,
  newProgram,
  patiently,
  pick,
  printed,
  problems,
  retype,
  row,
  source,
  sourceLine,
  start,
  table,
  test,
} from "./workbench.ts";

test("a program runs on WebGPU, and its memory, launches and WGSL can be looked at", async ({ bench: page }) => {
  await field(page, "Device").selectOption({ index: 0 });
  await pick(page, "Examples", "Hello, threads");
  await start(page, "Run", /Ran 1 launch in .* on (?!the emulator)/);
  await expect(printed(page)).toContainText("Hello from block 3");
  await expect(printed(page)).toContainText("999 squared is 998001");
  await expectValues(page, "out (allocation 1)", [0, 1, 4, 9]);
  await button(page, "Plot").click();
  expect((await page.locator(".plot polyline").getAttribute("points"))?.split(" ")).toHaveLength(1600);
  await tab(page, "Timeline").click();
  await expect(page.locator(".timeline [data-kind=launch]")).toHaveText(["squares"]);
  await expect(table(page, "Launches").locator("td")).toHaveText(["squares", "4", "256", "1,024"]);
  await tab(page, "WGSL").click();
  await expect(page.getByRole("textbox", { name: "WGSL" })).toContainText(/var<|fn |struct /);
  await button(page, "Fold compiled code").click();

  await pick(page, "Examples", "Ripples");
  await start(page);
  await expect(field(page, "Image width")).toHaveValue("300");
  // All seven waves reach the centre in step, 48 units from their sources, so it is nearly as low as a value can be.
  const centre = () =>
    field(page, "Image").evaluate((canvas: HTMLCanvasElement) => [
      ...(canvas.getContext("2d")?.getImageData(150, 120, 1, 1).data ?? []),
    ]);
  await expect.poll(async () => (await centre())[3]).toBe(255);
  expect((await centre())[0]).toBeLessThan(50);
  await button(page, "Table").click();
  await enter(page, "First index", `${120 * 300 + 150}`);
  await expect(table(page, "Values").locator("th").first()).toHaveText("36144");
  const value = Number(await table(page, "Values").locator("td").nth(6).textContent());
  expect(value).toBeCloseTo(7 * Math.cos((2 * Math.PI * 48) / 14), 1);

  await test.step("after Stop, the next run does not wait for a kernel that would take hours", async () => {
    await newProgram(
      page,
      `#include <stdio.h>
      __global__ void spin(volatile int* x, int n) { for (int i = 0; i < n; i++) *x = i; }
      int main(int argc, char**) {
        int* x; cudaMalloc(&x, 4);
        spin<<<1, 32>>>(x, 1); cudaDeviceSynchronize(); puts("warm");
        spin<<<argc > 1 ? 1 : 1 << 24, 32>>>(x, 20000); cudaDeviceSynchronize(); puts("done");
      }`,
    );
    await button(page, "Run").click();
    await expect(printed(page)).toHaveText("warm", patiently);
    await tab(page, "Input").click();
    await field(page, "Arguments").fill("small");
    await button(page, "Stop").click();
    await start(page);
    await expect(printed(page)).toHaveText("warm done");
  });
});

test("a pasted C++ program may raise its limits, and can be stopped while it floods the console", async ({
  bench: page,
}) => {
  await newProgram(
    page,
    `#include <iostream>
    #include <vector>
    __global__ void grab(int* got) { *got = malloc(12 << 20) != nullptr; }
    int main(int argc, char**) {
      for (int line = 0; argc > 1; line++) std::cout << "line " << line << " of a flood that never comes to an end" << std::endl;
      cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
      std::vector<int> got(1);
      int* onDevice; cudaMalloc(&onDevice, 4);
      grab<<<1, 1>>>(onDevice);
      cudaMemcpy(got.data(), onDevice, 4, cudaMemcpyDeviceToHost);
      std::cout << "got " << got[0] << std::endl;
    }`,
  );
  await start(page);
  await expect(printed(page)).toHaveText("got 1");
  await tab(page, "Input").click();
  await field(page, "Arguments").fill("flood");
  await button(page, "Run").click();
  await expect(page.getByText("Earlier output is not kept")).toBeVisible();
  await start(page, "Stop", "Stopped");
  expect((await printed(page).textContent())?.length).toBeLessThanOrEqual(100_000);
});

test("a program of several files takes arguments, input and dropped data", async ({ bench: page }) => {
  await pick(page, "Examples", "Counting letters");
  await page.getByLabel("Standard input").fill("Abba");
  await start(page);
  await expect(printed(page)).toHaveText("a 2 b 2");

  await page.getByLabel("Standard input").fill("");
  await start(page, "Run", "Waiting for input");
  await enter(page, "Type a line of input", "zz");
  await expect(printed(page)).toHaveText("zz");
  await start(page, "End the input");
  await expect(printed(page)).toHaveText("zz z 2");

  await tab(page, "Input").click();
  await field(page, "Arguments").fill('"my words.txt"');
  await start(page, "Check", "Failed");
  await expect(page.getByText("No kernel ran, so nothing was checked")).toBeVisible();
  await tab(page, "Console").click();
  await expect(printed(page)).toContainText("my words.txt: No such file");
  await drop(page, { "my words.txt": "qqq" });
  await expect(page.getByText("Added to the project: my words.txt")).toBeVisible();
  await start(page);
  await expect(printed(page)).toHaveText("q 3");
});

test("errors and warnings are underlined as one types, in the file that has them", async ({ bench: page }) => {
  const program = `#include <stdio.h>
#include "value.h"
int main() {
  FILE* file = fopen("out.txt", "w");
  fprintf(file, "%d", value());
  fclose(file);
  return 3;
`;
  await newProgram(page, program);
  await button(page, "New file").click();
  await enter(page, "File name", "value.h");
  await retype(page, "inline int value() { return missing; }");
  await expect(source(page).locator(".cm-lintRange-error")).toHaveText(["missing"], patiently);
  await retype(page, "inline int value() { int x = 42; x == 1; return x; }");
  await expect(source(page).locator(".cm-lintRange-warning")).toHaveText(["="], patiently);

  await start(page, "Run", "Failed");
  await expect(problems(page)).toHaveText([/expected '}'.*main\.cu:[78]/, /comparison result unused.*value\.h:1/]);
  await problems(page).first().getByRole("button").click();
  await expect(source(page).locator(".cm-line:has(.cm-lintRange-error)")).toHaveText(["return 3;"]);

  await retype(page, `${program}}`);
  await start(page, "Run", "Failed");
  await expect(page.getByText("The program exited with status 3")).toBeVisible();
  const download = page.waitForEvent("download");
  await button(page, "out.txt").click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe("42");
});

test("nothing is called clear that was not checked, or that has changed since", async ({ bench: page }) => {
  const allClear = page.getByText("The checkers found nothing wrong");
  await newProgram(
    page,
    `#include <stdlib.h>
    __global__ void fill(int* out) { out[threadIdx.x * 8] = 1; }
    int main(int argc, char** argv) {
      int* out; cudaMalloc(&out, 1024);
      for (int i = 1; i < argc; i++) fill<<<1, atoi(argv[i])>>>(out);
    }`,
  );
  await start(page, "Check", "launched no kernel");
  await expect(page.getByText("No kernel ran, so nothing was checked")).toBeVisible();
  await tab(page, "Input").click();
  await field(page, "Arguments").fill("32 2048");
  await start(page, "Check", "Failed");
  await expect(problems(page)).toHaveText([/a launch failed.*2048 threads/]);
  await expect(allClear).toHaveCount(0);
  await field(page, "Arguments").fill("32 33");
  await start(page, "Check", "Failed");
  await expect(problems(page)).toHaveText([/out-of-bounds.*main\.cu:2.*thread \(32, 0, 0\)/]);

  await field(page, "Arguments").fill("32 32");
  await start(page, "Profile");
  await expect(row(page, "Profile", "All launches").last()).toHaveText("13%");
  await expect(sourceLine(page, "void fill")).toHaveAttribute("data-share", "100%");
  await start(page, "Check");
  await expect(allClear).toContainText("in 2 launches");
  await source(page).getByRole("textbox").press("Space");
  await expect(page.getByText("has changed since it was checked")).toBeVisible();
  await expect(allClear).toHaveCount(0);
  await expect(activity(page)).not.toContainText("Ran");
  for (const name of ["Memory", "Timeline", "Console"]) {
    await tab(page, name).click();
    await expect(page.getByText("The project has changed since")).toBeVisible();
  }
});

test("a lesson's check fails as given and passes when mended, and the pass is kept", async ({ bench: page }) => {
  const goals = page.getByRole("list", { name: "Goals" }).getByRole("listitem");
  await pick(page, "Lessons", "A race");
  await start(page, "Check my work", "Failed");
  await expect(goals.last()).toHaveText("The checkers find nothing: see Problems");
  await expect(problems(page).filter({ hasText: "race in shared memory" })).toContainText(
    /main\.cu:(9|10).*main\.cu:(9|10)/,
  );
  await expect(source(page).locator(".cm-line:has(.cm-lintRange-error)")).toHaveText([/staged\[t\] =/, /= staged\[N/]);

  await button(page, "Hint").click();
  await button(page, "Show the answer").click();
  await expect(page.locator(".answer ins")).toContainText("__syncthreads();");
  await source(page).getByText("staged[t] = values[t];").click();
  await page.keyboard.press("End");
  await page.keyboard.insertText(" __syncthreads();");
  await expect(goals.last()).toHaveAttribute("data-state", "unchecked");
  await start(page, "Check my work");
  await expect(page.getByText("That is right.")).toBeVisible();

  await button(page, "Next: Coalescing").click();
  await expect(page.getByText("That is right.")).toHaveCount(0);
  await button(page, "Lessons").click();
  await expect(page.getByRole("dialog").locator("li:has([data-passed=true]) b")).toHaveText(["A race"]);
  await button(page, "A race").click();
  await expect(source(page)).toContainText("__syncthreads");
});

/** A whole program's launches under the debugger, compiled in the page. */
import { button, expect, field, tab } from "./site.ts";
import {
  activity,
  enter,
  newProgram,
  patiently,
  printed,
  row,
  source,
  sourceLine,
  start,
  table,
  test,
} from "./workbench.ts";

const program = `#include <stdio.h>
struct Scale { float gain; int shift; };
__device__ float apply(Scale scale, float x) {
  return scale.gain * x + scale.shift;
}
__global__ void smooth(const float* in, float* out, Scale scale) {
  __shared__ float tile[64];
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[col];
  __syncthreads();
  // Each thread takes its mirror image.
  float total = tile[63 - threadIdx.x];
  if (col % 4 == 3)
    total = apply(scale, total);
  out[col] = total;
}
int main(int argc, char**) {
  float host[256], *in, *out;
  for (int i = 0; i < 256; i++) host[i] = i;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  smooth<<<4, 64>>>(in, out, {0.5f, 1000});
  if (argc > 1) smooth<<<1, 64>>>(in + 200, out, {1, 0});
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("%g\\n", host[99]);
}`;

test("a program is debugged in CUDA's terms", async ({ bench: page }) => {
  const variable = (name: string) => row(page, "Variables", name);
  const current = source(page).locator(".current");
  await newProgram(page, program);

  await test.step("a breakpoint moves to a line with code, and follows it through edits", async () => {
    await sourceLine(page, "// Each thread").click();
    await page.keyboard.press("F9");
    await expect(page.getByText("Moved here from line 11")).toBeVisible(patiently);
    await enter(page, "Condition at line 12", "col == 99");
    await sourceLine(page, "struct Scale").click();
    await page.keyboard.press("End");
    await page.keyboard.insertText("\n// added");
    await expect(field(page, "Condition at line 13")).toHaveValue("col == 99");
    await expect(source(page).locator(".breakpoint.conditional")).toHaveCount(1);
  });

  await test.step("its condition picks the thread, whose variables have names and types", async () => {
    await start(page, "Debug", "Paused");
    await expect(current).toContainText("float total = tile");
    await expect(variable("col")).toHaveText(["99", "int"]);
    await expect(variable("threadIdx").first()).toHaveText("{x = 35, y = 0, z = 0}");
    await expect(variable("scale")).toHaveText(["{gain = 0.5, shift = 1000}", "Scale"]);
    await expect(variable("tile")).toHaveText([/^\{64, 65, 66/, "float[64]"]);
    await button(table(page, "Variables"), "in").click();
    await expect(variable("[5]").first()).toHaveText("5");
    await button(table(page, "Variables"), "in").click();
    await enter(page, "Watch an expression", "in[col] * 2");
    await expect(variable("in[col] * 2").first()).toHaveText("198");
  });

  await test.step("stepping, hovering and the warp's lanes", async () => {
    await page.keyboard.press("F10");
    await expect(variable("total")).toHaveText(["92", "float"]);
    await sourceLine(page, "out[col] = total").hover({ position: { x: 135, y: 10 } });
    await expect(page.getByRole("tooltip")).toHaveText("total = 92 float");
    await button(page, "Next line").click();
    await expect(field(page, "8 of 32 lanes active")).toBeVisible();
    await button(page, "Lanes").click();
    await expect(row(page, "Lanes", "total")).toHaveText(Array.from({ length: 32 }, (_, lane) => `${95 - lane}`));
    await button(page, "Shared").click();
    await expect(table(page, "Shared memory").locator("td").last()).toHaveText("127");
    await button(page, "Registers").click();
    await expect(table(page, "Registers").getByText("1000 in every lane").first()).toBeVisible();
    await button(page, "Variables").click();
    await button(page, "Step in").click();
    await expect(field(page, "Call")).toHaveValue("1. apply");
    await button(page, "Step out").click();
    await expect(current).toContainText("total = apply");
  });

  await test.step("any block and thread can be gone to, ahead or behind", async () => {
    for (const [block, thread, col] of [
      [3, 7, 199],
      [0, 3, 3],
      [0, 11, 11],
    ]) {
      await field(page, "Block").fill(`${block}`);
      await enter(page, "Thread", `${thread}`);
      await expect(variable("col").first()).toHaveText(`${col}`);
      await expect(current).toContainText("total = apply");
    }
    await enter(page, "Thread", "64");
    await expect(page.getByRole("alert")).toContainText("64");
  });

  await test.step("the program runs on to its end", async () => {
    await button(page, "Continue").click();
    await expect(variable("col").first()).toHaveText("99");
    await button(page, "Continue").click();
    await expect(printed(page)).toHaveText("1046");
  });

  await test.step("a checker's report leads to its thread, in its launch", async () => {
    await tab(page, "Input").click();
    await field(page, "Arguments").fill("overrun");
    await start(page, "Check", "Failed");
    await start(page, "Debug this thread", "Paused");
    await expect(variable("col").first()).toHaveText("56");
    await expect(page.locator(".whereabouts")).toContainText("launch 2");
  });

  await test.step("the history of edits outlasts it all, and an edit ends the session", async () => {
    await source(page).getByRole("textbox").press("ControlOrMeta+z");
    await expect(source(page)).not.toContainText("// added");
    await expect(field(page, "Condition at line 12")).toHaveValue("col == 99");
    await expect(activity(page)).not.toHaveText("Paused");
  });
});

/** Kernels with no main, compiled in the page, and the form that launches them. */
import { button, expect, field, tab } from "./site.ts";
import { expectValues, patiently, pick, printed, retype, source, start, test } from "./workbench.ts";

test("the launch follows the source as it is replaced", async ({ bench: page }) => {
  const buffers = async () =>
    page.getByLabel(/^Name of /).evaluateAll((inputs: HTMLInputElement[]) => inputs.map(({ value }) => value));
  await pick(page, "Examples", "SAXPY");
  await start(page);
  await expectValues(page, "y", [2, 4.5, 7]);

  const kernel = (parameters: string, value: string) => `__global__ void mirror(${parameters}) {
    extern __shared__ float staged[];
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    staged[threadIdx.y * blockDim.x + threadIdx.x] = in[y * width + x];
    __syncthreads();
    out[y * width + x] = ${value}staged[threadIdx.y * blockDim.x + blockDim.x - 1 - threadIdx.x];
  }`;
  await retype(page, kernel("float* out, const float* in, int width", ""));
  await start(page, "Check");
  await expect(page.getByText("The checkers found nothing wrong")).toBeVisible();
  await expect(field(page, "Kernel")).toHaveValue("mirror");
  expect(await buffers()).toEqual(["out", "in"]);
  await tab(page, "Memory").click();
  await expect(field(page, "Buffer")).toHaveValue("out");
  await expectValues(page, "out", [15, 14, 13]);

  await retype(page, kernel("float* out, const float* in, float gain, int width", "gain * "));
  await expect(page.locator(".argument code")).toHaveText(["out", "in", "gain", "width"], patiently);
  await field(page, "Argument 3").fill("10");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expectValues(page, "out", [150, 140, 130]);

  await test.step("a kernel that only prints opens on the console", async () => {
    await retype(
      page,
      '#include <stdio.h>\n__global__ void greet() { if (blockIdx.x + threadIdx.x == 0) printf("hi\\n"); }',
    );
    await start(page);
    await expect(printed(page)).toHaveText("hi");
    expect(await buffers()).toEqual([]);
  });

  await test.step("its PTX is edited in a copy", async () => {
    await button(page, "Edit a copy of the PTX").click();
    await expect(field(page, "Project name")).toHaveValue("SAXPY (PTX)");
    await expect(tab(page, "saxpy.ptx")).toHaveAttribute("aria-selected", "true");
    await expect(source(page).getByRole("textbox")).not.toHaveAttribute("aria-readonly");
    await start(page);
    await expect(printed(page)).toHaveText("hi");
  });
});

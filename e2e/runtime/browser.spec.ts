import { expect, test } from "../support/test.ts";

const helpers = "/e2e/runtime/in-page.ts";
const call = (page, name: string, argument?: string) =>
  page.evaluate(async ([url, name, argument]) => (await import(url))[name](argument), [helpers, name, argument]);

for (const device of ["webgpu", "emulator"]) {
  test(`arrays and images are shown on a canvas, and pictures are imported, on ${device}`, async ({ blankPage }) => {
    const colours = [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255];
    const grey = [0, 85, 170, 255].flatMap((level) => [level, level, level, 255]);
    expect(await call(blankPage, "presentPictures", device)).toEqual({ packed: colours, floats: colours, grey });
    const texels = [255, 0, 51, 255, 0, 255, 102, 255];
    expect(await call(blankPage, "importPictures", device)).toEqual([texels, texels, texels]);
  });
}

test("a kernel runs in a Web Worker", async ({ blankPage }) => {
  const result = await blankPage.evaluate((url) => {
    const source = `import { runSaxpy } from "${new URL(url, location.href)}"; postMessage(await runSaxpy().catch(String));`;
    const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { type: "module" });
    return new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
  }, helpers);
  expect(result).toEqual([13, 26]);
});

test("without WebGPU a context falls back to the emulator, and says why", async ({ blankPage }) => {
  await blankPage.evaluate(() => Object.defineProperty(navigator, "gpu", { value: undefined }));
  expect(await call(blankPage, "fallBack")).toEqual({
    kind: "emulator",
    reasons: [expect.stringContaining("no WebGPU")],
  });
});

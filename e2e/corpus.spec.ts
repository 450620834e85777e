import { findCorpusFiles } from "./support/corpus.ts";
import { expect, test } from "./support/test.ts";

test("every basic program gives NVIDIA's result in Chromium", async ({ blankPage }) => {
  test.setTimeout(300_000);
  const files = findCorpusFiles(["programs/basic-"]);
  expect(files.length).toBeGreaterThan(20);
  for (const { name, ptx } of files) {
    const check = {
      folder: `/e2e/corpus/${name.slice(0, -ptx.length - 1)}`,
      ptx,
      device: "webgpu",
      exact: false,
      repeat: 1,
    };
    const { differences } = await blankPage.evaluate(async (request) => {
      const { checkFile } = await import("/e2e/runner/check-file.ts");
      return checkFile(request, async (path) => new Uint8Array(await (await fetch(path)).arrayBuffer()));
    }, check);
    expect.soft(differences, name).toEqual([]);
  }
});

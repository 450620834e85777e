import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findCorpusFiles } from "../../e2e/support/corpus.ts";
import { parsePtx } from "../ptx/parse.ts";
import { compileKernel } from "./compile.ts";
import { guessVariant } from "./guess-variant.ts";
import { baselineTarget, desktopTarget } from "./target.ts";

const files = findCorpusFiles(["programs/", "producers/", "pitfalls/"]).filter(
  ({ name }) => !name.includes("externals"),
);

test.each(files)("the IR of $name is valid after every pass, and its shader fits the target", ({ folder, ptx }) => {
  const module = parsePtx(readFileSync(join(folder, ptx)));
  for (const entry of [...module.functions.values()].filter(({ isKernel }) => isKernel)) {
    const variant = guessVariant(module, entry, undefined, 1024);
    for (const [target, generalForms] of [
      [desktopTarget, false],
      [baselineTarget, true],
    ] as const) {
      const { bindings } = compileKernel(module, entry, target, variant, { verify: true, generalForms });
      expect(bindings.length).toBeLessThanOrEqual(target.maxStorageBuffers);
    }
  }
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findCorpusFiles } from "../../e2e/support/corpus.ts";
import { parsePtx } from "../ptx/parse.ts";
import { compileKernel } from "./compile.ts";
import { guessVariant } from "./guess-variant.ts";
import { Builder } from "./ir/builder.ts";
import { Graph } from "./ir/graph.ts";
import { verify } from "./ir/verify.ts";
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

test("the verifier names the pass that left a use outside its definition's reach", () => {
  const b = new Builder(new Graph());
  const thread = b.graph.threadIndex(64);
  let inner = thread;
  b.when(b.ult(thread, 9), () => {
    inner = b.add(thread, 1);
  });
  b.effect("use", "void", inner);
  expect(() => verify(b.graph, "my-pass")).toThrow(/after my-pass.*uses a value that does not reach it/);
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { corpusRoot, findCases } from "../../e2e/support/corpus.ts";
import { findGpu } from "../webgpu/gpu.ts";
import { compilePtx } from "./index.ts";

// No software adapter has subgroups of 32, so these forms never run in CI. They can still be checked.
const cases = findCases(corpusRoot).filter(({ name }) => /^bench|warp|rgb-to-grey|atom-global-c|mem-global/.test(name));

test("Dawn accepts the WGSL that is written for a desktop GPU", async () => {
  const adapter = await (await findGpu())?.requestAdapter();
  const device = await adapter.requestDevice({ requiredFeatures: ["subgroups"] });
  const problems = [];
  for (const { name, folder } of cases) {
    const { ptx } = JSON.parse(readFileSync(join(folder, "case.json"), "utf8"));
    for (const { kernel, wgsl } of compilePtx(readFileSync(join(folder, ptx)))) {
      const { messages } = await device.createShaderModule({ code: wgsl }).getCompilationInfo();
      problems.push(...messages.map(({ message }) => `${name} ${kernel}: ${message}`));
    }
  }
  device.destroy();
  expect(cases.length).toBeGreaterThan(30);
  expect(problems).toEqual([]);
}, 120_000);

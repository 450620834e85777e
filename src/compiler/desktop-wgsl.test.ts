import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { corpusRoot, findCases } from "../../e2e/support/corpus.ts";
import { findGpu } from "../webgpu/gpu.ts";
import { compilePtx } from "./index.ts";
import { shaderOf } from "./test-kernels.ts";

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

const element = (bytes: number) => `mad.wide.u32 %rd0, %t, ${bytes}, %a; mad.wide.u32 %rd1, %t, ${bytes}, %b;`;

test.each(
  Object.entries({
    "guarded-copy": `setp.ge.u32 %p0, %t, %n; @%p0 ret; ${element(4)} ld.global.f32 %r0, [%rd0]; st.global.f32 [%rd1], %r0;`,
    "warp-sum": `${element(4)} ld.global.f32 %r0, [%rd0];
      shfl.sync.bfly.b32 %r1, %r0, 1, 31, -1; add.f32 %r0, %r0, %r1; red.global.add.f32 [%b], %r0;`,
    "divergent-ballot": `${element(4)} setp.lt.u32 %p0, %t, %n; vote.sync.ballot.b32 %r0, %p0, -1;
      @%p0 match.any.sync.b32 %r0, %t, %r0; redux.sync.max.u32 %r0, %r0, -1; st.global.u32 [%rd1], %r0;`,
    "merged-bytes": `${element(1)} ld.global.u8 %r0, [%rd0]; st.global.u8 [%rd1], %r0;`,
  }),
)("the WGSL of %s is as recorded", async (name, body) => {
  await expect(shaderOf(body).wgsl).toMatchFileSnapshot(`snapshots/${name}.wgsl`);
});

test("a translated shader is plain data", () => {
  const shader = shaderOf("ld.global.u64 %rd0, [%a]; st.global.u8 [%rd0], %t; trap;");
  expect(structuredClone(shader)).toStrictEqual(shader);
});

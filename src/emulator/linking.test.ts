import { expect, it } from "vitest";
import { parsePtx } from "../ptx/parse.ts";
import { needsOneThread } from "./linking.ts";
import { kernelOf } from "./test-kernels.ts";

it.each([
  ["st.relaxed.gpu.global.b64 [%out], %d0", true],
  ["ld.volatile.v2.u32 {%r0, %r1}, [%out]", true],
  ["ld.global.cg.v2.u64 {%d0, %d1}, [%out]", true],
  ["atom.global.cas.b64 %d0, [%out], %d1, %d2", true],
  ["ld.acquire.gpu.global.u32 %r0, [%out]", false],
  ["ld.volatile.shared.f64 %d0, [%r0]", false],
  ["ld.global.v2.u64 {%d0, %d1}, [%out]", false],
  ["atom.global.add.u64 %d0, [%out], 1", false],
])("whether workers could tear what %s passes between blocks: %s", (instruction, tears) => {
  const module = parsePtx(kernelOf(`${instruction};`));
  expect(needsOneThread({ module, entry: module.functions.get("k") })).toBe(tears);
});

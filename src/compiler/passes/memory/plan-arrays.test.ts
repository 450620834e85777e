import { expect, test } from "vitest";
import { runPipeline } from "../../pipeline.ts";
import { compilationOf, irAround, type Setting } from "../../test-kernels.ts";

function arraysOf(body: string, setting?: Setting) {
  const { arrays } = runPipeline(compilationOf(body, setting)).plan;
  return Object.fromEntries([...arrays].map(([{ name }, array]) => [name, array]));
}

const copy = "ld.global.f32 %r0, [%a]; st.shared.v4.u32 [tile], {%r0, %r0, %r0, %r0}; red.global.add.u32 [%b], 1;";

test("gives each array the elements that its accesses want, and leaves the IR alone", () => {
  expect(arraysOf(copy)).toMatchObject({
    array0: { home: "storage", float: true, width: 1, writable: false },
    array1: { home: "storage", atomic: true, writable: true },
    shared_memory: { home: "workgroup", width: 4, atomic: false },
  });
  const [before, after] = irAround("plan-arrays", copy)
    .split(/\n(?:BEFORE|AFTER)\n/)
    .slice(1);
  expect(after.trim()).toBe(before);
});

test("moves shared memory that does not fit to the scratch buffer", () => {
  const { shared_memory } = arraysOf(copy, { target: { maxWorkgroupBytes: 512 } });
  expect(shared_memory).toMatchObject({ home: "scratch", slot: { start: 0, end: 256 } });
});

test("makes every written buffer coherent in a kernel with a fence", () => {
  expect(arraysOf("ld.global.u32 %r0, [%a]; membar.gl; st.global.u32 [%b], %r0;")).toMatchObject({
    array0: { coherent: false, atomic: false },
    array1: { coherent: true, atomic: true },
  });
});

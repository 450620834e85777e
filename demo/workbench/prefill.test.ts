import { expect, test } from "vitest";
import { inspectPtx } from "warploom/compiler";
import { parseLaunchFile } from "warploom/launch";
import { demos } from "../gallery/demos/index.ts";
import { prefillLaunch } from "./prefill.ts";
import { formatLaunchFile } from "./project.ts";

function prefill(id: string, kernel: string) {
  const [{ ptx, cuda }] = demos.filter((demo) => demo.id === id);
  const { kernels } = inspectPtx(ptx, { kernel });
  return parseLaunchFile(formatLaunchFile(prefillLaunch({ launches: [] }, 0, kernels[0], kernels, cuda)));
}

test("pointers become buffers with their parameters' names and types", () => {
  const { buffers, launches } = prefill("galaxy", "gravitate");
  expect(buffers).toEqual({
    bodies: { type: "f32", length: 4096, iota: [0, 1] },
    velocities: { type: "f32", length: 4096 },
  });
  expect(launches[0].args).toEqual([{ buffer: "bodies" }, { buffer: "velocities" }, { i32: 1024 }, { f32: 1 }]);
});

test("a template keeps its arguments, and a struct is filled with zeros", () => {
  const [{ kernel, args }] = prefill("filters", "apply<Ink>").launches;
  expect(kernel).toBe("apply<Ink>");
  expect(args?.[1]).toEqual({ struct: Array(4).fill({ u32: 0 }) });
});

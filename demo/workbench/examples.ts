import type { LaunchFile } from "warploom/launch";
import { formatLaunchFile, type Project } from "./project.ts";

const sources = import.meta.glob<string>("./examples/*.{cu,ptx}", { eager: true, query: "?raw", import: "default" });

function example(name: string, file: LaunchFile): Project {
  const [cuda, ptx] = ["cu", "ptx"].map((ending) => sources[`./examples/${name}.${ending}`]);
  return { cuda, ptx, launch: formatLaunchFile(file) };
}

export const examples: Readonly<Record<string, Project>> = {
  Ripples: example("ripples", {
    buffers: { pond: { type: "f32", length: 384 * 192 } },
    launches: [
      {
        kernel: "ripples",
        grid: [24, 24],
        block: [16, 8],
        args: [{ buffer: "pond" }, { i32: 384 }, { i32: 192 }, { i32: 7 }, { f32: 14 }],
      },
    ],
  }),
  SAXPY: example("saxpy", {
    buffers: {
      x: { type: "f32", length: 1000, iota: [0, 1] },
      y: { type: "f32", length: 1000, fill: 2 },
    },
    launches: [
      {
        kernel: "saxpy",
        grid: [4],
        block: [256],
        args: [{ i32: 1000 }, { f32: 2.5 }, { buffer: "x" }, { buffer: "y" }],
      },
    ],
  }),
  "Shuffles and printf": example("reduce", {
    buffers: { values: { type: "i32", length: 512, iota: [1, 1] }, sums: { type: "i32", length: 4 } },
    launches: [{ kernel: "reduce", grid: [4], block: [128], args: [{ buffer: "values" }, { buffer: "sums" }] }],
  }),
  "A race to check": example("race", {
    buffers: { values: { type: "i32", length: 128, iota: [0, 1] } },
    launches: [{ kernel: "reverse", grid: [1], block: [128], args: [{ buffer: "values" }] }],
  }),
  "Bank conflicts to profile": example("transpose", {
    buffers: { in: { type: "f32", length: 4096, iota: [0, 1] }, out: { type: "f32", length: 4096 } },
    launches: [
      { kernel: "transpose", grid: [2, 2], block: [32, 8], args: [{ buffer: "out" }, { buffer: "in" }, { i32: 64 }] },
    ],
  }),
  "Divergence to debug": example("collatz", {
    buffers: { steps: { type: "i32", length: 256 } },
    launches: [{ kernel: "collatz", grid: [4], block: [64], args: [{ buffer: "steps" }] }],
  }),
};

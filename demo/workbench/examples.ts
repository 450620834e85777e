import type { LaunchFile } from "warploom/launch";
import { formatLaunchFile } from "./launch/format.ts";
import { newProject, type Project, type ProjectFile } from "./project/project.ts";

const sources = import.meta.glob<string>("./examples/*.{cu,cuh}", { eager: true, query: "?raw", import: "default" });

const file = (source: string, name = source): ProjectFile => ({ name, content: sources[`./examples/${source}`] });

const kernels = (name: string, source: string, launch: LaunchFile): Project =>
  newProject(name, [file(source)], { launch: formatLaunchFile(launch) });

export const templates = {
  program: newProject("My program", [file("new-program.cu", "main.cu")]),
  kernel: newProject("My kernel", [file("new-kernel.cu", "kernel.cu")]),
};

/** A first visit opens the first. */
export const examples: readonly { readonly project: Project; readonly about: string }[] = [
  {
    about: "A whole program: allocate, launch, copy back and print.",
    project: newProject("Hello, threads", [file("hello.cu", "main.cu")]),
  },
  {
    about: "A grid of two dimensions and an argument. Its memory is a picture.",
    project: newProject("Ripples", [file("ripples.cu", "main.cu")], { args: "7" }),
  },
  {
    about: "Three files, standard input and atomics.",
    project: newProject(
      "Counting letters",
      [file("letters-main.cu", "main.cu"), file("letters.cu"), file("letters.cuh")],
      {
        stdin: "The loom weaves a warp of thirty-two threads.\n",
      },
    ),
  },
  {
    about: "A kernel with no main. A form says how to launch it.",
    project: kernels("SAXPY", "saxpy.cu", {
      buffers: { x: { type: "f32", length: 1000, iota: [0, 1] }, y: { type: "f32", length: 1000, fill: 2 } },
      launches: [
        {
          kernel: "saxpy",
          grid: [4],
          block: [256],
          args: [{ i32: 1000 }, { f32: 2.5 }, { buffer: "x" }, { buffer: "y" }],
        },
      ],
    }),
  },
  {
    about: "A sum through registers and shared memory.",
    project: kernels("Shuffles and printf", "reduce.cu", {
      buffers: { values: { type: "i32", length: 512, iota: [1, 1] }, sums: { type: "i32", length: 4 } },
      launches: [{ kernel: "reduce", grid: [4], block: [128], args: [{ buffer: "values" }, { buffer: "sums" }] }],
    }),
  },
  {
    about: "Step through it, and watch the lanes of a warp drop out.",
    project: kernels("Collatz", "collatz.cu", {
      buffers: { steps: { type: "i32", length: 256 } },
      launches: [{ kernel: "collatz", grid: [4], block: [64], args: [{ buffer: "steps" }] }],
    }),
  },
];

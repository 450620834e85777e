import { expect, test } from "vitest";
import { readFlags, separateFlags } from "./flags.ts";

const words = (line) => line.split(" ");

test("reads what a Makefile passes to nvcc", () => {
  const line =
    "-std=c++14 -O3 -arch=sm_70 -I../common -I inc -DN=4 -D M -Xcompiler -Wall,-fopenmp,-mavx512f -rdc=true -lm " +
    "-gencode arch=compute_60,code=sm_60 --use_fast_math -Xptxas -v -lineinfo -L/usr/lib --default-stream per-thread";
  expect(readFlags(words(line))).toMatchObject({
    standard: 17,
    arch: "sm_70",
    includeFolders: ["../common", "inc"],
    macros: ["-DN=4", "-DM", "-D_OPENMP=201511"],
    warningFlags: ["-Wall"],
    fastMath: true,
    ignored: [],
  });
});

test.each([
  ["-arch native", { arch: "sm_80" }],
  ["--gpu-architecture=compute_120", { arch: "sm_90" }],
  ["-arch=sm_35", { arch: "sm_50" }],
  ["--std c++20 -std=c99", { standard: 20 }],
  ["-G --fmad=false", { debug: true, fusesMultiplyAdd: false }],
  ["-DI=1 -DA=1,B=2 -Ux,y", { macros: ["-DI=1", "-DA=1", "-DB=2", "-Ux", "-Uy"] }],
  ['-DLIST=a\\,b -DS="x,y" -DF(x,y)=x', { macros: ["-DLIST=a,b", '-DS="x,y"', "-DF(x,y)=x"] }],
  ["--use_fast_math --ftz=false", { fastMath: true, flushesToZero: false }],
  ["-Werror all-warnings -Werror", { warningFlags: [], ignored: [] }],
  ["--frobnicate", { ignored: ["--frobnicate"] }],
])("%s", (line, settings) => {
  expect(readFlags(words(line))).toMatchObject(settings);
});

test("an option without its value is an error", () => {
  expect(() => readFlags(["-I"])).toThrow("-I needs a value");
});

test("a standard that is too new is not taken for an old one", () => {
  expect(() => readFlags(["-std=c++26"])).toThrow("does not know -std=c++26");
});

test("leaves a command line's own options and arguments", () => {
  expect(separateFlags(words("run a.cu -I inc --device emulator -O2 b.cpp -o a.wasm -arch sm_75 --sanitise"))).toEqual({
    flags: words("-I inc -O2 -arch sm_75"),
    others: words("run a.cu --device emulator b.cpp -o a.wasm --sanitise"),
  });
});

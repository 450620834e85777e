import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { runProgram } from "warploom/program";
import { buildProgram, compileCuda } from "../../src/toolchain/compile.ts";
import { canCompile } from "../support/cuda.ts";
import { expectedOf, linesOf, parseHostOutput, probes, runOnEmulator, sourceOf } from "./probe.ts";

const expected = (probe) => readFileSync(expectedOf(probe), "utf8").trimEnd().split("\n");

// The first use of the built-in compiler builds its libraries.
const timeout = 900_000;

for (const compiler of ["builtin", "clang"]) {
  describe.runIf(compiler === "builtin" || (await canCompile(compiler)))(compiler, () => {
    test.each(probes)("%s gives what NVIDIA's headers give", { timeout }, async (probe) => {
      const { ptx, warnings } = await compileCuda(sourceOf(probe), { compiler });
      expect(warnings).toBe("");
      expect(linesOf(await runOnEmulator(probe, ptx))).toEqual(expected(probe));
    });
  });
}

async function printedBy(source) {
  const { program, warnings } = await buildProgram([source]);
  const { status, stdout, stderr } = await runProgram(program, { context: { device: "emulator" } });
  expect({ warnings, status, stderr }).toEqual({ warnings: "", status: 0, stderr: "" });
  return stdout;
}

test.each(["maths", "narrow-floats"])("%s gives the same in host code", { timeout }, async (probe) => {
  const lines = linesOf(parseHostOutput(await printedBy(sourceOf(probe))));
  expect(lines.length).toBeGreaterThan(100);
  expect(lines).toEqual(expected(probe).slice(0, lines.length));
});

test("a C++ file sees the runtime's types, and the standard library as on Linux", { timeout }, async () => {
  expect(await printedBy("e2e/headers/like-linux.cpp")).toBe("-9223372036854775807 16807 1000000000 7 0.333252\n");
});

test("inline PTX may name a special register with one %, as nvcc lets it", { timeout }, async () => {
  expect(await printedBy("e2e/headers/special-registers.cu")).toBe("lane 3 of 4\n");
});

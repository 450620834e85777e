import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { type OperationName, shapeOf } from "./operations.ts";

export function buildNative(): string {
  const program = ".cache/bench-libraries-native";
  mkdirSync(".cache", { recursive: true });
  execFileSync("nvcc", ["-O3", "-arch=native", "bench/libraries/native.cu", "-lcublas", "-lcufft", "-o", program]);
  return program;
}

/** In milliseconds, or 0 for an operation that NVIDIA's libraries do not have. */
export function timeNative(program: string, names: readonly OperationName[], shrink: number): number[] {
  const lines = names.map((name) => [name, ...shapeOf(name, shrink), 1].slice(0, 3).join(" "));
  return execFileSync(program, { input: lines.join("\n"), encoding: "utf8" })
    .trim()
    .split("\n")
    .map(Number);
}

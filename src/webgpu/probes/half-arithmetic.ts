import type { NativeHalfOperation } from "../../compiler/target.ts";
import { buildProbe, runProbe } from "./run.ts";

const NAN = 0x7fff;
const operations = { add: "a + b", sub: "a - b", mul: "a * b", fma: "fma(a, b, c)" };

/** The bits of the operands, and those of the right result. */
const checks: readonly (readonly [NativeHalfOperation, operands: readonly number[], want: number])[] = [
  // Ties go to the even neighbour.
  ["add", [0x3c00, 0x1000], 0x3c00],
  ["add", [0x3c01, 0x1000], 0x3c02],
  ["mul", [0x3c01, 0x3e00], 0x3e02],
  // Denormals, as operands and as results.
  ["add", [0x0001, 0x0002], 0x0003],
  ["sub", [0x0401, 0x0400], 0x0001],
  ["mul", [0x0003, 0x3800], 0x0002],
  ["fma", [0x0001, 0x4000, 0x0001], 0x0003],
  // One rounding, where two would show in `f16`, and where they would by way of `f32`.
  ["fma", [0x3c01, 0x3c01, 0xbc02], 0x0010],
  ["fma", [0x3c01, 0x0ffe, 0x3c01], 0x3c01],
  ["fma", [0x5c01, 0x3e00, 0x8001], 0x5e01],
  // Overflow, NaN and the sign of zero.
  ["add", [0x7bff, 0x4c00], 0x7c00],
  ["sub", [0x7c00, 0x7c00], NAN],
  ["mul", [0x7c00, 0x0000], NAN],
  ["fma", [NAN, 0x0000, 0x3c00], NAN],
  ["mul", [0xbc00, 0x0000], 0x8000],
  ["fma", [0xbc00, 0x0000, 0x8000], 0x8000],
];

const statements = checks.map(([operation], at) => {
  const loads = ["a", "b", "c"].map((name, slot) => `let ${name} = bitcast<vec2h>(words[${4 * at + slot}]);`);
  return `{ ${loads.join(" ")} words[${4 * at + 3}] = bitcast<u32>(${operations[operation]}); }`;
});

const code = `enable f16;
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@compute @workgroup_size(1) fn main() { ${statements.join("\n")} }`;

/** The device's `f16` operations that follow IEEE 754. WGSL lets them flush denormals, and round either way or twice. */
export async function probeHalfArithmetic(device: GPUDevice): Promise<NativeHalfOperation[]> {
  const pipeline = device.features.has("shader-f16") && (await buildProbe(device, code).catch(() => undefined));
  if (!pipeline) return [];
  const words = new Uint32Array(4 * checks.length);
  for (const [at, [, operands]] of checks.entries())
    words.set(
      operands.map((half) => half * 0x10001),
      4 * at,
    );
  const halves = new Uint16Array(await runProbe(device, pipeline, words.buffer));
  const agrees = (got: number, want: number): boolean => (want === NAN ? (got & NAN) > 0x7c00 : got === want);
  const failed = checks
    .filter(([, , want], at) => !halves.subarray(8 * at + 6, 8 * at + 8).every((got) => agrees(got, want)))
    .map(([operation]) => operation);
  // Only `fma` has a fault of its own, which is to round twice.
  return failed.some((operation) => operation !== "fma")
    ? []
    : (["add", "sub", "mul", "fma"] as const).filter((operation) => !failed.includes(operation));
}

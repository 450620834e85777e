import type { MatrixUnit } from "../../compiler/target.ts";
import { loadOperand, matrixUnitDirectives, resultType, storeResult } from "../../compiler/wgsl/matrix-units.ts";
import { infoOf } from "../abilities.ts";
import { buildProbe, runProbe } from "./run.ts";

/** The shapes that can tile those of PTX. Each is tried, as Dawn in Node lists its own for an adapter but not a device. */
const candidates = (["f16", "s8", "u8"] as const).flatMap((type) =>
  [
    [16, 16],
    [16, 8],
    [8, 16],
    [8, 8],
  ].flatMap(([m, n]) => (type === "f16" ? [16, 8] : [32, 16]).map((k) => ({ type, m, n, k }))),
);

const HALVES_TO_THREE = [0, 0x3c00, 0x4000, 0x4200];

/** The extension is experimental, and its functions and their strides have changed between versions. */
async function multipliesRightly(device: GPUDevice, unit: MatrixUnit): Promise<boolean> {
  const { type, m, n, k } = unit;
  const element = (line: number, along: number): number => (line * (along + 1) + (line >> 2) + (along >> 2)) % 4;
  const numbers = Array.from({ length: (m + n) * k }, (_, at) => element(Math.floor(at / k), at % k));
  const factors = type === "f16" ? Uint16Array.from(numbers, (x) => HALVES_TO_THREE[x]) : Uint8Array.from(numbers);
  const words = new Uint32Array(factors.byteLength / 4 + m * n);
  words.set(new Uint32Array(factors.buffer));
  const [right, result] = [(m * k * factors.BYTES_PER_ELEMENT) / 4, factors.byteLength / 4];
  const operands = [loadOperand(unit, "left", "words", "0u"), loadOperand(unit, "right", "words", `${right}u`)];
  const product = `subgroupMatrixMultiplyAccumulate(${operands.join(", ")}, ${resultType(unit)}())`;
  const code = `${type === "f16" ? "enable f16;" : ""} ${matrixUnitDirectives.join("\n")}
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@compute @workgroup_size(32) fn main() { ${storeResult(unit, "words", `${result}u`, product)} }`;
  const pipeline = await buildProbe(device, code).catch(() => undefined);
  if (!pipeline) return false;
  const sums = new (type === "f16" ? Float32Array : Uint32Array)(
    await runProbe(device, pipeline, words.buffer),
    4 * result,
  );
  const term = (at: number, along: number): number => element(Math.floor(at / n), along) * element(m + (at % n), along);
  return sums.every((sum, at) => sum === numbers.slice(0, k).reduce((total, _, along) => total + term(at, along), 0));
}

/** The subgroup matrices with sums of 32 bits that the device offers, and gets right. */
export async function probeMatrixUnits(device: GPUDevice): Promise<MatrixUnit[]> {
  if ((infoOf(device).subgroupMaxSize ?? Infinity) > 32) return [];
  const verdicts = await Promise.all(candidates.map((unit) => multipliesRightly(device, unit)));
  return candidates.filter((_, at) => verdicts[at]);
}

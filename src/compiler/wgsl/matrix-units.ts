/** The WGSL of subgroup matrices. Operands lie line after line in an array of words, and results row after row. */
import type { Callee, Definition } from "../ir/callee.ts";
import { MAX_RUN_SUMS } from "../ir/fragments.ts";
import type { MatrixUnit } from "../target.ts";

export const matrixUnitDirectives = [
  "enable chromium_experimental_subgroup_matrix;",
  "diagnostic(off, chromium.subgroup_matrix_uniformity);",
];

const components = { f16: ["f16", "f32", 2], s8: ["i8", "i32", 4], u8: ["u8", "u32", 4] } as const;

export const resultType = ({ type, m, n }: MatrixUnit): string =>
  `subgroup_matrix_result<${components[type][1]}, ${n}, ${m}>`;

export function loadOperand(
  { type, m, n, k }: MatrixUnit,
  side: "left" | "right",
  array: string,
  offset: string,
): string {
  const [component, , perWord] = components[type];
  const [size, order] = side === "left" ? [`${k}, ${m}`, "row_major"] : [`${n}, ${k}`, "col_major"];
  return `subgroupMatrixLoad<subgroup_matrix_${side}<${component}, ${size}>, ${order}>(&${array}, ${offset}, ${k / perWord}u)`;
}

export const storeResult = ({ n }: MatrixUnit, array: string, offset: string, result: string): string =>
  `subgroupMatrixStore<row_major>(&${array}, ${offset}, ${result}, ${n}u);`;

/** The array of sums that a function works on, if it does. WGSL allows it only in a function, so `main` lends it. */
export function sumsOf({ definition }: Callee): { name: string; type: string } | undefined {
  if (definition.kind !== "unitProducts" && definition.kind !== "unitResults") return undefined;
  const { type, m, n } = definition.unit;
  return {
    name: `matrix_sums_${type}_${m}x${n}`,
    type: `array<${resultType(definition.unit)}, ${(32 * MAX_RUN_SUMS) / (m * n)}>`,
  };
}

export function writeUnitProducts({ stage, unit, steps }: Extract<Definition, { kind: "unitProducts" }>): string {
  const loads = steps.flatMap((step) =>
    (["left", "right"] as const).map(
      (side) => `let ${side}${step[side]} = ${loadOperand(unit, side, stage.region.name, `base + ${step[side]}u`)};`,
    ),
  );
  const products = steps.map(({ sum, starts, left, right }) => {
    const before = starts ? `${resultType(unit)}()` : `(*sums)[${sum}]`;
    return `(*sums)[${sum}] = subgroupMatrixMultiplyAccumulate(left${left}, right${right}, ${before});`;
  });
  return [...new Set(loads), ...products].join("\n");
}

export const writeUnitResults = ({ stage, unit, sums }: Extract<Definition, { kind: "unitResults" }>): string =>
  sums
    .map((sum, at) => storeResult(unit, stage.region.name, `base + ${at * unit.m * unit.n}u`, `(*sums)[${sum}]`))
    .join("\n");

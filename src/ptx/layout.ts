import type { PtxFunction, PtxModule, Register, Signature, Variable } from "./ast.ts";
import { alignUp, bytesOf, type StateSpace } from "./types.ts";

export interface Segment {
  readonly bytes: number;
  readonly offsets: ReadonlyMap<Variable, number>;
}

interface ModuleLayout {
  readonly globals: Segment;
  readonly constants: Segment;
}

export const bytesOfValue = (value: Variable | Register): number =>
  value.kind === "variable" ? value.size : bytesOf(value.type);

const sameSizes = (a: Signature["parameters"], b: Signature["parameters"]): boolean =>
  a.length === b.length && a.every((value, index) => bytesOfValue(value) === bytesOfValue(b[index]));

export const sameSignature = (a: Signature, b: Signature): boolean =>
  sameSizes(a.parameters, b.parameters) && sameSizes(a.results, b.results);

function pack(values: readonly (Variable | Register)[]): { offsets: number[]; bytes: number } {
  let bytes = 0;
  const offsets = values.map((value) => {
    const offset = alignUp(bytes, value.kind === "variable" ? value.alignment : bytesOf(value.type));
    bytes = offset + bytesOfValue(value);
    return offset;
  });
  return { offsets, bytes };
}

/** Where CUDA puts each argument of a launch. `bytes` ends with the last one, unpadded. */
export const layOutParameters = (kernel: Signature): { offsets: number[]; bytes: number } => pack(kernel.parameters);

function layOutSegment(module: PtxModule, space: StateSpace): Segment {
  const variables = module.variables.filter((variable) => variable.space === space);
  const { offsets, bytes } = pack(variables);
  return { bytes, offsets: new Map(variables.map((variable, index) => [variable, offsets[index]])) };
}

const layouts = new WeakMap<PtxModule, ModuleLayout>();

/** Places the `.global` variables in one allocation and the `.const` ones in another. */
export function layOutModule(module: PtxModule): ModuleLayout {
  const layout = layouts.get(module) ?? {
    globals: layOutSegment(module, "global"),
    constants: layOutSegment(module, "const"),
  };
  layouts.set(module, layout);
  return layout;
}

const functionNumbers = new WeakMap<PtxModule, ReadonlyMap<PtxFunction, number>>();

/** Never null, and aligned, since C++ keeps a flag in the low bit of a pointer to a member function. */
export function functionAddress(module: PtxModule, fn: PtxFunction): bigint {
  const numbers =
    functionNumbers.get(module) ?? new Map([...module.functions.values()].map((each, index) => [each, index + 1]));
  functionNumbers.set(module, numbers);
  return 16n * BigInt(numbers.get(fn) ?? 0);
}

/** All of a variable's bytes as they are when its module is loaded. */
export function initialBytes(
  variable: Variable,
  addressOf: (target: Variable | PtxFunction, generic: boolean) => bigint,
): Uint8Array {
  const bytes = new Uint8Array(variable.size);
  bytes.set(variable.initialiser?.bytes ?? []);
  for (const { offset, size, firstByte, target, addend, generic } of variable.initialiser?.relocations ?? []) {
    const address = addressOf(target, generic) + BigInt(addend);
    for (let byte = 0; byte < size; byte++)
      bytes[offset + byte] = Number((address >> BigInt(8 * (firstByte + byte))) & 0xffn);
  }
  return bytes;
}

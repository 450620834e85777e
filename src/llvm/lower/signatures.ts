/** PTX's calling convention, which lets this code call, and be called by, that of other compilers. */
import { alignmentIn, type Parameter, passedByValue, type Signature } from "../ir.ts";
import { isScalar, layoutOf, pointerType } from "../types.ts";

/** The `.param` variable that a value is passed in. */
export interface Slot {
  readonly bytes: number;
  readonly alignment: number;
  /** Undefined for an array of bytes. */
  readonly scalar?: string;
}

export function slotOf(parameter: Parameter, isKernel = false): Slot {
  const { type, attributes } = parameter;
  const copied = passedByValue(parameter);
  const { bytes, alignment } = layoutOf(copied ?? type);
  if (copied) return { bytes: Math.max(bytes, 1), alignment: alignmentIn(attributes) ?? alignment };
  if (!isScalar(type) || bytes > 8) return { bytes: Math.max(bytes, 1), alignment };
  if (type.kind === "float" && bytes === 2) return { bytes, alignment };
  if (isKernel) return { bytes, alignment, scalar: `${type.kind === "float" ? "f" : "u"}${8 * bytes}` };
  return { bytes: Math.max(bytes, 4), alignment: Math.max(bytes, 4), scalar: `b${8 * Math.max(bytes, 4)}` };
}

export const declareSlot = ({ bytes, alignment, scalar }: Slot, name: string): string =>
  scalar ? `.param .${scalar} ${name}` : `.param .align ${alignment} .b8 ${name}[${bytes}]`;

/** The arguments after the last parameter are packed in local memory, and passed as a pointer. */
export const VARIADIC_LIST: Parameter = { type: pointerType(), attributes: new Map() };

export const passedParameters = ({ parameters, isVariadic }: Signature): readonly Parameter[] =>
  isVariadic ? [...parameters, VARIADIC_LIST] : parameters;

export const RESULT_NAME = "$result";

export const parameterName = (fn: string, index: number): string => `${fn}_param_${index}`;

/** `(result) name(parameters)`. The name of a prototype is `_`. */
export function describeSignature(signature: Signature, name: string, isKernel = false): string {
  const isPrototype = name === "_";
  const { result } = signature;
  const head = result.type.kind === "void" ? "" : `(${declareSlot(slotOf(result), isPrototype ? "_" : RESULT_NAME)}) `;
  const parameters = passedParameters(signature).map((parameter, index) =>
    declareSlot(slotOf(parameter, isKernel), isPrototype ? "_" : parameterName(name, index)),
  );
  return `${head}${name}(${parameters.map((each) => (isKernel ? `\n\t${each}` : each)).join(isKernel ? "," : ", ")})`;
}

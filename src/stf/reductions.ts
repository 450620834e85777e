import { type TypedArray, UsageError } from "../index.ts";

export type OperatorName =
  "sum" | "product" | "min" | "max" | "logicalAnd" | "logicalOr" | "bitwiseAnd" | "bitwiseOr" | "bitwiseXor";

/** An associative and commutative operator. */
export interface CustomOperator {
  /** One number for all elements, or one for each. */
  readonly identity: number | readonly number[];
  /** A WGSL expression in `a` and `b`. */
  readonly combine: string;
}

export type Operator = OperatorName | CustomOperator;

interface Builtin extends CustomOperator {
  readonly integersOnly?: true;
}

/** `stf_T` stands for the accumulator's type. An infinite identity means the type's extreme. */
const BUILTINS: Record<OperatorName, Builtin> = {
  sum: { identity: 0, combine: "a + b" },
  product: { identity: 1, combine: "a * b" },
  min: { identity: Infinity, combine: "min(a, b)" },
  max: { identity: -Infinity, combine: "max(a, b)" },
  logicalAnd: { identity: 1, combine: "stf_T((a != stf_T()) & (b != stf_T()))" },
  logicalOr: { identity: 0, combine: "stf_T((a != stf_T()) | (b != stf_T()))" },
  bitwiseAnd: { identity: -1, combine: "a & b", integersOnly: true },
  bitwiseOr: { identity: 0, combine: "a | b", integersOnly: true },
  bitwiseXor: { identity: 0, combine: "a ^ b", integersOnly: true },
};

export interface Reduction {
  /** The accumulator's first value, in the datum's own type. */
  readonly identity: TypedArray;
  readonly combine: string;
}

function elementOf(value: number, sample: TypedArray): number | bigint {
  const { name } = sample.constructor;
  if (name.startsWith("Float")) return value;
  const bits = BigInt(8 * sample.BYTES_PER_ELEMENT);
  const least = name.includes("Uint") ? 0n : -(1n << (bits - 1n));
  const extreme = value < 0 ? least : least + (1n << bits) - 1n;
  const integer = Number.isFinite(value) ? BigInt(Math.trunc(value)) : extreme;
  return name.startsWith("Big") ? integer : Number(integer);
}

/** Fills `blank`, an array like the datum's, with the operator's identity. */
export function resolveOperator(operator: Operator, blank: TypedArray, label: string): Reduction {
  const found: Builtin | undefined = typeof operator === "string" ? BUILTINS[operator] : operator;
  const identities = Array.isArray(found?.identity) ? found.identity : [found?.identity];
  if (typeof found?.combine !== "string" || !identities.every((identity) => typeof identity === "number")) {
    throw new UsageError(
      `${label} cannot be reduced by ${JSON.stringify(operator)}; use ${Object.keys(BUILTINS).join(", ")} or { identity, combine }`,
    );
  }
  if (found.integersOnly && blank.constructor.name.startsWith("Float")) {
    throw new UsageError(`${operator} needs integers, but ${label} is a ${blank.constructor.name}`);
  }
  if (identities.length !== 1 && identities.length !== blank.length) {
    throw new UsageError(`${label} has ${blank.length} elements, but the identity has ${identities.length}`);
  }
  const identity = blank as TypedArray & Record<number, number | bigint>;
  for (let at = 0; at < blank.length; at++) identity[at] = elementOf(identities[at] ?? identities[0], blank);
  return { identity, combine: found.combine };
}

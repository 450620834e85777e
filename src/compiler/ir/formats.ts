/** The formats of floating-point numbers, and the ways to round to them. */
export interface Format {
  readonly name: string;
  readonly exponentBits: number;
  readonly fractionBits: number;
  readonly sign: bigint;
  readonly leastNormal: bigint;
  readonly one: bigint;
  readonly infinity: bigint;
  /** The NaN that NVIDIA hardware makes. */
  readonly nan: bigint;
}

function format(name: string, exponentBits: number, fractionBits: number, nan?: bigint): Format {
  const leastNormal = 1n << BigInt(fractionBits);
  const sign = leastNormal << BigInt(exponentBits);
  const [one, infinity] = [sign / 2n - leastNormal, sign - leastNormal];
  return { name, exponentBits, fractionBits, sign, leastNormal, one, infinity, nan: nan ?? sign - 1n };
}

export const F16 = format("f16", 5, 10);
export const BF16 = format("bf16", 8, 7);
export const F32 = format("f32", 8, 23);
export const F64 = format("f64", 11, 52, 0xfff8n << 48n);

/** As numbered in `rounding.wgsl`. `flushing` is added to one of the others. */
export const Rounding = { nearest: 0, zero: 1, down: 2, up: 3, away: 4, odd: 5, flushing: 8 } as const;

export type Approximation = "rsqrt" | "sin" | "cos" | "lg2" | "ex2" | "tanh";
export type Arithmetic = "add" | "sub" | "mul" | "fma" | "div" | "rcp" | "sqrt" | Approximation;

/** Each is false if an operand is a NaN. */
export type Relation = "eq" | "ne" | "lt" | "le";

export interface DoubleOperation {
  readonly operation: "add" | "sub" | "mul" | "fma" | "div" | "rcp" | "sqrt" | "rsqrt";
  readonly rounding: number;
}

export interface HalfOperation {
  readonly operation: Arithmetic;
  readonly format: Format;
  /** Each operand holds two numbers. */
  readonly packed: boolean;
  readonly flushes: boolean;
  readonly clamp: "saturate" | "rectify" | undefined;
}

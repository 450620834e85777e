import { WarploomError } from "../ptx/diagnostics.ts";

/** The type of a scalar argument. */
export type ScalarType = "u8" | "i8" | "u16" | "i16" | "u32" | "i32" | "u64" | "i64" | "f16" | "bf16" | "f32" | "f64";

/** The type of an array's elements. */
export type ElementType = ScalarType | "ptr";

/** A number, or a string: an exact integer, or for a float type a bit pattern (`"0x…"`), `"NaN"` or `"Infinity"`. */
export type Scalar = number | string;

/** The content of a buffer or a symbol. */
export interface ArraySpec {
  readonly type: ElementType;
  readonly length?: number;
  readonly fill?: Scalar;
  readonly iota?: readonly [start: Scalar, step: Scalar];
  readonly random?: { readonly seed: number; readonly min: Scalar; readonly max: Scalar };
  readonly values?: readonly (Scalar | null)[];
  readonly base64?: string;
  readonly file?: string;
}

/** An image that starts as a copy of a buffer. */
export interface ImageSpec {
  readonly buffer: string;
  readonly width: number;
  readonly height?: number;
  readonly depth?: number;
  /** `depth` counts layers. Only CUDA needs telling. */
  readonly layered?: boolean;
  readonly channels?: 1 | 2 | 4;
}

export interface TextureSpec extends ImageSpec {
  readonly filter?: "point" | "linear";
  readonly address?: "clamp" | "border" | "wrap" | "mirror";
  readonly normalized?: boolean;
  readonly normalizedValues?: boolean;
}

/** One argument. It has exactly one key, but that `offset` may go with `buffer`. */
export interface ArgumentSpec extends Readonly<Partial<Record<ScalarType, Scalar>>> {
  readonly buffer?: string;
  readonly offset?: number;
  readonly struct?: readonly ArgumentSpec[];
  readonly texture?: TextureSpec;
  readonly surface?: ImageSpec;
}

export interface LaunchSpec {
  readonly kernel: string;
  readonly grid: readonly number[];
  readonly block: readonly number[];
  readonly args?: readonly ArgumentSpec[];
  readonly shared?: number;
  readonly cooperative?: boolean;
  readonly repeat?: number;
}

/** How far a result may lie from the expected one. With no keys, not at all. */
export interface Tolerance {
  readonly rtol?: number;
  readonly atol?: number;
  readonly ulp?: number;
  readonly sorted?: boolean;
}

/** What to load, what memory to set up and what to launch. It is plain JSON. */
export interface LaunchFile {
  readonly about?: string;
  readonly ptx?: string;
  readonly buffers?: Readonly<Record<string, ArraySpec>>;
  readonly symbols?: Readonly<Record<string, ArraySpec>>;
  readonly launches: readonly LaunchSpec[];
  readonly check?: Readonly<Record<string, Tolerance>>;
  readonly stdout?: "ordered" | "unordered";
}

/** The buffers named in `check`, and what the kernels printed. */
export interface Results {
  readonly buffers: ReadonlyMap<string, Uint8Array>;
  readonly stdout: string;
}

/** A launch file, or a file that goes with it, is malformed. */
export class LaunchFileError extends WarploomError {
  override name = "LaunchFileError";
  /** Where the first problem lies in the text, counting from 1, if it is known. */
  readonly position?: { readonly line: number; readonly column: number };

  constructor(message: string, position?: { line: number; column: number }) {
    super(message);
    this.position = position && { line: position.line, column: position.column };
  }
}

/** Looks a name up without reaching `Object.prototype`: a buffer may well be called `constructor`. */
export function own<T>(record: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

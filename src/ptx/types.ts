export type TypeKind = "bits" | "unsigned" | "signed" | "float" | "predicate";

const type = (kind: TypeKind, bits: number): { readonly kind: TypeKind; readonly bits: number } => ({ kind, bits });

/** PTX's scalar types. A packed type's `bits` is that of the whole register. */
export const scalarTypes = {
  pred: type("predicate", 1),
  b8: type("bits", 8),
  b16: type("bits", 16),
  b32: type("bits", 32),
  b64: type("bits", 64),
  b128: type("bits", 128),
  u8: type("unsigned", 8),
  u16: type("unsigned", 16),
  u32: type("unsigned", 32),
  u64: type("unsigned", 64),
  u16x2: type("unsigned", 32),
  s8: type("signed", 8),
  s16: type("signed", 16),
  s32: type("signed", 32),
  s64: type("signed", 64),
  s16x2: type("signed", 32),
  f16: type("float", 16),
  f16x2: type("float", 32),
  bf16: type("float", 16),
  bf16x2: type("float", 32),
  tf32: type("float", 32),
  f32: type("float", 32),
  f64: type("float", 64),
  e4m3x2: type("float", 16),
  e5m2x2: type("float", 16),
} as const;

export type ScalarType = keyof typeof scalarTypes;

export const bitsOf = (scalar: ScalarType): number => scalarTypes[scalar].bits;
export const bytesOf = (scalar: ScalarType): number => Math.ceil(scalarTypes[scalar].bits / 8);
export const isSigned = (scalar: ScalarType): boolean => scalarTypes[scalar].kind === "signed";
export const isFloat = (scalar: ScalarType): boolean => scalarTypes[scalar].kind === "float";

export const alignUp = (offset: number, alignment: number): number => Math.ceil(offset / alignment) * alignment;

export type StateSpace = "global" | "shared" | "local" | "const" | "param";

export type Dim3 = readonly [x: number, y: number, z: number];

/** CUDA's limits on a block. */
export const MAX_BLOCK_THREADS = 1024;
export const MAX_SHARED_BYTES = 227 * 1024;

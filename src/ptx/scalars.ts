/** The scalar types that an application can name. */
export const scalarBytes = {
  u8: 1,
  i8: 1,
  u16: 2,
  i16: 2,
  u32: 4,
  i32: 4,
  u64: 8,
  i64: 8,
  f16: 2,
  bf16: 2,
  f32: 4,
  f64: 8,
} as const;

export type ScalarName = keyof typeof scalarBytes;

export const isScalarName = (name: unknown): name is ScalarName =>
  typeof name === "string" && Object.hasOwn(scalarBytes, name);

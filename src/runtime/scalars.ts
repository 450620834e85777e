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

/** The bits of a 16-bit float, rounded to nearest even: to `f32` first, and from there to 16 bits. */
function halfBits(type: "f16" | "bf16", value: number): number {
  if (Number.isNaN(value)) return type === "f16" ? 0x7e00 : 0x7fc0;
  const [bits] = new Uint32Array(Float32Array.of(value).buffer);
  if (type === "bf16") return (bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16;
  const exponent = Math.max(((bits >>> 23) & 0xff) - 127, -14);
  // Adding 2^52 leaves no room for a fraction, so the sum rounds to the nearest even integer.
  const significand = Math.abs(Math.fround(value)) * 2 ** (10 - exponent) + 2 ** 52 - 2 ** 52;
  return ((bits >>> 16) & 0x8000) | Math.min((exponent + 14) * 1024 + significand, 0x7c00);
}

function storeInteger(view: DataView, offset: number, bytes: number, value: number | bigint): boolean {
  if (typeof value === "number" && !Number.isSafeInteger(value)) return false;
  if (bytes === 4 && value >= -0x80000000 && value <= 0xffffffff) view.setUint32(offset, Number(value), true);
  else if (bytes === 8 && value >= -(2 ** 63) && value < 2 ** 64) view.setBigUint64(offset, BigInt(value), true);
  else if (bytes === 2 && value >= -0x8000 && value <= 0xffff) view.setUint16(offset, Number(value), true);
  else if (bytes === 1 && value >= -0x80 && value <= 0xff) view.setUint8(offset, Number(value));
  else return false;
  return true;
}

/** Returns whether the type can hold the value. PTX does not record signedness, so an integer may be either. */
export function storeScalar(view: DataView, offset: number, type: ScalarName, value: unknown): boolean {
  if (typeof value === "bigint") return !type.includes("f") && storeInteger(view, offset, scalarBytes[type], value);
  if (typeof value !== "number") return false;
  if (type === "f32") view.setFloat32(offset, value, true);
  else if (type === "u32") return storeInteger(view, offset, 4, value);
  else if (type === "f64") view.setFloat64(offset, value, true);
  else if (type === "f16" || type === "bf16") view.setUint16(offset, halfBits(type, value), true);
  else return storeInteger(view, offset, scalarBytes[type], value);
  return true;
}

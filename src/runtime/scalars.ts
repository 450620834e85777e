import { halfBits } from "../ptx/half-bits.ts";
import { type ScalarName, scalarBytes } from "../ptx/scalars.ts";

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

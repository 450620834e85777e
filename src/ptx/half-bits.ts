const single = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(4));

/** The bits of a 16-bit float, rounded to nearest even: to `f32` first, and from there to 16 bits. */
export function halfBits(type: "f16" | "bf16", value: number): number {
  if (Number.isNaN(value)) return type === "f16" ? 0x7e00 : 0x7fc0;
  single.setFloat32(0, value);
  const bits = single.getUint32(0);
  if (type === "bf16") return (bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16;
  const exponent = Math.max(((bits >>> 23) & 0xff) - 127, -14);
  // Adding 2^52 leaves no room for a fraction, so the sum rounds to the nearest even integer.
  const significand = Math.abs(Math.fround(value)) * 2 ** (10 - exponent) + 2 ** 52 - 2 ** 52;
  return ((bits >>> 16) & 0x8000) | Math.min((exponent + 14) * 1024 + significand, 0x7c00);
}

export function halfValue(type: "f16" | "bf16", bits: number): number {
  if (type === "bf16") {
    single.setUint32(0, bits << 16);
    return single.getFloat32(0);
  }
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent ? fraction + 1024 : fraction) * 2 ** (Math.max(exponent, 1) - 25);
}

// JavaScript's toFixed and toExponential round ties away from zero and stop at 100 digits; C rounds ties to even.

/** A finite double's magnitude is `mantissa` × 2^`exponent`. */
interface Binary {
  readonly mantissa: bigint;
  readonly exponent: number;
}

function decompose(value: number): Binary {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(value)).buffer);
  const biased = Number(bits >> 52n);
  return { mantissa: BigInt.asUintN(52, bits) | (biased ? 1n << 52n : 0n), exponent: Math.max(biased, 1) - 1075 };
}

/** The value times 10^`power`, as a numerator and a denominator. */
function scaled({ mantissa, exponent }: Binary, power: number): [bigint, bigint] {
  const factor = (twos: number, tens: number): bigint =>
    (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  return [mantissa * factor(exponent, power), factor(-exponent, -power)];
}

function roundToEven(numerator: bigint, denominator: bigint): bigint {
  const quotient = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  return quotient + (excess > 0n ? 1n : excess === 0n ? quotient & 1n : 0n);
}

/** The first `count` significant digits, and the power of ten of the first. */
function significantDigits(binary: Binary, count: number): [digits: string, power: number] {
  if (binary.mantissa === 0n) return ["0".repeat(count), 0];
  // The scale brings even the smallest double above 1, so that its whole part has a length.
  const [numerator, denominator] = scaled(binary, 324);
  const power = String(numerator / denominator).length - 325;
  const digits = String(roundToEven(...scaled(binary, count - 1 - power)));
  return [digits.slice(0, count), power + digits.length - count];
}

function withPoint(digits: string, decimals: number, keepsPoint: boolean): string {
  const padded = digits.padStart(decimals + 1, "0");
  const whole = padded.length - decimals;
  return padded.slice(0, whole) + (decimals > 0 || keepsPoint ? "." : "") + padded.slice(whole);
}

const exponentText = (power: number, width: number): string =>
  (power < 0 ? "-" : "+") + String(Math.abs(power)).padStart(width, "0");

function withoutTrailingZeros(text: string): string {
  if (!text.includes(".")) return text;
  let end = text.length;
  while (text[end - 1] === "0") end--;
  return text.slice(0, text[end - 1] === "." ? end - 1 : end);
}

function hexadecimal({ mantissa, exponent }: Binary, precision: number | undefined, alternate: boolean): string {
  const decimals = precision ?? 13;
  const digits = roundToEven(mantissa << BigInt(4 * decimals), 1n << 52n).toString(16);
  let text = withPoint(digits, decimals, alternate);
  if (precision === undefined) text = withoutTrailingZeros(text);
  if (alternate && !text.includes(".")) text += ".";
  return `${text}p${exponentText(mantissa === 0n ? 0 : exponent + 52, 1)}`;
}

/** A finite value without its sign, as C's `%f`, `%e`, `%g` or `%a` (less the `0x`) prints it. */
export function formatMagnitude(
  value: number,
  style: string,
  precision: number | undefined,
  alternate: boolean,
): string {
  const binary = decompose(value);
  if (style === "a") return hexadecimal(binary, precision, alternate);
  const stated = precision ?? 6;
  if (style === "f") return withPoint(String(roundToEven(...scaled(binary, stated))), stated, alternate);
  const count = style === "e" ? stated + 1 : Math.max(stated, 1);
  const [digits, power] = significantDigits(binary, count);
  const isFixed = style === "g" && power >= -4 && power < count;
  const text = withPoint(digits, count - 1 - (isFixed ? power : 0), alternate);
  return (
    (style === "g" && !alternate ? withoutTrailingZeros(text) : text) + (isFixed ? "" : `e${exponentText(power, 2)}`)
  );
}

/** The number of fewest digits that rounds to the same `f32`. */
export function shortestSingle(value: number): number {
  const roundings = Array.from({ length: 9 }, (_, digits) => Number(value.toPrecision(digits + 1)));
  return roundings.find((rounded) => Math.fround(rounded) === value) ?? value;
}

import { formatMagnitude } from "./float-text.ts";
import { alignUp } from "./types.ts";

/** vprintf's argument buffer, by byte offset, and the memory that `%s` points into. */
export interface PrintfSource {
  int32(offset: number): number;
  int64(offset: number): bigint;
  float64(offset: number): number;
  string(address: bigint): Uint8Array;
}

export interface PrintfArgument {
  readonly offset: number;
  readonly kind: "int32" | "int64" | "float64" | "string";
}

/** Widths and precisions are clamped to this, which still shows every digit of any double. */
const MAX_FIELD = 4096;
const MAX_OUTPUT = 1 << 20;

interface Conversion {
  readonly flags: string;
  /** Absent, a number, or the argument that a `*` takes. */
  readonly width: number | PrintfArgument | undefined;
  readonly precision: number | PrintfArgument | undefined;
  readonly bits: number;
  readonly letter: string;
  readonly argument: PrintfArgument;
}

/** C counts widths in bytes, so text has one character a byte until the end. */
function bytesAsText(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < Math.min(bytes.length, MAX_OUTPUT + 1) && bytes[at] !== 0; at++) {
    text += String.fromCharCode(bytes[at]);
  }
  return text;
}

/** Splits a format into literal text and conversions. What is not a conversion prints as it is written. */
function parseFormat(format: Uint8Array): (string | Conversion)[] {
  let end = 0;
  const take = (kind: PrintfArgument["kind"]): PrintfArgument => {
    const size = kind === "int32" ? 4 : 8;
    end = alignUp(end, size) + size;
    return { offset: end - size, kind };
  };
  const field = (text: string | undefined): Conversion["width"] =>
    text === undefined ? undefined : text === "*" ? take("int32") : Number(text);
  const pieces = /[^%]+|%([-+ #0']*)(\*|\d+)?(?:\.(\*|\d*))?(hh|ll|[hljztL])?([diouxXfFeEgGaAcspn%])?/g;
  return Array.from(bytesAsText(format).matchAll(pieces), ([text, flags, width, precision, length = "", letter]) => {
    if (!letter) return text;
    if (letter === "%") return letter;
    const isLong = /[pn]/.test(letter) || (letter !== "c" && /[ljztL]/.test(length));
    const kind = letter === "s" ? "string" : /[fega]/i.test(letter) ? "float64" : isLong ? "int64" : "int32";
    const bits = isLong ? 64 : 32 >> length.length;
    return { flags, width: field(width), precision: field(precision), bits, letter, argument: take(kind) };
  });
}

/** The arguments that a format reads, in order. */
export function printfArguments(format: Uint8Array): PrintfArgument[] {
  return parseFormat(format)
    .flatMap((piece) => (typeof piece === "string" ? [] : [piece.width, piece.precision, piece.argument]))
    .filter((field) => typeof field === "object");
}

/** A converted value. Zero padding, where it applies, goes between the prefix and the body. */
type Field = readonly [prefix: string, body: string, padsWithZeros: boolean];

const signOf = (negative: boolean, flags: string): string =>
  negative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";

function integerField({ flags, letter, bits }: Conversion, raw: bigint, precision: number | undefined): Field {
  const isSigned = letter === "d" || letter === "i";
  const value = isSigned ? BigInt.asIntN(bits, raw) : BigInt.asUintN(bits, raw);
  if (letter === "p" && value === 0n) return ["", "(nil)", false];
  const radix = letter === "o" ? 8 : /[xp]/i.test(letter) ? 16 : 10;
  const alternate = flags.includes("#") || letter === "p";
  let digits = (value === 0n ? "" : (value < 0n ? -value : value).toString(radix)).padStart(precision ?? 1, "0");
  if (alternate && radix === 8 && digits[0] !== "0") digits = `0${digits}`;
  const sign = isSigned || letter === "p" ? signOf(value < 0n, flags) : "";
  return [sign + (alternate && radix === 16 && value !== 0n ? "0x" : ""), digits, precision === undefined];
}

function floatField({ flags, letter, argument }: Conversion, source: PrintfSource, precision?: number): Field {
  const value = source.float64(argument.offset);
  // JavaScript does not keep the sign of a NaN.
  if (Number.isNaN(value)) return [signOf(BigInt.asIntN(64, source.int64(argument.offset)) < 0n, flags), "nan", false];
  const sign = signOf(value < 0 || Object.is(value, -0), flags);
  if (!Number.isFinite(value)) return [sign, "inf", false];
  const style = letter.toLowerCase();
  return [style === "a" ? `${sign}0x` : sign, formatMagnitude(value, style, precision, flags.includes("#")), true];
}

function fieldOf(conversion: Conversion, source: PrintfSource, precision: number | undefined): Field {
  const { kind, offset } = conversion.argument;
  if (kind === "float64") return floatField(conversion, source, precision);
  if (conversion.letter === "c") return ["", String.fromCharCode(source.int32(offset) & 0xff), false];
  const value = kind === "int32" ? BigInt(source.int32(offset)) : source.int64(offset);
  if (kind !== "string") return integerField(conversion, value, precision);
  if (value === 0n) return ["", (precision ?? 6) < 6 ? "" : "(null)", false];
  return ["", bytesAsText(source.string(BigInt.asUintN(64, value)).subarray(0, precision)), false];
}

function convert(conversion: Conversion, source: PrintfSource): string {
  const { flags, letter } = conversion;
  if (letter === "n") return "";
  const [width = 0, stated = -1] = [conversion.width, conversion.precision].map((field) =>
    typeof field === "object" ? source.int32(field.offset) | 0 : field,
  );
  const precision = stated < 0 ? undefined : letter === "s" ? stated : Math.min(stated, MAX_FIELD);
  const [prefix, body, padsWithZeros] = fieldOf(conversion, source, precision);
  const length = Math.min(Math.abs(width), MAX_FIELD);
  let text = prefix + body;
  if (width < 0 || flags.includes("-")) text = text.padEnd(length);
  else if (padsWithZeros && flags.includes("0")) text = prefix + body.padStart(length - prefix.length, "0");
  return (/[A-Z]/.test(letter) ? text.toUpperCase() : text).padStart(length);
}

/** What CUDA prints on Linux for one call of `printf`. */
export function formatPrintf(format: Uint8Array, source: PrintfSource): string {
  let text = "";
  for (const piece of parseFormat(format)) {
    text += typeof piece === "string" ? piece : convert(piece, source);
    if (text.length > MAX_OUTPUT) {
      text = `${text.slice(0, MAX_OUTPUT)}[printf output cut at 1 MiB]\n`;
      break;
    }
  }
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(text, (byte) => byte.charCodeAt(0)));
}

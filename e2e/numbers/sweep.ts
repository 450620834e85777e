/** Runs forms on a context, and says where two sets of results differ by more than docs/differences.md allows. */
import type { Context } from "warploom";
import type { ScalarType } from "../../src/ptx/types.ts";
import { BF16, F32, F64, type Format, isNan } from "./formats.ts";
import { type Form, floatFormats, kernelOf, MODULE_HEADER, operandBuffer, ROWS } from "./forms.ts";
import { decode } from "./reference.ts";

const FORMS_IN_KERNEL = 16;
const operands = operandBuffer();

/** `ROWS` results for each form. */
export async function runForms(context: Context, forms: readonly Form[]): Promise<BigUint64Array[]> {
  using inputs = context.upload(operands);
  const results: BigUint64Array[] = [];
  for (let first = 0; first < forms.length; first += FORMS_IN_KERNEL) {
    const group = forms.slice(first, first + FORMS_IN_KERNEL);
    using module = await context.loadModule(MODULE_HEADER + kernelOf("sweep", group));
    using outputs = context.allocate(BigUint64Array, ROWS * group.length);
    context.queue.launch(module.kernels.sweep, { grid: ROWS / 128, block: 128 }, [inputs, outputs]);
    const words = await outputs.read();
    results.push(...group.map((_, at) => words.subarray(ROWS * at, ROWS * (at + 1))));
  }
  return results;
}

const formatOf = (type: ScalarType): Format | undefined => floatFormats[type.replace("x2", "")];

const lanesOf = (type: ScalarType, f: Format, bits: bigint): bigint[] =>
  (type.endsWith("x2") ? [bits, bits >> 16n] : [bits]).map((lane) => lane % (2n * f.sign));

function numberOf(f: Format, bits: bigint): number {
  const { negative, digits, power } = decode(f, bits);
  const size = bits % f.sign === f.infinity ? Number.POSITIVE_INFINITY : Number(digits) * 2 ** power;
  return isNan(f, bits) ? Number.NaN : negative ? -size : size;
}

function floatsIn(type: ScalarType, bits: bigint, among: readonly Format[]): number[] {
  const f = formatOf(type);
  return f && among.includes(f) ? lanesOf(type, f, bits).map((lane) => numberOf(f, lane)) : [];
}

/** The error that PTX or WGSL allows, for a result of this size. */
function toleranceOf({ text }: Form, f: Format, size: number, exact: boolean): number {
  const ulp = Math.max(size, 2 ** (1 - f.bias)) * 2 ** -f.fractionBits;
  if (/^(sin|cos)/.test(text)) return 2 ** -15;
  if (text.startsWith("tanh")) return Math.max(2 * ulp, size * 2 ** -10);
  if (text.startsWith("lg2")) return 2 ** -20 + 4 * ulp;
  if (/approx|full/.test(text)) return f === F64 && text.includes("ftz") ? size * 2 ** -19 : 5 * ulp;
  return !exact && f === F32 && /^(div|rcp|sqrt|fma|mad)\.rn/.test(text) ? ulp : 0;
}

/** Rows where a device may flush a denormal, or where PTX promises nothing. */
function isExcused(form: Form, row: number, want: bigint, exact: boolean): boolean {
  const singles = form.sources.flatMap(({ type, start }) => floatsIn(type, operands[start + row], [F32, BF16]));
  if (/^(sin|cos)/.test(form.text) && Math.abs(singles[0]) > 100) return true;
  if (/^div\.approx/.test(form.text) && Math.abs(singles[1]) > 2 ** 126) return true;
  if (form.text.startsWith("fns")) return operands[form.sources[2].start + row] === 0x80000000n;
  if (exact || form.text.startsWith("cvt")) return false;
  const sizes = [...singles, ...floatsIn(form.result, want, [F32, BF16])]
    .map(Math.abs)
    .filter((x) => x > 0 && Number.isFinite(x));
  // An unfused fma needs room for its product, and for the errors that it adds back.
  const [least, most] = /^(fma|mad)\.rn/.test(form.text) ? [2 ** -100, 2 ** 63] : [2 ** -126, Number.MAX_VALUE];
  return sizes.some((size) => size <= least || size > most);
}

function agrees(form: Form, got: bigint, want: bigint, exact: boolean): boolean {
  const f = formatOf(form.result);
  if (!f) return false;
  const [gots, wants] = [got, want].map((bits) => lanesOf(form.result, f, bits).map((lane) => numberOf(f, lane)));
  return wants.every((x, at) => {
    const tolerance = Number.isFinite(x) ? toleranceOf(form, f, Math.abs(x), exact) : 0;
    return Object.is(gots[at], x) || (tolerance > 0 && Math.abs(gots[at] - x) <= tolerance);
  });
}

export function describeRow(form: Form, row: number, got: bigint, want: bigint): string {
  const sources = form.sources.map(({ start }) => operands[start + row].toString(16));
  return `${form.text} of ${sources.join(", ")} gave ${got.toString(16)}, not ${want.toString(16)}`;
}

/** The rows that differ. Any NaN equals any other. */
export function wrongRows(form: Form, got: BigUint64Array, want: BigUint64Array, exact: boolean): number[] {
  return [...got.keys()].filter(
    (row) =>
      got[row] !== want[row] && !agrees(form, got[row], want[row], exact) && !isExcused(form, row, want[row], exact),
  );
}

import { checkChoice, checkInteger, describe } from "../runtime/checks.ts";
import type { Context } from "../runtime/context.ts";
import { UsageError } from "../runtime/errors.ts";
import type { DeviceArray } from "../runtime/memory.ts";
import type { Module } from "../runtime/module.ts";
import { type Call, overlap } from "./call.ts";
import { type Algorithm, defineAlgorithm } from "./define.ts";
import { Form, type Lines, LineTransforms } from "./fft/lines.ts";
import ptx from "./kernels/fft.ptx?raw";

/** A complex value is two floats, the real part first. The spectrum of `n` real values is `n / 2 + 1` complex ones. */
export interface FftArguments {
  readonly input: DeviceArray<Float32Array>;
  /** It may overlap `input`, which is otherwise left as it is. */
  readonly output: DeviceArray<Float32Array>;
  /** The one to three lengths of a signal, with the last changing fastest. Only the last is halved in a spectrum. */
  readonly shape: number | readonly number[];
  /** How many signals there are. By default 1. */
  readonly batches?: number;
  /** Multiplies the result. By default 1, so that a transform and its inverse multiply by the number of values. */
  readonly scale?: number;
  /** The values from one signal to the next, and then along each axis. By default there are no gaps. */
  readonly inputStrides?: readonly number[];
  readonly outputStrides?: readonly number[];
}

export interface FftAlgorithms {
  /** The Fourier transform of complex signals. */
  readonly fft: Algorithm<FftArguments>;
  readonly ifft: Algorithm<FftArguments>;
  /** From real signals to their spectra. */
  readonly rfft: Algorithm<FftArguments>;
  /** From spectra to real signals. */
  readonly irfft: Algorithm<FftArguments>;
}

interface Kind {
  readonly from: Form;
  readonly to: Form;
  readonly isInverse: boolean;
}

/** Axis 0 is the batch. `array` ends with the last value. */
interface Signals {
  readonly array: DeviceArray;
  readonly form: Form;
  readonly extents: readonly number[];
  readonly strides: readonly number[];
}

const NAMES = ["input", "output", "shape", "batches", "scale", "inputStrides", "outputStrides"] as const;
const MAX_RANK = 3;
/** No array holds more. */
const MAX_VALUES = 2 ** 29;

const floatsIn = (form: Form): number => (form === Form.real ? 1 : 2);
const denseStrides = (extents: readonly number[]): number[] =>
  extents.map((_, axis) => extents.slice(axis + 1).reduce((total, extent) => total * extent, 1));

function checkList(name: string, list: readonly number[], lengths: readonly number[]): number[] {
  if (!Array.isArray(list)) throw new UsageError(`${name} must be a list of integers, not ${describe(list)}`);
  checkChoice(`the length of ${name}`, list.length, lengths);
  return Array.from(list, (value, index) => checkInteger(`${name}[${index}]`, value, 0, MAX_VALUES));
}

function checkSignals(call: Call, name: "input" | "output", args: FftArguments, form: Form, sizes: number[]): Signals {
  const last = sizes.length - 1;
  const extents = sizes.map((size, axis) => (form === Form.half && axis === last && size ? (size >> 1) + 1 : size));
  const given = args[`${name}Strides`];
  const strides = given === undefined ? denseStrides(extents) : checkList(`${name}Strides`, given, [extents.length]);
  const values = extents.includes(0) ? 0 : extents.reduce((end, extent, axis) => end + (extent - 1) * strides[axis], 1);
  const floats = values * floatsIn(form);
  return { array: call.array(name, args[name], [Float32Array], floats).subarray(0, floats), form, extents, strides };
}

/** The axes that have several values, by rising stride, and then the others. */
function axesByStride({ extents, strides }: Signals): number[] {
  const rank = (axis: number): number => (extents[axis] > 1 ? strides[axis] : Number.MAX_SAFE_INTEGER);
  return [...extents.keys()].sort((a, b) => rank(a) - rank(b));
}

function checkDistinct(output: Signals): void {
  let span = 1;
  for (const axis of axesByStride(output).filter((each) => output.extents[each] > 1)) {
    if (output.strides[axis] < span) throw new UsageError("each of outputStrides must step over all the smaller ones");
    span += (output.extents[axis] - 1) * output.strides[axis];
  }
}

/** Whether each line along the last axis is replaced by its own transform, and touches no other. */
function isLineForLine(input: Signals, output: Signals): boolean {
  const last = input.extents.length - 1;
  const step = ({ strides, form }: Signals, axis: number): number => strides[axis] * floatsIn(form);
  const isAlike = (axis: number): boolean => input.extents[axis] === 1 || step(input, axis) === step(output, axis);
  const isLastAlike = input.form === output.form ? isAlike(last) : input.strides[last] * output.strides[last] === 1;
  const othersAreAlike = input.extents.every((_, axis) => axis === last || isAlike(axis));
  return input.array.range.offset === output.array.range.offset && isLastAlike && othersAreAlike;
}

/** A view may start between two complex values of its array, and the kernels move whole ones. */
const isAligned = ({ array, form }: Signals): boolean => array.range.offset % (4 * floatsIn(form)) === 0;

function copyOf(call: Call, signals: Signals): Signals {
  const array = call.scratch(Float32Array, signals.array.length);
  call.copy(array, signals.array);
  return { ...signals, array };
}

function transformAll(
  call: Call,
  module: Module,
  input: Signals,
  output: Signals,
  sizes: number[],
  kind: Kind,
  scale: number,
): void {
  const transforms = new LineTransforms(call, module);
  const last = sizes.length - 1;
  function along(axis: number, from: Signals, to: Signals): void {
    const others = axesByStride(from).filter((each) => each !== axis);
    const pick = (values: readonly number[], missing: number): number[] =>
      Array.from({ length: MAX_RANK }, (_, index) =>
        from.extents[others[index]] > 1 ? values[others[index]] : missing,
      );
    const linesOf = ({ array, form, strides }: Signals): Lines => ({
      array,
      form: axis === last ? form : Form.complex,
      stride: strides[axis],
      lineStrides: pick(strides, 0),
    });
    const transform = { length: sizes[axis], counts: pick(from.extents, 1), isInverse: kind.isInverse };
    transforms.transform(linesOf(from), linesOf(to), { ...transform, scale: axis === last ? scale : 1 });
  }

  const outerAxes = [...sizes.keys()].slice(1, last).filter((axis) => sizes[axis] > 1);
  if (output.form !== Form.real || outerAxes.length === 0) {
    const isAtRisk = overlap(input.array, output.array) && !isLineForLine(input, output);
    along(last, isAtRisk ? copyOf(call, input) : input, output);
    for (const axis of outerAxes) along(axis, output, output);
    return;
  }
  // Real values come last, and have no room for what comes before.
  const strides = denseStrides(input.extents);
  const work = { ...input, strides, array: call.scratch(Float32Array, 2 * input.extents[0] * strides[0]) };
  for (const [index, axis] of outerAxes.entries()) along(axis, index === 0 ? input : work, work);
  along(last, work, output);
}

function plan(call: Call, module: Module, kind: Kind, args: FftArguments): void {
  const { shape, batches = 1, scale = 1 } = args;
  const lengths = checkList("shape", typeof shape === "number" ? [shape] : shape, [1, 2, MAX_RANK]);
  const sizes = [checkInteger("batches", batches, 0, MAX_VALUES), ...lengths];
  if (typeof scale !== "number") throw new UsageError(`scale must be a number, not ${describe(scale)}`);
  const input = checkSignals(call, "input", args, kind.from, sizes);
  const output = checkSignals(call, "output", args, kind.to, sizes);
  if (sizes.includes(0)) return;
  checkDistinct(output);
  const [from, to] = [input, output].map((signals) => (isAligned(signals) ? signals : copyOf(call, signals)));
  transformAll(call, module, from, to, sizes, kind, scale);
  if (to !== output) call.copy(output.array, to.array);
}

export async function load(context: Context): Promise<FftAlgorithms> {
  const module = await context.loadModule({ ptx, file: "fft.ptx" });
  const define = (name: string, from: Form, to: Form, isInverse: boolean): Algorithm<FftArguments> =>
    defineAlgorithm<FftArguments>(context, name, NAMES, (call, args) =>
      plan(call, module, { from, to, isInverse }, args),
    );
  return {
    fft: define("fft", Form.complex, Form.complex, false),
    ifft: define("ifft", Form.complex, Form.complex, true),
    rfft: define("rfft", Form.real, Form.half, false),
    irfft: define("irfft", Form.half, Form.real, true),
  };
}

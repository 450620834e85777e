/** Fourier transforms along one axis: the launches of `fft.cu`. */
import type { Struct, StructField } from "../../runtime/arguments.ts";
import type { DeviceArray } from "../../runtime/memory.ts";
import type { Module } from "../../runtime/module.ts";
import type { Call } from "../call.ts";
import { columnsPerBlock, hasSmallFactors, isPowerOfTwoRadix, radicesOf, THREADS } from "./radices.ts";

/** As in `fft_common.cuh`. `half` is the first `n / 2 + 1` complex values of a real line's transform. */
export const Form = { complex: 0, real: 1, half: 2 } as const;
export type Form = (typeof Form)[keyof typeof Form];

/** Lines of values, each with three coordinates. Strides count values. */
export interface Lines {
  readonly array: DeviceArray;
  readonly form: Form;
  readonly stride: number;
  readonly lineStrides: readonly number[];
}

export interface LineTransform {
  readonly length: number;
  /** Of each coordinate of a line, the one with the smallest stride first. */
  readonly counts: readonly number[];
  readonly isInverse: boolean;
  readonly scale: number;
}

const words = (...values: number[]): StructField[] => values.map((u32) => ({ u32 }));
const product = (values: readonly number[]): number => values.reduce((total, value) => total * value, 1);

function linesStruct({ array, form, stride, lineStrides }: Lines, conjugates = false, scale = 1): Struct {
  return {
    struct: [array, ...words(form, stride, ...lineStrides), { f32: scale }, { f32: conjugates ? -scale : scale }],
  };
}

export class LineTransforms {
  constructor(
    private readonly call: Call,
    private readonly module: Module,
  ) {}

  /** The two may be the same, line for line. */
  transform(from: Lines, to: Lines, transform: LineTransform): void {
    if (hasSmallFactors(transform.length)) this.#byPasses(from, to, transform);
    else this.#byConvolution(from, to, transform);
  }

  #scratch(length: number, counts: readonly number[], isInterleaved = false): Lines {
    const array = this.call.scratch(Float32Array, 2 * length * product(counts));
    const lineStrides = [isInterleaved ? 1 : length, length * counts[0], length * counts[0] * counts[1]];
    return { array, form: Form.complex, stride: isInterleaved ? counts[0] : 1, lineStrides };
  }

  #byPasses(from: Lines, to: Lines, { length, counts, isInverse, scale }: LineTransform): void {
    const isInterleaved = counts[0] > 1 && from.lineStrides[0] < from.stride;
    const radices = radicesOf(length, isInterleaved);
    const spares = radices.slice(1, 3).map(() => this.#scratch(length, counts, isInterleaved));
    let [source, done] = [linesStruct(from, isInverse), 1];
    for (const [index, radix] of radices.entries()) {
      const isLast = index === radices.length - 1;
      const target = isLast ? linesStruct(to, isInverse, scale) : linesStruct(spares[index % 2]);
      const columns = (length / radix) * product(counts);
      const isAcross = isInterleaved || radix < length;
      const pass = words(length, radix, done, counts[0], counts[1], columns, Number(isInterleaved), Number(isAcross));
      const kernel = this.module.kernel(isPowerOfTwoRadix(radix) ? "fft_power_of_two" : "fft_mixed");
      const shape = { grid: Math.ceil(columns / columnsPerBlock(radix)), block: THREADS };
      this.call.launch(kernel, shape, [source, target, { struct: pass }]);
      [source, done] = [target, done * radix];
    }
  }

  /** Bluestein's way. */
  #byConvolution(from: Lines, to: Lines, { length, counts, isInverse, scale }: LineTransform): void {
    const { call, module } = this;
    const padded = 2 ** Math.ceil(Math.log2(2 * length - 1));
    const single = [1, 1, 1];
    const [chirp, filter] = [this.#scratch(length, single), this.#scratch(padded, single)];
    const work = this.#scratch(padded, counts);
    const each = (values: number) => ({ grid: Math.ceil(values / THREADS), block: THREADS });
    const multiply = (source: Struct, target: Struct, factors: Lines, read: number, written: number): void => {
      const values = written * product(counts);
      const sizes = words(read, written, counts[0], counts[1], values);
      call.launch(module.kernel("fft_multiply"), each(values), [source, target, factors.array, ...sizes]);
    };
    const forward = { length: padded, counts, isInverse: false, scale: 1 };

    call.launch(module.kernel("fft_make_chirp"), each(padded), [chirp.array, filter.array, ...words(length, padded)]);
    this.#byPasses(filter, filter, { ...forward, counts: single, scale: 1 / padded });
    multiply(linesStruct(from, isInverse), linesStruct(work), chirp, length, padded);
    this.#byPasses(work, work, forward);
    multiply(linesStruct(work), linesStruct(work), filter, padded, padded);
    this.#byPasses(work, work, { ...forward, isInverse: true });
    multiply(linesStruct(work), linesStruct(to, isInverse, scale), chirp, length, length);
  }
}

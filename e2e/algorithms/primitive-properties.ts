/** Each primitive beside plain JavaScript, on random data, options and views. */
import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import type { ArrayType, Context, DeviceArray } from "warploom";
import { loadAlgorithms, type NumberArray, type Operator } from "warploom/algorithms";

type Element = number | bigint;
type Type = ArrayType<NumberArray> & { from(items: Element[]): NumberArray };

const types = [Uint32Array, Int32Array, Float32Array, BigUint64Array, BigInt64Array, Float64Array] as unknown as Type[];
const [u32, i32, f32, u64, i64, f64] = types;
const isFloat = (type: Type): boolean => type.name.startsWith("Float");
const elementOf = (type: Type, value: number): Element => (type.name.startsWith("Big") ? BigInt(value) : value);
const SPECIAL = [0, -0, Infinity, -Infinity, 1.5, -1.5];
const MARGIN = 3;

/** One run of a property: a seeded source of choices, and arrays that are views with guard elements around them. */
class Trial {
  #state: number;
  /** Long arrays that start at multiples of 16 bytes have kernels of their own, which odd lengths take. */
  readonly #isAligned: boolean;
  readonly #arrays: DeviceArray[] = [];
  readonly #expectations: (() => Promise<void>)[] = [];

  constructor(
    readonly context: Context,
    readonly length: number,
    seed: number,
  ) {
    this.#state = seed | 1;
    this.#isAligned = length > 20_000 && length % 2 === 1;
  }

  below(limit: number): number {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * limit);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  list<T>(make: (index: number) => T): T[] {
    return Array.from({ length: this.length }, (_, index) => make(index));
  }

  /** Any bits, or few values many times over. Floats that are added are small integers, whose sums are exact. */
  elements(type: Type, operator?: Operator): Element[] {
    if (isFloat(type) && operator === "sum") return this.list(() => this.below(9) - 4);
    const array = new type(this.length);
    const bytes = new Uint8Array(array.buffer);
    for (let at = 0; at < bytes.length; at++) bytes[at] = this.below(256);
    const keepsNaNs = this.below(3) === 0;
    const all = [...array].map((each) =>
      isFloat(type) && (this.below(8) === 0 || (Number.isNaN(each) && !keepsNaNs)) ? this.pick(SPECIAL) : each,
    );
    return this.below(2) === 0 ? all : all.map(() => all[this.below(Math.min(all.length, 20))]);
  }

  /** A view that starts as `before`, and must end as `after` followed by the rest of `before`. */
  array(name: string, type: Type, before: Element[], after = before): DeviceArray<NumberArray> {
    const guard = (length: number): Element[] => new Array(length).fill(elementOf(type, 77));
    const [head, tail] = [guard(this.#isAligned ? 4 : this.below(MARGIN)), guard(MARGIN)];
    const whole = this.context.upload(type.from(head.concat(before, tail)));
    this.#arrays.push(whole);
    const expected = type.from(head.concat(after, before.slice(after.length), tail));
    this.#expectations.push(async () => {
      const actual = await whole.read();
      const at = actual.findIndex((each: Element, index: number) => !Object.is(each, expected[index]));
      if (at >= 0)
        deepStrictEqual(actual[at], expected[at], `${name}[${at - head.length}] is ${actual[at]}, not ${expected[at]}`);
    });
    return whole.subarray(head.length, head.length + before.length);
  }

  output(name: string, type: Type, after: Element[], length = this.length): DeviceArray<never> {
    return this.array(name, type, new Array(length).fill(elementOf(type, 99)), after) as DeviceArray<never>;
  }

  async finish(): Promise<void> {
    for (const expectation of this.#expectations) await expectation();
    for (const array of this.#arrays) array.dispose();
  }
}

function combine(type: Type, operator: Operator, a: Element, b: Element): Element {
  if (typeof a === "number") return operator === "sum" ? a + (b as number) : Math[operator](a, b as number);
  if (operator === "sum") return type.from([a + (b as bigint)])[0];
  return a < b === (operator === "min") ? a : b;
}

function identityOf(type: Type, operator: Operator): Element {
  if (operator === "sum") return elementOf(type, 0);
  if (isFloat(type)) return operator === "min" ? Infinity : -Infinity;
  const half = 2n ** BigInt(8 * type.BYTES_PER_ELEMENT - 1);
  const bound = (operator === "min" ? 2n * half - 1n : 0n) - (type.name.includes("Uint") ? 0n : half);
  return type.BYTES_PER_ELEMENT === 8 ? bound : Number(bound);
}

/** The total before each element, and then that of all. */
function totalsOf(
  type: Type,
  operator: Operator,
  elements: Element[],
  initial = identityOf(type, operator),
): Element[] {
  const totals = [initial];
  const isNarrow = type.BYTES_PER_ELEMENT === 4 && !isFloat(type) && operator === "sum";
  for (const [index, each] of elements.entries()) {
    const total = combine(type, operator, totals[index], each);
    totals.push(isNarrow ? (total as number) | 0 : total);
  }
  return totals;
}

async function reduceAndScan(trial: Trial, type: Type, operator: Operator): Promise<void> {
  const { reduce, scan } = await loadAlgorithms(trial.context, "reduce", "scan");
  const { queue } = trial.context;
  const elements = trial.elements(type, operator);
  const initial = trial.pick([undefined, elementOf(type, 5)]);
  const totals = totalsOf(type, operator, elements, initial);
  const input = trial.array("input", type, elements);
  reduce(queue, { input, output: trial.output("total", type, totals.slice(-1), 2), operator, initial });
  const exclusive = trial.pick([true, false]);
  const expected = exclusive ? totals.slice(0, -1) : totals.slice(1);
  scan(queue, { input, output: trial.output("output", type, expected), operator, initial, exclusive });
  const both = trial.array("in place", type, elements, expected);
  scan(queue, { input: both, output: both, operator, initial, exclusive });
}

function compareAsTypedArraysDo(a: Element, b: Element): number {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  if (a === 0 && b === 0) return Number(Object.is(a, 0)) - Number(Object.is(b, 0));
  return Number(a > b) - Number(a < b);
}

async function sorted(trial: Trial, keyType: Type, valueType?: Type): Promise<void> {
  const { sort } = await loadAlgorithms(trial.context, "sort");
  const keys = trial.elements(keyType);
  const descending = trial.pick([true, false]);
  const bits = 8 * keyType.BYTES_PER_ELEMENT;
  const isPartial = keyType.name.includes("Uint") && trial.below(2) === 0;
  const beginBit = isPartial ? trial.below(bits) : undefined;
  const endBit = beginBit === undefined ? undefined : beginBit + trial.below(bits - beginBit + 1);
  const ranks =
    endBit === undefined ? keys : keys.map((key) => BigInt.asUintN(endBit, BigInt(key)) >> BigInt(beginBit ?? 0));
  const order = trial
    .list((index) => index)
    .sort((a, b) => (descending ? -1 : 1) * compareAsTypedArraysDo(ranks[a], ranks[b]));
  const moved = (name: string, type: Type, list: Element[]) =>
    trial.array(
      name,
      type,
      list,
      order.map((index) => list[index]),
    );
  const values = valueType && moved("values", valueType, trial.elements(valueType));
  sort(trial.context.queue, { keys: moved("keys", keyType, keys), values, descending, beginBit, endBit });
}

async function selected(trial: Trial, type: Type, flagType: ArrayType): Promise<void> {
  const { select } = await loadAlgorithms(trial.context, "select");
  const elements = trial.elements(type);
  const share = trial.pick([0, 1, 5, 5, 10]);
  const flags = trial.list(() => (trial.below(10) < share ? trial.pick([1, 2, -128]) : 0));
  const kept = elements.filter((_, index) => flags[index]);
  select(trial.context.queue, {
    input: trial.array("input", type, elements),
    flags: trial.array("flags", flagType as Type, flags) as DeviceArray<never>,
    output: trial.output("output", type, kept),
    count: trial.output("count", u32, [kept.length], 1),
  });
}

async function reducedByKey(trial: Trial, keyType: Type, type: Type, operator: Operator): Promise<void> {
  const { reduceByKey } = await loadAlgorithms(trial.context, "reduceByKey");
  const values = trial.elements(type, operator);
  const runLength = trial.pick([1, 7, 200, 5000]);
  const choices = [1, 2, 3, 2 ** (keyType.BYTES_PER_ELEMENT === 8 ? 40 : 20) + 1];
  let key = 0;
  const keys = trial.list(() => {
    if (trial.below(runLength) === 0) key = trial.pick(choices);
    return elementOf(keyType, key);
  });
  const starts = trial.list((index) => index).filter((index) => keys[index] !== keys[index - 1]);
  const totals = starts.flatMap((start, run) =>
    totalsOf(type, operator, values.slice(start, starts[run + 1])).slice(-1),
  );
  reduceByKey(trial.context.queue, {
    keys: trial.array("keys", keyType, keys),
    values: trial.array("values", type, values),
    outputKeys: trial.output(
      "outputKeys",
      keyType,
      starts.map((start) => keys[start]),
    ),
    outputValues: trial.output("outputValues", type, totals),
    count: trial.output("count", i32, [starts.length], 1),
    operator,
  });
}

async function counted(trial: Trial, arrayType: ArrayType): Promise<void> {
  const type = arrayType as Type;
  const { histogram } = await loadAlgorithms(trial.context, "histogram");
  const bins = trial.pick([1, 7, 256, 5001]);
  const reach = trial.pick([100, 2 ** Math.min(8 * type.BYTES_PER_ELEMENT, isFloat(type) ? 12 : 32)]);
  const min = trial.below(reach / 2) - (type.name.includes("Uint") ? 0 : reach / 2);
  // A float's bin is computed in 32 bits, which is exact where bins are a power of two wide.
  const max = min + (isFloat(type) ? bins * trial.pick([0.5, 4]) : 1 + trial.below(reach));
  const spread = () => min + (trial.below(1.25 * reach) - reach / 8) / (isFloat(type) ? 4 : 1);
  const samples = [
    ...type.from(trial.list(() => (isFloat(type) && trial.below(50) === 0 ? Number.NaN : spread()))),
  ] as number[];
  const counts = new Array(bins).fill(0);
  for (const sample of samples)
    if (sample >= min && sample < max) counts[Math.floor(((sample - min) * bins) / (max - min))]++;
  const input = trial.array("input", type, samples) as DeviceArray<never>;
  histogram(trial.context.queue, { input, counts: trial.output("counts", u32, counts, bins), min, max });
}

export interface Property {
  readonly name: string;
  /** Stands for its algorithm where there is time for only one instance. */
  readonly isCommon?: boolean;
  enqueue(trial: Trial): Promise<void>;
}

const operators: Operator[] = ["sum", "min", "max"];

export const properties: Property[] = [
  ...types.flatMap((type) =>
    operators.map((operator) => ({
      name: `reduce and scan: ${operator} of ${type.name}`,
      isCommon: type === f32 && operator === "sum",
      enqueue: (trial: Trial) => reduceAndScan(trial, type, operator),
    })),
  ),
  ...[[u32, u32], [i32, f64], [f32], [u64, f32], [i64], [f64, u64]].map(([keys, values]) => ({
    name: `sort: ${keys.name} with ${values?.name ?? "no values"}`,
    isCommon: keys === u32,
    enqueue: (trial: Trial) => sorted(trial, keys, values),
  })),
  ...(
    [
      [f32, Uint8Array],
      [i64, Int8Array],
      [u32, Uint32Array],
      [f64, Int32Array],
    ] as const
  ).map(([type, flags]) => ({
    name: `select: ${type.name} by ${flags.name}`,
    isCommon: type === f32,
    enqueue: (trial: Trial) => selected(trial, type, flags),
  })),
  ...(
    [
      [u32, i32, "sum"],
      [u64, f32, "sum"],
      [f32, f32, "min"],
      [i32, u64, "sum"],
      [f64, f64, "sum"],
      [u32, i64, "max"],
    ] as const
  ).map(([keys, values, operator]) => ({
    name: `reduceByKey: ${operator} of ${values.name} by ${keys.name}`,
    isCommon: values === i32,
    enqueue: (trial: Trial) => reducedByKey(trial, keys, values, operator),
  })),
  ...[Uint8Array, Int8Array, Uint16Array, Int16Array, Uint32Array, Int32Array, Float32Array].map((type) => ({
    name: `histogram: ${type.name}`,
    isCommon: type === Float32Array,
    enqueue: (trial: Trial) => counted(trial, type),
  })),
];

/** Tries a property `runs` times at each length. A failure gives the seed. */
export async function checkProperty(
  context: Context,
  property: Property,
  { lengths, runs }: { lengths: readonly number[]; runs: number },
): Promise<void> {
  for (const length of lengths) {
    const holds = fc.asyncProperty(fc.constant(length), fc.noBias(fc.integer()), async (_, seed) => {
      const trial = new Trial(context, length, seed);
      await property.enqueue(trial);
      await trial.finish();
    });
    await fc.assert(holds, { numRuns: runs, endOnFailure: true, includeErrorInReport: true });
  }
}

/** What the tests of the linear algebra and the Fourier transforms share. */
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect } from "vitest";
import { type ArrayType, type Context, createContext, type DeviceArray, type TypedArray } from "warploom";

export const checksAllKernels = !!process.env.WARPLOOM_ALL_KERNELS;

/**
 * A software adapter takes seconds to compile each kernel, so it gets only the common ones, and `isThorough` is false.
 * WARPLOOM_ALL_KERNELS gives it all of them, and adds the largest cases.
 */
export function onBothDevices(title: string, body: (device: { context: Context; isThorough: boolean }) => void): void {
  describe.each(["emulator", "webgpu"] as const)(`${title} on %s`, (name) => {
    const device = { isThorough: name === "emulator" || checksAllKernels } as Parameters<typeof body>[0];
    beforeAll(async () => {
      const options = { baseline: true, specialize: false, emulator: { workers: 1 } };
      device.context = await createContext({ device: name, ...options });
    });
    afterAll(() => device.context.dispose());
    body(device);
  });
}

/** WARPLOOM_PROPERTY_RUNS makes every property run that many times, from a fresh seed. */
export function checkProperty<T>(
  runs: number,
  cases: fc.Arbitrary<T>,
  check: (value: T) => Promise<void>,
  examples: T[] = [],
): Promise<void> {
  const longer = Number(process.env.WARPLOOM_PROPERTY_RUNS);
  const options = longer ? { numRuns: longer + examples.length } : { numRuns: runs + examples.length, seed: 17 };
  return fc.assert(fc.asyncProperty(cases, check), {
    ...options,
    endOnFailure: true,
    examples: examples.map((each): [T] => [each]),
  });
}

/** From -4 to 4. Sums of their products are exact, so results are compared exactly. */
export const smallIntegers = (length: number, seed: number): number[] =>
  Array.from({ length }, (_, index) => ((Math.imul((index + 1) * (index + seed), 0x9e3779b1) >>> 8) % 9) - 4);

const MARGIN = 99;

export interface View<T extends TypedArray> {
  readonly array: DeviceArray<T>;
  /** Checks that what lies around the view is as it was, and frees it. */
  take(): Promise<number[]>;
}

/** A view that starts `offset` elements into its array. */
export function viewOf<T extends TypedArray>(
  context: Context,
  type: ArrayType<T>,
  values: readonly number[],
  offset: number,
): View<T> {
  const data = new type(offset + values.length + 3) as unknown as Float32Array;
  data.fill(MARGIN).set(values, offset);
  const whole = context.upload(data as unknown as T);
  return {
    array: whole.subarray(offset, offset + values.length),
    async take() {
      const all = [...((await whole.read()) as unknown as Float32Array)];
      whole.dispose();
      const inside = all.splice(offset, values.length);
      expect(new Set(all)).toEqual(new Set([MARGIN]));
      // Adding zero drops the sign of a zero.
      return inside.map((value) => value + 0);
    },
  };
}

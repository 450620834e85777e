/** cuFFT's plans and transforms. `cufft.h` makes every kind of plan with `cufftMakePlanMany`. */
import type { Blocking } from "../channel.ts";
import { check, fail } from "../cuda/errors.ts";
import type { Cuda } from "../cuda/state.ts";
import { arrayOf, int, sizeT } from "../structs.ts";
import { type Statuses, submit, viewAt, withStatuses } from "./library.ts";
import type { FftLayout, FftPlan } from "./state.ts";

/** As in `cufftResult`. CUDA has no errors for a bad type or size, so two of its others stand for them. */
const [INVALID_TYPE, INVALID_SIZE] = ["InvalidChannelDescriptor", "InvalidConfiguration"] as const;
const statuses: Statuses = {
  ...{ InvalidResourceHandle: 1, MemoryAllocation: 2, [INVALID_TYPE]: 3, InvalidValue: 4, InvalidDevicePointer: 4 },
  ...{ [INVALID_SIZE]: 8, NotSupported: 16, other: 6 },
};

/** As in `cufftType`. */
const Type = { C2C: 0x29, R2C: 0x2a, C2R: 0x2c } as const;
const DOUBLE_TYPES = [0x69, 0x6a, 0x6c];
const [FORWARD, INVERSE] = [-1, 1];

/** From one signal to the next, and then along each axis. */
const stridesIn = (extents: readonly number[], stride: number): number[] =>
  [0, ...extents].map((_, axis) => extents.slice(axis).reduce((total, extent) => total * extent, stride));

/** One side of a transform: its strides, and how many floats they span. */
function sideOf(
  layout: FftLayout,
  side: "input" | "output",
  isInPlace: boolean,
): { strides: readonly number[]; floats: number } {
  const { type, shape, batches } = layout;
  const isReal = type === (side === "input" ? Type.R2C : Type.C2R);
  const [outer, last] = [shape.slice(0, -1), shape[shape.length - 1]];
  const spectrum = type === Type.C2C ? last : (last >> 1) + 1;
  const extents = [batches, ...outer, isReal ? last : spectrum];
  // In place, a real row is padded to the size of its spectrum.
  const row = !isReal ? spectrum : isInPlace ? 2 * spectrum : last;
  const strides = layout.strides?.[side] ?? stridesIn([...outer, row], 1);
  const values = extents.reduce((end, extent, axis) => end + (extent - 1) * strides[axis], 1);
  return { strides, floats: isReal ? values : 2 * values };
}

type Embedding = [extents: bigint, stride: number, distance: number];

export function cufftImports(cuda: Cuda): ReturnType<typeof withStatuses> {
  const planOf = (handle: number): FftPlan =>
    cuda.state.libraries.fftPlans.get(handle) ?? fail("InvalidResourceHandle");

  function* stridesOf(rank: number, batches: number, [extents, stride, distance]: Embedding): Blocking<number[]> {
    const [, ...alongAxes] = stridesIn(yield* cuda.take(arrayOf(int, rank), extents), stride);
    const strides = [batches > 1 ? distance : 0, ...alongAxes];
    check(
      Math.min(...strides) >= 0 && stride > 0,
      "InvalidValue",
      "a stride, a distance or an embedding is not positive",
    );
    return strides;
  }

  function* makePlan(
    handle: number,
    rank: number,
    sizes: bigint,
    ...rest: [...Embedding, ...Embedding, number, number, bigint]
  ): Blocking {
    const [
      inputExtents,
      inputStride,
      inputDistance,
      outputExtents,
      outputStride,
      outputDistance,
      type,
      batches,
      workBytes,
    ] = rest;
    const plan = planOf(handle);
    check(!DOUBLE_TYPES.includes(type), "NotSupported", "transforms are in single precision only");
    check(Object.values<number>(Type).includes(type), INVALID_TYPE, `${type} is no cufftType`);
    check(rank >= 1 && rank <= 3, INVALID_SIZE, `the rank is ${rank}, and must be 1, 2 or 3`);
    const shape = yield* cuda.take(arrayOf(int, rank), sizes);
    check(Math.min(batches, ...shape) >= 1, INVALID_SIZE, `a plan is for ${batches} signals of ${shape.join(" x ")}`);
    plan.layout = { type, shape, batches };
    if (inputExtents && outputExtents) {
      const input = yield* stridesOf(rank, batches, [inputExtents, inputStride, inputDistance]);
      const output = yield* stridesOf(rank, batches, [outputExtents, outputStride, outputDistance]);
      plan.layout = { ...plan.layout, strides: { input, output } };
    }
    yield* cuda.offer(sizeT, workBytes, 0);
  }

  function* execute(
    name: "fft" | "ifft" | "rfft" | "irfft",
    type: number,
    handle: number,
    from: bigint,
    to: bigint,
  ): Blocking {
    const { stream, layout } = planOf(handle);
    check(layout, "InvalidResourceHandle", "the plan has been created, but not made");
    check(layout.type === type, "InvalidValue", "the plan is for another type of transform");
    const [input, output] = (["input", "output"] as const).map((side) => sideOf(layout, side, from === to));
    yield* submit(cuda, stream, name, {
      ...{ shape: layout.shape, batches: layout.batches, inputStrides: input.strides, outputStrides: output.strides },
      input: yield* viewAt(cuda, "the input", from, "f32", input.floats),
      output: yield* viewAt(cuda, "the output", to, "f32", output.floats),
    });
  }

  return withStatuses(cuda, statuses, {
    *cufftCreate(result: bigint) {
      const { libraries } = cuda.state;
      yield* cuda.give(int, result, ++libraries.fftPlanCount);
      libraries.fftPlans.set(libraries.fftPlanCount, { stream: 0n });
    },
    cufftDestroy: (handle: number) => check(cuda.state.libraries.fftPlans.delete(handle), "InvalidResourceHandle"),
    cufftSetStream(handle: number, stream: bigint) {
      planOf(handle).stream = stream;
    },
    cufftMakePlanMany: makePlan,
    *cufftExecC2C(handle: number, from: bigint, to: bigint, direction: number) {
      check(direction === FORWARD || direction === INVERSE, "InvalidValue", `the direction is ${direction}`);
      yield* execute(direction === FORWARD ? "fft" : "ifft", Type.C2C, handle, from, to);
    },
    cufftExecR2C: (handle: number, from: bigint, to: bigint) => execute("rfft", Type.R2C, handle, from, to),
    cufftExecC2R: (handle: number, from: bigint, to: bigint) => execute("irfft", Type.C2R, handle, from, to),
  });
}

/** Fills in the structs of `stf.cuh`. */
import { type KernelArgument, type StructField, UsageError } from "../../index.ts";
import { type DataParameter, isData, isPartitioned, type Parameter, type Signature } from "../arguments.ts";
import { reduces } from "../data.ts";
import { union } from "../intervals.ts";
import type { Loop } from "../loops.ts";
import { type Mapping, MEMORY_ALIGNMENT, spanOf } from "../mapping.ts";
import { tileOf } from "../partition.ts";
import { product, roundUp, toThreeAxes } from "../shape.ts";
import { boundsOf, Fault, type Pass, type Scratch, Status, type Work } from "../work.ts";
import type { CudaKernel } from "./kernel.ts";

/** A parameter's size tells which of the header's structs it is. */
const STRUCT_BYTES = { hierarchy: 64, loop: 36, slice: 56, reduction: 32 };
const POINTER_BYTES = 8;
/** `reduction::combine` has room for this many. */
const LOOP_THREADS = 256;
const LEVELS = [0, 1, 2];

const words = (values: readonly number[]): StructField[] => values.map((i32) => ({ i32 }));
const byteLengthOf = ({ data }: DataParameter): number => data.length * data.type.BYTES_PER_ELEMENT;

function typeFor(parameter: Parameter, onGrid: boolean): [name: string, sizes: number[]] {
  if (!isData(parameter)) return ["a scalar", [1, 2, 4, 8]];
  if (reduces(parameter.access))
    return [
      `a stf::reduction over a type of ${byteLengthOf(parameter)} bytes`,
      [STRUCT_BYTES.reduction + 8 * byteLengthOf(parameter)],
    ];
  return onGrid && isPartitioned(parameter.access)
    ? ["a stf::slice, as each device has only some rows", [STRUCT_BYTES.slice]]
    : ["a stf::slice or a pointer", [STRUCT_BYTES.slice, POINTER_BYTES]];
}

function checkParameters(kernel: CudaKernel, first: "hierarchy" | "loop", signature: Signature, onGrid: boolean): void {
  const refuse = (reason: string): never => {
    throw new UsageError(`${kernel.name} does not suit this task: ${reason}`);
  };
  const [leading, ...declared] = kernel.parameters;
  const { parameters } = signature;
  if (leading?.size !== STRUCT_BYTES[first]) refuse(`its first parameter must be a stf::${first}`);
  if (declared.length !== parameters.length) {
    refuse(
      `it takes ${declared.length} arguments, and is given ${parameters.map(({ name }) => name).join(", ") || "none"}`,
    );
  }
  for (const [index, parameter] of parameters.entries()) {
    const [type, sizes] = typeFor(parameter, onGrid);
    if (!sizes.includes(declared[index].size)) refuse(`parameter ${index + 1}, for ${parameter.name}, must be ${type}`);
    if (isData(parameter) && parameter.access.reduction) {
      refuse(`a CUDA kernel names its own operator, so write ${parameter.name}.${parameter.access.mode}()`);
    }
  }
}

function argumentsOf(kernel: CudaKernel, signature: Signature, pass: Pass, workgroups: number): KernelArgument[] {
  return signature.parameters.map((parameter, index): KernelArgument => {
    if (!isData(parameter)) return parameter.value;
    const { data, access, name } = parameter;
    const { array, first, reads, writes } = pass.view(data);
    if (reduces(access)) {
      const { index: device, count: devices } = pass.member;
      const collected = pass.finishing ? devices * workgroups : 0;
      const fields = [device * workgroups, collected, Number(access.mode === "accumulate")];
      return { struct: [array, pass.scratch[partialsOf(name)] ?? null, ...words(fields)] };
    }
    if (kernel.parameters[index + 1].size === POINTER_BYTES) return array;
    const fault = Fault.strayIndex + signature.data.indexOf(parameter);
    const fields = [fault, first, ...toThreeAxes(data.shape, 1), ...boundsOf(union(reads, writes))];
    return { struct: [array, pass.member.count > 1 ? (pass.scratch.status ?? null) : null, ...words(fields)] };
  });
}

const partialsOf = (name: string): string => `partial ${name}`;

export function cudaLoop(kernel: CudaKernel, signature: Signature, loop: Loop): Work {
  const onGrid = loop.devices > 1;
  checkParameters(kernel, "loop", signature, onGrid);
  const axes = kernel.text.operandsOf("axes").find((count) => count !== loop.axes);
  if (axes) throw new UsageError(`${kernel.name} loops over ${axes} axes, but the shape has ${loop.axes}`);
  const block = kernel.requiredBlock ? product(kernel.requiredBlock) : Math.min(LOOP_THREADS, kernel.maxBlockThreads);
  const { reductions } = signature;
  if (block > LOOP_THREADS && reductions.length > 0) {
    throw new UsageError(`${kernel.name} requires ${block} threads a block, and a reduction allows ${LOOP_THREADS}`);
  }
  const workgroups = loop.stridingWorkgroups(block);
  const scratch: Record<string, Scratch> = onGrid ? { status: { bytes: Status.bytes } } : {};
  for (const parameter of reductions) {
    const bytes = byteLengthOf(parameter) * workgroups * loop.devices;
    scratch[partialsOf(parameter.name)] = { bytes, sharing: "gathered" };
  }
  return {
    source: kernel.text.specialise({ devices: [loop.devices], unrolls: [Number(reductions.length > 0 && !onGrid)] })
      .source,
    scratch,
    shape: (member) => ({
      grid: reductions.length > 0 ? workgroups : Math.max(1, Math.ceil(loop.fieldsFor(member).count / block)),
      block,
    }),
    values(pass) {
      const [count, ...others] = Object.values(loop.fieldsFor(pass.member));
      return [
        { struct: words([pass.finishing ? 0 : count, ...others]) },
        ...argumentsOf(kernel, signature, pass, workgroups),
      ];
    },
  };
}

function checkLevels({ name, text }: CudaKernel, { levels }: Mapping): void {
  const needs = [
    ["level", "uses", () => true, ""],
    ["sync", "syncs", (level: number) => levels[level].synchronizable, "a par level; only a con level can sync"],
    ["storage", "uses the storage of", (level: number) => levels[level].memory > 0, "without mem(bytes)"],
  ] as const;
  for (const [mark, verb, isMet, otherwise] of needs) {
    const level = text.operandsOf(mark).find((each) => each >= levels.length || !isMet(each));
    if (level === undefined) continue;
    throw new UsageError(`${name} ${verb} level ${level}, which is ${levels[level] ? otherwise : "not in the policy"}`);
  }
}

export function cudaLaunch(kernel: CudaKernel, signature: Signature, mapping: Mapping): Work {
  const { levels, devices, workgroups, invocations } = mapping;
  checkParameters(kernel, "hierarchy", signature, devices > 1);
  checkLevels(kernel, mapping);
  const reaches = levels.map(({ reach }) => reach);
  const synced = kernel.text.operandsOf("sync").map((level) => reaches[level]);
  const isSplit = synced.includes("system");
  if (isSplit && (kernel.staticSharedBytes > 0 || kernel.text.hasLocalMemory)) {
    throw new UsageError(
      `${kernel.name} syncs across devices, which only registers and th.storage outlast; move its ${kernel.staticSharedBytes > 0 ? "__shared__ variables" : "local arrays and calls of printf"} elsewhere`,
    );
  }
  const cooperative = synced.includes("device");
  const sharedStorage = reaches.map((reach) => reach === "workgroup" && !isSplit);
  const { source, frameBytes } = kernel.text.specialise(
    {
      devices: [devices],
      device_tile: [tileOf(mapping.partition)],
      depth: [levels.length],
      span: LEVELS.map((level) => spanOf(mapping, level)),
      storage: sharedStorage.map(Number),
    },
    reaches,
  );

  const scratch: Record<string, Scratch> = cooperative || devices > 1 ? { status: { bytes: Status.bytes } } : {};
  if (isSplit) scratch.frames = { bytes: frameBytes * workgroups * invocations };
  let shared = 0;
  const steps = LEVELS.map((level) => {
    if (!kernel.text.operandsOf("storage").includes(level)) return 0;
    const bytes = roundUp(levels[level].memory, MEMORY_ALIGNMENT);
    if (sharedStorage[level]) {
      shared += bytes;
      return shared - bytes;
    }
    const step = reaches[level] === "workgroup" ? bytes : 0;
    const sharing = reaches[level] === "system" ? "merged" : undefined;
    scratch[`storage${level}`] = { bytes: step * workgroups || bytes, sharing };
    return step;
  });
  return {
    source,
    scratch,
    shape: () => ({ grid: workgroups, block: invocations, shared, cooperative }),
    values(pass) {
      const pointers = (names: string[]): StructField[] => names.map((name) => pass.scratch[name] ?? null);
      const struct = [
        ...pointers(["status", "frames"]),
        ...words([pass.round, pass.member.index]),
        ...pointers(LEVELS.map((level) => `storage${level}`)),
        ...words(steps),
      ];
      return [{ struct }, ...argumentsOf(kernel, signature, pass, workgroups)];
    },
  };
}

/** A first guess at a kernel's launch, from its parameters. */
import type { ArgumentSpec, ArraySpec, ElementType, LaunchFile, LaunchSpec } from "warploom/launch";
import { type KernelSummary, parameterNames, titleOf } from "../code/kernels.ts";
import { range } from "../ui/format.ts";

const THREADS = 1024;
const BLOCK = 128;

type Parameter = KernelSummary["parameters"][number];

const cppTypes: readonly (readonly [RegExp, ElementType])[] = [
  [/\*.*\*/, "ptr"],
  [/^double/, "f64"],
  [/^float/, "f32"],
  [/^__half/, "f16"],
  [/bfloat16/, "bf16"],
  [/^(unsigned |u)char|^bool/, "u8"],
  [/^(signed )?char/, "i8"],
  [/^(unsigned |u)short/, "u16"],
  [/^short/, "i16"],
  [/^(unsigned |u)long/, "u64"],
  [/^long/, "i64"],
  [/^(unsigned |u)int/, "u32"],
  [/^int/, "i32"],
];

const elementOf = (cppType = ""): ElementType | undefined => cppTypes.find(([pattern]) => pattern.test(cppType))?.[1];

function bufferFor({ cppType = "" }: Parameter): ArraySpec {
  const type = elementOf(cppType) ?? "f32";
  const length = THREADS * Number(/[a-z]([234])\b/.exec(cppType)?.[1] ?? 1);
  const isOutput = cppType !== "" && !cppType.includes("const");
  return isOutput || type === "ptr" ? { type, length } : { type, length, iota: [0, type.endsWith("8") ? 0 : 1] };
}

function scalarFor({ cppType, type, size, isArray }: Parameter): ArgumentSpec {
  if (isArray) return { struct: range(size % 4 ? size : size / 4).map(() => (size % 4 ? { u8: 0 } : { u32: 0 })) };
  const name = elementOf(cppType) ?? (type.startsWith("f") ? type : `i${8 * size}`);
  // An integer is most often a count.
  return { [name]: name.includes("f") || size < 4 ? 1 : THREADS };
}

/** Makes launch `index` one of `kernel`, with a new buffer for each pointer. */
export function prefillLaunch(
  file: LaunchFile,
  index: number,
  kernel: KernelSummary,
  all: readonly KernelSummary[],
  cuda: string,
): LaunchFile {
  const buffers = new Map(Object.entries(file.buffers ?? {}));
  const names = parameterNames(kernel, cuda);
  const args = kernel.parameters.map((parameter, position): ArgumentSpec => {
    const { cppType, isPointer, isArray, size, type } = parameter;
    const takesBuffer = cppType ? cppType.endsWith("*") : isPointer || (size === 8 && !isArray && type !== "f64");
    if (!takesBuffer) return scalarFor(parameter);
    const buffer = unusedName(names[position] ?? `arg${position + 1}`, [...buffers.keys()]);
    buffers.set(buffer, bufferFor(parameter));
    return { buffer };
  });
  const isOverloaded = all.filter((other) => titleOf(other) === titleOf(kernel)).length > 1;
  const block = kernel.requiredBlock ?? [BLOCK];
  const launch: LaunchSpec = {
    kernel: isOverloaded ? kernel.name : titleOf(kernel),
    grid: [Math.ceil(THREADS / block[0])],
    block,
    args,
  };
  return { ...file, buffers: Object.fromEntries(buffers), launches: file.launches.toSpliced(index, 1, launch) };
}

export function unusedName(stem: string, taken: readonly string[]): string {
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}_${number}`;
  return name;
}

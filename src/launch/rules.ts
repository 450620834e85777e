import { brief } from "../ptx/diagnostics.ts";
import { channelTypes } from "../ptx/images.ts";
import { integerOf, isFloat, scalarBits, scalarTypes, widthOf } from "./elements.ts";
import { type ArgumentSpec, type ArraySpec, type ElementType, type LaunchFile, own, type Scalar } from "./format.ts";
import type { Path, Problem } from "./json.ts";

type Problems = Generator<Problem, void>;

const contentKeys = ["fill", "iota", "random", "values", "base64", "file"] as const;

/** Taken as raw elements, these would give nonsense without a word. As bytes, any file is fair input. */
const OTHER_FORMATS = /\.(?:npz|csv|tsv|txt|json|pth?|pkl|safetensors|h5|mat|gz|zip)$/i;

/** Splits a `ptr` value such as `"x+16"`. */
export function parsePointer(text: string): { buffer: string; offset: number } {
  const offset = /\+\s*(-?\d{1,15}|0x[\da-f]{1,12})$/i.exec(text);
  return { buffer: offset ? text.slice(0, offset.index).trimEnd() : text, offset: Number(offset?.[1] ?? 0) };
}

function* checkScalar(type: ElementType, value: unknown, path: Path): Problems {
  if ((typeof value === "number" || typeof value === "string") && scalarBits(type, value) !== undefined) return;
  if (Array.isArray(value)) return yield { path, message: "is a list within a list: write all the values in one" };
  const allowed = isFloat(type)
    ? `a number, a bit pattern such as "0x${"0".repeat(widthOf(type) * 2)}", "NaN" or "Infinity"`
    : `an integer that fits in ${widthOf(type) * 8} bits`;
  yield { path, message: `${brief(JSON.stringify(value))} is not a value of type ${type}: write ${allowed}` };
}

function* checkBufferName(file: LaunchFile, name: string, path: Path): Problems {
  if (own(file.buffers, name)) return;
  const known = Object.keys(file.buffers ?? {}).slice(0, 20);
  yield { path, message: `there is no buffer "${name}" (the buffers are: ${known.join(", ") || "none"})` };
}

/** A bit pattern is no bound of a sequence of floats: it could as well be meant as an integer. */
const decimalOf = (bound: Scalar): number | undefined =>
  typeof bound === "number" || /^-?\d{1,300}$/.test(bound) ? Number(bound) : undefined;

function* checkSequence({ type, iota, random }: ArraySpec, path: Path): Problems {
  const bounds = iota ?? (random ? [random.min, random.max] : []);
  const at = [...path, iota ? "iota" : "random"];
  const numbers = bounds.map((bound) => (isFloat(type) ? decimalOf(bound) : integerOf(bound)));
  if (numbers.includes(undefined)) {
    yield { path: at, message: `needs ${isFloat(type) ? "numbers" : "integers"} for type ${type}` };
  } else if (random && (numbers[0] ?? 0) > (numbers[1] ?? 0)) {
    yield { path: at, message: `min (${random.min}) is above max (${random.max})` };
  } else if (random) {
    for (const key of ["min", "max"] as const) yield* checkScalar(type, random[key], [...at, key]);
  }
}

function* checkArray(file: LaunchFile, spec: ArraySpec, path: Path): Problems {
  const contents = contentKeys.filter((key) => spec[key] !== undefined);
  if (contents.length > 1) {
    yield { path, message: `has both "${contents[0]}" and "${contents[1]}": keep one` };
    return;
  }
  if (spec.length === undefined && !["values", "base64", "file"].includes(contents[0])) {
    yield { path, message: contents[0] ? 'needs a "length"' : 'needs a "length", "values", "base64" or "file"' };
  }
  if (spec.file !== undefined && widthOf(spec.type) > 1 && OTHER_FORMATS.test(spec.file)) {
    yield { path: [...path, "file"], message: "is neither .npy nor raw bytes; load it and write it with numpy.save" };
  }
  if (spec.fill !== undefined) yield* checkScalar(spec.type, spec.fill, [...path, "fill"]);
  yield* checkSequence(spec, path);
  for (const [index, value] of spec.values?.entries() ?? []) {
    const at = [...path, "values", index];
    if (spec.type !== "ptr") yield* checkScalar(spec.type, value, at);
    else if (typeof value === "string") yield* checkBufferName(file, parsePointer(value).buffer, at);
    else if (value !== null && value !== 0)
      yield { path: at, message: 'a pointer is a buffer\'s name, "NAME+BYTES" or null' };
  }
}

function* checkArgument(file: LaunchFile, argument: ArgumentSpec, path: Path): Problems {
  const forms = Object.keys(argument).filter((key) => key !== "offset" || argument.buffer === undefined);
  if (forms.length !== 1 || forms[0] === "offset") {
    yield { path, message: 'must have one form, such as {"i32": 7} or {"buffer": "x", "offset": 16}' };
  }
  for (const type of scalarTypes) {
    const value = argument[type];
    if (value !== undefined) yield* checkScalar(type, value, [...path, type]);
  }
  if (argument.buffer !== undefined) yield* checkBufferName(file, argument.buffer, [...path, "buffer"]);
  for (const [index, field] of argument.struct?.entries() ?? []) {
    yield* checkArgument(file, field, [...path, "struct", index]);
  }
  for (const form of ["texture", "surface"] as const) {
    const name = argument[form]?.buffer;
    if (name === undefined) continue;
    const at = [...path, form, "buffer"];
    yield* checkBufferName(file, name, at);
    const type = own(file.buffers, name)?.type;
    if (type && !channelTypes.some((allowed) => allowed === type)) {
      yield { path: at, message: `a ${form} cannot hold ${type}; use one of ${channelTypes.join(", ")}` };
    }
  }
}

/** What is wrong with a launch file of the right shape. */
export function* brokenRules(file: LaunchFile): Problems {
  for (const section of ["buffers", "symbols"] as const) {
    for (const [name, spec] of Object.entries(file[section] ?? {})) yield* checkArray(file, spec, [section, name]);
  }
  for (const [index, launch] of file.launches.entries()) {
    for (const [position, argument] of launch.args?.entries() ?? []) {
      yield* checkArgument(file, argument, ["launches", index, "args", position]);
    }
  }
  for (const name of Object.keys(file.check ?? {})) yield* checkBufferName(file, name, ["check", name]);
}

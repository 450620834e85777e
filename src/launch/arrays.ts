import { packBits, scalarBits, scalarBytes, widthOf } from "./elements.ts";
import { type ArraySpec, LaunchFileError } from "./format.ts";
import { decodeNpy, isNpy } from "./npy.ts";
import { parsePointer } from "./rules.ts";
import { arithmeticSequence, randomSequence } from "./sequences.ts";

/** Fetches a file that a launch file names, by its path relative to the launch file. */
export type ReadFile = (path: string) => Promise<Uint8Array>;

/** An array's size, which is known before its content because pointers need every buffer's address. */
export interface ArraySource {
  readonly byteLength: number;
  /** Nothing stands for zeros. */
  content(addressOf: (buffer: string) => bigint): Uint8Array | undefined;
}

export function decodeBase64(text: string, place: string): Uint8Array {
  let binary: string;
  try {
    binary = atob(text);
  } catch {
    throw new LaunchFileError(`${place}: is not valid base64`);
  }
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

async function storedBytes(spec: ArraySpec, place: string, readFile?: ReadFile): Promise<Uint8Array | undefined> {
  if (spec.base64 !== undefined) return decodeBase64(spec.base64, `${place}.base64`);
  if (spec.file === undefined) return undefined;
  if (!readFile) throw new LaunchFileError(`${place}.file: files cannot be read here; use "values" or "base64"`);
  const bytes = await readFile(spec.file);
  return /\.npy$/i.test(spec.file) || isNpy(bytes) ? decodeNpy(spec.type, bytes, `${place}: ${spec.file}`) : bytes;
}

function repeated(element: Uint8Array, length: number): Uint8Array {
  const bytes = new Uint8Array(element.length * length);
  if (length > 0) bytes.set(element);
  for (let filled = element.length; filled < bytes.length; filled *= 2) bytes.copyWithin(filled, 0, filled);
  return bytes;
}

function generate(spec: ArraySpec, addressOf: (buffer: string) => bigint): Uint8Array | undefined {
  const { type, length = 0 } = spec;
  if (spec.fill !== undefined) return repeated(scalarBytes(type, spec.fill), length);
  if (spec.iota) return new Uint8Array(arithmeticSequence(type, length, ...spec.iota));
  if (spec.random) return new Uint8Array(randomSequence(type, length, spec.random));
  const patterns = spec.values?.map((value) => {
    if (type !== "ptr" || typeof value !== "string") return scalarBits(type, value ?? 0) ?? 0n;
    const { buffer, offset } = parsePointer(value);
    return addressOf(buffer) + BigInt(offset);
  });
  return patterns && packBits(type, patterns);
}

/** Loads what an array needs from outside, and checks its size. `place` begins any message. */
export async function openArray(spec: ArraySpec, place: string, readFile?: ReadFile): Promise<ArraySource> {
  const width = widthOf(spec.type);
  const stored = await storedBytes(spec, place, readFile);
  const length = stored ? stored.length / width : (spec.values?.length ?? spec.length ?? 0);
  if (!Number.isInteger(length)) {
    throw new LaunchFileError(`${place}: ${stored?.length} bytes are not a whole number of ${spec.type} elements`);
  }
  if (length !== (spec.length ?? length)) {
    throw new LaunchFileError(`${place}: "length" is ${spec.length}, but there are ${length} elements`);
  }
  return { byteLength: length * width, content: (addressOf) => stored ?? generate(spec, addressOf) };
}

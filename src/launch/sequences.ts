import { halfBits } from "../ptx/half-bits.ts";
import { integerOf, isFloat, storageOf, widthOf } from "./elements.ts";
import type { ArraySpec, ElementType, Scalar } from "./format.ts";

// Benchmarks fill arrays of 128 million elements, so the common cases each have a loop that sees one kind of array.

function mix(value: number): number {
  let h = value ^ (value >>> 16);
  h = Math.imul(h, 0x85ebca6b);
  h ^= h >>> 13;
  h = Math.imul(h, 0xc2b2ae35);
  return h ^ (h >>> 16);
}

function randomSingles(length: number, first: number, min: number, max: number): ArrayBuffer {
  const elements = new Float32Array(length);
  for (let i = 0; i < length; i++) elements[i] = min + (max - min) * ((mix((first + i) | 0) >>> 8) / 2 ** 24);
  return elements.buffer;
}

function randomWords(length: number, first: number, min: number, count: number): ArrayBuffer {
  const elements = new Int32Array(length);
  for (let i = 0; i < length; i++) {
    const h = mix((first + i) | 0) >>> 0;
    elements[i] = min + (h - Math.floor(h / count) * count);
  }
  return elements.buffer;
}

function fromNumbers(type: ElementType, length: number, element: (index: number) => number): ArrayBuffer {
  const elements = new storageOf[type](length);
  const half = type === "f16" || type === "bf16" ? type : undefined;
  for (let i = 0; i < length; i++) elements[i] = half ? halfBits(half, element(i)) : element(i);
  return elements.buffer;
}

function fromBigInts(length: number, element: (index: number) => bigint): ArrayBuffer {
  const elements = new BigUint64Array(length);
  for (let i = 0; i < length; i++) elements[i] = element(i);
  return elements.buffer;
}

const exact = (value: Scalar): bigint => integerOf(value) ?? 0n;

export function randomSequence(type: ElementType, length: number, spec: NonNullable<ArraySpec["random"]>): ArrayBuffer {
  const first = Math.imul(spec.seed, 0x9e3779b9);
  const hash = (index: number): number => mix((first + index) | 0) >>> 0;
  if (isFloat(type)) {
    const [min, max] = [Number(spec.min), Number(spec.max)];
    if (type === "f32") return randomSingles(length, first, min, max);
    return fromNumbers(type, length, (i) => min + (max - min) * ((hash(i) >>> 8) / 2 ** 24));
  }
  const min = exact(spec.min);
  const count = exact(spec.max) - min + 1n;
  if (widthOf(type) === 8) return fromBigInts(length, (i) => min + (BigInt(hash(i)) % count));
  const [low, span] = [Number(min), Number(count)];
  if (widthOf(type) === 4) return randomWords(length, first, low, span);
  return fromNumbers(type, length, (i) => low + (hash(i) % span));
}

/** Integers wrap around. */
export function arithmeticSequence(type: ElementType, length: number, start: Scalar, step: Scalar): ArrayBuffer {
  if (isFloat(type)) return fromNumbers(type, length, (i) => Number(start) + i * Number(step));
  const [first, stride] = [exact(start), exact(step)];
  if (widthOf(type) === 8) return fromBigInts(length, (i) => first + BigInt(i) * stride);
  const [firstWord, strideWord] = [first, stride].map((value) => Number(BigInt.asIntN(32, value)));
  return fromNumbers(type, length, (i) => firstWord + Math.imul(i, strideWord));
}

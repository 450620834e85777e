import type { Context } from "../runtime/context.ts";
import { UsageError } from "../runtime/errors.ts";
import type { DeviceArray } from "../runtime/memory.ts";
import type { Module } from "../runtime/module.ts";
import {
  BLOCK,
  checkFactor,
  checkIncrement,
  checkSize,
  checkVector,
  checkWritable,
  type Factor,
  factorStruct,
  integers,
  REAL_TYPES,
  type RealArray,
  suffixOf,
  type Vector,
  vectorStruct,
} from "./blas/operands.ts";
import type { Call } from "./call.ts";
import { type Algorithm, defineAlgorithm } from "./define.ts";
import ptx from "./kernels/vectors.ptx?raw";

export interface VectorArguments {
  readonly x: RealArray;
  /** How many elements. By default all that `x` holds. */
  readonly n?: number;
  /** The distance between elements of `x`, by default 1. A negative one takes them from last to first. */
  readonly incX?: number;
}

export interface VectorPairArguments extends VectorArguments {
  /** It has the type of `x`. */
  readonly y: RealArray;
  readonly incY?: number;
}

interface Sum {
  /** Its first element gets the result. It has the type of `x`. */
  readonly output: RealArray;
}

interface Place {
  /** Its first element gets the index, or one less than `firstIndex` if there are no elements. */
  readonly output: DeviceArray<Int32Array>;
  /** What the first element counts as. By default 0. */
  readonly firstIndex?: number;
}

/** BLAS's operations on vectors of floats or doubles. */
export interface VectorAlgorithms {
  /** `y += alpha x` */
  readonly axpy: Algorithm<VectorPairArguments & { readonly alpha: Factor }>;
  /** `x *= alpha` */
  readonly scal: Algorithm<VectorArguments & { readonly alpha: Factor }>;
  /** `y = x` */
  readonly copy: Algorithm<VectorPairArguments>;
  readonly swap: Algorithm<VectorPairArguments>;
  /** `x, y = cos x + sin y, cos y - sin x` */
  readonly rot: Algorithm<VectorPairArguments & { readonly cos: Factor; readonly sin: Factor }>;
  readonly dot: Algorithm<VectorPairArguments & Sum>;
  /** The sum of the magnitudes. */
  readonly asum: Algorithm<VectorArguments & Sum>;
  /** The Euclidean norm. It overflows or underflows only if the result does. */
  readonly nrm2: Algorithm<VectorArguments & Sum>;
  /** Finds the first element of the largest magnitude. */
  readonly iamax: Algorithm<VectorArguments & Place>;
  /** Finds the first element of the smallest magnitude. */
  readonly iamin: Algorithm<VectorArguments & Place>;
}

type Name = keyof VectorAlgorithms;
type FactorName = "alpha" | "cos" | "sin";
type AnyArguments = VectorPairArguments & Record<FactorName, Factor> & { output: DeviceArray; firstIndex?: number };

const ONE = ["x", "n", "incX"] as const;
const PAIR = ["x", "y", "n", "incX", "incY"] as const;
/** A block of a sum takes at least this many elements, and there are at most this many blocks. */
const [MIN_BLOCK_ELEMENTS, MAX_BLOCKS] = [16 * BLOCK, 1024];
/** The most that a block's part of a sum holds. */
const PART_ELEMENTS = 3;

/** Where an operation has no `y`, that is `x` again. */
function checkVectors(call: Call, args: AnyArguments, isPair: boolean): [Vector, Vector] {
  const { length, type } = call.array("x", args.x as DeviceArray, REAL_TYPES);
  const n = checkSize("n", args.n ?? Math.ceil(length / (Math.abs(checkIncrement("x", args.incX)) || 1)));
  const x = checkVector(call, "x", args.x, [type], n, args.incX);
  return [x, isPair ? checkVector(call, "y", args.y, [type], n, args.incY) : x];
}

function defineUpdate(context: Context, module: Module, name: Name, factorNames: readonly FactorName[]): unknown {
  const isPair = name !== "scal";
  return defineAlgorithm<AnyArguments>(context, name, [...(isPair ? PAIR : ONE), ...factorNames], (call, args) => {
    const [x, y] = checkVectors(call, args, isPair);
    const [first = 0, second = 0] = factorNames.map((each) => checkFactor(call, each, args[each], x.array.type, x, y));
    // A thread has the same element of both, so they may be the same vector.
    const isAligned = x.array.range.offset === y.array.range.offset && x.increment === y.increment;
    checkWritable(isPair ? "y" : "x", y, isAligned ? {} : { x });
    if (name === "swap" || name === "rot") checkWritable("x", x, {});
    if (x.length === 0) return;
    call.launch(module.kernel(`${name}_${suffixOf(x.array)}`), { grid: Math.ceil(x.length / BLOCK), block: BLOCK }, [
      ...[x, y].map(vectorStruct),
      { i32: x.length },
      ...[first, second].map((factor) => factorStruct(factor, x.array)),
    ]);
  });
}

function defineSum(context: Context, module: Module, name: Name): unknown {
  const [isPair, findsPlace] = [name === "dot", name === "iamax" || name === "iamin"];
  const names = [...(isPair ? PAIR : ONE), "output", ...(findsPlace ? (["firstIndex"] as const) : [])] as const;
  return defineAlgorithm<AnyArguments>(context, name, names, (call, args) => {
    const vectors = checkVectors(call, args, isPair);
    const [{ array, length }] = vectors;
    const output = call.array("output", args.output, [findsPlace ? Int32Array : array.type], 1);
    const firstIndex = checkSize("firstIndex", args.firstIndex ?? 0);
    if (firstIndex + length > 2 ** 31) throw new UsageError("with this firstIndex, an index may not fit 32 bits");
    const blocks = Math.min(Math.max(1, Math.floor(length / MIN_BLOCK_ELEMENTS)), MAX_BLOCKS);
    const parts = blocks > 1 ? call.scratch(array.type, PART_ELEMENTS * blocks) : output;
    const gather = (grid: number, elements: number, partCount: number): void =>
      call.launch(module.kernel(`${name}_${suffixOf(array)}`), { grid, block: BLOCK }, [
        ...vectors.map(vectorStruct),
        ...[...integers(elements), parts, ...integers(partCount), output, ...integers(firstIndex)],
      ]);
    gather(blocks, length, 0);
    if (blocks > 1) gather(1, 0, blocks);
  });
}

export async function load(context: Context): Promise<VectorAlgorithms> {
  const module = await context.loadModule({ ptx, file: "vectors.ptx" });
  const update = (name: Name, ...factors: FactorName[]) => [name, defineUpdate(context, module, name, factors)];
  const sums = (["dot", "asum", "nrm2", "iamax", "iamin"] as const).map((name) => [
    name,
    defineSum(context, module, name),
  ]);
  const updates = [
    update("axpy", "alpha"),
    update("scal", "alpha"),
    update("copy"),
    update("swap"),
    update("rot", "cos", "sin"),
  ];
  return Object.fromEntries([...updates, ...sums]);
}

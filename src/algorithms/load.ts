import { checkChoice, describe } from "../runtime/checks.ts";
import { Context } from "../runtime/context.ts";
import { UsageError } from "../runtime/errors.ts";
import type { Algorithm } from "./define.ts";
import type { FftAlgorithms } from "./fft.ts";
import type { GemmArguments } from "./gemm.ts";
import type { GeamArguments, GemvArguments } from "./gemv.ts";
import type { HistogramArguments } from "./histogram.ts";
import type { ReduceByKeyArguments } from "./reduce-by-key.ts";
import type { ReduceArguments, ScanArguments } from "./scan.ts";
import type { SelectArguments } from "./select.ts";
import type { SortArguments } from "./sort.ts";
import type { VectorAlgorithms } from "./vectors.ts";

/** Every algorithm, by the name that loads it. */
export interface Algorithms extends FftAlgorithms, VectorAlgorithms {
  readonly reduce: Algorithm<ReduceArguments>;
  readonly scan: Algorithm<ScanArguments>;
  readonly sort: Algorithm<SortArguments>;
  readonly select: Algorithm<SelectArguments>;
  readonly reduceByKey: Algorithm<ReduceByKeyArguments>;
  readonly histogram: Algorithm<HistogramArguments>;
  readonly gemm: Algorithm<GemmArguments>;
  readonly gemv: Algorithm<GemvArguments>;
  readonly geam: Algorithm<GeamArguments>;
}

export type AlgorithmName = keyof Algorithms;

/** A chunk of the package: the algorithms that share their kernels. */
interface Family<Name extends AlgorithmName> {
  load(context: Context): Promise<Pick<Algorithms, Name>>;
}

const family = <Name extends AlgorithmName>(fetch: () => Promise<Family<NoInfer<Name>>>, ...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, fetch])) as Record<Name, typeof fetch>;

const families: { readonly [Name in AlgorithmName]: () => Promise<Family<Name>> } = {
  reduce: () => import("./scan.ts"),
  scan: () => import("./scan.ts"),
  sort: () => import("./sort.ts"),
  select: () => import("./select.ts"),
  reduceByKey: () => import("./reduce-by-key.ts"),
  histogram: () => import("./histogram.ts"),
  gemm: () => import("./gemm.ts"),
  ...family(() => import("./gemv.ts"), "gemv", "geam"),
  ...family(() => import("./vectors.ts"), "axpy", "scal", "copy", "swap", "rot"),
  ...family(() => import("./vectors.ts"), "dot", "asum", "nrm2", "iamax", "iamin"),
  ...family(() => import("./fft.ts"), "fft", "ifft", "rfft", "irfft"),
};

const loadedFamilies = new WeakMap<Context, Map<unknown, Promise<Partial<Algorithms>>>>();

async function loadOne(context: Context, name: AlgorithmName): Promise<unknown> {
  const { load } = await (families[name] as () => Promise<Family<never>>)();
  const loaded = loadedFamilies.get(context) ?? new Map<unknown, Promise<Partial<Algorithms>>>();
  loadedFamilies.set(context, loaded);
  const family = loaded.get(load) ?? load(context);
  loaded.set(load, family);
  try {
    return ((await family) as Partial<Algorithms>)[name];
  } catch (error) {
    loaded.delete(load);
    throw error;
  }
}

/** Fetches the named algorithms and loads their kernels, once for each context. They live as long as it does. */
export async function loadAlgorithms<Name extends AlgorithmName>(
  context: Context,
  ...names: [Name, ...Name[]]
): Promise<Pick<Algorithms, Name>> {
  if (!(context instanceof Context)) throw new UsageError(`loadAlgorithms takes a context, not ${describe(context)}`);
  context.core.checkUsable();
  if (names.length === 0) throw new UsageError('name the algorithms to load, as in loadAlgorithms(context, "sort")');
  for (const name of names) checkChoice<string>("an algorithm's name", name, Object.keys(families));
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await loadOne(context, name)])));
}

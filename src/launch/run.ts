import type {
  Context,
  DeviceArray,
  DeviceEvent,
  DeviceImage,
  KernelArgument,
  LaunchOptions,
  Module,
  StructField,
} from "../index.ts";
import type { ChannelType } from "../ptx/images.ts";
import { disposeKey } from "../runtime/resource.ts";
import { type ArraySource, openArray, type ReadFile } from "./arrays.ts";
import { scalarBits, scalarTypes, widthOf } from "./elements.ts";
import {
  type ArgumentSpec,
  type ImageSpec,
  type LaunchFile,
  LaunchFileError,
  type LaunchSpec,
  own,
  type Results,
} from "./format.ts";

export interface LaunchFileInputs {
  /** The loaded module that holds the file's kernels and symbols. */
  readonly module: Module;
  /** Needed only by arrays that have a `file`. */
  readonly readFile?: ReadFile;
}

/** Passed on to each launch. */
export type EnqueueOptions = Pick<LaunchOptions, "signal" | "onProgress">;

/** A launch file whose memory is set up, ready to be launched any number of times. */
export interface PreparedLaunchFile extends Disposable {
  /** The buffers, as bytes. */
  readonly arrays: ReadonlyMap<string, DeviceArray<Uint8Array>>;
  /** Enqueues every launch on the context's queue, and returns their events. */
  enqueue(options?: EnqueueOptions): DeviceEvent[];
  /** A buffer's content once everything enqueued has run. */
  read(name: string): Promise<Uint8Array>;
  dispose(): void;
}

class Preparation implements PreparedLaunchFile {
  readonly arrays = new Map<string, DeviceArray<Uint8Array>>();
  readonly #images: DeviceImage[] = [];
  readonly #steps: ((options: EnqueueOptions) => DeviceEvent[])[] = [];
  readonly #context: Context;
  readonly #file: LaunchFile;

  constructor(context: Context, file: LaunchFile) {
    this.#context = context;
    this.#file = file;
  }

  async setUp({ module, readFile }: LaunchFileInputs): Promise<void> {
    const contents: [DeviceArray<Uint8Array>, ArraySource][] = [];
    for (const [name, spec] of Object.entries(this.#file.buffers ?? {})) {
      const source = await openArray(spec, `buffers.${name}`, readFile);
      const array = this.#context.allocate(Uint8Array, source.byteLength, { label: name });
      this.arrays.set(name, array);
      contents.push([array, source]);
    }
    for (const [name, spec] of Object.entries(this.#file.symbols ?? {})) {
      const source = await openArray(spec, `symbols.${name}`, readFile);
      const symbol = module.symbol(name, Uint8Array);
      if (source.byteLength > symbol.byteLength) {
        throw new LaunchFileError(`symbols.${name}: has ${source.byteLength} bytes, the variable ${symbol.byteLength}`);
      }
      const start = symbol.subarray(0, source.byteLength);
      start.fill(0);
      contents.push([start, source]);
    }
    for (const [array, source] of contents) {
      const bytes = source.content((name) => this.#array(name).address);
      if (bytes) array.write(bytes);
    }
    for (const [index, launch] of this.#file.launches.entries()) this.#addLaunch(module, launch, `launches[${index}]`);
  }

  enqueue(options: EnqueueOptions = {}): DeviceEvent[] {
    return this.#steps.flatMap((step) => step(options));
  }

  read(name: string): Promise<Uint8Array> {
    return this.#array(name).read();
  }

  dispose(): void {
    for (const resource of [...this.arrays.values(), ...this.#images]) resource.dispose();
  }

  [disposeKey](): void {
    this.dispose();
  }

  #array(name: string): DeviceArray<Uint8Array> {
    const array = this.arrays.get(name);
    if (!array) throw new LaunchFileError(`there is no buffer "${name}"`);
    return array;
  }

  #addLaunch(module: Module, launch: LaunchSpec, place: string): void {
    const { queue } = this.#context;
    const kernel = module.kernel(launch.kernel).withoutLayouts();
    const [grid, block] = [launch.grid, launch.block].map(([x, y = 1, z = 1]) => [x, y, z] as const);
    const config = { grid, block, shared: launch.shared, cooperative: launch.cooperative };
    const copiesBack: (() => void)[] = [];
    const args: KernelArgument[] = (launch.args ?? []).map((spec, index) =>
      this.#argument(spec, `${place}.args[${index}]`, copiesBack),
    );
    this.#steps.push((options) => {
      const events = Array.from({ length: launch.repeat ?? 1 }, () =>
        queue.launch(kernel, { ...config, ...options }, args),
      );
      for (const copyBack of copiesBack) copyBack();
      return events;
    });
  }

  #argument(spec: ArgumentSpec, place: string, copiesBack: (() => void)[]): StructField {
    if (spec.buffer !== undefined) {
      const array = this.#array(spec.buffer);
      const offset = spec.offset ?? 0;
      const inside = offset >= 0 && offset <= array.length;
      return inside ? array.subarray(offset) : { u64: array.address + BigInt(offset) };
    }
    if (spec.struct) return { struct: spec.struct.map((field) => this.#argument(field, place, copiesBack)) };
    if (spec.texture) {
      const { filter, address, normalized, normalizedValues } = spec.texture;
      return this.#image(spec.texture, place).image.texture({ filter, address, normalized, normalizedValues });
    }
    if (spec.surface) {
      const { image, texels } = this.#image(spec.surface, place);
      copiesBack.push(() => this.#context.queue.copy(texels, image));
      return image;
    }
    // Scalars travel as bits, so that a NaN keeps its payload.
    const type = scalarTypes.find((name) => spec[name] !== undefined) ?? "u32";
    const bits = scalarBits(type, spec[type] ?? 0) ?? 0n;
    return (widthOf(type) === 8 ? { u64: bits } : { [`u${widthOf(type) * 8}`]: Number(bits) }) as StructField;
  }

  #image(spec: ImageSpec, place: string): { image: DeviceImage; texels: DeviceArray<Uint8Array> } {
    const { buffer, width, height, depth, channels } = spec;
    const array = this.#array(buffer);
    const type = own(this.#file.buffers, buffer)?.type as ChannelType;
    const size = width * (height ?? 1) * (depth ?? 1) * (channels ?? 1) * widthOf(type);
    if (size > array.length) {
      throw new LaunchFileError(`${place}: the image needs ${size} bytes, but "${buffer}" has ${array.length}`);
    }
    const image = this.#context.createImage({ width, height, depth, channels, type });
    this.#images.push(image);
    const texels = array.subarray(0, size);
    this.#context.queue.copy(image, texels);
    return { image, texels };
  }
}

/** Allocates and fills a launch file's memory, and finds its kernels. */
export async function prepareLaunchFile(
  context: Context,
  file: LaunchFile,
  inputs: LaunchFileInputs,
): Promise<PreparedLaunchFile> {
  const preparation = new Preparation(context, file);
  try {
    await preparation.setUp(inputs);
    return preparation;
  } catch (error) {
    preparation.dispose();
    throw error;
  }
}

/** Runs a prepared file once, and reads the buffers that it checks. */
export async function runPrepared(
  context: Context,
  file: LaunchFile,
  prepared: PreparedLaunchFile,
): Promise<Pick<Results, "buffers">> {
  prepared.enqueue();
  await context.queue.finish();
  const reads = Object.keys(file.check ?? {}).map(async (name) => [name, await prepared.read(name)] as const);
  return { buffers: new Map(await Promise.all(reads)) };
}

/** Runs a launch file and reads the buffers that it checks. Printed text goes to the context's `onPrint`. */
export async function runLaunchFile(
  context: Context,
  file: LaunchFile,
  inputs: LaunchFileInputs,
): Promise<Pick<Results, "buffers">> {
  const prepared = await prepareLaunchFile(context, file, inputs);
  try {
    return await runPrepared(context, file, prepared);
  } finally {
    prepared.dispose();
  }
}

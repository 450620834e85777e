import { addressOf } from "../ptx/addresses.ts";
import type { ChannelType } from "../ptx/images.ts";
import type { AllocationRequest, Backend, BackendFactory, BackendSettings, DeviceLimits } from "./backend.ts";
import { checkFunction, checkHas, checkInteger, checkOptions, describe } from "./checks.ts";
import { Core } from "./core.ts";
import { DeviceError, UsageError } from "./errors.ts";
import { Graph, type Recorder } from "./graph.ts";
import { type ArrayType, bytesIn, checkArrayType, isTypedArray, type TypedArray, typeOf } from "./host-data.ts";
import { DeviceImage, type ImageOptions, type TexelData } from "./image.ts";
import { loadModule } from "./load-module.ts";
import { DeviceArray } from "./memory.ts";
import type { Module, ModuleSource, ModuleTypes, Signatures } from "./module.ts";
import type { Device } from "./platform.ts";
import { Queue, type QueueOptions } from "./queue.ts";
import { linearRange } from "./ranges.ts";
import { References, Resource } from "./resource.ts";

export interface AllocationOptions {
  /** Its name in messages, in the emulator's reports and in WebGPU's tools. */
  readonly label?: string;
  /** Gives it a `GPUBuffer` of its own, with these `GPUBufferUsage` flags besides storage and copying. */
  readonly usage?: number;
}

export interface MemoryUsage {
  readonly allocations: number;
  readonly bytes: number;
}

export interface AllocationInfo {
  readonly label: string;
  /** Of its first byte. */
  readonly address: bigint;
  readonly byteLength: number;
}

interface Listeners {
  onPrint(text: string): void;
  onUnhandledError(error: unknown): void;
}

/** What an array starts as. */
type Content = Pick<AllocationRequest, "bytes" | "initial" | "adopted">;

/** A device opened for use, with its memory, modules and queues. Disposing it ends them all, and fails what is pending. */
export class Context extends Resource {
  readonly device: Device;
  /** Resolves, with the reason, when the device is lost or the context is disposed. */
  readonly lost: Promise<Error>;
  /** @internal */
  readonly core: Core;
  /** @internal A whole program raises its limits while it runs. */
  readonly settings: { -readonly [Name in keyof BackendSettings]: BackendSettings[Name] };
  /** @internal A whole program takes over `printf` while it runs. */
  onPrint: (text: string) => void;
  #lose: (error: Error) => void = () => {};
  #arrays = 0;

  /** @internal */
  static async open(
    device: Device,
    factory: BackendFactory,
    settings: BackendSettings,
    listeners: Listeners,
  ): Promise<Context> {
    const opened: Promise<Context> = Promise.resolve(
      factory({
        settings,
        hasUnorderedCommands: () => context.core.hasUnorderedCommands,
        print: (text) => context.onPrint(text),
        allocate: (bytes, label) => context.core.addresses.allocate({ bytes, label }),
        // A device that was lost from the start says so before its context exists.
        lose: (error) => void opened.then((each) => each.#lose(error)),
      }),
    ).then((backend) => new Context(device, backend, settings, listeners));
    const context: Context = await opened;
    return context;
  }

  private constructor(
    device: Device,
    backend: Backend,
    settings: BackendSettings,
    { onPrint, onUnhandledError }: Listeners,
  ) {
    super(
      new References("the context", () => {
        this.#lose(new DeviceError("the context was disposed"));
        backend.dispose();
      }),
    );
    const { profiling } = settings;
    this.device = device;
    this.settings = settings;
    this.onPrint = onPrint;
    this.core = new Core(backend, this, onUnhandledError, (core) => new Queue(core, { profiling }, true));
    this.lost = new Promise((resolve) => {
      this.#lose = (error) => {
        this.core.scheduler.lose(error, this.disposed);
        resolve(error);
      };
    });
  }

  /** An in-order queue that lives as long as the context. */
  get queue(): Queue {
    return this.core.queue;
  }

  get limits(): DeviceLimits {
    return this.core.backend.limits;
  }

  /** Absent on the emulator. */
  get gpuDevice(): GPUDevice | undefined {
    return this.core.backend.graphics?.device;
  }

  /** For bug reports: what the compiler assumes of the device, after probing it. Its fields may change in any release. */
  get traits(): Readonly<Record<string, unknown>> {
    return { ...structuredClone(this.core.backend.graphics?.traits) };
  }

  /** What its live arrays, images and modules hold, and the disposed ones that commands not yet submitted keep alive. */
  get memoryUsage(): MemoryUsage {
    const { liveAllocations, liveBytes } = this.core.addresses;
    const held = this.core.scheduler.lifetimes.held.filter(({ place }) => !place);
    return {
      allocations: liveAllocations + held.length,
      bytes: held.reduce((sum, { bytes }) => sum + bytes, liveBytes),
    };
  }

  createQueue(options: QueueOptions = {}): Queue {
    this.references.check();
    return new Queue(this.core, checkOptions(options, "{ outOfOrder: true }"));
  }

  /**
   * The live array, image or module segment that holds all of these bytes, if one does. Blocks from a kernel's `malloc`
   * are not found.
   */
  allocationAt(address: bigint, byteLength = 1): AllocationInfo | undefined {
    this.references.check();
    if (typeof address !== "bigint") throw new UsageError(`an address is a bigint, not ${describe(address)}`);
    checkInteger("byteLength", byteLength, 0);
    const allocation = this.core.addresses.find(0, Number(address >> 32n));
    if (!allocation || Number(address & 0xffffffffn) + byteLength > allocation.bytes) return undefined;
    return { label: allocation.label, address: addressOf(allocation.id, 0), byteLength: allocation.bytes };
  }

  /** Rejects with a `CompileError` if the text is malformed. Kernels are compiled when they are first launched. */
  loadModule<S extends Signatures = Signatures, Types extends ModuleTypes = ModuleTypes>(
    source: ModuleSource<S, Types>,
  ): Promise<Module<S, Types>> {
    return loadModule(this.core, source);
  }

  /** A zeroed array, ready for any queue. */
  allocate<T extends TypedArray>(type: ArrayType<T>, length: number, options?: AllocationOptions): DeviceArray<T> {
    checkArrayType(type);
    return this.#array(type, { bytes: checkInteger("length", length, 0) * type.BYTES_PER_ELEMENT }, options);
  }

  /** A copy of `data`, ready for any queue. */
  upload<T extends TypedArray>(data: T, options?: AllocationOptions): DeviceArray<T> {
    if (!isTypedArray(data))
      throw new UsageError(`upload takes a typed array such as a Float32Array, not ${describe(data)}`);
    return this.#array(typeOf(data), { bytes: data.byteLength, initial: bytesIn(data) }, options);
  }

  /**
   * Uses an application's buffer in place; it is never destroyed. It needs `STORAGE`, `COPY_SRC` and `COPY_DST` usage,
   * and a size that is a multiple of 16.
   */
  adopt<T extends TypedArray>(buffer: GPUBuffer, type: ArrayType<T>): DeviceArray<T> {
    checkArrayType(type);
    this.core.graphicsFor("adopt");
    checkHas(buffer, "mapState", "a GPUBuffer");
    return this.#array(type, { bytes: buffer.size, adopted: buffer }, { label: buffer.label || undefined });
  }

  /** An image, zeroed or holding `data`: tightly packed texels, x fastest. */
  createImage<C extends ChannelType = "f32">(options: ImageOptions<C>, data?: TexelData<NoInfer<C>>): DeviceImage<C> {
    this.core.checkUsable();
    return new DeviceImage(this.core, checkOptions(options, "{ width, height }"), data);
  }

  /** Records the commands that `record` gives its recorder, for `queue.replay`. */
  record(record: (recorder: Recorder) => void, { label = "graph" }: { readonly label?: string } = {}): Graph {
    this.references.check();
    return new Graph(this.core, checkFunction("what records a graph", record), label);
  }

  /** Resolves when no hot kernel is being specialised in the background. A benchmark awaits it after warming up. */
  async whenOptimized(): Promise<void> {
    await this.core.backend.graphics?.whenOptimized();
  }

  #array<T extends TypedArray>(type: ArrayType<T>, content: Content, options: AllocationOptions = {}): DeviceArray<T> {
    const { core } = this;
    core.checkUsable();
    const { label = `array ${++this.#arrays}`, usage } = checkOptions(options, "{ label }");
    if (usage !== undefined) checkInteger("usage", usage, 0, 2 ** 32 - 1);
    const allocation = core.allocate({ ...content, label, usage });
    return new DeviceArray(core, type, linearRange(allocation, 0, allocation.bytes));
  }
}

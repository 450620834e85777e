import type { PtxFunction, PtxModule, Variable } from "../ptx/ast.ts";
import { findKernel } from "../ptx/kernels.ts";
import type { KernelArgument } from "./arguments.ts";
import type { Allocation, KernelCode, Segment } from "./backend.ts";
import { describe } from "./checks.ts";
import type { Core } from "./core.ts";
import { UsageError } from "./errors.ts";
import type { CommandOptions, DeviceEvent } from "./event.ts";
import type { ArrayType, TypedArray } from "./host-data.ts";
import { DeviceImage, Texture } from "./image.ts";
import { Kernel } from "./kernel.ts";
import { DeviceArray } from "./memory.ts";
import { linearRange } from "./ranges.ts";
import { References, Resource } from "./resource.ts";

/** The arguments of each kernel, by its name. */
export type Signatures = Record<string, readonly KernelArgument[]>;

/** PTX with the name that diagnostics give it. */
export interface PtxSource<S extends Signatures = Signatures> {
  readonly ptx: string | Uint8Array | ArrayBuffer;
  readonly file?: string;
  /** Carries the kernels' types; never read. */
  readonly signatures?: S;
}

/** Hand-written WGSL. Each `@compute` function is a kernel, whose arguments are all the module's bindings in order. */
export interface WgslSource {
  readonly wgsl: string;
  readonly file?: string;
}

/** A list of PTX sources is linked into one module. */
export type ModuleSource<S extends Signatures = Signatures> =
  | string
  | Uint8Array
  | ArrayBuffer
  | PtxSource<S>
  | WgslSource
  | readonly (string | Uint8Array | ArrayBuffer | PtxSource)[];

export interface Variables {
  readonly module: PtxModule;
  readonly globals: Segment;
  readonly constants: Segment;
}

const kindOf = ({ reference }: Variable): "variable" | `${"texture" | "surface"} reference` =>
  reference ? `${reference} reference` : "variable";

/** Loaded kernels, with their `.global` and `.const` variables. */
export class Module<S extends Signatures = Signatures> extends Resource {
  /** By entry name, and by C++ name where that is not overloaded. Only the entry names are enumerable. */
  readonly kernels: { readonly [Name in keyof S]: Kernel<S[Name]> };
  readonly #core: Core;
  readonly #cppNames = new Map<string, PtxFunction>();
  readonly #variables: Variables | undefined;

  /** @internal */
  constructor(core: Core, file: string, codes: readonly KernelCode[], variables?: Variables) {
    const segments = [variables?.globals.allocation, variables?.constants.allocation].filter(
      (each): each is Allocation => !!each,
    );
    super(
      new References(file, () => {
        for (const allocation of segments) core.addresses.release(allocation);
      }),
    );
    this.#core = core;
    this.#variables = variables;
    const byEntry: Record<string, Kernel> = Object.create(null);
    for (const code of codes) byEntry[code.entry.name] = new Kernel(core, this.references, code);
    this.kernels = new Proxy(byEntry, {
      get: (kernels, name) => (typeof name === "string" ? (kernels[name] ?? this.#byCppName(name)) : undefined),
    }) as typeof this.kernels;
  }

  /** Finds a kernel by its entry name or its C++ name, or throws with the names that there are. */
  kernel(name: string): Kernel {
    const kernel = (this.kernels as Record<string, Kernel | undefined>)[name];
    if (kernel) return kernel;
    throw new UsageError(
      `${this.label} has no kernel ${name}; it has ${Object.keys(this.kernels).join(", ") || "none"}`,
    );
  }

  /** A view of a `.global` or `.const` variable; as bytes, unless a type is given. */
  symbol(name: string): DeviceArray<Uint8Array>;
  symbol<T extends TypedArray>(name: string, type: ArrayType<T>): DeviceArray<T>;
  symbol(name: string, type: ArrayType = Uint8Array): DeviceArray {
    return this.#find(name, "variable").as(type);
  }

  /**
   * Binds a texture to one of old PTX's texture references, or an image to a surface reference, in the order of
   * `context.queue`. The reference does not keep the image alive.
   */
  bind(name: string, target: Texture | DeviceImage, options?: CommandOptions): DeviceEvent {
    if (!(target instanceof Texture || target instanceof DeviceImage))
      throw new UsageError(`${name} can be bound to a texture or an image, not ${describe(target)}`);
    const isTexture = target instanceof Texture;
    this.#core.checkOwns(isTexture ? target.image : target);
    const reference = this.#find(name, isTexture ? "texture reference" : "surface reference");
    return reference.as(BigUint64Array).write(BigUint64Array.of(target.handle), options);
  }

  #find(name: string, kind: ReturnType<typeof kindOf>): DeviceArray<Uint8Array> {
    this.references.check();
    const segments = this.#variables ? [this.#variables.globals, this.#variables.constants] : [];
    for (const { allocation, offsets } of segments) {
      for (const [variable, offset] of offsets) {
        if (variable.name !== name || kindOf(variable) !== kind || !allocation) continue;
        const range = linearRange(allocation, offset, variable.size);
        return new DeviceArray(this.#core, Uint8Array, range, this.references);
      }
    }
    const known = segments.flatMap(({ offsets }) => [...offsets.keys()]).filter((each) => kindOf(each) === kind);
    const names = known.map((variable) => variable.name).join(", ");
    throw new UsageError(`${this.label} has no ${kind} ${name}; it has ${names || "none"}`);
  }

  #byCppName(name: string): Kernel | undefined {
    const entry = this.#cppNames.get(name) ?? (this.#variables && findKernel(this.#variables.module, name));
    if (entry) this.#cppNames.set(name, entry);
    return entry && (this.kernels as Record<string, Kernel>)[entry.name];
  }
}

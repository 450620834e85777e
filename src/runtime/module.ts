import type { PtxFunction, PtxModule } from "../ptx/ast.ts";
import { findKernel } from "../ptx/kernels.ts";
import type { ModuleLayouts } from "../ptx/layouts/layouts.ts";
import type { KernelArgument } from "./arguments.ts";
import type { Allocation, KernelCode, Segment } from "./backend.ts";
import { describe } from "./checks.ts";
import type { Core } from "./core.ts";
import { UsageError } from "./errors.ts";
import type { CommandOptions, DeviceEvent } from "./event.ts";
import type { ArrayType, TypedArray } from "./host-data.ts";
import { DeviceImage, Texture } from "./image.ts";
import { Kernel } from "./kernel.ts";
import type { DeviceArray } from "./memory.ts";
import { ModuleNames } from "./module-names.ts";
import { References, Resource } from "./resource.ts";
import type { StructType } from "./structs.ts";

/** The arguments of each kernel, by its name. */
export type Signatures = Record<string, readonly KernelArgument[]>;

/** The array that holds each variable, and the type of each struct, by their names. */
export interface ModuleTypes {
  readonly symbols: Readonly<Record<string, TypedArray>>;
  readonly structs: Readonly<Record<string, StructType>>;
}

/** PTX with the name that diagnostics give it. */
export interface PtxSource<S extends Signatures = Signatures, Types extends ModuleTypes = ModuleTypes> {
  readonly ptx: string | Uint8Array | ArrayBuffer;
  readonly file?: string;
  /** @internal `false` for kernels that are tuned as they are, and would only lose by having their scalars compiled in. */
  readonly specialize?: boolean;
  /** Carries the kernels' types; never read. */
  readonly signatures?: S;
  /** Carries the types of its variables and structs; never read. */
  readonly types?: Types;
}

/** Hand-written WGSL. Each `@compute` function is a kernel, whose arguments are all the module's bindings in order. */
export interface WgslSource {
  readonly wgsl: string;
  readonly file?: string;
}

/** A list of PTX sources is linked into one module. */
export type ModuleSource<S extends Signatures = Signatures, Types extends ModuleTypes = ModuleTypes> =
  | string
  | Uint8Array
  | ArrayBuffer
  | PtxSource<S, Types>
  | WgslSource
  | readonly (string | Uint8Array | ArrayBuffer | PtxSource)[];

export interface Variables {
  readonly module: PtxModule;
  readonly globals: Segment;
  readonly constants: Segment;
}

/** Loaded kernels, with their `.global` and `.const` variables. */
export class Module<S extends Signatures = Signatures, Types extends ModuleTypes = ModuleTypes> extends Resource {
  /** By entry name, and by C++ name where that is not overloaded. Only the entry names are enumerable. */
  readonly kernels: { readonly [Name in keyof S]: Kernel<S[Name]> };
  readonly #core: Core;
  readonly #cppNames = new Map<string, PtxFunction>();
  readonly #variables: Variables | undefined;
  readonly #names: ModuleNames;

  /** @internal */
  constructor(core: Core, file: string, codes: readonly KernelCode[], variables?: Variables, layouts?: ModuleLayouts) {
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
    this.#names = new ModuleNames(
      core,
      this.references,
      variables ? [variables.globals, variables.constants] : [],
      layouts,
    );
    const byEntry: Record<string, Kernel> = Object.create(null);
    for (const code of codes) {
      const { name } = code.entry;
      byEntry[name] = new Kernel(core, this.references, code, layouts?.kernels.get(name));
    }
    this.kernels = new Proxy(byEntry, {
      get: (kernels, name) => (typeof name === "string" ? (kernels[name] ?? this.#byCppName(name)) : undefined),
    }) as typeof this.kernels;
  }

  /** A view of each `.global` and `.const` variable: of its own type if the module has layouts, else of bytes. */
  get symbols(): { readonly [Name in keyof Types["symbols"]]: DeviceArray<Types["symbols"][Name]> } {
    return this.#names.symbols() as never;
  }

  /** The structs that its kernels and variables use, if it has layouts. */
  get structs(): Types["structs"] {
    return this.#names.structs();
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
  symbol(name: string & keyof Types["symbols"]): DeviceArray<Uint8Array>;
  symbol<T extends TypedArray>(name: string & keyof Types["symbols"], type: ArrayType<T>): DeviceArray<T>;
  symbol(name: string, type: ArrayType = Uint8Array): DeviceArray {
    return this.#names.find(name, "variable").as(type);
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
    const reference = this.#names.find(name, isTexture ? "texture reference" : "surface reference");
    return reference.as(BigUint64Array).write(BigUint64Array.of(target.handle), options);
  }

  #byCppName(name: string): Kernel | undefined {
    const entry = this.#cppNames.get(name) ?? (this.#variables && findKernel(this.#variables.module, name));
    if (entry) this.#cppNames.set(name, entry);
    return entry && (this.kernels as Record<string, Kernel>)[entry.name];
  }
}
